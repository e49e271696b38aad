//! The transitions of a stage, in a trie of the bits that they forbid. One test of a state then
//! skips all the transitions that forbid the same bit of it.

use super::transition::{PackedState, Transition};
use std::ops::Range;

/// The nodes are stored in preorder, so a node's subtree follows it.
struct TrieNode {
    /// The bits that all the transitions beneath it forbid.
    forbids: PackedState,
    /// The first node that is not beneath it.
    after: u32,
    /// Its transition, if it is a leaf.
    leaf: Option<u32>,
}

#[derive(Default)]
pub(super) struct Tries {
    nodes: Vec<TrieNode>,
    transitions: Vec<Transition>,
}

impl Tries {
    /// Adds a trie of at least one transition, and returns its nodes.
    pub fn add(&mut self, mut transitions: Vec<Transition>) -> Range<u32> {
        let first_node = self.nodes.len() as u32;
        let first_transition = self.transitions.len();
        transitions.sort_by_key(|transition| transition.forbids);
        self.transitions.extend(transitions);
        self.add_node(first_transition..self.transitions.len(), 0);
        first_node..self.nodes.len() as u32
    }

    /// Adds the subtree of a span of the sorted transitions. A node that forbids no more than the
    /// one `above` would test nothing, so it is left out. The depth of the recursion is at most the
    /// bits of a state plus the logarithm of the number of equal transitions.
    fn add_node(&mut self, span: Range<usize>, above: PackedState) {
        let transitions = &self.transitions[span.clone()];
        let forbids =
            transitions.iter().fold(PackedState::MAX, |all, transition| all & transition.forbids);
        let place = self.nodes.len();
        let is_leaf = transitions.len() == 1;
        let has_node = is_leaf || forbids != above;
        if has_node {
            self.nodes.push(TrieNode {
                forbids,
                after: 0,
                leaf: is_leaf.then_some(span.start as u32),
            });
        }
        if !is_leaf {
            let differing = transitions[0].forbids ^ transitions[transitions.len() - 1].forbids;
            let without = match differing.checked_ilog2() {
                Some(bit) => {
                    transitions.partition_point(|transition| transition.forbids >> bit & 1 == 0)
                }
                None => transitions.len() / 2,
            };
            self.add_node(span.start..span.start + without, forbids);
            self.add_node(span.start + without..span.end, forbids);
        }
        if has_node {
            self.nodes[place].after = self.nodes.len() as u32;
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.transitions[..])
    }

    /// Calls `each` with every transition that the state allows. Returns the number of nodes
    /// visited.
    #[inline]
    pub fn for_each_allowed(
        &self,
        trie: Range<u32>,
        state: PackedState,
        mut each: impl FnMut(&Transition),
    ) -> u64 {
        let mut place = trie.start;
        let mut visits = 0;
        while place < trie.end {
            let node = &self.nodes[place as usize];
            visits += 1;
            place = if state & node.forbids == 0 {
                node.leaf.into_iter().for_each(|leaf| each(&self.transitions[leaf as usize]));
                place + 1
            } else {
                node.after
            };
        }
        visits
    }
}
