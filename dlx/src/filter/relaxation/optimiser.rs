//! Sifting (Bixby, Gregory, Lustig, Marsten and Shanno, 1992): solving a wide LP on a small core.
//!
//! The simplex solves the core. Its duals are then evaluated on the whole residue, and the columns
//! with negative reduced costs join the core. Ours adds violated rows in the same step. It stops as
//! soon as the integer bound passes the budget, and reduces rounding errors by iterative refinement.

use super::core::{Basis, Core};
use super::duals::{self, Duals, Fixed, ONE, Subject};
use super::simplex::{Limit, Status};
use crate::tuning::Tuning;

/// The simplex goes this far past the budget, in units of cost, so that the bound still passes it
/// after the duals are rounded and the perturbation is removed.
const CUTOFF_MARGIN: f64 = 0.15;

/// A column joins the core only if its reduced cost is below 0 by more than this.
const PRICING_TOLERANCE: Fixed = ONE >> 22;

/// A column spoils a proof of infeasibility only if it gains more than this along the ray.
const RAY_TOLERANCE: Fixed = ONE >> 12;

/// This is added to reduced costs so that free columns are still ranked by their gain along a ray.
const RAY_COST_OFFSET: f64 = 1e-3;

/// A larger correction to a dual carries a large rounding error, so the simplex runs again to repair
/// it, but only a few times.
const LARGE_CORRECTION: f64 = 1e7;
const MOST_REFINEMENTS: u32 = 3;

/// Each pause restarts the simplex, so callers let it run for this many passes over the residue,
/// even where that is longer than the usual time between pauses.
pub(super) const LEAST_RUN_PASSES: u64 = 8;

/// How solving the relaxation ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LpEnding {
    /// The core's values are a cheapest fractional cover.
    Optimal,
    /// Integers have shown that there is no cover, or none within the budget.
    Refuted,
    /// The effort is used up.
    Unfinished,
    /// The simplex has failed or was not run. The duals still give a valid bound.
    Abandoned,
}

#[derive(Default)]
pub(super) struct Optimiser {
    pub duals: Duals,
    pub basis: Basis,
    pub core: Core,
    /// The bound and the reduced costs from the last evaluation of the duals.
    pub bound: Fixed,
    pub reduced: Vec<Fixed>,
    /// The constant that the simplex's objective leaves out.
    pub offset: f64,
    /// The last dual ray, and each column's reduced cost along it.
    ray: Duals,
    along_ray: Vec<Fixed>,
    /// The effort spent outside the simplex.
    other_effort: u64,
}

/// The settings of one solve.
#[derive(Clone, Copy)]
pub(super) struct SolveSettings<'t> {
    pub tuning: &'t Tuning,
    /// A bound above this refutes the residue.
    pub budget: Fixed,
    /// The effort of one pass over the residue.
    pub pass: u64,
    /// The scale of the cost perturbation, which breaks ties in the simplex.
    pub perturbation: f64,
}

impl Optimiser {
    pub fn effort(&self) -> u64 {
        self.other_effort + self.core.simplex.effort()
    }

    pub fn spend(&mut self, effort: u64) {
        self.other_effort += effort;
    }

    /// Evaluates the duals, and says whether they refute the residue.
    pub fn evaluate(&mut self, subject: Subject<'_>, settings: SolveSettings<'_>) -> bool {
        self.other_effort += settings.pass;
        self.bound = self.duals.evaluate(subject, &mut self.reduced);
        self.bound > settings.budget
    }

    /// The duals that have just refuted a residue without costs.
    pub fn proof(&self) -> &Duals {
        if self.bound > 0 { &self.duals } else { &self.ray }
    }

    /// The objective beyond which the bound is sure to pass the budget.
    pub fn cutoff(&self, budget: Fixed) -> f64 {
        duals::units(budget) + CUTOFF_MARGIN - self.offset
    }

    /// Solves the relaxation within about the `allowance` of effort. It starts from the current
    /// basis and duals, which must just have been evaluated.
    pub fn optimise(
        &mut self,
        subject: Subject<'_>,
        settings: SolveSettings<'_>,
        allowance: u64,
    ) -> LpEnding {
        let last_effort = self.effort().saturating_add(allowance);
        self.core.choose(subject, &self.reduced, &self.basis, settings.tuning);
        self.other_effort += settings.pass / 2;
        let mut has_cutoff = subject.has_costs;
        let mut refinements = 0;
        loop {
            self.core.build(
                subject,
                &mut self.duals,
                &self.basis,
                settings.tuning,
                settings.perturbation,
            );
            self.offset = self.constant_term(subject);
            let cutoff = if has_cutoff { self.cutoff(settings.budget) } else { f64::INFINITY };
            let effort = last_effort.saturating_sub(self.effort()).max(allowance / 4);
            let status = self.core.simplex.solve(Limit { cutoff, pivots: u32::MAX.into(), effort });
            let correction = self.core.read_back(subject, &mut self.duals, &mut self.basis);
            self.other_effort += 300 + 30 * self.core.simplex.variables.len() as u64;
            if settings.tuning.scrambles_duals {
                self.scramble(subject);
            }
            if (subject.has_costs || status == Status::Infeasible)
                && self.evaluate(subject, settings)
            {
                return LpEnding::Refuted;
            }
            match status {
                Status::Failed => return LpEnding::Abandoned,
                Status::Unfinished => return LpEnding::Unfinished,
                Status::Infeasible => {
                    if let Some(ending) = self.follow_ray(subject, settings) {
                        return ending;
                    }
                }
                Status::Optimal | Status::CutOff => {
                    let key = |column: u32| {
                        let reduced = self.reduced[column as usize];
                        (reduced < -PRICING_TOLERANCE).then(|| duals::units(reduced))
                    };
                    let has_new_rows = self.core.add_violated_rows(subject);
                    let has_new_columns = subject.has_costs && self.core.add_columns(subject, key);
                    let has_grown = has_new_rows || has_new_columns;
                    let needs_refining =
                        correction > LARGE_CORRECTION && refinements < MOST_REFINEMENTS;
                    refinements += u32::from(needs_refining);
                    if !has_grown && !needs_refining {
                        if status == Status::Optimal {
                            return LpEnding::Optimal;
                        }
                        has_cutoff = false;
                    }
                }
            }
            if self.effort() > last_effort {
                return LpEnding::Unfinished;
            }
        }
    }

    /// What the simplex's objective leaves out: the base cost, and the terms of the equality rows.
    fn constant_term(&self, subject: Subject<'_>) -> f64 {
        let sums =
            self.duals.list().into_iter().map(|(row, dual)| match subject.ranges[row as usize] {
                (least, most) if least == most => dual * Fixed::from(least),
                _ => 0,
            });
        duals::units(subject.base + sums.sum::<Fixed>())
    }

    /// Handles an infeasible core. Either its dual ray refutes the whole residue, or the columns
    /// that spoil that proof join the core, and `None` says to solve again.
    fn follow_ray(
        &mut self,
        subject: Subject<'_>,
        settings: SolveSettings<'_>,
    ) -> Option<LpEnding> {
        self.other_effort += settings.pass;
        match settings.tuning.scrambles_duals {
            true => self.ray.set(subject.model, self.duals.list()),
            false => self.ray.set(subject.model, self.core.ray(subject.model)),
        }
        let without_costs = Subject { has_costs: false, base: 0, ..subject };
        if self.ray.evaluate(without_costs, &mut self.along_ray) > 0 {
            return Some(LpEnding::Refuted);
        }
        let key = |column: u32| {
            let cost = self.reduced[column as usize].max(0);
            let gain = -self.along_ray[column as usize];
            (gain > RAY_TOLERANCE)
                .then(|| (duals::units(cost) + RAY_COST_OFFSET) / duals::units(gain))
        };
        (!self.core.add_columns(subject, key)).then_some(LpEnding::Abandoned)
    }

    /// Replaces the simplex's duals by random ones. Tests use this to show that no answer depends
    /// on them.
    fn scramble(&mut self, subject: Subject<'_>) {
        let mut random = fastrand::Rng::with_seed(self.effort());
        let cost = subject.columns().map(|column| subject.cost(column)).max().unwrap_or(0).max(ONE);
        let size = cost >> random.u32(..8);
        let rows = 0..subject.model.ranges.len() as u32;
        self.duals.set(subject.model, rows.map(|row| (row, random.i128(-size / 4..=size))));
    }
}
