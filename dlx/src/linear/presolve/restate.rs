//! A signed model as a cover problem. A negative weight goes to a new column, its variable's opposite.

use super::model::{Constraint, SignedModel, State, Term};
use crate::linear::program::{Program, Row};
use crate::linear::restriction::Restriction;
use crate::problem::{MOST_SUPPLY, OptionId};

pub(crate) struct Presolved {
    pub problem: Restriction,
    states: Vec<State>,
    /// For each new column, the variable whose opposite it is.
    opposed: Vec<usize>,
}

impl Presolved {
    /// The effort of [`Self::new`], in passes over the model.
    pub const PASSES: u64 = 60;

    /// `None` if it plainly has no solution, or if its numbers are too large.
    pub fn new(model: SignedModel) -> Option<Self> {
        let variables = model.states.len();
        let mut program = Program { constant: model.constant, ..Program::default() };
        let mut entries = Vec::new();
        let mut opposed = Vec::new();
        let mut opposites = vec![None; variables];
        for mut rule in model.rules().filter(|rule| rule.binds() != [false, false]) {
            if 2 * rule.terms.iter().filter(|term| term.weight < 0).count() > rule.terms.len() {
                rule.negate();
            }
            let Constraint { terms, mut row } = rule;
            if terms.iter().map(|term| term.weight.unsigned_abs()).sum::<u64>() > MOST_SUPPLY {
                return None;
            }
            for Term { variable, weight } in terms {
                let mut column = variable;
                if weight < 0 {
                    row = row.shifted(-weight);
                    column = *opposites[variable].get_or_insert_with(|| {
                        opposed.push(variable);
                        variables + opposed.len() - 1
                    });
                }
                entries.push((
                    column as u32,
                    program.rows.len() as u32,
                    weight.unsigned_abs() as u32,
                ));
            }
            program.rows.push(row);
        }
        for (opposite, &variable) in (variables..).zip(&opposed) {
            entries
                .extend([variable, opposite].map(|it| (it as u32, program.rows.len() as u32, 1)));
            program.rows.push(Row::hard(1, 1));
        }
        let columns = variables + opposed.len();
        program.columns.rebuild_weighted(columns, entries.iter().copied());
        program.costs = model.costs;
        program.costs.resize(columns, 0);

        let state = |column: usize| model.states.get(column).copied().unwrap_or(State::Free);
        let free = (0..columns as u32).filter(|&it| state(it as usize) == State::Free).collect();
        let fixed = (0..columns).map(|column| state(column) == State::Fixed(true)).collect();
        let problem = Restriction::new(&program, free, fixed)?;
        Some(Self { problem, states: model.states, opposed })
    }

    /// The values of the program's columns in a solution of this problem.
    pub fn values_of(&self, solution: &[OptionId]) -> Vec<bool> {
        let values = self.problem.values_of(solution);
        let value = |(column, state): (usize, &State)| match *state {
            State::OppositeOf(other) => !values[other],
            _ => values[column],
        };
        self.states.iter().enumerate().map(value).collect()
    }

    /// Its options for these values. They are no solution if the values need a dominated column.
    pub fn options_of(&self, values: &[bool]) -> Vec<OptionId> {
        let opposites = self.opposed.iter().map(|&variable| !values[variable]);
        self.problem.options_of(&Vec::from_iter(values.iter().copied().chain(opposites)))
    }
}
