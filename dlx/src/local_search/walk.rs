//! Local search that lays stress on the broken rules.
//!
//! Each step mends a broken rule by the move that does the least harm, and the rules that stay broken
//! count for more from then on. Once there is a solution, the walk keeps its cost below that solution's: while
//! it is not, a step cuts the cost where that breaks least. So every state without a broken rule is a
//! new best.

use super::model::{Model, NONE};
use super::scores::{Score, Scores};
use super::set::{Set, draw};
use crate::problem::OptionId;
use std::sync::Arc;

/// How often a step makes its best move although that gains nothing.
const UPHILL_CHANCE: f64 = 0.15;

/// A step that cuts the cost looks at about this many moves.
const SAMPLE: u64 = 800;

const FIRST_STEP: u64 = 1 << 16;

/// Drops one variable, or chooses one, or both.
#[derive(Clone, Copy)]
struct Move {
    old: u32,
    new: u32,
}

/// The best move so far. Of equal ones, that whose variables have been left alone longest is best.
struct Pick {
    best: Option<(Move, Score)>,
    harm: f64,
    last_moved: u64,
    looks: u64,
}

impl Pick {
    const NOTHING: Self = Self { best: None, harm: f64::INFINITY, last_moved: 0, looks: 0 };
}

pub(crate) struct Walk {
    state: Scores,
    random: fastrand::Rng,
    /// The groups that have no variable yet.
    unset: Vec<u32>,
    /// Where a move may cut the cost: the chosen variables, and those of no group that may gain.
    cutters: Set,
    steps: u64,
    /// By variable: the step until which it may not change again.
    tabu: Vec<u64>,
    /// The cost of the best solution that it knows of, as the state reckons costs.
    cutoff: f64,
    /// What a unit of cost has lately been worth in penalties.
    exchange_rate: f64,
    /// The variables of a solution that has not been handed on.
    found: Option<Vec<u32>>,
}

impl Walk {
    /// A walk that begins with as many of these options as its groups allow.
    pub fn new(model: &Arc<Model>, start: &[OptionId], seed: u64) -> Self {
        let variables = model.variable_count();
        let mut random = fastrand::Rng::with_seed(seed);
        let mut cutters = Set::new(variables);
        (0..)
            .zip(&model.may_gain)
            .for_each(|(variable, &may_gain)| cutters.set(variable, may_gain));
        let mut unset: Vec<_> = (0..model.groups.len() as u32).collect();
        random.shuffle(&mut unset);
        let dearest = model.costs.iter().map(|cost| cost.unsigned_abs()).max().unwrap_or(0);
        // A random past breaks the first ties, so that each seed finds a solution of its own.
        let tabu = (0..variables).map(|_| random.u64(..FIRST_STEP)).collect();
        let mut walk = Self {
            state: Scores::new(Arc::clone(model)),
            random,
            unset,
            cutters,
            steps: FIRST_STEP,
            tabu,
            cutoff: f64::INFINITY,
            exchange_rate: 0.5 / (1.0 + dearest as f64),
            found: None,
        };
        walk.go_to(start);
        walk
    }

    pub fn effort(&self) -> u64 {
        self.state.effort
    }

    /// Takes linear time. A flip updates the scores of whole rows, so many flips would be quadratic:
    /// once they have cost as much as scoring everything anew, the rest are scored together.
    fn go_to(&mut self, options: &[OptionId]) {
        debug_assert!(self.state.is_sound());
        let model = Arc::clone(&self.state.model);
        let mut wanted: Vec<_> = model.variables(options).collect();
        wanted.sort_unstable();
        let chosen = self.state.chosen.members().iter().copied();
        let unwanted: Vec<_> = chosen.filter(|it| wanted.binary_search(it).is_err()).collect();
        let last_effort = self.state.effort + self.state.rescoring_effort();
        let mut is_scored = true;
        let mut flip = |walk: &mut Self, variable| {
            is_scored &= walk.state.effort < last_effort;
            match is_scored {
                true => walk.state.flip(variable),
                false => walk.state.flip_unscored(variable),
            }
            walk.note_flip(variable);
        };
        unwanted.into_iter().for_each(|variable| flip(self, variable));
        for variable in wanted {
            let value = self.state.values.get(model.group_of[variable as usize] as usize);
            if !self.state.is_chosen(variable) && value.is_none_or(|&value| value == NONE) {
                flip(self, variable);
            }
        }
        if !is_scored {
            self.state.rescore();
        }
        self.state.effort += 20 * options.len() as u64;
    }

    /// Goes on from a solution that another method has found. The stresses stay.
    pub fn adopt(&mut self, solution: &[OptionId]) {
        self.go_to(solution);
        self.cutoff = f64::INFINITY;
        self.found = None;
    }

    /// The best solution that it has found since it was last asked.
    pub fn take_solution(&mut self) -> Option<Vec<OptionId>> {
        let variables = self.found.take()?;
        self.state.effort += self.state.model.solution_effort(variables.len());
        Some(self.state.model.solution(&variables))
    }

    /// Walks until its effort has risen by so much, or with `wants_any` until it has a solution.
    pub fn go_on(&mut self, effort: u64, wants_any: bool) {
        let last_effort = self.state.effort + effort;
        while self.state.effort < last_effort && !(wants_any && self.found.is_some()) {
            self.steps += 1;
            self.state.effort += 20;
            // Sums of whole costs are exact in floating point, unless they are huge.
            let is_too_dear =
                self.state.cost > self.cutoff - (self.cutoff.abs() * 1e-13).clamp(0.5, 1e9);
            if let Some(group) = self.unset.pop() {
                self.set_group(group);
            } else if is_too_dear {
                self.cut_cost();
            } else if let Some(row) = draw(self.state.broken.members(), &mut self.random) {
                self.mend(row);
            } else {
                self.cutoff = self.state.cost;
                self.found = Some(self.state.chosen.members().to_vec());
                self.state.effort += self.state.chosen.members().len() as u64 / 8;
            }
        }
    }

    fn flip(&mut self, variable: u32) {
        self.state.flip(variable);
        self.note_flip(variable);
    }

    fn note_flip(&mut self, variable: u32) {
        let is_chosen = self.state.is_chosen(variable);
        self.cutters.set(variable, is_chosen || self.state.model.may_gain[variable as usize]);
        self.tabu[variable as usize] =
            self.steps + self.random.u64(if is_chosen { 2..4 } else { 2..5 });
    }

    fn make(&mut self, Move { old, new }: Move) {
        [old, new].into_iter().filter(|&it| it != NONE).for_each(|variable| self.flip(variable));
    }

    #[inline(always)]
    fn consider(&self, pick: &mut Pick, change: Move, harm_of: impl Fn(Score) -> f64) {
        let score = match change {
            Move { old: NONE, new: only } | Move { old: only, new: NONE } => {
                self.state.of_flip(only)
            }
            Move { old, new } => self.state.of_swap(old, new),
        };
        let harm = harm_of(score);
        pick.looks += 1;
        if harm <= pick.harm && harm < f64::INFINITY {
            let tabu = |variable: u32| self.tabu.get(variable as usize).copied().unwrap_or(0);
            let last_moved = tabu(change.old).max(tabu(change.new));
            if last_moved <= self.steps && (harm < pick.harm || last_moved < pick.last_moved) {
                *pick = Pick { best: Some((change, score)), harm, last_moved, ..*pick };
            }
        }
    }

    /// Considers each move that changes this variable.
    #[inline(always)]
    fn consider_all(&self, pick: &mut Pick, variable: u32, harm_of: impl Fn(Score) -> f64 + Copy) {
        let model = &*self.state.model;
        match (self.state.is_chosen(variable), model.group_of[variable as usize]) {
            (true, NONE) => self.consider(pick, Move { old: variable, new: NONE }, harm_of),
            (true, group) => {
                let others = model.groups.of(group).iter().filter(|&&new| new != variable);
                others.for_each(|&new| self.consider(pick, Move { old: variable, new }, harm_of));
            }
            (false, group) => {
                let old = self.state.values.get(group as usize).copied().unwrap_or(NONE);
                self.consider(pick, Move { old, new: variable }, harm_of);
            }
        }
    }

    fn harm(&self) -> impl Fn(Score) -> f64 + Copy + use<> {
        let rate = self.exchange_rate;
        move |score| score.penalty + rate * score.cost
    }

    fn pay_for(&mut self, pick: &Pick) {
        let model = &*self.state.model;
        let shared = model.shared_rows.edge_count() / model.variable_count().max(1);
        self.state.effort += pick.looks * (3 + 3 * shared as u64);
    }

    fn set_group(&mut self, group: u32) {
        if self.state.values[group as usize] == NONE {
            let harm = self.harm();
            let values = self.state.model.groups.of(group);
            let rate = |&it: &u32| (harm(self.state.of_flip(it)), self.tabu[it as usize], it);
            let best =
                values.iter().map(rate).reduce(|one, other| if other < one { other } else { one });
            self.state.effort += 4 * values.len() as u64;
            self.flip(best.expect("an item that needs an option has one").2);
        }
    }

    fn mend(&mut self, row: u32) {
        let mut pick = Pick::NOTHING;
        let is_short = self.state.is_short(row);
        let harm = self.harm();
        let members = self.state.model.members.of(row);
        for &variable in members.iter().filter(|&&it| self.state.is_chosen(it) != is_short) {
            self.consider_all(&mut pick, variable, harm);
        }
        self.state.effort += members.len() as u64 / 2;
        self.pay_for(&pick);
        let is_better = pick.harm < 0.0;
        if is_better || self.random.f64() < UPHILL_CHANCE {
            pick.best.into_iter().for_each(|(change, _)| self.make(change));
        }
        if (!is_better || self.cutoff < f64::INFINITY) && self.state.broken.contains(row) {
            self.state.stress(row);
        }
    }

    /// Makes the move that breaks least for each unit that it saves, of a sample.
    fn cut_cost(&mut self) {
        let harm = |score: Score| match score.cost < 0.0 {
            true => (score.penalty + 0.01) / -score.cost,
            false => f64::INFINITY,
        };
        let mut pick = Pick::NOTHING;
        let cutters = self.cutters.members();
        // A stretch of the set is as good as random ones, since every move stirs it.
        let (before, after) = cutters.split_at(self.random.usize(..=cutters.len()));
        for &variable in after.iter().chain(before) {
            self.consider_all(&mut pick, variable, harm);
            if pick.looks >= SAMPLE {
                break;
            }
        }
        self.pay_for(&pick);
        match pick.best {
            Some((change, _)) => {
                self.exchange_rate += (pick.harm.max(0.0) - self.exchange_rate) / 32.0;
                self.make(change);
            }
            None => draw(self.state.broken.members(), &mut self.random)
                .into_iter()
                .for_each(|row| self.mend(row)),
        }
    }
}
