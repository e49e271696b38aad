//! Drawing solutions exactly uniformly, by unranking (Nijenhuis and Wilf, 1978).
//!
//! The counts number a node's solutions from 0: first those of its rest, and then those of its
//! term. Within a term, a number's quotient and remainder pick a solution of each factor. A draw
//! picks a random number below the root's count, and follows it down.

use super::{Diagram, DiagramNode, Effect, NodeId};
use crate::problem::OptionId;
use hashbrown::HashMap;
use num_bigint::BigUint;
use num_integer::Integer;

/// So many terms of a sum are tried one by one. A longer sum is indexed for binary search.
const SHORT_SUM: usize = 8;

pub(crate) struct Draws {
    random: fastrand::Rng,
    /// The nodes of each long sum that has been met, the last term first.
    long_sums: HashMap<NodeId, Vec<NodeId>>,
}

impl Draws {
    pub fn new(seed: u64) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), long_sums: HashMap::new() }
    }

    /// A uniform number below `count`, which is not 0, by rejection sampling.
    fn number_below(&mut self, count: &BigUint) -> BigUint {
        let digits = count.bits().div_ceil(32);
        loop {
            let bits = BigUint::new((0..digits).map(|_| self.random.u32(..)).collect());
            let number = bits >> (32 * digits - count.bits());
            if number < *count {
                return number;
            }
        }
    }

    /// The node whose term holds the solution of this number.
    fn term(&mut self, diagram: &Diagram, sum: NodeId, number: &BigUint) -> NodeId {
        let rest = |node: &NodeId| diagram.nodes[node.index()].rest;
        let is_in_rest = |node: &NodeId| *number < diagram.counts[rest(node).index()];
        let terms = std::iter::successors(Some(sum), |node| {
            Some(rest(node)).filter(|&rest| rest != NodeId::ZERO)
        });
        terms.clone().take(SHORT_SUM).find(|node| !is_in_rest(node)).unwrap_or_else(|| {
            let terms = self.long_sums.entry(sum).or_insert_with(|| terms.collect());
            terms[terms.partition_point(is_in_rest)]
        })
    }

    /// Draws a solution of `root`, which must have been counted and must have one.
    pub fn next(&mut self, diagram: &Diagram, root: NodeId) -> Vec<OptionId> {
        let mut waiting = vec![(root, self.number_below(&diagram.counts[root.index()]))];
        let mut options = Vec::new();
        let mut has_repeats = false;
        while let Some((sum, mut number)) = waiting.pop() {
            let term = self.term(diagram, sum, &number);
            if term == NodeId::ONE {
                continue;
            }
            let DiagramNode { rest, factors: [one, other], effect, .. } =
                diagram.nodes[term.index()];
            number -= &diagram.counts[rest.index()];
            match effect {
                Effect::Adds => options.extend_from_slice(diagram.options_of(term.index())),
                // An option is removed from one part only because the other part has it too.
                Effect::Removes => has_repeats = true,
            }
            if other == NodeId::ONE {
                waiting.push((one, number));
            } else {
                let (quotient, remainder) = number.div_rem(&diagram.counts[other.index()]);
                waiting.extend([(one, quotient), (other, remainder)]);
            }
        }
        if has_repeats {
            options.sort_unstable();
            options.dedup();
        }
        options
    }
}
