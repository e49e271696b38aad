//! How many solutions have each cost?
//!
//! Each node gets a histogram of its solutions' costs, which is dropped after its last use.

use super::{
    Diagram, DiagramNode, Effect, Halt, Interrupt, NUMBER_BYTES, NodeId, Poll, bytes_of_digits,
};
use crate::problem::Matrix;
use hashbrown::HashMap;
use num_bigint::BigUint;

#[derive(Clone, Default)]
struct Histogram {
    counts: HashMap<u64, BigUint>,
    bytes: usize,
}

impl Histogram {
    fn add(&mut self, cost: u64, count: &BigUint) {
        let sum = self.counts.entry(cost).or_insert_with(|| {
            // A hash map may be half empty.
            self.bytes += 2 * NUMBER_BYTES;
            BigUint::ZERO
        });
        self.bytes -= bytes_of_digits(sum);
        *sum += count;
        self.bytes += bytes_of_digits(sum);
    }
}

impl Diagram {
    /// For each node that the root reaches, the last node that refers to it. For the others, 0.
    fn last_uses(&self, root: NodeId) -> Vec<u32> {
        let mut last_uses = vec![0; root.index().max(1) + 1];
        last_uses[root.index()] = u32::MAX;
        last_uses[..2].fill(u32::MAX);
        for node in (2..=root.index()).rev() {
            let DiagramNode { rest, factors: [one, other], .. } = self.nodes[node];
            let user = if last_uses[node] == 0 { 0 } else { node as u32 };
            for used in [rest, one, other] {
                last_uses[used.index()] = last_uses[used.index()].max(user);
            }
        }
        last_uses
    }

    /// Each cost that a solution of `root` has, rising, with the number of such solutions.
    pub fn count_by_cost(
        &self,
        root: NodeId,
        matrix: &Matrix,
        is_stopped: Interrupt<'_>,
    ) -> Result<Vec<(u64, BigUint)>, Halt> {
        let last_uses = self.last_uses(root);
        let fixed_bytes = last_uses.len() * size_of::<Histogram>();
        self.check_memory(fixed_bytes)?;
        let mut histograms = vec![Histogram::default(); last_uses.len()];
        histograms[NodeId::ONE.index()].add(0, &1u8.into());
        let mut bytes = fixed_bytes;
        let mut poll = Poll::new(is_stopped);
        for node in (2..=root.index()).filter(|&node| last_uses[node] != 0) {
            let DiagramNode { rest, factors: [one, other], effect, .. } = self.nodes[node];
            let is_last = |used: NodeId| last_uses[used.index()] == node as u32;
            let mut sum = if is_last(rest) && rest != one && rest != other {
                bytes -= histograms[rest.index()].bytes;
                std::mem::take(&mut histograms[rest.index()])
            } else {
                self.check_memory(bytes + histograms[rest.index()].bytes)?;
                poll.note_bytes(histograms[rest.index()].bytes)?;
                histograms[rest.index()].clone()
            };
            let own = matrix.total_cost(self.options_of(node));
            let shifted = |cost: u64| if effect == Effect::Adds { cost + own } else { cost - own };
            let first = &histograms[one.index()];
            for (other_cost, other_count) in &histograms[other.index()].counts {
                for (cost, count) in &first.counts {
                    match other_count.bits() {
                        1 => sum.add(shifted(cost + other_cost), count),
                        _ => sum.add(shifted(cost + other_cost), &(count * other_count)),
                    }
                    self.check_memory(bytes + sum.bytes)?;
                    poll.note_bytes(
                        NUMBER_BYTES + bytes_of_digits(count) + bytes_of_digits(other_count),
                    )?;
                }
            }
            for used in [rest, one, other].into_iter().filter(|&used| is_last(used)) {
                bytes -= std::mem::take(&mut histograms[used.index()]).bytes;
            }
            bytes += sum.bytes;
            histograms[node] = sum;
        }
        let mut counts: Vec<_> = histograms.swap_remove(root.index()).counts.into_iter().collect();
        counts.sort_unstable_by_key(|(cost, _)| *cost);
        Ok(counts)
    }
}
