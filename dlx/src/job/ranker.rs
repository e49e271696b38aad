//! The goal of the cheapest solutions: one thread's branch and bound.
//!
//! Depth first alone can spend long under one poor early choice. So the ways that have waited too
//! long become subproblems, and the one with the least bound is searched next.

use crate::kernel::{Candidate, Residue, Verdict};
use crate::lock::lock;
use crate::problem::{Matrix, OptionId};
use crate::search::{Arrival, Goal, Place, Subproblem};
use crate::technique::bound::Relaxation;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

/// Limits on the relaxation's steps at a root. One with prices to start from takes [`NODE_STEPS`].
const ROOT_STEPS: f32 = 400.0;
const ROOT_EFFORT: f32 = 1e8;

/// And at other nodes, where the effort is a share of what the subtree is expected to take.
const NODE_STEPS: f32 = 20.0;
const NODE_SHARE: f32 = 0.25;

/// A node's other ways are put off once the search beneath it has cost this many of the root's steps.
const PATIENCE: f32 = 2000.0;

/// Patience doubles whenever the waiting subproblems grow by about this many options, which keeps
/// memory and checkpoints small.
const WAITING_OPTIONS: f32 = 16384.0;

/// The cheapest solutions so far, shared by all threads.
pub(crate) struct Podium {
    pub top: usize,
    pub solutions: BinaryHeap<(u64, Vec<OptionId>)>,
    /// How many have ever been on it.
    pub entrants: u64,
}

impl Podium {
    /// A solution must cost less than this to get on.
    fn bar(&self) -> Option<u64> {
        (self.solutions.len() >= self.top).then(|| self.solutions.peek().map_or(0, |worst| worst.0))
    }

    pub fn enter(&mut self, cost: u64, options: &[OptionId]) {
        if self.bar().is_none_or(|bar| cost < bar) {
            let mut options = options.to_vec();
            options.sort_unstable();
            self.solutions.push((cost, options));
            self.entrants += 1;
            if self.solutions.len() > self.top {
                self.solutions.pop();
            }
        }
    }
}

/// What is known at a frame.
#[derive(Clone, Copy, Default)]
struct Ledger {
    taken: usize,
    /// The cost of the options taken.
    spent: u64,
    /// The rest costs at least this.
    floor: f64,
    /// Its prices, and where its options' floors begin.
    prices: usize,
    floors: usize,
}

pub(crate) struct Ranker {
    matrix: Arc<Matrix>,
    podium: Arc<Mutex<Podium>>,
    /// The podium's bar when it was last seen.
    bar: Option<u64>,
    relaxation: Relaxation,
    /// The prices of the last root that started from none.
    root_prices: usize,
    /// [`PATIENCE`], as an effort.
    patience: f32,
    ledgers: Vec<Ledger>,
    /// For each option of each frame, the floor if it is taken.
    floors: Vec<f64>,
}

impl Ranker {
    pub fn new(matrix: &Arc<Matrix>, podium: &Arc<Mutex<Podium>>) -> Self {
        Self {
            matrix: Arc::clone(matrix),
            podium: Arc::clone(podium),
            bar: None,
            relaxation: Relaxation::new(matrix),
            root_prices: 0,
            patience: 0.0,
            ledgers: Vec::new(),
            floors: Vec::new(),
        }
    }

    /// The most that the rest may cost. A solution must beat the bar by a whole unit.
    #[inline]
    fn budget(&self, spent: u64) -> f64 {
        match self.bar {
            None => f64::INFINITY,
            Some(bar) => match bar.saturating_sub(spent).checked_sub(self.relaxation.unit) {
                Some(budget) => (budget as f64).next_up(),
                None => f64::NEG_INFINITY,
            },
        }
    }

    /// Brings a ledger up to the options that have been taken since.
    fn advance(&self, mut ledger: Ledger, taken: &[OptionId]) -> Ledger {
        for &option in &taken[ledger.taken..] {
            let cost = self.matrix.cost(option);
            ledger.spent = ledger.spent.saturating_add(cost);
            ledger.floor +=
                self.relaxation.surcharge(option) - cost as f64 * (1.0 + 4.0 * f64::EPSILON);
        }
        Ledger { taken: taken.len(), ..ledger }
    }

    /// Bounds the residue afresh, and rules out the options that would break the budget.
    fn tighten(&mut self, residue: &mut Residue<'_>, ledger: &mut Ledger, place: Place) -> Verdict {
        let step = Relaxation::step_effort(residue);
        // Subproblems are alike, so once there is a bar to aim at they start from earlier prices.
        let is_cold = place.is_first && self.root_prices == 0;
        let steps = match place.is_first {
            true => (ROOT_EFFORT / step).min(if is_cold { ROOT_STEPS } else { NODE_STEPS }),
            false => (place.ahead * NODE_SHARE / step).min(NODE_STEPS),
        };
        let budget = self.budget(ledger.spent);
        ledger.floor = self.relaxation.bound(residue, budget, steps as u32, is_cold);
        if is_cold {
            self.root_prices = self.relaxation.mark();
            self.patience = if residue.plan.is_eager() { 1.0 } else { PATIENCE * step };
        }
        if ledger.floor > budget {
            return Verdict::Dead;
        }
        let mut changed = false;
        for place in 0..residue.live.len() {
            let Candidate { handle, option } = residue.live[place];
            if ledger.floor + self.relaxation.surcharge(option) > budget {
                residue.rule_out(handle);
                changed = true;
            }
        }
        if changed { residue.examine() } else { Verdict::Open }
    }
}

impl Goal for Ranker {
    fn solved(&mut self, taken: &[OptionId]) -> ControlFlow<()> {
        let parent = self.ledgers.last().copied().unwrap_or_default();
        let cost = parent.spent.saturating_add(self.matrix.total_cost(&taken[parent.taken..]));
        if self.bar.is_none_or(|bar| cost < bar) {
            let mut podium = lock(&self.podium);
            podium.enter(cost, taken);
            self.bar = podium.bar();
        }
        ControlFlow::Continue(())
    }

    fn begin(&mut self, _: &mut Residue<'_>) {
        self.ledgers.clear();
        self.floors.clear();
        self.poll();
        if self.bar.is_none() {
            self.root_prices = 0;
        }
    }

    fn poll(&mut self) {
        self.bar = lock(&self.podium).bar();
    }

    fn arrive(&mut self, residue: &mut Residue<'_>, place: Place) -> Arrival<'_> {
        let parent = self.ledgers.last().copied().unwrap_or_default();
        let mut ledger = self.advance(parent, &residue.journal.taken);
        if self.budget(ledger.spent) < 0.0 {
            return Arrival::Done;
        }
        // Until there is a bar nothing can be pruned, and the root's prices guide the search. They
        // are then the only ones there have been, so the floor carried down from the root is true.
        if place.is_first || self.bar.is_some() {
            self.relaxation.rewind(parent.prices.max(self.root_prices));
            match self.tighten(residue, &mut ledger, place) {
                Verdict::Dead => return Arrival::Done,
                Verdict::Solved => return Arrival::Solved,
                Verdict::Open => ledger = self.advance(ledger, &residue.journal.taken),
            }
        }
        self.ledgers.push(Ledger {
            prices: self.relaxation.mark(),
            floors: self.floors.len(),
            ..ledger
        });
        Arrival::Branch
    }

    fn arrange(&mut self, candidates: &mut [Candidate], listed: usize) {
        let reduced = |candidate: &Candidate| self.relaxation.reduced_cost(candidate.option);
        let cheaper = |one: &Candidate, other: &Candidate| reduced(one).total_cmp(&reduced(other));
        if listed < candidates.len() {
            candidates.select_nth_unstable_by(listed, cheaper);
        }
        let candidates = &mut candidates[..listed];
        candidates.sort_unstable_by(cheaper);
        let floor = self.ledgers.last().expect("the node has arrived").floor;
        self.floors
            .extend(candidates.iter().map(|it| floor + self.relaxation.surcharge(it.option)));
    }

    fn admits(&self, way: u32) -> bool {
        let ledger = self.ledgers.last().expect("the frame has a ledger");
        self.floors[ledger.floors + way as usize] <= self.budget(ledger.spent)
    }

    fn patience(&self, waiting: usize) -> Option<u64> {
        let options_each = 32 + self.ledgers.last()?.taken;
        let doublings = (waiting * options_each) as f32 / WAITING_OPTIONS;
        self.bar.map(|_| (self.patience * doublings.exp2()) as u64)
    }

    fn least_cost(&self, depth: usize, first: Option<u32>) -> u64 {
        let ledger = &self.ledgers[depth - 1];
        let floor = first.map_or(ledger.floor, |way| self.floors[ledger.floors + way as usize]);
        ledger.spent.saturating_add(floor as u64)
    }

    fn wants(&self, subproblem: &Subproblem) -> bool {
        self.bar.is_none_or(|bar| subproblem.least_cost < bar)
    }

    fn leave(&mut self, _: &Residue<'_>, _: usize) {
        let ledger = self.ledgers.pop().expect("the frame has a ledger");
        self.floors.truncate(ledger.floors);
    }
}
