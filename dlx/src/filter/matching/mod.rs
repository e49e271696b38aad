//! The matching filter: Régin's propagator for all-different (1994), which rests on the
//! decomposition of Dulmage and Mendelsohn (1958).
//!
//! Take the items as vertices and the options as edges. If that graph is bipartite and every open
//! item is needed exactly once, the covers are its perfect matchings. One maximum matching shows
//! whether there is any. An edge is in some perfect matching exactly if it is matched or lies on an
//! alternating cycle. Plain branching needs factorial time to see that k + 1 items compete for k.
//!
//! Unlike Régin's, our filter is not told the two sides, and is not incremental. Each run finds the
//! sides and the matching from nothing.

mod graph;

use super::interface::{Advice, Filter, FilterRequest, Finding};
use crate::bitset;
use crate::kernel::{Residue, View};
use crate::plan::Plan;
use crate::tuning::Technique;
use graph::{BipartiteGraph, Edge, Matching};

/// The effort of a run, for each option.
pub(crate) const EDGE_EFFORT: u64 = 30;

/// The fixed effort of a run.
const START_EFFORT: u64 = 300;

/// What the filter says of a whole problem.
pub(crate) enum Matched {
    /// The filter does not apply, or has given up.
    Unknown,
    /// There is no cover.
    Impossible,
    /// Bitsets of the options that are in some cover, and of those that are in every cover.
    Perfect { possible: Vec<u64>, forced: Vec<u64> },
}

/// Runs the filter on a whole problem whose options are all pairs of items. It uses no kernel,
/// because building one would take longer than the filter does.
pub(crate) fn match_whole(plan: &Plan) -> Matched {
    let matrix = &*plan.matrix;
    let tuning = &plan.tuning;
    let is_plain = !plan.bounded && plan.order.len() == matrix.item_count();
    let is_pairs = plan.most_primaries == 2 && matrix.entries.len() == 2 * matrix.option_count();
    if !is_plain || !is_pairs || !tuning.allows(Technique::Matching) {
        return Matched::Unknown;
    }
    // An entry without a colour is its item's number, so the entries can be read as edges.
    let edges: &[Edge] = bytemuck::cast_slice(&matrix.entries);
    let items = matrix.item_count();
    let mut graph = BipartiteGraph::default();
    match graph.analyse(items, edges, tuning.matching_visits) {
        Matching::Unknown => Matched::Unknown,
        Matching::Impossible => Matched::Impossible,
        Matching::Perfect => {
            let word = |edges: &[Edge]| {
                edges.iter().rfold(0, |word, &edge| word << 1 | u64::from(graph.is_possible(edge)))
            };
            let possible: Vec<_> = edges.chunks(64).map(word).collect();
            let mut forced = vec![0; possible.len()];
            let places = || bitset::members(&possible).filter(|&it| graph.is_alone(edges[it]));
            // An edge that is a component by itself is forced only if no parallel edge exists.
            let mut rivals = vec![0u32; items];
            let lower = |place: usize| edges[place][0].min(edges[place][1]) as usize;
            if graph.has_lone_pairs() {
                places().for_each(|place| rivals[lower(place)] += 1);
                let sole = places().filter(|&place| rivals[lower(place)] == 1);
                sole.for_each(|place| bitset::insert(&mut forced, place));
            }
            Matched::Perfect { possible, forced }
        }
    }
}

/// Vertices are the open items, numbered by their places in the [`View`].
#[derive(Default)]
pub(crate) struct MatchingFilter {
    pub seed: Option<u64>,
    vertex_of_item: Vec<u32>,
    /// The places of the live options, in the order in which they are tried, and their edges.
    order: Vec<u32>,
    edges: Vec<Edge>,
    graph: BipartiteGraph,
}

impl Filter for MatchingFilter {
    fn technique(&self) -> Technique {
        Technique::Matching
    }

    fn expected_effort(&self, residue: &Residue<'_>) -> Option<u64> {
        residue.plan.has_pairs.then(|| START_EFFORT + EDGE_EFFORT * residue.live_count() as u64)
    }

    fn run(
        &mut self,
        residue: &mut Residue<'_>,
        _: &FilterRequest,
        advice: &mut Advice,
    ) -> Finding {
        let began = residue.effort();
        let most_visits = residue.plan.tuning.matching_visits;
        residue.spend(self.expected_effort(residue).unwrap_or(0));
        residue.note_run(Technique::Matching, began);
        let view = residue.view();
        if !self.read_edges(view) {
            return Finding::Nothing;
        }
        match self.graph.analyse(view.open.len(), &self.edges, most_visits) {
            Matching::Perfect => {}
            Matching::Unknown => return Finding::Nothing,
            Matching::Impossible => return Finding::Refuted,
        }
        advice.is_exact = true;
        self.advise(view, advice);
        let mut is_possible = vec![false; self.edges.len()];
        for (&place, &edge) in self.order.iter().zip(&self.edges) {
            is_possible[place as usize] = self.graph.is_possible(edge);
        }
        if residue.filter_out(|place, _| !is_possible[place]) {
            Finding::Narrowed
        } else {
            Finding::Nothing
        }
    }
}

impl MatchingFilter {
    /// Offers the matching as a cover, and as a guide that leads the search to it without failing.
    fn advise(&mut self, view: View<'_>, advice: &mut Advice) {
        let mut cover = Vec::with_capacity(view.open.len() / 2);
        let guide = advice.guide_for(view.matrix);
        for (&place, &edge) in self.order.iter().zip(&self.edges) {
            // Of several options that join the same items, only the first is in the cover.
            let option = view.live[place as usize].option;
            let is_matched = self.graph.unmatch(edge);
            guide[option.index()] = u8::from(is_matched).into();
            cover.extend(is_matched.then_some(option));
        }
        advice.cover = Some(cover);
    }

    /// Builds the edges. Returns false unless every live option is a pair of primary items, each of
    /// which is needed exactly once.
    fn read_edges(&mut self, View { matrix, live, open, .. }: View<'_>) -> bool {
        let degrees: usize = open.iter().map(|open| open.options as usize).sum();
        if degrees != 2 * live.len() || open.iter().any(|open| (open.need, open.room) != (1, 1)) {
            return false;
        }
        self.vertex_of_item.resize(matrix.item_count(), 0);
        for (vertex, open) in open.iter().enumerate() {
            self.vertex_of_item[open.item.index()] = vertex as u32;
        }
        self.order.clear();
        self.order.extend(0..live.len() as u32);
        if let Some(seed) = self.seed {
            fastrand::Rng::with_seed(seed).shuffle(&mut self.order);
        }
        self.edges.clear();
        for &place in &self.order {
            let mut items = matrix.items_of(live[place as usize].option);
            match (items.next(), items.next(), items.next()) {
                (Some(one), Some(other), None)
                    if matrix.is_primary(one) && matrix.is_primary(other) =>
                {
                    self.edges.push([one, other].map(|item| self.vertex_of_item[item.index()]));
                }
                _ => return false,
            }
        }
        true
    }
}
