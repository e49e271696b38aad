//! A perfect matching of a bipartite graph, and the edges that are in some perfect matching.
//!
//! Union-find with parity finds the two sides, the algorithm of Pothen and Fan (1990) finds the
//! matching, and Tarjan's strongly connected components (1972) find the alternating cycles.

use crate::adjacency::Adjacency;

pub(super) type Edge = [u32; 2];

const NONE: u32 = u32::MAX;

/// However large the graph, this many rounds of augmenting paths are allowed.
const LEAST_ROUNDS: usize = 6;

pub(super) enum Matching {
    Perfect,
    Impossible,
    /// The graph has an odd cycle, or a matching would take too long.
    Unknown,
}

#[derive(Default)]
pub(super) struct BipartiteGraph {
    /// The union-find forest. A vertex's link is twice its parent, plus 1 if their sides differ.
    links: Vec<u32>,
    left: Vec<u32>,
    /// The neighbours of the left vertices.
    graph: Adjacency,
    mate: Vec<u32>,
    /// By vertex: the round of its last visit while matching, and its low link in Tarjan's
    /// algorithm.
    marks: Vec<u32>,
    /// By vertex: its strongly connected component, and whether that is just one matched pair.
    component: Vec<u32>,
    is_alone: Vec<bool>,
    /// Vertices of a depth-first path, each with the place of its next neighbour.
    path: Vec<(u32, u32)>,
}

impl BipartiteGraph {
    /// Looks for a perfect matching, and gives up after about `most_visits` visits to edges. The
    /// other methods may be called only after this has returned [`Matching::Perfect`].
    pub fn analyse(&mut self, vertices: usize, edges: &[Edge], most_visits: usize) -> Matching {
        if !self.find_sides(vertices, edges) {
            return Matching::Unknown;
        }
        let links = &self.links[..];
        let is_right = move |vertex: u32| links[vertex as usize] & 1 == 1;
        let turned =
            move |&[one, other]: &Edge| if is_right(one) { (other, one) } else { (one, other) };
        self.graph.rebuild(vertices, edges.iter().map(turned));
        self.left.clear();
        self.left.extend((0..vertices as u32).filter(|&vertex| !is_right(vertex)));
        // Match the vertices of least degree first, so that few need an augmenting path.
        self.left.sort_unstable_by_key(|&vertex| (self.graph.of(vertex).len(), vertex));
        let matching = self.match_all(most_visits / edges.len().max(1));
        if let Matching::Perfect = matching {
            self.find_components();
        }
        matching
    }

    /// Whether the edge is in some perfect matching.
    #[inline]
    pub fn is_possible(&self, [one, other]: Edge) -> bool {
        self.component[one as usize] == self.component[other as usize]
    }

    /// Whether the ends of a possible edge can be matched only to each other.
    #[inline]
    pub fn is_alone(&self, [one, _]: Edge) -> bool {
        self.is_alone[one as usize]
    }

    pub fn has_lone_pairs(&self) -> bool {
        self.is_alone.contains(&true)
    }

    /// Takes the edge out of the matching, and says whether it was there.
    #[inline]
    pub fn unmatch(&mut self, [one, other]: Edge) -> bool {
        let is_matched = self.mate[one as usize] == other;
        if is_matched {
            self.mate[one as usize] = NONE;
            self.mate[other as usize] = NONE;
        }
        is_matched
    }

    /// The vertex's link to the root of its tree, found with path halving.
    fn link_to_root(&mut self, vertex: u32) -> u32 {
        let mut link = 2 * vertex;
        loop {
            let own = self.links[link as usize / 2];
            let above = self.links[own as usize / 2];
            if above / 2 == own / 2 {
                return own ^ (link & 1);
            }
            self.links[link as usize / 2] = above ^ (own & 1);
            link = above ^ ((own ^ link) & 1);
        }
    }

    /// Links each vertex straight to its root, so that the lowest bit of its link is its side.
    /// Returns false if the graph has an odd cycle.
    fn find_sides(&mut self, vertices: usize, edges: &[Edge]) -> bool {
        self.links.clear();
        self.links.extend((0..vertices as u32).map(|vertex| 2 * vertex));
        for &[one, other] in edges {
            if self.links[one as usize] ^ self.links[other as usize] == 1 {
                continue;
            }
            let (one, other) = (self.link_to_root(one), self.link_to_root(other));
            if one == other {
                return false;
            } else if one / 2 != other / 2 {
                // Join the two trees so that the edge's ends are on different sides.
                let parent = one.min(other);
                let child = one.max(other);
                self.links[child as usize / 2] = parent ^ (!child & 1);
            }
        }
        for vertex in 0..vertices {
            self.links[vertex] = self.link_to_root(vertex as u32);
        }
        true
    }

    /// Pothen and Fan's algorithm: rounds of depth-first searches for augmenting paths, in which
    /// each vertex is visited at most once a round.
    fn match_all(&mut self, most_rounds: usize) -> Matching {
        if 2 * self.left.len() != self.links.len() {
            return Matching::Impossible;
        }
        self.mate.clear();
        self.mate.resize(self.links.len(), NONE);
        self.marks.clone_from(&self.mate);
        for round in 0..most_rounds.max(LEAST_ROUNDS) as u32 {
            let mut grown = false;
            let mut complete = true;
            for place in 0..self.left.len() {
                let start = self.left[place];
                if self.mate[start as usize] == NONE {
                    let matched = self.augment(start, round);
                    // With nothing changed in this round, the failure is final.
                    if !matched && !grown {
                        return Matching::Impossible;
                    }
                    grown = true;
                    complete = complete && matched;
                }
            }
            if complete {
                return Matching::Perfect;
            }
        }
        Matching::Unknown
    }

    /// Matches `start` by an augmenting path that avoids the vertices visited in this round.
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

    /// Tarjan's algorithm, on the graph in which each matched pair is contracted to its right
    /// vertex. Both vertices of a pair get the pair's component.
    fn find_components(&mut self) {
        const UNSEEN: u32 = 0;
        let Self { graph, left, mate, marks, component, is_alone, path, .. } = self;
        // A mark is a low link: the lowest place on `stack`, from 1, that the vertex is known to
        // reach. It is `NONE` once the vertex has its component.
        marks.fill(UNSEEN);
        component.resize(marks.len(), NONE);
        is_alone.resize(marks.len(), false);
        path.clear();
        let mut stack = Vec::new();
        for start in left.iter().map(|&left| mate[left as usize]) {
            if marks[start as usize] == UNSEEN {
                path.push((start, 0));
            }
            while let Some((vertex, next)) = path.last_mut() {
                let vertex = *vertex as usize;
                if marks[vertex] == UNSEEN {
                    stack.push(vertex);
                    marks[vertex] = stack.len() as u32;
                }
                let neighbours = &graph.of(mate[vertex])[*next as usize..];
                let mut lowest = marks[vertex];
                let seen =
                    neighbours.iter().map(|&it| marks[it as usize]).take_while(|&it| it != UNSEEN);
                let count = seen.inspect(|&mark| lowest = lowest.min(mark)).count();
                marks[vertex] = lowest;
                *next += count as u32;
                if let Some(&unseen) = neighbours.get(count) {
                    // `next` stays on this neighbour, so that its low link is read on return.
                    path.push((unseen, 0));
                    continue;
                }
                path.pop();
                if stack[lowest as usize - 1] == vertex {
                    let is_one_pair = stack.len() == lowest as usize;
                    for member in stack.drain(lowest as usize - 1..) {
                        marks[member] = NONE;
                        for end in [member, mate[member] as usize] {
                            component[end] = vertex as u32;
                            is_alone[end] = is_one_pair;
                        }
                    }
                }
            }
        }
    }
}
