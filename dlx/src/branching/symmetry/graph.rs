//! A residue as a graph, and the search for its automorphisms.
//!
//! This is individualisation and refinement, as in nauty (McKay, 1981). Each vertex has a *label*,
//! which starts as its kind. Partition refinement mixes each label with those of the neighbours,
//! until no more vertices are told apart. To map one vertex to another, both are individualised by
//! the same new label, and that is repeated until the labels pair off all the vertices.
//!
//! Unlike nauty, ours seeks no canonical form, and gives up when its budget is spent. Labels are
//! hashes and only suggest a map, which is then checked edge by edge.

use crate::adjacency::Adjacency;
use crate::kernel::{OpenItem, View};
use hashbrown::{HashMap, HashSet};

/// At most this many further vertices are individualised in the search for one automorphism.
const DEEPEST: u32 = 16;

// The kinds of vertex.
const OPTION: u8 = 0;
const COLOUR: u8 = 1;
const OPEN_ITEM: u8 = 2;
const SECONDARY_ITEM: u8 = 3;
const SOFT_ITEM: u8 = 4;
/// Stands between an item and the options that use it with one weight.
const WEIGHT: u8 = 5;

/// The live options are the first vertices, by their places in the view. The colours, the items and
/// the items' weights follow. No edge joins two vertices of one kind.
pub(super) struct ResidueGraph {
    pub neighbours: Adjacency,
    options: usize,
    /// What an automorphism must preserve: the kind of each vertex, and its cost, weight or bounds.
    kinds: Vec<(u8, u64)>,
    /// The vertex of each open item.
    pub open: Vec<u32>,
    pub effort: u64,
    /// The search gives up at this effort.
    pub budget: u64,
}

#[inline]
fn mix(label: u64) -> u64 {
    let label = (label ^ label >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    label ^ label >> 29
}

/// The vertices, sorted by their labels.
fn sorted(labels: &[u64]) -> Vec<(u64, u32)> {
    let mut vertices: Vec<_> = labels.iter().copied().zip(0..).collect();
    vertices.sort_unstable();
    vertices
}

impl ResidueGraph {
    pub fn new(View { matrix, live, open, .. }: View<'_>, has_costs: bool, budget: u64) -> Self {
        let cost = |option| if has_costs { matrix.cost(option) } else { 0 };
        let mut kinds: Vec<_> = live.iter().map(|it| (OPTION, cost(it.option))).collect();
        let mut vertices = HashMap::new();
        let mut edges = Vec::new();
        let mut vertex = |key: usize, kind: (u8, u64)| {
            *vertices.entry((key, if kind.0 == WEIGHT { kind.1 } else { 1 })).or_insert_with(|| {
                kinds.push(kind);
                kinds.len() as u32 - 1
            })
        };
        let entries = || {
            (0..).zip(live).flat_map(|(place, it)| {
                matrix
                    .weighted_entries(it.option)
                    .map(move |(entry, weight)| (place, entry, weight))
            })
        };
        let mut colours: Vec<_> = entries().filter_map(|(_, entry, _)| entry.tint()).collect();
        colours.sort_unstable();
        colours.dedup();
        let colours: Vec<_> = colours
            .into_iter()
            .map(|tint| (vertex(matrix.item_count() + tint, (COLOUR, 0)), tint))
            .collect();
        let mut tariffs = HashMap::new();
        let mut rule = |open: &OpenItem| {
            let bounds = u64::from(open.need) << 32 | u64::from(open.room.min(open.options));
            let Some((tariff, sum)) = matrix.tariff(open.item, open.room) else {
                return (OPEN_ITEM, bounds);
            };
            // Soft rules that are alike get the same number.
            let next_number = tariffs.len() as u64;
            let terms = (bounds, tariff.min, tariff.max, tariff.prices, sum);
            (SOFT_ITEM, *tariffs.entry(terms).or_insert(next_number))
        };
        let open = open.iter().map(|it| vertex(it.item.index(), rule(it))).collect();
        for (colour, tint) in colours {
            edges.push((colour, vertex(matrix.tints[tint].0.index(), (SECONDARY_ITEM, 0))));
        }
        let mut weighted = HashSet::new();
        for (place, entry, weight) in entries() {
            let key = entry.key(matrix.item_count());
            // An open item or a colour has its vertex already, and keeps its kind.
            let mut end = vertex(key, (SECONDARY_ITEM, 0));
            if weight > 1 {
                let item = std::mem::replace(&mut end, vertex(key, (WEIGHT, weight.into())));
                edges.extend(weighted.insert(end).then_some((end, item)));
            }
            edges.push((place, end));
        }
        let mut neighbours = Adjacency::default();
        neighbours.rebuild(
            kinds.len(),
            edges.iter().flat_map(|&(one, other)| [(one, other), (other, one)]),
        );
        Self {
            neighbours,
            options: live.len(),
            kinds,
            open,
            effort: 30 * edges.len() as u64,
            budget,
        }
    }

    /// The labels after refinement, before any vertex is individualised.
    pub fn first_labels(&mut self) -> Vec<u64> {
        let labels = self
            .kinds
            .iter()
            .map(|&(kind, detail)| mix(mix(detail) + u64::from(kind) + 1))
            .collect();
        self.refine(labels)
    }

    /// Mixes labels with their neighbours' until the number of classes stops growing. It counts
    /// only the vertices that are not options, which are far fewer.
    fn refine(&mut self, mut labels: Vec<u64>) -> Vec<u64> {
        let mut classes = 0;
        while self.effort < self.budget {
            for (vertex, neighbours) in self.neighbours.lists().enumerate() {
                let sum = neighbours
                    .iter()
                    .fold(0u64, |sum, &other| sum.wrapping_add(labels[other as usize]));
                labels[vertex] = mix(mix(labels[vertex]) ^ sum);
            }
            self.effort += (self.neighbours.edge_count()
                + 5 * labels.len()
                + 30 * (labels.len() - self.options)) as u64;
            let mut different = labels[self.options..].to_vec();
            different.sort_unstable();
            different.dedup();
            if std::mem::replace(&mut classes, different.len()) >= different.len() {
                break;
            }
        }
        labels
    }

    fn individualise(&mut self, labels: &[u64], vertex: u32) -> Vec<u64> {
        let mut labels = labels.to_vec();
        labels[vertex as usize] = mix(!labels[vertex as usize]);
        self.refine(labels)
    }

    /// The image of every vertex under an automorphism that maps `from` to `to`, if one is found.
    pub fn automorphism(&mut self, labels: &[u64], from: u32, to: u32) -> Option<Vec<u32>> {
        let left = self.individualise(labels, from);
        let right = self.individualise(labels, to);
        self.complete(&left, &right, DEEPEST)
    }

    /// An automorphism that maps the labels `left` to `right`, found by individualising at most
    /// `depth` more vertices.
    fn complete(&mut self, left: &[u64], right: &[u64], depth: u32) -> Option<Vec<u32>> {
        let sources = sorted(left);
        let targets = sorted(right);
        self.effort += 80 * left.len() as u64;
        if self.effort >= self.budget
            || !sources.iter().map(|it| it.0).eq(targets.iter().map(|it| it.0))
        {
            return None;
        }
        let mut image = vec![0; left.len()];
        for (source, target) in sources.iter().zip(&targets) {
            image[source.1 as usize] = target.1;
        }
        if self.is_automorphism(&image) {
            return Some(image);
        }
        // Individualise in the largest class, since that tends to split the other classes most.
        let same = |one: &(u64, u32), other: &(u64, u32)| one.0 == other.0;
        let (class, targets) =
            sources.chunk_by(same).zip(targets.chunk_by(same)).max_by_key(|it| it.0.len())?;
        if class.len() == 1 || depth == 0 {
            return None;
        }
        let left = self.individualise(left, class[0].1);
        targets.iter().find_map(|&(_, target)| {
            let right = (self.effort < self.budget).then(|| self.individualise(right, target))?;
            self.complete(&left, &right, depth - 1)
        })
    }

    fn is_automorphism(&mut self, image: &[u32]) -> bool {
        self.effort += 2 * self.neighbours.edge_count() as u64;
        let mut marks = vec![u32::MAX; image.len()];
        (0..).zip(image).all(|(vertex, &target)| {
            let own = self.neighbours.of(vertex);
            let theirs = self.neighbours.of(target);
            own.iter().for_each(|&other| marks[image[other as usize] as usize] = vertex);
            self.kinds[vertex as usize] == self.kinds[target as usize]
                && own.len() == theirs.len()
                && theirs.iter().all(|&other| marks[other as usize] == vertex)
        })
    }
}
