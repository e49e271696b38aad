//! Stratified sampling of a search tree (Chen, 1992), depth first, as in flatPERM (Prellberg and
//! Krawczyk, 2004).
//!
//! A *tour* is the real search, with most nodes left out. Each node has a *sample weight*, the
//! number of nodes that it stands for, and belongs to a *stratum* of nodes that look like it. If a
//! node's sample weight is below its stratum's total in an average tour, a fair draw either leaves
//! it out or raises it to that total. So the sums stay unbiased, and a tour enters about one node
//! of each stratum. That finds the few large branches of a lopsided tree, which Knuth's single
//! random paths (1975) nearly always miss.
//!
//! Unlike flatPERM, ours never copies a node, since the search visits every branch anyway. It
//! searches small subtrees whole, and multiplies the estimates of independent parts.

use crate::forecast::Forecast;
use crate::kernel::Residue;
use crate::problem::OptionId;
use crate::question::{Counting, Question};
use crate::search::{Goal, NodePosition};
use foldhash::fast::FixedState;
use hashbrown::HashMap;
use std::ops::ControlFlow;

/// A subtree that was forecast to be small is searched whole for at most this many times the effort
/// of a small one, in case the forecast was wrong.
const SMALL_OVERRUN: u64 = 4;

/// What one tour says of the whole tree.
#[derive(Clone, Copy, Default)]
pub(super) struct Tour {
    pub solutions: f64,
    pub nodes: f64,
    pub effort: f64,
}

/// A node's depth, and its live options to within a factor of 1.4.
#[derive(PartialEq, Eq, Hash)]
struct Stratum {
    depth: usize,
    size: u32,
}

/// A node that the tour is in.
#[derive(Clone, Copy)]
struct Entered {
    depth: usize,
    sample_weight: f64,
    /// Until this effort, no node below it is left out.
    whole_until: Option<u64>,
}

/// A node that has fallen into two parts, whose solutions multiply.
struct SplitNode {
    depth: usize,
    /// The tour's solutions before it, and those of the first part once that is finished.
    before: f64,
    first: Option<f64>,
}

pub(super) struct Sampler {
    random: fastrand::Rng,
    /// The count's own forecast of its subtrees.
    forecast: Forecast,
    /// Subtrees of up to this effort are searched whole. Branching by dom/wdeg learns from nearby
    /// failures, and would do worse in a sample than in the count.
    small_effort: u64,
    /// The total sample weight that has reached each stratum, over all tours.
    strata: HashMap<Stratum, f64, FixedState>,
    tours: f64,
    tour: Tour,
    /// The engine's effort up to which `tour` has been charged.
    charged: u64,
    entered: Vec<Entered>,
    splits: Vec<SplitNode>,
    /// A node at which a filter has paused. It is entered again next, and must not be drawn twice.
    deferred: Option<Entered>,
}

impl Sampler {
    pub fn new(seed: u64, forecast: Forecast, small_effort: u64) -> Self {
        Self {
            random: fastrand::Rng::with_seed(seed),
            forecast,
            small_effort,
            strata: HashMap::default(),
            tours: 0.0,
            tour: Tour::default(),
            charged: 0,
            entered: Vec::new(),
            splits: Vec::new(),
            deferred: None,
        }
    }

    pub fn begin_tour(&mut self, residue: &Residue<'_>) {
        self.tours += 1.0;
        self.charged = residue.effort();
    }

    /// What the tour has seen since this was last asked.
    pub fn take(&mut self, residue: &Residue<'_>) -> Tour {
        self.charge(residue);
        std::mem::take(&mut self.tour)
    }

    fn sample_weight(&self) -> f64 {
        self.entered.last().map_or(1.0, |node| node.sample_weight)
    }

    /// Adds the effort since the last call to the tour. Call it before the sample weight changes.
    fn charge(&mut self, residue: &Residue<'_>) {
        let effort = residue.effort() - std::mem::replace(&mut self.charged, residue.effort());
        self.tour.effort += self.sample_weight() * effort as f64;
    }

    /// Draws whether the tour enters this node. `None` leaves it out.
    fn draw(&mut self, residue: &Residue<'_>, place: NodePosition) -> Option<Entered> {
        let depth = place.depth;
        let mut sample_weight = self.sample_weight();
        let whole_until = self.entered.last().and_then(|above| above.whole_until);
        // Leaving out one part would waste the sample of the other.
        let is_part = place.is_first && depth > 1;
        if !is_part && whole_until.is_none_or(|until| residue.effort() >= until) {
            let size = (residue.live_count() as u64).pow(2).max(1).ilog2();
            let sum = self.strata.entry(Stratum { depth, size }).or_default();
            *sum += sample_weight;
            let usual = *sum / self.tours;
            if self.random.f64() * usual >= sample_weight {
                return None;
            }
            sample_weight = sample_weight.max(usual);
        }
        let is_small = self.forecast.at(residue.taken().len()) <= self.small_effort as f32;
        let whole_until =
            whole_until.or(is_small.then(|| residue.effort() + SMALL_OVERRUN * self.small_effort));
        Some(Entered { depth, sample_weight, whole_until })
    }
}

impl Goal for Sampler {
    fn solved(&mut self, _: &mut Residue<'_>, _: usize, _: &[OptionId]) -> ControlFlow<()> {
        self.tour.solutions += self.sample_weight();
        ControlFlow::Continue(())
    }

    fn knows(&mut self, residue: &mut Residue<'_>, place: NodePosition) -> bool {
        if let Some(count) = Counting.shortcut(residue, &mut None) {
            self.tour.solutions += self.sample_weight() * count.to_f64();
            return true;
        }
        let node = self.deferred.take().or_else(|| self.draw(residue, place));
        self.charge(residue);
        self.entered.extend(node);
        node.is_none()
    }

    fn split(&mut self, _: &Residue<'_>, depth: usize) {
        let before = std::mem::take(&mut self.tour.solutions);
        self.splits.push(SplitNode { depth, before, first: None });
    }

    /// A sample without solutions does not show that the first part has none, so the second part is
    /// always sampled too.
    fn between_parts(&mut self) -> bool {
        let split = self.splits.last_mut().expect("the node has split");
        split.first.get_or_insert_with(|| std::mem::take(&mut self.tour.solutions));
        true
    }

    fn leave(&mut self, residue: &mut Residue<'_>, depth: usize, is_whole: bool) {
        self.charge(residue);
        if let Some(SplitNode { before, first, .. }) = self.splits.pop_if(|it| it.depth == depth) {
            // Both parts' sums include the node's sample weight, and the product must include it
            // once.
            let product = first.unwrap_or(0.0) / self.sample_weight() * self.tour.solutions;
            self.tour.solutions = before + product;
        }
        let node = self.entered.pop_if(|node| node.depth == depth);
        match is_whole {
            true => self.tour.nodes += self.sample_weight(),
            false => self.deferred = node,
        }
    }
}
