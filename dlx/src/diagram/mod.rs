//! A decision diagram of all the solutions, in which equal residues share a node.
//!
//! A node stands for a set of solutions: those of its `rest`, and those of its own *term*. The term
//! joins the node's options with any solution of one factor and any of the other. Each solution is
//! reached by just one path, and a node refers only to earlier ones. So one pass in either
//! direction can work out a sum over all solutions.
//!
//! As in a ZDD (Minato, 1993), an option that a path does not mention is absent. As in d-DNNF
//! (Darwiche and Marquis, 2002), sums are disjoint and products are of independent parts. Unlike a
//! ZDD it has no order of variables and is not reduced: nodes are shared only where the memo had a
//! hit.

mod by_cost;
mod by_option;
mod draws;

pub(crate) use draws::Draws;

use crate::outcome::SearchError;
use crate::problem::OptionId;
use hashbrown::HashMap;
use num_bigint::BigUint;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(pub u32);

impl NodeId {
    /// No solution.
    pub const ZERO: Self = Self(0);
    /// One solution, which has no options.
    pub const ONE: Self = Self(1);

    fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a term does with its options.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Effect {
    #[default]
    Adds,
    /// Every solution of the factors has them, and loses them. This is for the options taken before
    /// a split, which both parts of a resumed search would otherwise hold.
    Removes,
}

#[derive(Clone, Copy, Default)]
struct DiagramNode {
    rest: NodeId,
    factors: [NodeId; 2],
    /// Where its options end. They start where those of the node before it end.
    end: u32,
    effect: Effect,
}

/// The memory of a big integer apart from its digits, including the allocator's overhead.
const NUMBER_BYTES: usize = size_of::<BigUint>() + 24;

/// The diagram's indices have 32 bits. Within this many bytes, none can overflow.
const MOST_BYTES: u64 = 12 << 30;

fn bytes_of_digits(number: &BigUint) -> usize {
    number.bits() as usize / 8
}

/// Why a pass over the diagram gave no answer.
pub(crate) enum Halt {
    Stopped,
    Failed(SearchError),
}

impl From<SearchError> for Halt {
    fn from(error: SearchError) -> Self {
        Self::Failed(error)
    }
}

impl Halt {
    /// The error, if it was one. Being stopped is not an error.
    pub fn check(self) -> Result<(), SearchError> {
        match self {
            Self::Stopped => Ok(()),
            Self::Failed(error) => Err(error),
        }
    }
}

/// Called now and then during a pass. It returns whether to stop.
pub(crate) type Interrupt<'i> = &'i mut dyn FnMut() -> bool;

/// The work between two calls of the interrupt, in bytes of the numbers that are added.
const POLL_WORK: usize = 1 << 20;

/// Calls the interrupt at even intervals of work. Counting nodes would not do, since their numbers
/// may have any length.
struct Poll<'i> {
    is_stopped: Interrupt<'i>,
    work: usize,
}

impl<'i> Poll<'i> {
    fn new(is_stopped: Interrupt<'i>) -> Self {
        Self { is_stopped, work: 0 }
    }

    /// Notes that a number was added or multiplied.
    fn note(&mut self, number: &BigUint) -> Result<(), Halt> {
        self.note_bytes(NUMBER_BYTES + bytes_of_digits(number))
    }

    fn note_bytes(&mut self, bytes: usize) -> Result<(), Halt> {
        self.work += bytes;
        if self.work < POLL_WORK {
            return Ok(());
        }
        self.work = 0;
        if (self.is_stopped)() { Err(Halt::Stopped) } else { Ok(()) }
    }
}

pub(crate) struct Diagram {
    nodes: Vec<DiagramNode>,
    options: Vec<OptionId>,
    /// The number of solutions of each node, for the nodes that have been counted so far.
    counts: Vec<BigUint>,
    /// The nodes of [`Self::choice`], so that each is made once.
    choices: HashMap<(Vec<OptionId>, u32, u32), NodeId>,
    digit_bytes: usize,
    pub most_bytes: usize,
}

impl Diagram {
    pub fn new() -> Self {
        Self {
            nodes: vec![DiagramNode::default(); 2],
            options: Vec::new(),
            counts: vec![0u8.into(), 1u8.into()],
            choices: HashMap::new(),
            digit_bytes: 0,
            most_bytes: usize::MAX,
        }
    }

    /// Adds a node whose solutions are those of `rest` and of a new term.
    pub fn push(
        &mut self,
        rest: NodeId,
        effect: Effect,
        options: &[&[OptionId]],
        factors: [NodeId; 2],
    ) -> NodeId {
        options.iter().for_each(|options| self.options.extend_from_slice(options));
        self.nodes.push(DiagramNode { rest, factors, end: self.options.len() as u32, effect });
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// The node whose solutions are all the subsets of `least` to `most` of the options. `None` if
    /// it would not fit in memory.
    pub fn choice(&mut self, options: Vec<OptionId>, least: u32, most: u32) -> Option<NodeId> {
        let key = (options, least, most);
        if let Some(&known) = self.choices.get(&key) {
            return Some(known);
        }
        let options = &key.0;
        let least = least as usize;
        let most = most as usize;
        let widest = most.min(options.len() + 1 - least);
        let nodes = options.len().saturating_mul(widest);
        let bytes = nodes.saturating_mul(size_of::<DiagramNode>() + NUMBER_BYTES);
        self.check_memory(bytes).ok()?;
        // Pascal's triangle: `by_size[k]` is the subsets of size `k` of the options so far.
        let mut by_size = vec![NodeId::ZERO; most + 1];
        by_size[0] = NodeId::ONE;
        for (earlier, &option) in options.iter().enumerate() {
            let fewest = least.saturating_sub(options.len() - earlier - 1).max(1);
            for size in (fewest..=most.min(earlier + 1)).rev() {
                let term = [by_size[size - 1], NodeId::ONE];
                by_size[size] = self.push(by_size[size], Effect::Adds, &[&[option]], term);
            }
        }
        let sum = by_size[least..].iter().fold(NodeId::ZERO, |sum, &sets| {
            self.push(sum, Effect::Adds, &[], [sets, NodeId::ONE])
        });
        self.choices.insert(key, sum);
        Some(sum)
    }

    fn options_of(&self, node: usize) -> &[OptionId] {
        &self.options[self.nodes[node - 1].end as usize..self.nodes[node].end as usize]
    }

    /// Fails unless the diagram fits in its memory, with a count for each node and `more` bytes.
    pub fn check_memory(&self, more: usize) -> Result<(), SearchError> {
        let nodes = self.nodes.len() * (size_of::<DiagramNode>() + NUMBER_BYTES);
        let bytes = nodes + size_of_val(&self.options[..]) + self.digit_bytes;
        let most = MOST_BYTES.min(self.most_bytes as u64) as usize;
        SearchError::check_memory(bytes.saturating_add(more), most)
    }

    /// The number of a node's solutions. What has been worked out is kept, even after a halt.
    pub fn count(&mut self, node: NodeId, is_stopped: Interrupt<'_>) -> Result<&BigUint, Halt> {
        let mut poll = Poll::new(is_stopped);
        for next in self.counts.len()..=node.index() {
            let DiagramNode { rest, factors: [one, other], .. } = self.nodes[next];
            let [rest, one, other] = [rest, one, other].map(|node| &self.counts[node.index()]);
            let count = if other.bits() == 1 { rest + one } else { one * other + rest };
            self.digit_bytes += bytes_of_digits(&count);
            self.counts.push(count);
            self.check_memory(0)?;
            poll.note(&self.counts[next])?;
        }
        Ok(&self.counts[node.index()])
    }
}
