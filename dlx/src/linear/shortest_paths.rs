//! A min-cost flow in integers, by successive shortest paths (Edmonds and Karp, 1972).
//!
//! As in Jonker and Volgenant's method for assignments (1987), each path starts from one node, and
//! Dijkstra's algorithm stops at the nearest node that is short. Most paths then see little of the
//! graph. Ours sorts each node's arcs by cost, so that it need not look at the costly ones, and can
//! pause after any path.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// The node whose supply is whatever balances the others.
pub(super) const ROOT: u32 = 0;

/// The effort of looking along an arc, and of settling a node.
const ARC_EFFORT: u64 = 1;
const NODE_EFFORT: u64 = 20;

const UNSEEN: u64 = u64::MAX;

/// The head of a residual arc that is full. No search reaches it.
const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub tail: u32,
    pub head: u32,
    pub cost: i64,
    pub capacity: u32,
    pub flow: u32,
}

/// A way in which more flow can go. Number `2 * k` is along arc `k`, and `2 * k + 1` is against it.
#[derive(Clone, Copy, Default)]
struct ResidualArc {
    number: u32,
    head: u32,
    cost: i64,
}

#[derive(Clone, Copy)]
struct FlowNode {
    /// These keep the reduced cost of every residual arc at 0 or more.
    potential: i64,
    /// What it has yet to send. It is negative if the node is short.
    excess: i64,
    /// In the present search: its distance from the source, and the residual arc that leads to it.
    distance: u64,
    reached_by: u32,
    /// In `residual`, the arcs that leave it are in order of cost, and `first` is the cheapest with room.
    /// From `middle` to `end` are those that bring it flow. There is room after them for all that enter it.
    first: u32,
    middle: u32,
    end: u32,
}

impl FlowNode {
    /// Whether its cheapest arc leads to the root, at a reduced cost of 0.
    fn is_beside_root(&self, residual: &[ResidualArc], root_potential: i64) -> bool {
        let cheapest = residual[self.first as usize..self.middle as usize].first();
        cheapest.is_some_and(|arc| arc.head == ROOT && arc.cost + self.potential == root_potential)
    }
}

pub(super) struct ShortestPaths {
    pub arcs: Vec<Arc>,
    nodes: Vec<FlowNode>,
    residual: Vec<ResidualArc>,
    /// By number, each residual arc's place in `residual`.
    places: Vec<u32>,
    /// The nodes that have an excess. They take turns, which keeps the paths short.
    sources: VecDeque<u32>,
    /// The nodes to settle: those at the present distance, which need no heap, and the further ones.
    near: VecDeque<(u64, u32)>,
    far: BinaryHeap<Reverse<(u64, u32)>>,
    seen: Vec<u32>,
    pub effort: u64,
}

impl ShortestPaths {
    /// The arcs must be empty. Each node but the root must send out its supply more than it gets.
    pub fn new(arcs: Vec<Arc>, supplies: &[i64]) -> Self {
        let node = |&excess: &i64| FlowNode {
            potential: 0,
            excess,
            distance: UNSEEN,
            reached_by: 0,
            first: 0,
            middle: 0,
            end: 0,
        };
        let mut nodes: Vec<_> = supplies.iter().map(node).collect();
        nodes[ROOT as usize].excess = -supplies[1..].iter().sum::<i64>();
        for arc in &arcs {
            nodes[arc.tail as usize].middle += 1;
            nodes[arc.head as usize].end += 1;
            // This moves a gain from many arcs between the sides to the few that leave the root.
            if arc.tail != ROOT && arc.head != ROOT {
                let potential = &mut nodes[arc.tail as usize].potential;
                *potential = (-arc.cost).max(*potential);
            }
        }
        let mut first = 0;
        for node in &mut nodes {
            let (leaving, entering) = (node.middle, node.end);
            node.first = first;
            node.middle = first;
            node.end = first + leaving;
            first += leaving + entering;
        }
        let mut residual = vec![ResidualArc::default(); 2 * arcs.len()];
        for (number, &Arc { tail, head, cost, .. }) in (0..).step_by(2).zip(&arcs) {
            let middle = &mut nodes[tail as usize].middle;
            residual[*middle as usize] = ResidualArc { number, head, cost };
            *middle += 1;
        }
        let mut places = vec![0; 2 * arcs.len()];
        for node in &nodes {
            let leaving = &mut residual[node.first as usize..node.middle as usize];
            leaving.sort_unstable_by_key(|arc| arc.cost);
            (node.first..)
                .zip(leaving)
                .for_each(|(place, arc)| places[arc.number as usize] = place);
        }
        let mut flow = Self {
            residual,
            places,
            arcs,
            nodes,
            sources: VecDeque::new(),
            near: VecDeque::new(),
            far: BinaryHeap::new(),
            seen: Vec::new(),
            effort: 0,
        };
        for number in (0..flow.arcs.len() as u32).map(|arc| 2 * arc) {
            let Arc { tail, head, cost, capacity, .. } = flow.arcs[number as usize / 2];
            if cost + flow.nodes[tail as usize].potential < flow.nodes[head as usize].potential {
                flow.push(number, capacity);
            }
        }
        flow.sources =
            (0..).zip(&flow.nodes).filter(|(_, node)| node.excess > 0).map(|it| it.0).collect();
        flow
    }

    /// Sends flow for about this effort. At its end, it says whether the supplies could all be met.
    pub fn go_on(&mut self, effort: u64) -> Option<bool> {
        let last_effort = self.effort + effort;
        while let Some(source) = self.sources.pop_front() {
            let Some(sink) = self.find_path(source) else { return Some(false) };
            self.augment(source, sink);
            if self.nodes[source as usize].excess > 0 {
                self.sources.push_back(source);
            }
            if self.effort >= last_effort {
                return None;
            }
        }
        Some(true)
    }

    /// A residual arc, in its own direction. Its capacity is the room that is left.
    #[inline]
    fn directed(&self, number: u32) -> Arc {
        let arc = self.arcs[number as usize / 2];
        match number % 2 {
            0 => Arc { capacity: arc.capacity - arc.flow, ..arc },
            _ => Arc { tail: arc.head, head: arc.tail, cost: -arc.cost, capacity: arc.flow, ..arc },
        }
    }

    /// Lets searches use a residual arc that had no room.
    fn open(&mut self, number: u32) {
        let Arc { tail, head, cost, .. } = self.directed(number);
        let node = &mut self.nodes[tail as usize];
        let place = &mut self.places[number as usize];
        if number.is_multiple_of(2) {
            node.first = node.first.min(*place);
        } else {
            *place = node.end;
            node.end += 1;
        }
        self.residual[*place as usize] = ResidualArc { number, head, cost };
    }

    fn close(&mut self, number: u32) {
        let place = self.places[number as usize];
        let tail = self.directed(number).tail;
        let node = &mut self.nodes[tail as usize];
        if number.is_multiple_of(2) {
            self.residual[place as usize].head = NOWHERE;
            while node.first < node.middle && self.residual[node.first as usize].head == NOWHERE {
                node.first += 1;
            }
        } else {
            node.end -= 1;
            let last = self.residual[node.end as usize];
            self.residual[place as usize] = last;
            self.places[last.number as usize] = place;
        }
    }

    fn push(&mut self, number: u32, amount: u32) {
        let Arc { tail, head, capacity, .. } = self.directed(number);
        if self.directed(number ^ 1).capacity == 0 {
            self.open(number ^ 1);
        }
        let flow = &mut self.arcs[number as usize / 2].flow;
        *flow = if number.is_multiple_of(2) { *flow + amount } else { *flow - amount };
        self.nodes[tail as usize].excess -= i64::from(amount);
        self.nodes[head as usize].excess += i64::from(amount);
        if amount == capacity {
            self.close(number);
        }
    }

    /// Finds the nearest node that is short, and makes the reduced costs on the way there 0.
    fn find_path(&mut self, source: u32) -> Option<u32> {
        let Self { nodes, residual, near, far, seen, effort, .. } = self;
        let nodes = &mut nodes[..];
        let residual = &residual[..];
        let root_potential = nodes[ROOT as usize].potential;
        let mut sink = None;
        let mut least = UNSEEN;
        nodes[source as usize].distance = 0;
        seen.push(source);
        near.clear();
        far.clear();
        near.push_back((0, source));
        while let Some((distance, node)) = near.pop_front().or_else(|| Some(far.pop()?.0))
            && distance < least
        {
            let own = nodes[node as usize];
            if distance > own.distance {
                continue;
            }
            *effort += NODE_EFFORT;
            let start = distance as i64 + own.potential;
            let mut place = own.first;
            while place < own.end {
                let arc = residual[place as usize];
                // Only arcs from the root lead to potentials above 0, so no later arc can be near enough.
                let is_too_far = (start + arc.cost).max(0) as u64 >= least;
                if is_too_far && place < own.middle && node != ROOT {
                    place = own.middle;
                    continue;
                }
                place += 1;
                *effort += ARC_EFFORT;
                let Some(other) = nodes.get_mut(arc.head as usize) else { continue };
                let through = (start + arc.cost - other.potential) as u64;
                if through < least.min(other.distance) {
                    if other.distance == UNSEEN {
                        seen.push(arc.head);
                    }
                    other.distance = through;
                    other.reached_by = arc.number;
                    if other.excess < 0 {
                        sink = Some(arc.head);
                        least = through;
                    } else if through > distance {
                        far.push(Reverse((through, arc.head)));
                    } else if other.is_beside_root(residual, root_potential) {
                        // The root is the usual sink, so this probably ends the search.
                        near.push_front((through, arc.head));
                    } else {
                        near.push_back((through, arc.head));
                    }
                }
            }
        }
        let sink = sink?;
        for node in seen.drain(..) {
            let node = &mut nodes[node as usize];
            node.potential -= least.saturating_sub(node.distance) as i64;
            node.distance = UNSEEN;
        }
        Some(sink)
    }

    fn augment(&mut self, source: u32, sink: u32) {
        let mut path = Vec::new();
        let mut amount = self.nodes[source as usize].excess.min(-self.nodes[sink as usize].excess);
        let mut node = sink;
        while node != source {
            let number = self.nodes[node as usize].reached_by;
            let Arc { tail, capacity, .. } = self.directed(number);
            amount = amount.min(capacity.into());
            path.push(number);
            node = tail;
        }
        path.into_iter().for_each(|number| self.push(number, amount as u32));
    }
}
