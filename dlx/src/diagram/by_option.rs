//! How many solutions hold each option?
//!
//! A node's *completions* are the ways to extend one of its solutions to a solution of the root. A
//! term is in as many solutions as its node's completions times its own count, and so is each of
//! its options. One pass from the root down finds them all. This is the differentiation of an
//! arithmetic circuit (Darwiche, 2003).

use super::{
    Diagram, DiagramNode, Effect, Halt, Interrupt, NUMBER_BYTES, NodeId, Poll, bytes_of_digits,
};
use num_bigint::BigUint;

impl Diagram {
    /// For each of the problem's `options`, how many solutions of `root` hold it.
    pub fn count_by_option(
        &mut self,
        root: NodeId,
        options: usize,
        is_stopped: Interrupt<'_>,
    ) -> Result<Vec<BigUint>, Halt> {
        let largest = NUMBER_BYTES + bytes_of_digits(self.count(root, is_stopped)?);
        let mut bytes =
            options.saturating_mul(largest).saturating_add(root.index() * size_of::<BigUint>());
        self.check_memory(bytes)?;
        let mut poll = Poll::new(is_stopped);
        let mut totals = vec![BigUint::ZERO; options];
        let mut removed = Vec::new();
        let mut completions = vec![BigUint::ZERO; root.index() + 1];
        completions[root.index()] = 1u8.into();
        for node in (2..=root.index()).rev() {
            let own = std::mem::take(&mut completions[node]);
            poll.note(&own)?;
            if own == BigUint::ZERO {
                continue;
            }
            let DiagramNode { rest, factors: [one, other], effect, .. } = self.nodes[node];
            let mut pass_on = |to: NodeId, more: &BigUint| {
                let sum = &mut completions[to.index()];
                bytes -= bytes_of_digits(sum);
                *sum += more;
                bytes += bytes_of_digits(sum);
            };
            pass_on(rest, &own);
            let mut solutions = &own * &self.counts[one.index()];
            if other == NodeId::ONE {
                pass_on(one, &own);
            } else {
                pass_on(one, &(&own * &self.counts[other.index()]));
                pass_on(other, &solutions);
                solutions *= &self.counts[other.index()];
            }
            bytes = bytes.saturating_sub(bytes_of_digits(&own));
            self.check_memory(bytes)?;
            poll.note(&solutions)?;
            match effect {
                Effect::Adds => {
                    for option in self.options_of(node) {
                        totals[option.index()] += &solutions;
                        poll.note(&solutions)?;
                    }
                }
                Effect::Removes => removed.push((node, solutions)),
            }
        }
        for (node, solutions) in removed {
            for option in self.options_of(node) {
                totals[option.index()] -= &solutions;
                poll.note(&solutions)?;
            }
        }
        Ok(totals)
    }
}
