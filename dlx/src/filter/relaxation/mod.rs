//! The filter of the linear relaxation.
//!
//! Its prices bound the cost of a residue or prove that it has no cover, and rule out the options
//! whose reduced costs would break the budget. Its fractional cover says what to try and where to
//! branch. `prices` has the derivation, and is the only part that an answer depends on.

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

use super::interface::{Advice, Filter, Finding, Request};
use crate::cutoff::{self, Cutoff};
use crate::kernel::{Candidate, Residue, View};
use crate::problem::OptionId;
use crate::tuning::{Technique, Tuning};
use core::Basis;
use duals::{Fixed, ONE, Subject};
use model::{Model, Range, StandIns};
use optimiser::{Optimiser, Pricing, Terms};
use simplex::{Limit, TOLERANCE};
use std::sync::Arc;
use subgradient::Subgradient;

/// The effort of copying the model for a round of cuts, in passes over the residue.
const CUT_ROUND_PASSES: u64 = 8;

/// Where the relaxation of one node ended, which is where those of the nodes beneath it start.
pub(crate) struct WarmStart {
    model: Arc<Model>,
    is_priced: bool,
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
    /// See [`Policies::is_rough`](super::Policies::is_rough).
    pub is_rough: bool,
    model: Option<Arc<Model>>,
    /// Every cost is a multiple of this.
    unit: u64,
    ranges: Vec<Range>,
    optimiser: Optimiser,
    subgradient: Subgradient,
    /// The prices that subgradient steps have found on the way to this node, each with its depth.
    stepped: Vec<(usize, Vec<(u32, Fixed)>)>,
    /// The warm starts on the way to this node, each with its node's depth, and the last of all.
    starts: Vec<(usize, Arc<WarmStart>)>,
    latest: Option<Arc<WarmStart>>,
    /// The effort that the node has had so far, if it is unfinished.
    unfinished: Option<u64>,
    /// A moving average of the simplex's effort on a node, for each entry of the residue.
    effort_an_entry: Option<f32>,
    /// What the options taken cost and the budget for the rest, if this node was bounded.
    bounded: Option<(u64, Fixed)>,
    /// The fractional cover of this node, if one was found.
    pub fractions: Vec<Fraction>,
}

impl Filter for Relaxation {
    fn technique(&self) -> Technique {
        Technique::Relaxation
    }

    fn price(&self, residue: &Residue<'_>) -> Option<u64> {
        let tuning = &residue.plan.tuning;
        let entries = residue.plan.matrix.entries.len();
        let simplex = self.effort_an_entry.unwrap_or(tuning.simplex_first_effort);
        let (least, an_entry) = if self.is_rough { (200, 1.5) } else { (2000, simplex) };
        (entries < duals::MOST_ENTRIES && residue.live_count() >= tuning.relaxation_least_options)
            .then(|| least + (an_entry * residue.entry_count() as f32) as u64)
    }

    fn share(&self, tuning: &Tuning) -> f64 {
        if self.is_rough { tuning.rough_share } else { tuning.idle_share }
    }

    fn run(
        &mut self,
        residue: &mut Residue<'_>,
        request: &Request,
        advice: &mut Advice,
    ) -> Finding {
        let began = residue.effort();
        let plan = Arc::clone(&residue.plan);
        let tuning = &plan.tuning;
        let is_priced = request.cutoff.is_some();
        let pass = 200
            + residue.entry_count() * 3 / 2
            + 4 * (residue.live_count() + residue.open_count()) as u64;
        let Some(technique) = self.technique_for(residue, request, pass) else {
            return Finding::Nothing;
        };
        let new_model = || Model::new(&plan, StandIns::of(&plan.matrix));
        // On a large problem, making the model is a long step of its own, so a pause follows it.
        let may_pause = technique == Technique::Simplex && request.allowance.is_none();
        let has_model = self.model.is_some() || self.latest.is_some() || !self.starts.is_empty();
        if may_pause && !has_model && 8 * pass > tuning.longest_pause {
            self.model = Some(Arc::new(new_model()));
            residue.spend(2 * pass);
            return Finding::Unfinished;
        }
        let entries = residue.entry_count();
        let effort_before = self.optimiser.effort();
        let view = residue.view();
        let mut model = self.start(view, request, technique, new_model);
        let budget = request.cutoff.map_or(0, |cutoff| budget(cutoff, model.unit));
        let noise = if is_priced { (0.02 / plan.most_taken as f64).min(1e-4) } else { 1.0 };
        let terms = Terms { tuning, budget, pass, noise };

        let subject = Subject::new(view, &model, &self.ranges, is_priced);
        if technique == Technique::Subgradient {
            let steps = (request.ahead * tuning.subgradient_share / pass as f32)
                .min(tuning.subgradient_steps);
            let effort =
                self.subgradient.improve(subject, &mut self.optimiser.duals, budget, steps as u32);
            self.optimiser.spend(effort);
        }
        let mut has_new_cuts = false;
        let mut ending = if self.optimiser.evaluate(subject, terms) {
            Pricing::Refuted
        } else {
            Pricing::Dropped
        };
        let first_bound = self.optimiser.bound;
        let earlier = self.unfinished.take().unwrap_or(0);
        if ending != Pricing::Refuted && technique == Technique::Subgradient {
            self.stepped.push((request.depth, self.optimiser.duals.list()));
        } else if ending != Pricing::Refuted && technique == Technique::Simplex {
            // Each pause costs a fresh start, so the runs between pauses grow.
            let own_allowance = (tuning.first_run_passes * pass)
                .max(earlier)
                .min(tuning.longest_pause.max(8 * pass))
                .min(tuning.longest_run.max(2 * pass));
            ending =
                self.optimiser.optimise(subject, terms, request.allowance.unwrap_or(own_allowance));
            let is_root = request.depth == 1 && request.allowance.is_none();
            has_new_cuts = ending == Pricing::Optimal
                && is_root
                && self.add_cuts(view, &mut model, terms, is_priced);
            if has_new_cuts {
                ending = Pricing::Unfinished;
            }
            let spent = earlier + self.optimiser.effort() - effort_before;
            if ending == Pricing::Unfinished
                && request.allowance.is_none()
                && spent < tuning.simplex_passes * pass
            {
                self.unfinished = Some(spent);
            } else if !request.is_first {
                let new = spent as f32 / entries.max(1) as f32;
                let old = self.effort_an_entry;
                self.effort_an_entry = Some(old.map_or(new, |old| old + (new - old) / 8.0));
            }
            self.remember(view, &model, request, ending);
        }
        if ending == Pricing::Optimal {
            self.read_cover(view, &model, advice);
        }
        let spent = if is_priced { view.matrix.total_cost(view.taken) } else { 0 };
        residue.spend(self.optimiser.effort() - effort_before);
        residue.note_run(technique, began);
        if has_new_cuts {
            residue.note_run(Technique::Cliques, residue.effort());
        }
        advice.lower_bound = cost_of(self.optimiser.bound.max(first_bound), model.unit);
        match ending {
            Pricing::Refuted => Finding::Refuted,
            _ if self.unfinished.is_some() => Finding::Unfinished,
            _ if !is_priced => Finding::Nothing,
            _ => {
                self.bounded = Some((spent, budget));
                self.fix_options(residue, budget, ending == Pricing::Optimal, advice)
            }
        }
    }
}

/// The highest bound that leaves room for a solution below the cutoff.
fn budget(cutoff: Cutoff, unit: u64) -> Fixed {
    match cutoff::is_above_all(cutoff) {
        true => Fixed::MAX / 2,
        false => (cutoff.div_ceil(unit.into()) as Fixed - 1) * ONE,
    }
}

/// The least cost that a bound allows.
fn cost_of(bound: Fixed, unit: u64) -> u64 {
    let units = (bound.max(0) + ONE - 1) / ONE;
    u64::try_from(units).unwrap_or(u64::MAX).saturating_mul(unit)
}

impl Relaxation {
    /// The dearest way to prices that the node's subtree is worth: the simplex, subgradient steps,
    /// or just an evaluation of the prices from above, which takes the effort `pass`.
    fn technique_for(
        &self,
        residue: &Residue<'_>,
        request: &Request,
        pass: u64,
    ) -> Option<Technique> {
        let tuning = &residue.plan.tuning;
        let is_worth = |effort: f32| request.is_first || tuning.is_eager || request.ahead >= effort;
        let Some(cutoff) = request.cutoff.filter(|_| self.unfinished.is_none()) else {
            return tuning.allows(Technique::Simplex).then_some(Technique::Simplex);
        };
        // Steps need a cutoff to aim at, and costs that floating point can tell apart.
        let can_step =
            tuning.allows(Technique::Subgradient) && cutoff < Cutoff::from(self.unit.max(1)) << 40;
        // Below the root, rough prices can do nothing until there is a cutoff.
        if self.is_rough && !request.is_first && cutoff::is_above_all(cutoff) {
            return None;
        }
        let is_barred = self.is_rough || !tuning.allows(Technique::Simplex);
        if !is_barred && is_worth(self.price(residue)? as f32) {
            return Some(Technique::Simplex);
        }
        let technique = if can_step { Technique::Subgradient } else { Technique::Relaxation };
        is_worth(pass as f32).then_some(technique)
    }

    /// Forgets the prices of earlier searches.
    pub fn forget(&mut self) {
        self.starts.clear();
        self.latest = None;
        self.unfinished = None;
        self.effort_an_entry = None;
    }

    /// Begins a subproblem.
    pub fn begin(&mut self, start: Option<&Arc<WarmStart>>) {
        self.stepped.clear();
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

    /// Loads the prices and the basis of the nearest node above, and returns their model.
    fn start(
        &mut self,
        view: View<'_>,
        request: &Request,
        technique: Technique,
        new_model: impl FnOnce() -> Model,
    ) -> Arc<Model> {
        while self.starts.pop_if(|start| start.0 >= request.depth).is_some() {}
        while self.stepped.pop_if(|stepped| stepped.0 >= request.depth).is_some() {}
        let above = self.starts.last().map(|start| &start.1).filter(|_| self.unfinished.is_none());
        let is_priced = request.cutoff.is_some();
        let start = above.into_iter().chain(&self.latest).find(|it| it.is_priced == is_priced);
        let model = match start {
            Some(start) => Arc::clone(&start.model),
            None => Arc::clone(self.model.get_or_insert_with(|| Arc::new(new_model()))),
        };
        self.unit = model.unit;
        duals::write_ranges(view, &model, &mut self.ranges);
        let Optimiser { duals, basis, .. } = &mut self.optimiser;
        let is_nearer =
            |stepped: &&(usize, _)| self.starts.last().is_none_or(|start| start.0 < stepped.0);
        if let Some((_, stepped)) =
            self.stepped.last().filter(is_nearer).filter(|_| technique != Technique::Simplex)
        {
            duals.set(
                &model,
                stepped.iter().copied().filter(|it| (it.0 as usize) < model.ranges.len()),
            );
        } else if let Some(start) = start {
            duals.set(&model, start.duals.iter().copied());
            basis.columns.clone_from(&start.basis.columns);
            basis.rows.clone_from(&start.basis.rows);
        } else {
            duals.share_out_costs(Subject::new(view, &model, &self.ranges, is_priced));
            *basis = Basis::default();
        }
        model
    }

    fn remember(&mut self, view: View<'_>, model: &Arc<Model>, request: &Request, ending: Pricing) {
        if ending == Pricing::Refuted {
            return;
        }
        let has_cover = request.depth == 1 && ending == Pricing::Optimal;
        let whole =
            self.support(view).take_while(|_| has_cover).filter(|it| it.1 > 1.0 - TOLERANCE);
        let start = Arc::new(WarmStart {
            whole_options: whole.map(|(column, _)| OptionId(column)).collect(),
            model: Arc::clone(model),
            is_priced: request.cutoff.is_some(),
            duals: self.optimiser.duals.list(),
            basis: self.optimiser.basis.clone(),
        });
        self.starts.push((request.depth, Arc::clone(&start)));
        self.latest = Some(start);
    }

    /// The options of the core with their values, of those that are not 0.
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
        model: &mut Arc<Model>,
        terms: Terms<'_>,
        is_priced: bool,
    ) -> bool {
        let tuning = terms.tuning;
        if model.cut_rounds >= tuning.cut_rounds {
            return false;
        }
        let fractions = self.support(view).filter(|it| it.1 < 1.0 - TOLERANCE).collect();
        let subject = Subject::new(view, model, &self.ranges, is_priced);
        let (cuts, effort) = match tuning.allows(Technique::Cliques) {
            true => cliques::find(subject, fractions, tuning.cliques_a_round),
            false => (Vec::new(), 0),
        };
        self.optimiser.spend(effort + CUT_ROUND_PASSES * terms.pass);
        let mut grown = model.with_cuts(&cuts);
        let is_done = cuts.is_empty();
        grown.cut_rounds = if is_done { u32::MAX } else { model.cut_rounds + 1 };
        *model = Arc::new(grown);
        !is_done
    }

    /// Notes the fractional cover as a guide, and as a cover if it has no fractions.
    fn read_cover(&mut self, view: View<'_>, model: &Model, advice: &mut Advice) {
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

    /// Rules out the options that would break the budget, and takes those whose lack would.
    fn fix_options(
        &mut self,
        residue: &mut Residue<'_>,
        budget: Fixed,
        has_cover: bool,
        advice: &mut Advice,
    ) -> Finding {
        let reduced = &self.optimiser.reduced;
        let spare = budget - self.optimiser.bound;
        let view = residue.view();
        let guide = advice.guide_for(view.matrix);
        let mut needed: Vec<Candidate> = Vec::new();
        for &live in view.live {
            let cost = reduced[live.option.index()];
            let score = &mut guide[live.option.index()];
            if !has_cover || *score == 0.0 {
                *score = -duals::units(cost) as f32;
            }
            needed.extend((-cost > spare).then_some(live));
        }
        let has_ruled_out = residue.filter_out(|_, option| reduced[option.index()] > spare);
        for candidate in &needed {
            if residue.is_starved() || !residue.is_live(candidate.handle) {
                return Finding::Refuted;
            }
            residue.take(candidate.handle);
        }
        if has_ruled_out || !needed.is_empty() { Finding::Narrowed } else { Finding::Nothing }
    }

    /// What a whole solution costs at least with the option, and without it.
    pub(super) fn floors_of(&self, option: OptionId) -> Option<(u64, u64)> {
        let (spent, _) = self.bounded?;
        let unit = self.unit;
        let bound = self.optimiser.bound;
        let reduced = self.optimiser.reduced[option.index()];
        let lower_bound =
            |surcharge: Fixed| spent.saturating_add(cost_of(bound + surcharge.max(0), unit));
        Some((lower_bound(reduced), lower_bound(-reduced)))
    }

    /// How far a few pivots raise the bound if one of the `fractions` is ruled out, and if it is
    /// taken. A way that seems hopeless has an infinite gain. These are only estimates.
    pub fn look_ahead(&mut self, residue: &mut Residue<'_>, option: OptionId) -> [f64; 2] {
        let began = residue.effort();
        let before = self.optimiser.effort();
        let cut_off = self.bounded.map_or(f64::INFINITY, |it| self.optimiser.cut_off(it.1));
        let limit =
            Limit { cut_off, pivots: residue.plan.tuning.lookahead_pivots, effort: u64::MAX };
        let core = &mut self.optimiser.core;
        let column = core.columns.number(option.0).expect("a fraction is in the core");
        let gains = [0.0, 1.0].map(|value| core.simplex.look_ahead(column, value, limit));
        residue.spend(self.optimiser.effort() - before);
        residue.note_run(Technique::Lookahead, began);
        gains
    }
}
