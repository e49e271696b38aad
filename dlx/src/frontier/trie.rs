//! The moves of a stage in a trie of the bits that they forbid, so that one test of a state passes over
//! all the moves that begin alike.

use super::stages::{Move, State};
use std::ops::Range;

/// The nodes lie in the order of a walk from the root, so a node's children follow it.
struct Node {
    /// What all the moves beneath it forbid.
    forbids: State,
    /// The first node that is not beneath it.
    after: u32,
    /// The move, if it is a leaf.
    leaf: Option<u32>,
}

#[derive(Default)]
pub(super) struct Tries {
    nodes: Vec<Node>,
    moves: Vec<Move>,
}

impl Tries {
    /// Adds a trie of at least one move, and returns its nodes.
    pub fn add(&mut self, mut moves: Vec<Move>) -> Range<u32> {
        let first_node = self.nodes.len() as u32;
        let first_move = self.moves.len();
        moves.sort_by_key(|with| with.forbids);
        self.moves.extend(moves);
        self.add_node(first_move..self.moves.len(), 0);
        first_node..self.nodes.len() as u32
    }

    /// A node that forbids no more than the one `above` would test nothing, so it is left out. The
    /// recursion is no deeper than a state has bits, and than equal moves can be halved.
    fn add_node(&mut self, span: Range<usize>, above: State) {
        let moves = &self.moves[span.clone()];
        let forbids = moves.iter().fold(State::MAX, |all, with| all & with.forbids);
        let place = self.nodes.len();
        let is_leaf = moves.len() == 1;
        let has_node = is_leaf || forbids != above;
        if has_node {
            self.nodes.push(Node { forbids, after: 0, leaf: is_leaf.then_some(span.start as u32) });
        }
        if !is_leaf {
            let differing = moves[0].forbids ^ moves[moves.len() - 1].forbids;
            let without = match differing.checked_ilog2() {
                Some(bit) => moves.partition_point(|with| with.forbids >> bit & 1 == 0),
                None => moves.len() / 2,
            };
            self.add_node(span.start..span.start + without, forbids);
            self.add_node(span.start + without..span.end, forbids);
        }
        if has_node {
            self.nodes[place].after = self.nodes.len() as u32;
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.moves[..])
    }

    /// Returns the number of nodes that it has visited.
    #[inline]
    pub fn for_each_allowed(
        &self,
        trie: Range<u32>,
        state: State,
        mut each: impl FnMut(&Move),
    ) -> u64 {
        let mut place = trie.start;
        let mut visits = 0;
        while place < trie.end {
            let node = &self.nodes[place as usize];
            visits += 1;
            place = if state & node.forbids == 0 {
                node.leaf.into_iter().for_each(|leaf| each(&self.moves[leaf as usize]));
                place + 1
            } else {
                node.after
            };
        }
        visits
    }
}
