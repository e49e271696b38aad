//! Finding the best prices of a residue: the simplex on a core, checked against the whole model.

use super::core::{Basis, Core};
use super::duals::{self, Duals, Fixed, ONE, Subject};
use super::simplex::{Limit, Status};
use crate::tuning::Tuning;

/// How the search for prices ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pricing {
    /// The core's values are a cheapest fractional cover.
    Optimal,
    /// Integers have shown that there is no cover, or none within the budget.
    Refuted,
    /// The effort is used up.
    Unfinished,
    /// The simplex has failed. The prices still give a true bound.
    Dropped,
}

#[derive(Default)]
pub(super) struct Optimiser {
    pub duals: Duals,
    pub basis: Basis,
    pub core: Core,
    /// The bound and the reduced costs that the prices gave when they were last evaluated.
    pub bound: Fixed,
    pub reduced: Vec<Fixed>,
    /// What the simplex's objective falls short of the bound by.
    pub offset: f64,
    ray: Duals,
    along_ray: Vec<Fixed>,
    /// The effort spent outside the simplex.
    other_effort: u64,
}

/// What one search for prices is given.
#[derive(Clone, Copy)]
pub(super) struct Terms<'t> {
    pub tuning: &'t Tuning,
    /// A bound above this refutes the residue.
    pub budget: Fixed,
    /// The effort of one pass over the residue.
    pub pass: u64,
    /// The least of the small costs that break ties in the simplex.
    pub noise: f64,
}

impl Optimiser {
    pub fn effort(&self) -> u64 {
        self.other_effort + self.core.simplex.effort()
    }

    pub fn spend(&mut self, effort: u64) {
        self.other_effort += effort;
    }

    /// Evaluates the prices, and says whether they refute the residue.
    pub fn evaluate(&mut self, subject: Subject<'_>, terms: Terms<'_>) -> bool {
        self.other_effort += terms.pass;
        self.bound = self.duals.evaluate(subject, &mut self.reduced);
        self.bound > terms.budget
    }

    /// The prices that have just refuted a residue without costs.
    pub fn proof(&self) -> &Duals {
        if self.bound > 0 { &self.duals } else { &self.ray }
    }

    /// The objective beyond which the bound is sure to pass the budget.
    pub fn cut_off(&self, budget: Fixed) -> f64 {
        duals::units(budget) + 0.15 - self.offset
    }

    /// Goes on from the prices, which must just have been evaluated, and from the basis.
    pub fn optimise(&mut self, subject: Subject<'_>, terms: Terms<'_>, allowance: u64) -> Pricing {
        let last_effort = self.effort().saturating_add(allowance);
        self.core.choose(subject, &self.reduced, &self.basis, terms.tuning);
        self.other_effort += terms.pass / 2;
        let mut has_cut_off = subject.is_priced;
        let mut refinements = 0;
        loop {
            self.core.build(subject, &mut self.duals, &self.basis, terms.tuning, terms.noise);
            self.offset = self.constant_term(subject);
            let cut_off = if has_cut_off { self.cut_off(terms.budget) } else { f64::INFINITY };
            let effort = last_effort.saturating_sub(self.effort()).max(allowance / 4);
            let status =
                self.core.simplex.solve(Limit { cut_off, pivots: u32::MAX.into(), effort });
            let correction = self.core.read_back(subject, &mut self.duals, &mut self.basis);
            self.other_effort += 300 + 30 * self.core.simplex.variables.len() as u64;
            if terms.tuning.scrambles_duals {
                self.scramble(subject);
            }
            if (subject.is_priced || status == Status::Infeasible) && self.evaluate(subject, terms)
            {
                return Pricing::Refuted;
            }
            match status {
                Status::Failed => return Pricing::Dropped,
                Status::Unfinished => return Pricing::Unfinished,
                Status::Infeasible => {
                    if let Some(ending) = self.follow_ray(subject, terms) {
                        return ending;
                    }
                }
                Status::Optimal | Status::CutOff => {
                    let key = |column: u32| {
                        let reduced = self.reduced[column as usize];
                        (reduced < -(ONE >> 22)).then(|| duals::units(reduced))
                    };
                    let has_grown = self.core.add_broken_rows(subject)
                        | (subject.is_priced && self.core.add_columns(subject, key));
                    // Large corrections carry large rounding errors, which one more round mends.
                    let is_rough = correction > 1e7 && refinements < 3;
                    refinements += u32::from(is_rough);
                    if !has_grown && !is_rough {
                        if status == Status::Optimal {
                            return Pricing::Optimal;
                        }
                        has_cut_off = false;
                    }
                }
            }
            if self.effort() > last_effort {
                return Pricing::Unfinished;
            }
        }
    }

    /// The simplex leaves out the stand-ins, and the prices of the rows that hold a fixed sum.
    fn constant_term(&self, subject: Subject<'_>) -> f64 {
        let sums =
            self.duals.list().into_iter().map(|(row, price)| match subject.ranges[row as usize] {
                (least, most) if least == most => price * Fixed::from(least),
                _ => 0,
            });
        duals::units(subject.base + sums.sum::<Fixed>())
    }

    /// The core has no solution. Either its proof holds for the whole residue, or the columns that
    /// spoil the proof join the core.
    fn follow_ray(&mut self, subject: Subject<'_>, terms: Terms<'_>) -> Option<Pricing> {
        self.other_effort += terms.pass;
        match terms.tuning.scrambles_duals {
            true => self.ray.set(subject.model, self.duals.list()),
            false => self.ray.set(subject.model, self.core.ray(subject.model)),
        }
        if self.ray.evaluate(Subject { is_priced: false, base: 0, ..subject }, &mut self.along_ray)
            > 0
        {
            return Some(Pricing::Refuted);
        }
        let key = |column: u32| {
            let cost = self.reduced[column as usize].max(0);
            let gain = -self.along_ray[column as usize];
            (gain > ONE >> 12).then(|| (duals::units(cost) + 1e-3) / duals::units(gain))
        };
        (!self.core.add_columns(subject, key)).then_some(Pricing::Dropped)
    }

    /// Puts random prices in the place of the simplex's, to show that no answer depends on them.
    fn scramble(&mut self, subject: Subject<'_>) {
        let mut random = fastrand::Rng::with_seed(self.effort());
        let cost = subject.columns().map(|column| subject.cost(column)).max().unwrap_or(0).max(ONE);
        let size = cost >> random.u32(..8);
        let rows = 0..subject.model.ranges.len() as u32;
        self.duals.set(subject.model, rows.map(|row| (row, random.i128(-size / 4..=size))));
    }
}
