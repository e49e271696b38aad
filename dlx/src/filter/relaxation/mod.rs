//! The linear relaxation, as a filter.
//!
//! Duals for the rows give a lower bound on the cost of a residue, or prove that it has no cover.
//! Reduced-cost fixing (as in Crowder, Johnson and Padberg, 1983) then rules out each option that
//! would push the bound past the cutoff. The LP's solution, a *fractional cover*, tells the search
//! what to try first and where to branch.
//!
//! Unlike in most MIP solvers, no answer depends on floating point. The simplex and the subgradient
//! steps only suggest duals, and `duals` works out their bound in integers. A node gets the
//! strongest of three treatments that its subtree is worth: the simplex, subgradient steps, or just
//! the bound from an ancestor's duals.
//!
//! - `model`: the cover problem as a linear programme;
//! - `duals`: safe bounds from rounded duals;
//! - `subgradient`: Lagrangian relaxation;
//! - `optimiser` and `core`: sifting, which runs the simplex on a small part of the model;
//! - `simplex`, `factor` and `elimination`: the dual simplex and its LU factors;
//! - `cliques`: clique cuts at the root;
//! - `refutation`: a certificate of infeasibility, for `why`.

mod cliques;
mod core;
mod duals;
mod elimination;
mod factor;
mod model;
mod optimiser;
mod refutation;
mod simplex;
mod subgradient;

pub(crate) use refutation::refuting_duals;
pub(crate) use simplex::{Limit, Simplex, Status, Variable};

use super::interface::{Advice, Filter, FilterRequest, Finding};
use crate::cutoff::{self, Cutoff};
use crate::kernel::{Candidate, Residue, View};
use crate::problem::OptionId;
use crate::tuning::{Technique, Tuning};
use core::Basis;
use duals::{Fixed, ONE, Subject};
use model::{LpModel, Range, StandIns};
use optimiser::{LEAST_RUN_PASSES, LpEnding, Optimiser, SolveSettings};
use simplex::TOLERANCE;
use std::sync::Arc;
use subgradient::Subgradient;

/// The effort of copying the model for a round of cuts, in passes over the residue.
const CUT_ROUND_PASSES: u64 = 8;

/// The expected effort of subgradient steps: a fixed part, and a part for each entry.
const SUBGRADIENT_EFFORT: (u64, f32) = (200, 1.5);

/// The fixed part of the simplex's expected effort.
const SIMPLEX_EFFORT: u64 = 2000;

/// The moving average of the simplex's effort spans about this many runs.
const AVERAGED_RUNS: f32 = 8.0;

/// The simplex perturbs costs to break ties. These limit the scale of that, in units of cost, over
/// a whole solution and for one column, so that the bound loses little.
const TOTAL_PERTURBATION: f64 = 0.02;
const MOST_PERTURBATION: f64 = 1e-4;

/// Subgradient steps work on the costs in floating point, so they need a cutoff of at most this
/// many bits, in units of cost.
const SUBGRADIENT_COST_BITS: u32 = 40;

/// The duals and the basis at which a node's relaxation ended. Its descendants start from them.
pub(crate) struct WarmStart {
    model: Arc<LpModel>,
    has_costs: bool,
    duals: Vec<(u32, Fixed)>,
    basis: Basis,
    /// At the root of a subproblem, the options that the fractional cover takes whole.
    pub whole_options: Vec<OptionId>,
}

impl WarmStart {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.duals[..]) + 8 * (self.basis.columns.len() + self.basis.rows.len())
    }
}

/// An option that the fractional cover takes in part.
#[derive(Clone, Copy)]
pub(crate) struct Fraction {
    pub option: OptionId,
    pub value: f64,
}

#[derive(Default)]
pub(crate) struct Relaxation {
    /// See [`Policies::is_lagrangian`](super::Policies::is_lagrangian).
    pub is_lagrangian: bool,
    model: Option<Arc<LpModel>>,
    /// Every cost is a multiple of this.
    unit: u64,
    ranges: Vec<Range>,
    optimiser: Optimiser,
    subgradient: Subgradient,
    /// The duals that subgradient steps have found at this node's ancestors, each with its depth.
    lagrangian: Vec<(usize, Vec<(u32, Fixed)>)>,
    /// The warm starts of this node's ancestors, each with its depth.
    starts: Vec<(usize, Arc<WarmStart>)>,
    /// The most recent warm start, for a node that has paused or has no ancestor with one.
    latest: Option<Arc<WarmStart>>,
    /// The effort spent on this node so far, if its simplex has paused.
    unfinished: Option<u64>,
    /// A moving average of the simplex's effort on a node, for each entry of the residue.
    effort_an_entry: Option<f32>,
    /// The cost of the options taken and the [`budget`] for the rest, if this node was bounded.
    bounded: Option<(u64, Fixed)>,
    /// The fractional options of this node's LP solution, if one was found.
    pub fractions: Vec<Fraction>,
}

impl Filter for Relaxation {
    fn technique(&self) -> Technique {
        Technique::Relaxation
    }

    fn expected_effort(&self, residue: &Residue<'_>) -> Option<u64> {
        let tuning = &residue.plan.tuning;
        let entries = residue.plan.matrix.entries.len();
        let simplex = self.effort_an_entry.unwrap_or(tuning.simplex_first_effort);
        let (least, an_entry) =
            if self.is_lagrangian { SUBGRADIENT_EFFORT } else { (SIMPLEX_EFFORT, simplex) };
        (entries < duals::MOST_ENTRIES && residue.live_count() >= tuning.relaxation_least_options)
            .then(|| least + (an_entry * residue.entry_count() as f32) as u64)
    }

    fn share(&self, tuning: &Tuning) -> f64 {
        if self.is_lagrangian { tuning.rough_share } else { tuning.idle_share }
    }

    fn run(
        &mut self,
        residue: &mut Residue<'_>,
        request: &FilterRequest,
        advice: &mut Advice,
    ) -> Finding {
        let began = residue.effort();
        let plan = Arc::clone(&residue.plan);
        let tuning = &plan.tuning;
        let has_costs = request.cutoff.is_some();
        // The effort of one pass over the residue, in which all allowances are measured.
        let pass = 200
            + residue.entry_count() * 3 / 2
            + 4 * (residue.live_count() + residue.open_count()) as u64;
        let Some(technique) = self.technique_for(residue, request, pass) else {
            return Finding::Nothing;
        };
        let new_model = || LpModel::new(&plan, StandIns::of(&plan.matrix));
        // On a large problem, making the model is a long step of its own, so a pause follows it.
        let may_pause = technique == Technique::Simplex && request.allowance.is_none();
        let has_model = self.model.is_some() || self.latest.is_some() || !self.starts.is_empty();
        if may_pause && !has_model && LEAST_RUN_PASSES * pass > tuning.longest_pause {
            self.model = Some(Arc::new(new_model()));
            residue.spend(2 * pass);
            return Finding::Unfinished;
        }
        let entries = residue.entry_count();
        let effort_before = self.optimiser.effort();
        let view = residue.view();
        let mut model = self.start(view, request, technique, new_model);
        let budget = request.cutoff.map_or(0, |cutoff| budget(cutoff, model.unit));
        let perturbation = match has_costs {
            true => (TOTAL_PERTURBATION / plan.most_taken as f64).min(MOST_PERTURBATION),
            false => 1.0,
        };
        let settings = SolveSettings { tuning, budget, pass, perturbation };

        let subject = Subject::new(view, &model, &self.ranges, has_costs);
        if technique == Technique::Subgradient {
            let steps = (request.ahead * tuning.subgradient_share / pass as f32)
                .min(tuning.subgradient_steps);
            let effort =
                self.subgradient.improve(subject, &mut self.optimiser.duals, budget, steps as u32);
            self.optimiser.spend(effort);
        }
        let mut has_new_cuts = false;
        let mut ending = if self.optimiser.evaluate(subject, settings) {
            LpEnding::Refuted
        } else {
            LpEnding::Abandoned
        };
        let first_bound = self.optimiser.bound;
        let earlier = self.unfinished.take().unwrap_or(0);
        if ending != LpEnding::Refuted && technique == Technique::Subgradient {
            self.lagrangian.push((request.depth, self.optimiser.duals.list()));
        } else if ending != LpEnding::Refuted && technique == Technique::Simplex {
            // Each pause costs a fresh start, so the runs between pauses grow.
            let own_allowance = (tuning.first_run_passes * pass)
                .max(earlier)
                .min(tuning.longest_pause.max(LEAST_RUN_PASSES * pass))
                .min(tuning.longest_run.max(2 * pass));
            ending = self.optimiser.optimise(
                subject,
                settings,
                request.allowance.unwrap_or(own_allowance),
            );
            let is_root = request.depth == 1 && request.allowance.is_none();
            has_new_cuts = ending == LpEnding::Optimal
                && is_root
                && self.add_cuts(view, &mut model, settings, has_costs);
            if has_new_cuts {
                ending = LpEnding::Unfinished;
            }
            let spent = earlier + self.optimiser.effort() - effort_before;
            if ending == LpEnding::Unfinished
                && request.allowance.is_none()
                && spent < tuning.simplex_passes * pass
            {
                self.unfinished = Some(spent);
            } else if !request.is_first {
                let new = spent as f32 / entries.max(1) as f32;
                let old = self.effort_an_entry;
                self.effort_an_entry =
                    Some(old.map_or(new, |old| old + (new - old) / AVERAGED_RUNS));
            }
            self.remember(view, &model, request, ending);
        }
        if ending == LpEnding::Optimal {
            self.read_cover(view, &model, advice);
        }
        let spent = if has_costs { view.matrix.total_cost(view.taken) } else { 0 };
        residue.spend(self.optimiser.effort() - effort_before);
        residue.note_run(technique, began);
        if has_new_cuts {
            residue.note_run(Technique::Cliques, residue.effort());
        }
        advice.lower_bound = cost_of(self.optimiser.bound.max(first_bound), model.unit);
        match ending {
            LpEnding::Refuted => Finding::Refuted,
            _ if self.unfinished.is_some() => Finding::Unfinished,
            _ if !has_costs => Finding::Nothing,
            _ => {
                self.bounded = Some((spent, budget));
                self.fix_options(residue, budget, ending == LpEnding::Optimal, advice)
            }
        }
    }
}

/// The highest bound that still allows a solution below the cutoff. Costs are whole units, so it is
/// one unit below the cutoff.
fn budget(cutoff: Cutoff, unit: u64) -> Fixed {
    match cutoff::is_above_all(cutoff) {
        true => Fixed::MAX / 2,
        false => (cutoff.div_ceil(unit.into()) as Fixed - 1) * ONE,
    }
}

/// The bound, rounded up to a cost that a solution can have.
fn cost_of(bound: Fixed, unit: u64) -> u64 {
    let units = (bound.max(0) + ONE - 1) / ONE;
    u64::try_from(units).unwrap_or(u64::MAX).saturating_mul(unit)
}

impl Relaxation {
    /// The strongest technique that the node's subtree is worth: the simplex, subgradient steps, or
    /// just an evaluation of an ancestor's duals, which takes the effort `pass`.
    fn technique_for(
        &self,
        residue: &Residue<'_>,
        request: &FilterRequest,
        pass: u64,
    ) -> Option<Technique> {
        let tuning = &residue.plan.tuning;
        let is_worth = |effort: f32| request.is_first || tuning.is_eager || request.ahead >= effort;
        let Some(cutoff) = request.cutoff.filter(|_| self.unfinished.is_none()) else {
            return tuning.allows(Technique::Simplex).then_some(Technique::Simplex);
        };
        // Steps need a cutoff to aim at, and costs that floating point can tell apart.
        let can_step = tuning.allows(Technique::Subgradient)
            && cutoff < Cutoff::from(self.unit.max(1)) << SUBGRADIENT_COST_BITS;
        // Below the root, a Lagrangian bound can prune nothing until there is a cutoff.
        if self.is_lagrangian && !request.is_first && cutoff::is_above_all(cutoff) {
            return None;
        }
        let may_pivot = !self.is_lagrangian && tuning.allows(Technique::Simplex);
        if may_pivot && is_worth(self.expected_effort(residue)? as f32) {
            return Some(Technique::Simplex);
        }
        let technique = if can_step { Technique::Subgradient } else { Technique::Relaxation };
        is_worth(pass as f32).then_some(technique)
    }

    /// Forgets the duals of earlier searches.
    pub fn forget(&mut self) {
        self.starts.clear();
        self.latest = None;
        self.unfinished = None;
        self.effort_an_entry = None;
    }

    /// Begins a subproblem.
    pub fn begin(&mut self, start: Option<&Arc<WarmStart>>) {
        self.lagrangian.clear();
        self.starts.clear();
        self.starts.extend(start.map(|start| (0, Arc::clone(start))));
        self.unfinished = None;
    }

    /// Forgets what held only for the last node.
    #[inline]
    pub fn leave_node(&mut self) {
        self.bounded = None;
        self.fractions.clear();
    }

    /// The warm start for the nodes beneath the one at `depth`.
    pub fn start_below(&self, depth: usize) -> Option<&Arc<WarmStart>> {
        let above = self.starts.partition_point(|start| start.0 <= depth);
        self.starts[..above].last().map(|start| &start.1)
    }

    /// Loads the duals and the basis of the nearest ancestor that has any, and returns their model.
    fn start(
        &mut self,
        view: View<'_>,
        request: &FilterRequest,
        technique: Technique,
        new_model: impl FnOnce() -> LpModel,
    ) -> Arc<LpModel> {
        while self.starts.pop_if(|start| start.0 >= request.depth).is_some() {}
        while self.lagrangian.pop_if(|lagrangian| lagrangian.0 >= request.depth).is_some() {}
        let above = self.starts.last().map(|start| &start.1).filter(|_| self.unfinished.is_none());
        let has_costs = request.cutoff.is_some();
        let start = above.into_iter().chain(&self.latest).find(|it| it.has_costs == has_costs);
        let model = match start {
            Some(start) => Arc::clone(&start.model),
            None => Arc::clone(self.model.get_or_insert_with(|| Arc::new(new_model()))),
        };
        self.unit = model.unit;
        duals::write_ranges(view, &model, &mut self.ranges);
        let Optimiser { duals, basis, .. } = &mut self.optimiser;
        let is_nearer = |lagrangian: &&(usize, _)| {
            self.starts.last().is_none_or(|start| start.0 < lagrangian.0)
        };
        let lagrangian = self.lagrangian.last().filter(is_nearer);
        if technique != Technique::Simplex
            && let Some((_, lagrangian)) = lagrangian
        {
            let is_in_model = |&(row, _): &(u32, Fixed)| (row as usize) < model.ranges.len();
            duals.set(&model, lagrangian.iter().copied().filter(is_in_model));
        } else if let Some(start) = start {
            duals.set(&model, start.duals.iter().copied());
            basis.columns.clone_from(&start.basis.columns);
            basis.rows.clone_from(&start.basis.rows);
        } else {
            duals.split_costs(Subject::new(view, &model, &self.ranges, has_costs));
            *basis = Basis::default();
        }
        model
    }

    /// Saves the duals and the basis as the warm start for this node's descendants.
    fn remember(
        &mut self,
        view: View<'_>,
        model: &Arc<LpModel>,
        request: &FilterRequest,
        ending: LpEnding,
    ) {
        if ending == LpEnding::Refuted {
            return;
        }
        let has_cover = request.depth == 1 && ending == LpEnding::Optimal;
        let whole =
            self.support(view).take_while(|_| has_cover).filter(|it| it.1 > 1.0 - TOLERANCE);
        let start = Arc::new(WarmStart {
            whole_options: whole.map(|(column, _)| OptionId(column)).collect(),
            model: Arc::clone(model),
            has_costs: request.cutoff.is_some(),
            duals: self.optimiser.duals.list(),
            basis: self.optimiser.basis.clone(),
        });
        self.starts.push((request.depth, Arc::clone(&start)));
        self.latest = Some(start);
    }

    /// The options that are not 0 in the LP solution, with their values.
    fn support(&self, view: View<'_>) -> impl Iterator<Item = (u32, f64)> {
        let core = &self.optimiser.core;
        let options = view.matrix.option_count() as u32;
        let all = core.columns.list.iter().copied().zip(core.values.iter().copied());
        all.filter(move |&(column, value)| column < options && value > TOLERANCE)
    }

    /// Adds a round of cuts to the model, and says whether there were any.
    fn add_cuts(
        &mut self,
        view: View<'_>,
        model: &mut Arc<LpModel>,
        settings: SolveSettings<'_>,
        has_costs: bool,
    ) -> bool {
        let tuning = settings.tuning;
        if model.cut_rounds >= tuning.cut_rounds {
            return false;
        }
        let fractions = self.support(view).filter(|it| it.1 < 1.0 - TOLERANCE).collect();
        let subject = Subject::new(view, model, &self.ranges, has_costs);
        let (cuts, effort) = match tuning.allows(Technique::Cliques) {
            true => cliques::find(subject, fractions, tuning.cliques_a_round),
            false => (Vec::new(), 0),
        };
        self.optimiser.spend(effort + CUT_ROUND_PASSES * settings.pass);
        let mut grown = model.with_cuts(&cuts);
        let is_done = cuts.is_empty();
        grown.cut_rounds = if is_done { u32::MAX } else { model.cut_rounds + 1 };
        *model = Arc::new(grown);
        !is_done
    }

    /// Writes the LP solution into the guide. If it is integral and passes the check, also offers
    /// it as a cover.
    fn read_cover(&mut self, view: View<'_>, model: &LpModel, advice: &mut Advice) {
        let support: Vec<_> = self
            .support(view)
            .map(|(column, value)| Fraction { option: OptionId(column), value })
            .collect();
        let guide = advice.guide_for(view.matrix);
        view.live.iter().for_each(|live| guide[live.option.index()] = 0.0);
        support.iter().for_each(|it| guide[it.option.index()] = it.value as f32);
        let stand_ins = || view.open.iter().filter_map(|open| model.stand_ins.of_item(open.item));
        stand_ins().for_each(|it| guide[it.option.index()] = 1.0 - guide[it.other.index()]);
        self.fractions.extend(support.iter().filter(|it| it.value < 1.0 - TOLERANCE));
        if self.fractions.is_empty() {
            let taken = stand_ins().map(|it| it.option).filter(|it| guide[it.index()] > 0.5);
            let cover: Vec<_> = support.iter().map(|it| it.option).chain(taken).collect();
            advice.cover = view.is_cover(&cover).then(|| [view.fines(&cover), cover].concat());
        }
    }

    /// Reduced-cost fixing. Rules out each option that would push the bound past the budget, and
    /// takes each option whose absence would.
    fn fix_options(
        &mut self,
        residue: &mut Residue<'_>,
        budget: Fixed,
        has_cover: bool,
        advice: &mut Advice,
    ) -> Finding {
        let reduced = &self.optimiser.reduced;
        let gap = budget - self.optimiser.bound;
        let view = residue.view();
        let guide = advice.guide_for(view.matrix);
        let mut needed: Vec<Candidate> = Vec::new();
        for &live in view.live {
            let cost = reduced[live.option.index()];
            let score = &mut guide[live.option.index()];
            if !has_cover || *score == 0.0 {
                *score = -duals::units(cost) as f32;
            }
            needed.extend((-cost > gap).then_some(live));
        }
        let has_ruled_out = residue.filter_out(|_, option| reduced[option.index()] > gap);
        for candidate in &needed {
            if residue.is_starved() || !residue.is_live(candidate.handle) {
                return Finding::Refuted;
            }
            residue.take(candidate.handle);
        }
        if has_ruled_out || !needed.is_empty() { Finding::Narrowed } else { Finding::Nothing }
    }

    /// Lower bounds on the cost of a whole solution with the option, and without it.
    pub(super) fn lower_bounds_of(&self, option: OptionId) -> Option<(u64, u64)> {
        let (spent, _) = self.bounded?;
        let unit = self.unit;
        let bound = self.optimiser.bound;
        let reduced = self.optimiser.reduced[option.index()];
        let lower_bound =
            |surcharge: Fixed| spent.saturating_add(cost_of(bound + surcharge.max(0), unit));
        Some((lower_bound(reduced), lower_bound(-reduced)))
    }

    /// Strong branching: how far a few pivots raise the bound if one of the `fractions` is ruled
    /// out, and if it is taken. A branch that seems infeasible or beyond the cutoff has an infinite
    /// gain. These are floating-point estimates, so they must not be used to prune.
    pub fn look_ahead(&mut self, residue: &mut Residue<'_>, option: OptionId) -> [f64; 2] {
        let began = residue.effort();
        let before = self.optimiser.effort();
        let cutoff = self.bounded.map_or(f64::INFINITY, |it| self.optimiser.cutoff(it.1));
        let limit =
            Limit { cutoff, pivots: residue.plan.tuning.lookahead_pivots, effort: u64::MAX };
        let core = &mut self.optimiser.core;
        let column = core.columns.number(option.0).expect("a fraction is in the core");
        let gains = [0.0, 1.0].map(|value| core.simplex.look_ahead(column, value, limit));
        residue.spend(self.optimiser.effort() - before);
        residue.note_run(Technique::Lookahead, began);
        gains
    }
}
