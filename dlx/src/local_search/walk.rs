//! Local search with constraint weighting, after the breakout method (Morris, 1993).
//!
//! Each step picks a violated row at random, and repairs it by the move that does the least harm. A
//! row that stays violated gets a higher *constraint weight*, which in time pushes the search out
//! of a local minimum. A short tabu tenure keeps it from undoing its latest moves.
//!
//! Costs are handled as in the row weighting local search for set cover (Gao, Yao, Weise and Li,
//! 2015). While the cost is not below the incumbent's, each step lowers it where that violates
//! least. So every assignment without a violation is a new incumbent. Ours extends that to bounds
//! on both sides, weights, colours and soft rules, and has swap moves within groups.

use super::model::{Model, NONE};
use super::scores::{Score, Scores};
use super::sparse_set::{SparseSet, draw};
use crate::problem::OptionId;
use std::ops::Range;
use std::sync::Arc;

/// The chance that a step makes its best move even though that gains nothing.
const UPHILL_CHANCE: f64 = 0.15;

/// A step that cuts the cost looks at about this many moves.
const SAMPLE: u64 = 800;

/// Steps are counted from here, so that each variable can start with a random age.
const FIRST_STEP: u64 = 1 << 16;

/// For how many steps a variable is tabu after it was chosen, and after it was dropped. The tenure
/// is random, so that the search does not cycle.
const CHOSEN_TENURE: Range<u64> = 2..4;
const DROPPED_TENURE: Range<u64> = 2..5;

/// This is added to the penalty of a move that cuts the cost, so that of the moves which violate
/// nothing, the one that saves most wins.
const LEAST_PENALTY: f64 = 0.01;

/// The exchange rate is a moving average over about this many cuts of the cost.
const AVERAGED_CUTS: f64 = 32.0;

/// A cost counts as below the cutoff only by a margin. Sums of whole costs are exact in floating
/// point, so half a unit is enough unless they are huge.
const RELATIVE_MARGIN: f64 = 1e-13;
const LEAST_MARGIN: f64 = 0.5;
const MOST_MARGIN: f64 = 1e9;

/// Drops the `old` variable and chooses the `new` one. Either may be [`NONE`].
#[derive(Clone, Copy)]
struct Move {
    old: u32,
    new: u32,
}

/// The best move so far. Ties go to the move whose variables have been unchanged for longest.
struct BestMove {
    best: Option<(Move, Score)>,
    harm: f64,
    last_moved: u64,
    /// The number of moves that have been considered.
    looks: u64,
}

impl BestMove {
    const NOTHING: Self = Self { best: None, harm: f64::INFINITY, last_moved: 0, looks: 0 };
}

/// A resumable local search.
pub(crate) struct Walk {
    state: Scores,
    random: fastrand::Rng,
    /// The groups that have no variable yet.
    unset: Vec<u32>,
    /// The variables whose moves may cut the cost: the chosen ones, and the loose ones that may
    /// gain.
    cutters: SparseSet,
    steps: u64,
    /// By variable: the step until which it may not change again.
    tabu: Vec<u64>,
    /// The incumbent's cost, without the constant that the model leaves out.
    cutoff: f64,
    /// The penalty that saving one unit of cost has recently incurred. It puts both on one scale.
    exchange_rate: f64,
    /// The variables of a solution that has not been handed on.
    found: Option<Vec<u32>>,
}

impl Walk {
    /// A walk that begins with as many of these options as its groups allow.
    pub fn new(model: &Arc<Model>, start: &[OptionId], seed: u64) -> Self {
        let variables = model.variable_count();
        let mut random = fastrand::Rng::with_seed(seed);
        let mut cutters = SparseSet::new(variables);
        (0..)
            .zip(&model.may_gain)
            .for_each(|(variable, &may_gain)| cutters.set(variable, may_gain));
        let mut unset: Vec<_> = (0..model.groups.len() as u32).collect();
        random.shuffle(&mut unset);
        let highest_cost = model.costs.iter().map(|cost| cost.unsigned_abs()).max().unwrap_or(0);
        // Random ages break the first ties, so that each seed finds a different solution.
        let tabu = (0..variables).map(|_| random.u64(..FIRST_STEP)).collect();
        let mut walk = Self {
            state: Scores::new(Arc::clone(model)),
            random,
            unset,
            cutters,
            steps: FIRST_STEP,
            tabu,
            cutoff: f64::INFINITY,
            exchange_rate: 0.5 / (1.0 + highest_cost as f64),
            found: None,
        };
        walk.go_to(start);
        walk
    }

    pub fn effort(&self) -> u64 {
        self.state.effort
    }

    /// Moves to the assignment of these options, in linear time. A flip updates the scores of whole
    /// rows, so many flips would take quadratic time. Once they have taken the effort of rescoring
    /// everything, the remaining flips skip the scores, and everything is rescored at the end.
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

    /// Continues from another method's options, which may break rules, and keeps the constraint weights.
    pub fn adopt(&mut self, options: &[OptionId]) {
        self.go_to(options);
        let groups = (0..).zip(&self.state.values);
        self.unset = groups.filter(|(_, value)| **value == NONE).map(|(group, _)| group).collect();
        self.cutoff = f64::INFINITY;
        self.found = None;
    }

    /// The best solution that it has found since it was last asked.
    pub fn take_solution(&mut self) -> Option<Vec<OptionId>> {
        let variables = self.found.take()?;
        self.state.effort += self.state.model.solution_effort(variables.len());
        Some(self.state.model.solution(&variables))
    }

    /// Searches for about this effort. With `wants_any`, it stops at the first solution.
    pub fn go_on(&mut self, effort: u64, wants_any: bool) {
        let last_effort = self.state.effort + effort;
        while self.state.effort < last_effort && !(wants_any && self.found.is_some()) {
            self.steps += 1;
            self.state.effort += 20;
            let margin = (self.cutoff.abs() * RELATIVE_MARGIN).clamp(LEAST_MARGIN, MOST_MARGIN);
            let is_too_costly = self.state.cost > self.cutoff - margin;
            if let Some(group) = self.unset.pop() {
                self.set_group(group);
            } else if is_too_costly {
                self.cut_cost();
            } else if let Some(row) = draw(self.state.violated.members(), &mut self.random) {
                self.repair(row);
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
            self.steps + self.random.u64(if is_chosen { CHOSEN_TENURE } else { DROPPED_TENURE });
    }

    fn make(&mut self, Move { old, new }: Move) {
        [old, new].into_iter().filter(|&it| it != NONE).for_each(|variable| self.flip(variable));
    }

    #[inline(always)]
    fn consider(&self, pick: &mut BestMove, change: Move, harm_of: impl Fn(Score) -> f64) {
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
                *pick = BestMove { best: Some((change, score)), harm, last_moved, ..*pick };
            }
        }
    }

    /// Considers each move that changes this variable.
    #[inline(always)]
    fn consider_all(
        &self,
        pick: &mut BestMove,
        variable: u32,
        harm_of: impl Fn(Score) -> f64 + Copy,
    ) {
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

    /// The measure by which repairs are ranked: the change in the penalty, plus that in the cost at
    /// the exchange rate.
    fn harm(&self) -> impl Fn(Score) -> f64 + Copy + use<> {
        let rate = self.exchange_rate;
        move |score| score.penalty + rate * score.cost
    }

    fn count_effort(&mut self, pick: &BestMove) {
        let model = &*self.state.model;
        let shared = model.shared_rows.edge_count() / model.variable_count().max(1);
        self.state.effort += pick.looks * (3 + 3 * shared as u64);
    }

    /// The greedy start: gives an empty group its least harmful variable.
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

    /// Tries to repair a violated row. If it stays violated, its constraint weight rises; but
    /// before the first solution, only at a local minimum.
    fn repair(&mut self, row: u32) {
        let mut pick = BestMove::NOTHING;
        let is_short = self.state.is_short(row);
        let harm = self.harm();
        let members = self.state.model.members.of(row);
        for &variable in members.iter().filter(|&&it| self.state.is_chosen(it) != is_short) {
            self.consider_all(&mut pick, variable, harm);
        }
        self.state.effort += members.len() as u64 / 2;
        self.count_effort(&pick);
        let is_better = pick.harm < 0.0;
        let may_move = is_better || self.random.f64() < UPHILL_CHANCE;
        if may_move && let Some((change, _)) = pick.best {
            self.make(change);
        }
        if (!is_better || self.cutoff < f64::INFINITY) && self.state.violated.contains(row) {
            self.state.raise_constraint_weight(row);
        }
    }

    /// From a sample of moves, makes the one that adds the least penalty for each unit of cost
    /// saved.
    fn cut_cost(&mut self) {
        let harm = |score: Score| match score.cost < 0.0 {
            true => (score.penalty + LEAST_PENALTY) / -score.cost,
            false => f64::INFINITY,
        };
        let mut pick = BestMove::NOTHING;
        let cutters = self.cutters.members();
        // A run from a random start is as good as a random sample, since every move reorders the
        // set.
        let (before, after) = cutters.split_at(self.random.usize(..=cutters.len()));
        for &variable in after.iter().chain(before) {
            self.consider_all(&mut pick, variable, harm);
            if pick.looks >= SAMPLE {
                break;
            }
        }
        self.count_effort(&pick);
        match pick.best {
            Some((change, _)) => {
                self.exchange_rate += (pick.harm.max(0.0) - self.exchange_rate) / AVERAGED_CUTS;
                self.make(change);
            }
            None => {
                if let Some(row) = draw(self.state.violated.members(), &mut self.random) {
                    self.repair(row);
                }
            }
        }
    }
}
