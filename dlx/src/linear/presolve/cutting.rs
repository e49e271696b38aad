//! The cutting-plane loop: solve the model's LP, add the cuts that its solution breaks, and repeat.
//!
//! The LP only suggests where to cut. Each cut follows from one inequality, in integers.

use super::covers::lifted_cover;
use super::model::{SignedModel, State};
use crate::filter::{Limit, Simplex, Status, Variable};

const MOST_ROUNDS: usize = 12;

/// Costs are changed by up to this share, to break ties in the simplex.
const PERTURBATION: f64 = 1e-6;

/// The effort of a round apart from its pivots, in passes over the model.
const ROUND_PASSES: u64 = 100;

#[derive(Default)]
pub(crate) struct CutLoop {
    simplex: Simplex,
    /// The number of inequalities before the cuts.
    originals: usize,
    /// The LP's cost in each round. It leaves penalties out.
    pub objectives: Vec<f64>,
    other_effort: u64,
}

impl CutLoop {
    pub fn new(model: &SignedModel) -> Self {
        let mut cuts = Self { originals: model.inequalities.len(), ..Self::default() };
        let mut random = fastrand::Rng::with_seed(0);
        let dearest = model.costs.iter().fold(1, |most, cost| cost.abs().max(most)) as f64;
        for (&cost, &state) in model.costs.iter().zip(&model.states) {
            cuts.simplex.variables.push(Variable {
                cost: cost as f64 / dearest + PERTURBATION * random.f64(),
                lower: f64::from(state == State::Fixed(true)),
                upper: f64::from(matches!(state, State::Free | State::Fixed(true))),
                edge_weight: 0.0,
            });
        }
        cuts.load_rows(model);
        cuts
    }

    pub fn effort(&self) -> u64 {
        self.simplex.effort() + self.other_effort
    }

    /// Gives the simplex all the rules. The slack of each new one joins the basis.
    fn load_rows(&mut self, model: &SignedModel) {
        let mut entries = Vec::new();
        for (number, rule) in model.rules().enumerate() {
            let scale = rule.terms.iter().fold(1, |most, it| it.weight.abs().max(most)) as f64;
            let terms = rule.terms.iter();
            entries.extend(
                terms.map(|it| (it.variable as u32, number as u32, it.weight as f64 / scale)),
            );
            if self.simplex.variables.len() == model.states.len() + number {
                self.simplex.variables.push(Variable {
                    cost: 0.0,
                    lower: -rule.row.most as f64 / scale,
                    upper: -rule.row.least as f64 / scale,
                    edge_weight: 1.0,
                });
            }
        }
        self.simplex.columns.rebuild_weighted(model.states.len(), entries.iter().copied());
        self.simplex.start();
        self.other_effort += ROUND_PASSES * model.pass();
    }

    /// Works for about this effort, and says whether it has ended.
    pub fn go_on(&mut self, model: &mut SignedModel, effort: u64) -> bool {
        match self.simplex.solve(Limit { cutoff: f64::INFINITY, pivots: u32::MAX.into(), effort }) {
            Status::Optimal => {}
            Status::Unfinished => return false,
            _ => return true,
        }
        let mut values = Vec::new();
        self.simplex.write_values(&mut values);
        let costs = model.costs.iter().zip(&values).map(|(&cost, value)| cost as f64 * value);
        self.objectives.push(model.constant as f64 + costs.sum::<f64>());
        let originals = model.inequalities[..self.originals].iter();
        let cuts: Vec<_> = originals.filter_map(|it| lifted_cover(it, &values)).collect();
        if cuts.is_empty() || self.objectives.len() > MOST_ROUNDS {
            return true;
        }
        model.inequalities.extend(cuts);
        self.simplex.write_basis();
        self.load_rows(model);
        false
    }
}
