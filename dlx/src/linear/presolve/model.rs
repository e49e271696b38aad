//! A program with signed weights.
//!
//! A cover states `-3 x` by a second option, which is taken just when `x` is not. That hides which
//! variables exclude each other, so each such pair becomes one variable here.

use crate::adjacency::Adjacency;
use crate::linear::program::{Program, Row};

#[derive(Clone, Copy)]
pub(super) struct Term {
    pub variable: usize,
    pub weight: i64,
}

/// The least and the most that the terms can add up to.
pub(super) fn activity(terms: &[Term]) -> [i64; 2] {
    [i64::min, i64::max].map(|side| terms.iter().map(|term| side(term.weight, 0)).sum())
}

/// A rule that presolve leaves as it is: a choice, or one that is soft or has two sides.
#[derive(Clone)]
pub(super) struct Constraint {
    pub terms: Vec<Term>,
    pub row: Row,
}

/// The terms add up to at most `most`.
pub(super) struct Inequality {
    pub terms: Vec<Term>,
    pub most: i64,
}

impl Inequality {
    pub fn to_constraint(&self) -> Constraint {
        let least = activity(&self.terms)[0].min(self.most);
        Constraint { terms: self.terms.clone(), row: Row::hard(least, self.most) }
    }
}

/// Variables of which at most one is 1, also called a generalised upper bound.
pub(super) struct Choice {
    pub members: Vec<usize>,
    /// Whether one of them must be 1.
    pub is_exact: bool,
    pub free_members: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Free,
    Fixed(bool),
    /// It is 1 just when this other variable is 0.
    OppositeOf(usize),
}

/// Its variables are numbered as the program's columns.
pub(crate) struct SignedModel {
    pub(super) states: Vec<State>,
    pub(super) costs: Vec<i64>,
    pub(super) constant: i128,
    pub(super) constraints: Vec<Constraint>,
    pub(super) inequalities: Vec<Inequality>,
    /// No variable is in two of these.
    pub(super) choices: Vec<Choice>,
    pub(super) choice_of: Vec<Option<usize>>,
}

impl Constraint {
    fn is_choice(&self) -> bool {
        self.row.most == 1 && !self.row.is_soft() && self.terms.iter().all(|it| it.weight == 1)
    }

    /// Whether it can forbid or fine a low sum, and a high one.
    pub fn binds(&self) -> [bool; 2] {
        let [least, most] = activity(&self.terms);
        let Row { prices, .. } = self.row;
        [self.row.least > least || prices[0] > 0, self.row.most < most || prices[1] > 0]
    }

    pub fn negate(&mut self) {
        self.terms.iter_mut().for_each(|term| term.weight = -term.weight);
        self.row = self.row.negated();
    }
}

impl SignedModel {
    /// The effort of [`Self::new`], in passes over the program.
    pub const PASSES: u64 = 60;

    pub fn new(program: &Program) -> Self {
        let mut members = Adjacency::default();
        members.transpose(&program.columns, program.row_count());
        let constraint = |(number, &row)| {
            let term = |(column, weight): (u32, u32)| Term {
                variable: column as usize,
                weight: weight.into(),
            };
            Constraint { terms: members.edges(number).map(term).collect(), row }
        };
        let mut rules: Vec<_> = (0..).zip(&program.rows).map(constraint).collect();
        let mut model = Self {
            states: vec![State::Free; program.column_count()],
            costs: program.costs.clone(),
            constant: program.constant,
            constraints: Vec::new(),
            inequalities: Vec::new(),
            choices: Vec::new(),
            choice_of: vec![None; program.column_count()],
        };
        model.join_opposites(&rules);
        rules.iter_mut().for_each(|rule| model.substitute_opposites(rule));
        rules.into_iter().for_each(|rule| model.add(rule));
        model.find_choices();
        model
    }

    /// Of two variables that must differ, it keeps the one that is in more choices.
    fn join_opposites(&mut self, rules: &[Constraint]) {
        let choices = || rules.iter().filter(|rule| rule.is_choice());
        let mut choice_counts = vec![0; self.states.len()];
        choices().flat_map(|rule| &rule.terms).for_each(|it| choice_counts[it.variable] += 1);
        let mut is_joined = vec![false; self.states.len()];
        for rule in choices().filter(|rule| rule.row.least == 1) {
            let [one, other] = rule.terms[..] else { continue };
            let mut pair = [one.variable, other.variable];
            pair.sort_by_key(|&variable| choice_counts[variable]);
            let [gone, kept] = pair;
            if !is_joined[gone] && !is_joined[kept] {
                is_joined[gone] = true;
                is_joined[kept] = true;
                self.states[gone] = State::OppositeOf(kept);
                self.constant += i128::from(self.costs[gone]);
                self.costs[kept] -= std::mem::take(&mut self.costs[gone]);
            }
        }
    }

    fn substitute_opposites(&self, rule: &mut Constraint) {
        for term in &mut rule.terms {
            if let State::OppositeOf(variable) = self.states[term.variable] {
                rule.row = rule.row.shifted(-term.weight);
                *term = Term { variable, weight: -term.weight };
            }
        }
        rule.terms.sort_by_key(|term| term.variable);
        rule.terms.dedup_by(|later, earlier| {
            let is_same = later.variable == earlier.variable;
            earlier.weight += if is_same { later.weight } else { 0 };
            is_same
        });
        rule.terms.retain(|term| term.weight != 0);
    }

    fn add(&mut self, mut rule: Constraint) {
        if rule.binds() == [true, false] && !rule.is_choice() {
            rule.negate();
        }
        match rule.binds() {
            [false, false] => {}
            [false, true] if !rule.row.is_soft() && !rule.is_choice() => {
                self.inequalities.push(Inequality { terms: rule.terms, most: rule.row.most });
            }
            _ => self.constraints.push(rule),
        }
    }

    /// Exact choices say most, and then long ones. A later one keeps the variables that are left.
    fn find_choices(&mut self) {
        let mut rules: Vec<_> = self.constraints.iter().filter(|it| it.is_choice()).collect();
        rules.sort_by_key(|rule| std::cmp::Reverse((rule.row.least, rule.terms.len())));
        for rule in rules {
            let variables = rule.terms.iter().map(|term| term.variable);
            let members: Vec<_> = variables.filter(|&it| self.choice_of[it].is_none()).collect();
            members.iter().for_each(|&it| self.choice_of[it] = Some(self.choices.len()));
            self.choices.push(Choice {
                is_exact: rule.row.least == 1 && members.len() == rule.terms.len(),
                free_members: members.len(),
                members,
            });
        }
    }

    /// Fixes a variable, unless it already is. Its terms stay until [`Self::substitute_fixed`].
    pub(super) fn fix(&mut self, variable: usize, value: bool) {
        if self.states[variable] != State::Free {
            return;
        }
        self.states[variable] = State::Fixed(value);
        let Some(choice) = self.choice_of[variable] else { return };
        self.choices[choice].free_members -= 1;
        if value {
            self.choices[choice].members.clone().into_iter().for_each(|it| self.fix(it, false));
        }
    }

    pub(super) fn substitute_fixed(&mut self) {
        for rule in &mut self.constraints {
            rule.row = rule.row.shifted(-take_fixed(&mut rule.terms, &self.states));
        }
        for rule in &mut self.inequalities {
            rule.most -= take_fixed(&mut rule.terms, &self.states);
        }
    }

    /// All its rules. Those that are added later come last.
    pub(super) fn rules(&self) -> impl Iterator<Item = Constraint> {
        let inequalities = self.inequalities.iter().map(Inequality::to_constraint);
        self.constraints.iter().cloned().chain(inequalities)
    }

    pub fn free_count(&self) -> usize {
        self.states.iter().filter(|&&state| state == State::Free).count()
    }

    /// The effort of reading it once.
    pub fn pass(&self) -> u64 {
        let constraints = self.constraints.iter().map(|rule| &rule.terms);
        let rules = constraints.chain(self.inequalities.iter().map(|rule| &rule.terms));
        (self.states.len() + rules.map(|terms| 1 + terms.len()).sum::<usize>()) as u64
    }
}

/// Removes the terms of fixed variables, and returns their sum.
pub(super) fn take_fixed(terms: &mut Vec<Term>, states: &[State]) -> i64 {
    let fixed = terms.extract_if(.., |term| states[term.variable] != State::Free);
    fixed.filter(|term| states[term.variable] == State::Fixed(true)).map(|term| term.weight).sum()
}
