//! The matching filter (Dulmage–Mendelsohn, Régin).
//!
//! Where every live option joins one item of each of two sides, and every open item is needed
//! exactly once, the covers are the perfect matchings. One maximum matching shows whether there is
//! any, and an option is in one just if it is matched or lies on an alternating cycle. Plain
//! branching needs factorial time to see that k + 1 items compete for k.

use super::adjacency::Adjacency;
use crate::kernel::{Residue, Verdict};

const NONE: u32 = u32::MAX;

/// What a dead end adds to the filter's credit. It is well below a node's effort, so a filter
/// that finds nothing stays a small part of the search.
const CREDIT_FOR_DEAD_END: i64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Filtered {
    /// The residue has another shape, or is too large.
    No,
    /// Every option that is still live is in some cover.
    Exactly,
}

/// A stop cannot interrupt the filter, so on a huge graph it gives up after a few rounds.
const MOST_EDGE_VISITS: usize = 5_000_000;
const LEAST_ROUNDS: usize = 6;

enum Matching {
    Perfect,
    Impossible,
    TooSlow,
}

/// Vertices are the open items, numbered by their places in `Residue::open`.
#[derive(Default)]
pub(crate) struct MatchingFilter {
    /// The effort that it may spend below the root.
    credit: i64,
    vertex_of_item: Vec<u32>,
    /// One for each live option.
    edges: Vec<(u32, u32)>,
    graph: Adjacency,
    left: Vec<u32>,
    mate: Vec<u32>,
    /// Whatever the step at hand knows about each vertex.
    marks: Vec<u32>,
    /// For each left vertex, its strongly connected component.
    component: Vec<u32>,
    /// Vertices of a depth-first path, each with the place of its next neighbour.
    path: Vec<(u32, u32)>,
}

impl MatchingFilter {
    #[inline]
    pub fn note(&mut self, verdict: Verdict) {
        self.credit += if verdict == Verdict::Dead { CREDIT_FOR_DEAD_END } else { 0 };
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        self.credit > 0
    }

    /// Filters an open residue that has just been examined.
    #[inline(never)]
    pub fn filter(&mut self, residue: &mut Residue<'_>) -> (Verdict, Filtered) {
        if !residue.plan.has_pairs {
            return (Verdict::Open, Filtered::No);
        }
        let effort = 300 + 40 * residue.journal.live_count as i64;
        residue.journal.effort += effort as u64;
        // Credit is not hoarded, and a trap keeps the filter on until the search is out of it.
        self.credit = self.credit.min(effort) - effort;
        if !self.read_graph(residue) || !self.find_sides(residue) {
            return (Verdict::Open, Filtered::No);
        }
        match self.match_all() {
            Matching::Perfect => {}
            Matching::TooSlow => return (Verdict::Open, Filtered::No),
            Matching::Impossible => {
                self.credit += effort;
                return (Verdict::Dead, Filtered::Exactly);
            }
        }
        self.find_components();
        let mut verdict = Verdict::Open;
        let before = residue.journal.live_count;
        let mut after = before;
        for (place, &(one, other)) in self.edges.iter().enumerate() {
            if self.component[one as usize] != self.component[other as usize] {
                residue.rule_out(residue.live[place].handle);
                after -= 1;
            }
        }
        if after < before {
            verdict = residue.examine();
        }
        (verdict, Filtered::Exactly)
    }

    fn read_graph(&mut self, residue: &mut Residue<'_>) -> bool {
        residue.list_items();
        let degrees: usize = residue.open.iter().map(|open| open.options as usize).sum();
        if degrees != 2 * residue.journal.live_count
            || residue.open.iter().any(|open| (open.need, open.room) != (1, 1))
        {
            return false;
        }
        residue.list_options();
        let matrix = &*residue.plan.matrix;
        self.vertex_of_item.resize(matrix.item_count(), NONE);
        for (vertex, open) in residue.open.iter().enumerate() {
            self.vertex_of_item[open.item.index()] = vertex as u32;
        }
        self.edges.clear();
        for live in &residue.live {
            let mut items = matrix.items_of(live.option);
            match (items.next(), items.next(), items.next()) {
                (Some(one), Some(other), None)
                    if matrix.is_primary(one) && matrix.is_primary(other) =>
                {
                    let [one, other] = [one, other].map(|item| self.vertex_of_item[item.index()]);
                    self.edges.push((one, other));
                }
                _ => return false,
            }
        }
        let both_ways = self.edges.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
        self.graph.rebuild(residue.open.len(), both_ways);
        true
    }

    /// Fills `left`, or finds an odd cycle.
    fn find_sides(&mut self, residue: &Residue<'_>) -> bool {
        let sides = &mut self.marks;
        sides.clear();
        sides.resize(residue.open.len(), NONE);
        self.left.clear();
        self.path.clear();
        for start in 0..sides.len() as u32 {
            if sides[start as usize] == NONE {
                sides[start as usize] = 0;
                self.path.push((start, 0));
            }
            while let Some((vertex, side)) = self.path.pop() {
                if side == 0 {
                    self.left.push(vertex);
                }
                for &neighbour in self.graph.of(vertex) {
                    match std::mem::replace(&mut sides[neighbour as usize], 1 - side) {
                        NONE => self.path.push((neighbour, 1 - side)),
                        earlier if earlier == side => return false,
                        _ => {}
                    }
                }
            }
        }
        // The choosiest go first, so that few need an augmenting path.
        self.left.sort_unstable_by_key(|&vertex| (self.graph.of(vertex).len(), vertex));
        true
    }

    /// Pothen and Fan's method: rounds of depth-first searches that visit each vertex once.
    fn match_all(&mut self) -> Matching {
        if 2 * self.left.len() != self.marks.len() {
            return Matching::Impossible;
        }
        self.mate.clear();
        self.mate.resize(self.marks.len(), NONE);
        self.marks.fill(NONE);
        for round in 0..(MOST_EDGE_VISITS / self.edges.len()).max(LEAST_ROUNDS) as u32 {
            let (mut grown, mut complete) = (false, true);
            for place in 0..self.left.len() {
                let start = self.left[place];
                if self.mate[start as usize] == NONE {
                    let matched = self.augment(start, round);
                    // With nothing changed in this round, the failure is final.
                    if !matched && !grown {
                        return Matching::Impossible;
                    }
                    (grown, complete) = (true, complete && matched);
                }
            }
            if complete {
                return Matching::Perfect;
            }
        }
        Matching::TooSlow
    }

    fn augment(&mut self, start: u32, round: u32) -> bool {
        self.path.clear();
        self.path.push((start, 0));
        while let Some((vertex, next)) = self.path.last_mut() {
            let neighbours = self.graph.of(*vertex);
            if *next == 0
                && let Some(&free) = neighbours.iter().find(|&&it| self.mate[it as usize] == NONE)
            {
                let mut right = free;
                for &(left, _) in self.path.iter().rev() {
                    self.mate[right as usize] = left;
                    right = std::mem::replace(&mut self.mate[left as usize], right);
                }
                return true;
            }
            let Some(&right) = neighbours.get(*next as usize) else {
                self.path.pop();
                continue;
            };
            *next += 1;
            if std::mem::replace(&mut self.marks[right as usize], round) != round {
                self.path.push((self.mate[right as usize], 0));
            }
        }
        false
    }

    /// Tarjan's method, on the graph in which each matched pair is one vertex. Both of a pair's
    /// vertices get its component.
    fn find_components(&mut self) {
        // A mark is the lowest place on `waiting` that the vertex is known to reach.
        self.marks.fill(NONE);
        self.component.clear();
        self.component.resize(self.marks.len(), NONE);
        self.path.clear();
        let mut waiting = Vec::new();
        for &start in &self.left {
            if self.marks[start as usize] == NONE {
                self.path.push((start, 0));
            }
            while let Some((vertex, next)) = self.path.last_mut() {
                let vertex = *vertex as usize;
                if self.marks[vertex] == NONE {
                    self.marks[vertex] = waiting.len() as u32;
                    waiting.push(vertex);
                }
                if let Some(&right) = self.graph.of(vertex as u32).get(*next as usize) {
                    let other = self.mate[right as usize];
                    if self.marks[other as usize] == NONE {
                        // The same neighbour is looked at again on the way back.
                        self.path.push((other, 0));
                        continue;
                    }
                    if self.component[other as usize] == NONE {
                        self.marks[vertex] = self.marks[vertex].min(self.marks[other as usize]);
                    }
                    *next += 1;
                    continue;
                }
                self.path.pop();
                let lowest = self.marks[vertex] as usize;
                if waiting[lowest] == vertex {
                    for member in waiting.drain(lowest..) {
                        self.component[member] = vertex as u32;
                        self.component[self.mate[member] as usize] = vertex as u32;
                    }
                }
            }
        }
    }
}
