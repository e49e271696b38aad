//! The matching filter (Dulmage–Mendelsohn, Régin).
//!
//! Where every live option joins one item of each of two sides, and every open item is needed
//! exactly once, the covers are the perfect matchings. One maximum matching shows whether there is
//! any, and an option is in one just if it is matched or lies on an alternating cycle. Plain
//! branching needs factorial time to see that k + 1 items compete for k.

use super::interface::{Advice, Filter, Finding, Request};
use crate::adjacency::Adjacency;
use crate::kernel::{Residue, View};
use crate::tuning::Technique;

const NONE: u32 = u32::MAX;

/// However large the graph, this many rounds of augmenting paths are allowed.
const LEAST_ROUNDS: usize = 6;

enum Matching {
    Perfect,
    Impossible,
    TooSlow,
}

/// Vertices are the open items, numbered by their places in the [`View`].
#[derive(Default)]
pub(crate) struct MatchingFilter {
    pub seed: Option<u64>,
    vertex_of_item: Vec<u32>,
    /// One for each live option.
    edges: Vec<(u32, u32)>,
    /// Their places, in the order in which they are tried.
    order: Vec<u32>,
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

impl Filter for MatchingFilter {
    fn technique(&self) -> Technique {
        Technique::Matching
    }

    fn price(&self, residue: &Residue<'_>) -> Option<u64> {
        residue.plan.has_pairs.then(|| 300 + 40 * residue.live_count() as u64)
    }

    fn run(&mut self, residue: &mut Residue<'_>, _: &Request, advice: &mut Advice) -> Finding {
        let (began, most_visits) = (residue.effort(), residue.plan.tuning.matching_visits);
        residue.spend(self.price(residue).unwrap_or(0));
        residue.note_run(Technique::Matching, began);
        let view = residue.view();
        if !self.read_graph(view) || !self.find_sides(view.open.len()) {
            return Finding::Nothing;
        }
        match self.match_all(most_visits) {
            Matching::Perfect => {}
            Matching::TooSlow => return Finding::Nothing,
            Matching::Impossible => return Finding::Refuted,
        }
        self.find_components();
        advice.is_exact = true;
        self.advise(view, advice);
        let part_of = |vertex: u32| self.component[vertex as usize];
        let crosses = |place: usize| part_of(self.edges[place].0) != part_of(self.edges[place].1);
        if residue.filter_out(|place, _| crosses(place)) {
            Finding::Narrowed
        } else {
            Finding::Nothing
        }
    }
}

impl MatchingFilter {
    /// The matching is a cover, and a search that follows it never fails.
    fn advise(&mut self, view: View<'_>, advice: &mut Advice) {
        let mut cover = Vec::with_capacity(self.left.len());
        let guide = advice.guide_for(view.matrix);
        for &place in &self.order {
            let (live, (one, other)) = (view.live[place as usize], self.edges[place as usize]);
            let is_matched = self.mate[one as usize] == other;
            guide[live.option.index()] = u8::from(is_matched).into();
            if is_matched {
                cover.push(live.option);
                // Of several options that join the same items, only the first is in the cover.
                (self.mate[one as usize], self.mate[other as usize]) = (NONE, NONE);
            }
        }
        advice.cover = Some(cover);
    }

    fn read_graph(&mut self, View { matrix, live, open, .. }: View<'_>) -> bool {
        let degrees: usize = open.iter().map(|open| open.options as usize).sum();
        if degrees != 2 * live.len() || open.iter().any(|open| (open.need, open.room) != (1, 1)) {
            return false;
        }
        self.vertex_of_item.resize(matrix.item_count(), NONE);
        for (vertex, open) in open.iter().enumerate() {
            self.vertex_of_item[open.item.index()] = vertex as u32;
        }
        self.edges.clear();
        for live in live {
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
        self.order.clear();
        self.order.extend(0..live.len() as u32);
        self.seed.into_iter().for_each(|it| fastrand::Rng::with_seed(it).shuffle(&mut self.order));
        let edges = self.order.iter().map(|&place| &self.edges[place as usize]);
        let both_ways = edges.flat_map(|&(one, other)| [(one, other), (other, one)]);
        self.graph.rebuild(open.len(), both_ways);
        true
    }

    /// Fills `left`, or finds an odd cycle.
    fn find_sides(&mut self, vertices: usize) -> bool {
        let sides = &mut self.marks;
        sides.clear();
        sides.resize(vertices, NONE);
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
    fn match_all(&mut self, most_visits: usize) -> Matching {
        if 2 * self.left.len() != self.marks.len() {
            return Matching::Impossible;
        }
        self.mate.clear();
        self.mate.resize(self.marks.len(), NONE);
        self.marks.fill(NONE);
        for round in 0..(most_visits / self.edges.len()).max(LEAST_ROUNDS) as u32 {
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
