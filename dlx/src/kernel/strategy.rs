//! Which item to branch on: the one with the fewest ways, unless there is a reason for another.
//!
//! Failure weights pay where each choice sets off a long chain of forced options, so that most items
//! have equally few options and the count says little. Elsewhere they do harm. So they are on only
//! while the search sees long chains that often fail.

use crate::problem::{ItemId, Matrix, OptionId};

/// Each failure weighs this much more than the one before.
const GROWTH: f32 = 1.01;

/// The rule is chosen again after this many nodes.
const WINDOW: usize = 256;

/// What a window must show for the weights to be on: options taken, and nodes that failed.
const LONG_CHAINS: usize = 4 * WINDOW;
const MANY_FAILURES: usize = WINDOW / 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    FewestWays,
    /// The most weight for each way.
    Weights,
    /// The first open item of the plan's order, so that the same residues recur for the memo.
    Sweep,
}

pub(crate) struct Strategy {
    rule: Rule,
    without_weights: Rule,
    weights: Vec<f32>,
    /// The weight of the next failure.
    step: f32,
    window: Window,
}

#[derive(Default)]
struct Window {
    nodes: usize,
    failures: usize,
    taken: usize,
}

impl Strategy {
    /// Until something fails the weights are equal and change nothing, so they start on.
    pub fn new(items: usize) -> Self {
        Self {
            rule: Rule::Weights,
            without_weights: Rule::FewestWays,
            weights: vec![1.0; items],
            step: 1.0,
            window: Window::default(),
        }
    }

    /// Forgets all, so that one puzzle's search does not depend on the puzzle before.
    pub fn reset(&mut self) {
        if self.step != 1.0 {
            self.weights.fill(1.0);
        }
        *self = Self { weights: std::mem::take(&mut self.weights), ..Self::new(0) };
    }

    pub fn prefer_sweep(&mut self) {
        if self.without_weights != Rule::Sweep {
            (self.rule, self.without_weights) = (Rule::Sweep, Rule::Sweep);
        }
    }

    #[inline(always)]
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Notes a node, at which these options were taken.
    #[inline]
    pub fn observe(&mut self, matrix: &Matrix, taken: &[OptionId], failed: bool) {
        if self.rule == Rule::Weights && failed {
            self.blame(matrix, taken);
        }
        self.window.nodes += 1;
        self.window.failures += usize::from(failed);
        self.window.taken += taken.len();
        if self.window.nodes == WINDOW {
            let Window { failures, taken, .. } = std::mem::take(&mut self.window);
            let weights_pay = taken >= LONG_CHAINS && failures >= MANY_FAILURES;
            self.rule = if weights_pay { Rule::Weights } else { self.without_weights };
        }
    }

    /// Under [`Rule::Weights`], the item with the most is the one to branch on.
    #[inline(always)]
    pub fn merit(&self, item: ItemId, rating: u32) -> u32 {
        // Positive floats sort as their bits do.
        (self.weights[item.index()] / rating as i32 as f32).to_bits()
    }

    /// Every item of the chain that led to a failure shares in it. That makes smaller trees than
    /// blaming only the item that starved.
    #[inline(never)]
    fn blame(&mut self, matrix: &Matrix, chain: &[OptionId]) {
        for &option in chain {
            matrix.items_of(option).for_each(|item| self.weights[item.index()] += self.step);
        }
        self.step *= GROWTH;
        if self.step > 1e20 {
            self.rescale();
        }
    }

    #[cold]
    fn rescale(&mut self) {
        // Never back to a step of 1, which means that all weights are 1.
        let factor = 2.0 / self.step;
        self.weights.iter_mut().for_each(|weight| *weight = (*weight * factor).max(1e-10));
        self.step = 2.0;
    }
}
