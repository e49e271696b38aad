//! What are all the solutions, as one decision diagram? The search is that of a count, and the
//! diagram is its trace (Huang and Darwiche, 2005): a node for each addition and multiplication.

use super::counting::free_choice;
use super::interface::{Kind, Question, copying_effort};
use crate::binomial::BinomialSum;
use crate::cutoff::Cutoff;
use crate::diagram::{Diagram, Effect, NodeId};
use crate::kernel::Residue;
use crate::lock::lock;
use crate::outcome::SearchError;
use crate::problem::OptionId;
use num_bigint::BigUint;
use std::sync::{Arc, Mutex};

/// The tags of diagrams start here, above those of the other questions.
const FIRST_TAG: u64 = 1 << 61;

#[derive(Clone)]
pub(crate) struct Recording {
    pub diagram: Arc<Mutex<Diagram>>,
    tag: u64,
}

impl Recording {
    /// A node means nothing in another diagram, so diagrams that share a memo need different
    /// `number`s.
    pub fn new(number: u64) -> Self {
        Self { diagram: Arc::new(Mutex::new(Diagram::new())), tag: FIRST_TAG + number }
    }

    #[inline(never)]
    fn choice(&self, residue: &mut Residue<'_>) -> Option<NodeId> {
        let item = free_choice(residue)?;
        residue.spend(10 * u64::from(item.options));
        let options = residue.view().live.iter().map(|live| live.option).collect();
        lock(&self.diagram).choice(options, item.need, item.room)
    }
}

impl Question for Recording {
    type Value = NodeId;

    const KIND: Kind = Kind::Count;

    const KEEPS_SOLUTIONS: bool = true;

    fn multiplies(&self) -> bool {
        true
    }

    fn ignores_mirror_images(&self) -> bool {
        false
    }

    fn one(&self) -> NodeId {
        NodeId::ONE
    }

    fn is_zero(&self, value: &NodeId) -> bool {
        *value == NodeId::ZERO
    }

    fn add_solution(&self, sum: &mut NodeId, options: [&[OptionId]; 2]) -> u64 {
        *sum = lock(&self.diagram).push(*sum, Effect::Adds, &options, [NodeId::ONE; 2]);
        copying_effort(options[0].len() + options[1].len())
    }

    fn add(&self, sum: &mut NodeId, path: &[OptionId], value: NodeId) {
        if self.is_zero(sum) && path.is_empty() {
            *sum = value;
        } else if !self.is_zero(&value) {
            *sum = lock(&self.diagram).push(*sum, Effect::Adds, &[path], [value, NodeId::ONE]);
        }
    }

    fn multiply(&self, one: &NodeId, other: &NodeId) -> NodeId {
        if self.is_zero(one) || self.is_zero(other) {
            return NodeId::ZERO;
        }
        lock(&self.diagram).push(NodeId::ZERO, Effect::Adds, &[], [*one, *other])
    }

    fn strip(&self, value: &mut NodeId, options: &[OptionId]) {
        let mut options = options.to_vec();
        options.sort_unstable();
        options.dedup();
        let factors = [*value, NodeId::ONE];
        *value = lock(&self.diagram).push(NodeId::ZERO, Effect::Removes, &[&options], factors);
    }

    #[inline(always)]
    fn shortcut(&self, residue: &mut Residue<'_>, _: &mut Option<BinomialSum>) -> Option<NodeId> {
        let is_long = residue.live_count() >= residue.plan.tuning.recorded_choice as usize;
        (residue.open_count() == 1 && is_long).then(|| self.choice(residue))?
    }

    fn progress(&self, value: &NodeId) -> BigUint {
        lock(&self.diagram).count(*value, &mut || false).cloned().unwrap_or_default()
    }

    fn check_memory(&self) -> Result<(), SearchError> {
        lock(&self.diagram).check_memory(0)
    }

    fn tag(&self) -> u64 {
        self.tag
    }

    fn write(&self, value: &NodeId, _: Cutoff, words: &mut Vec<u64>) -> bool {
        words.push(value.0.into());
        true
    }

    fn read(&self, words: &[u64], _: Cutoff) -> Option<NodeId> {
        Some(NodeId(*words.first()? as u32))
    }
}
