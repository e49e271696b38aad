//! What a search returns.

use crate::problem::OptionId;
use crate::solution::Solution;
use crate::tuning::{Counters, MethodUsages, Technique, Usage};
use num_bigint::BigUint;
use std::ops::AddAssign;

/// The result of a search that may have been stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Outcome<T> {
    /// The search is complete, and this is the answer.
    Finished(T),
    /// A limit or the stop flag ended the search first. The same call goes on from here, except
    /// that an estimate starts again.
    Stopped {
        /// What was found until then. It is not the answer.
        so_far: T,
    },
}

impl<T> Outcome<T> {
    /// The answer, unless the search was stopped.
    pub fn finished(self) -> Option<T> {
        match self {
            Self::Finished(answer) => Some(answer),
            Self::Stopped { .. } => None,
        }
    }

    pub(crate) fn as_ref(&self) -> Outcome<&T> {
        match self {
            Self::Finished(answer) => Outcome::Finished(answer),
            Self::Stopped { so_far } => Outcome::Stopped { so_far },
        }
    }

    /// Applies `change` to the answer or to what was found so far.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Finished(answer) => Outcome::Finished(change(answer)),
            Self::Stopped { so_far } => Outcome::Stopped { so_far: change(so_far) },
        }
    }
}

/// The result of [`Solver::step`](crate::Solver::step).
#[derive(Debug)]
#[must_use]
pub enum Step<'s, V = ()> {
    /// The next solution, lent until the solver is used again.
    Solution(&'s Solution<V>),
    /// There are no more solutions.
    Finished,
    /// A limit or the stop flag ended the search first. The next step goes on from here.
    Stopped,
}

/// The result of [`Solver::forced`](crate::Solver::forced) and
/// [`Solver::impossible`](crate::Solver::impossible).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Deduction {
    /// There is no solution, so there is nothing to deduce.
    Unsolvable,
    /// The options asked for, by rising id.
    Options(Vec<OptionId>),
}

/// How near to the best a cost must be proved to be; see [`Solver::set_gap`](crate::Solver::set_gap).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    pub(crate) share: f64,
    /// The cost that is 0 in the caller's terms.
    pub(crate) zero: i128,
}

impl Gap {
    /// The bound may fall short of the cost by this share of the cost, such as 0.01.
    /// [`Objective::gap`](crate::Objective::gap) makes one for signed or maximised costs.
    pub fn new(share: f64) -> Self {
        Self { share, zero: 0 }
    }

    /// Whether a cost is within it of a lower bound.
    pub fn holds(self, cost: u64, bound: u64) -> bool {
        cost.saturating_sub(bound) as f64
            <= self.share * (i128::from(cost) - self.zero).abs() as f64
    }
}

/// Why a search could not go on. The solver then starts afresh.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// The system refused memory for the arena.
    #[error("out of memory")]
    OutOfMemory,
    /// The search cannot fit within [`Solver::set_memory_limit`](crate::Solver::set_memory_limit).
    #[error(
        "the memory limit leaves too little for this search, which needs at least {} MiB more",
        .lacking.div_ceil(1 << 20)
    )]
    #[non_exhaustive]
    OverMemoryLimit {
        /// The bytes that it lacked when it gave up. It may need far more to finish.
        lacking: usize,
    },
}

impl SearchError {
    pub(crate) fn check_memory(needed: usize, allowed: usize) -> Result<(), Self> {
        match needed.saturating_sub(allowed) {
            0 => Ok(()),
            lacking => Err(Self::OverMemoryLimit { lacking }),
        }
    }
}

/// How far a running search has come; see [`Solver::on_progress`](crate::Solver::on_progress).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The solutions found so far.
    pub solutions: BigUint,
    /// As in [`Stats::nodes`].
    pub nodes: u64,
    /// From 0 to 1. It is an estimate that takes the branches of each node to be of one size.
    pub share_done: f64,
    /// In a search for the best, the cost of the cheapest solution so far.
    pub best_cost: Option<u64>,
    /// In a search for the best, as [`Solver::lower_bound`](crate::Solver::lower_bound).
    pub lower_bound: Option<u64>,
}

/// Measures of work that do not depend on the clock. They may change with the CPU and the release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Nodes of the search tree. Forced options belong to the node that forced them.
    pub nodes: u64,
    /// Links changed and masks combined, each weighted by what it costs.
    pub updates: u64,
    /// Subtrees whose answer came from the memo.
    pub memo_hits: u64,
    pub(crate) counters: Counters,
    pub(crate) methods: MethodUsages,
}

impl Stats {
    /// The methods of the portfolio that have had turns, each with its name. What they have spent adds
    /// up to about all the updates. The names may change with the release.
    pub fn methods(&self) -> impl Iterator<Item = (&'static str, Usage)> {
        self.methods.iter()
    }

    /// The techniques that have run, each with its name. The names may change with the release.
    pub fn techniques(&self) -> impl Iterator<Item = (&'static str, Usage)> {
        let all =
            Technique::ALL.iter().map(|&technique| (technique.name(), self.counters[technique]));
        all.filter(|(_, usage)| usage.runs > 0)
    }
}

impl AddAssign for Stats {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.updates += other.updates;
        self.memo_hits += other.memo_hits;
        self.counters += other.counters;
        other.methods().for_each(|(name, usage)| self.methods.add(name, usage));
    }
}
