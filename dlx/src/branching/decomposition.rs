//! A tree decomposition by the minimum-degree heuristic (see Bodlaender and Koster, 2010).
//!
//! Take the graph that joins each option to its items. Repeatedly eliminate a vertex of least
//! degree: remove it, and join its neighbours to each other. Those neighbours, its *bag*, are all
//! that ties the vertices eliminated beneath it to the rest. If every bag is small, cutting the
//! tree anywhere leaves two sides that share only a few items.
//!
//! Ours gives up at the first large bag. It keeps no bags, only a binary tree whose leaves are the
//! options, which is what [`separators`](super::separators) needs.

use crate::adjacency::Adjacency;
use crate::plan::Plan;
use crate::problem::{ItemId, OptionId};
use hashbrown::HashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The most vertices in a bag. No memo could hold the states of a larger one.
const WIDEST_BAG: usize = 40;

/// The elimination gets this many steps beyond its allowance for each entry, so that small problems
/// finish.
const FREE_STEPS: usize = 100_000;

type Neighbours = HashSet<u32, foldhash::fast::FixedState>;

pub(crate) struct Decomposition {
    /// Each option's place among the leaves of the tree, from the left.
    places: Vec<u32>,
    /// For each place, the depth of the lowest common ancestor of its leaf and the one before.
    gaps: Vec<u32>,
    /// When each vertex was eliminated: the items, and then the options.
    ranks: Vec<u32>,
    items: usize,
    /// An estimate of the most residues that a search along the tree meets.
    pub states: f64,
}

impl Decomposition {
    /// `None` if the problem is too large, or some bag is. Also returns the effort.
    pub fn new(plan: &Plan) -> (Option<Self>, u64) {
        let entries = plan.matrix.entries.len();
        let most_steps =
            plan.tuning.elimination_steps.saturating_mul(entries).saturating_add(FREE_STEPS);
        let mut steps_left = most_steps;
        let tree = plan.is_small_enough_to_analyse().then(|| Self::within(plan, &mut steps_left));
        let effort = tree.as_ref().map_or(0, |_| 100 * entries + 10 * (most_steps - steps_left));
        (tree.flatten(), effort as u64)
    }

    fn within(plan: &Plan, steps_left: &mut usize) -> Option<Self> {
        let matrix = &*plan.matrix;
        let tuning = &plan.tuning;
        let items = matrix.item_count();
        let mut graph = vec![Neighbours::default(); items + matrix.option_count()];
        for option in matrix.options() {
            for item in matrix.items_of(option) {
                graph[item.index()].insert((items + option.index()) as u32);
                graph[items + option.index()].insert(item.0);
            }
        }
        let widest = WIDEST_BAG.min((tuning.widest_bag_share * items as f64) as usize);
        let bags = eliminate(graph, widest, steps_left)?;

        let bits: Vec<_> = matrix.bits_of_items().collect();
        let bits_of = |vertex: &u32| bits.get(*vertex as usize).copied().unwrap_or(1);
        let states = bags
            .iter()
            .map(|(_, bag)| f64::from(bag.iter().map(bits_of).sum::<u32>()).exp2())
            .sum();
        let mut ranks = vec![0; bags.len()];
        (0..).zip(&bags).for_each(|(rank, (vertex, _))| ranks[*vertex as usize] = rank);
        let (places, gaps) = arrange(&bags, &ranks, items);
        Some(Self { places, gaps, ranks, items, states })
    }

    #[inline]
    pub fn place(&self, option: OptionId) -> u32 {
        self.places[option.index()]
    }

    /// The first place on the right side of the lowest common ancestor of two places.
    pub fn boundary(&self, first: u32, last: u32) -> u32 {
        let gaps = &self.gaps[first as usize + 1..=last as usize];
        let highest = gaps.iter().min();
        first + 1 + gaps.iter().position(|gap| Some(gap) == highest).unwrap_or(0) as u32
    }

    /// Higher ranks are nearer the root.
    pub fn rank_of_item(&self, item: ItemId) -> u32 {
        self.ranks[item.index()]
    }

    pub fn rank_of_option(&self, option: OptionId) -> u32 {
        self.ranks[self.items + option.index()]
    }
}

/// Each vertex with its bag, in the order of elimination. `None` if a bag is wider than `widest`,
/// or the `steps` run out.
fn eliminate(
    mut graph: Vec<Neighbours>,
    widest: usize,
    steps: &mut usize,
) -> Option<Vec<(u32, Vec<u32>)>> {
    let mut queue: BinaryHeap<_> =
        (0..).zip(&graph).map(|(vertex, it)| Reverse((it.len(), vertex))).collect();
    let mut bags = Vec::with_capacity(graph.len());
    let mut is_gone = vec![false; graph.len()];
    while let Some(Reverse((degree, vertex))) = queue.pop() {
        // The queue is never updated in place, so skip entries that are out of date.
        if degree != graph[vertex as usize].len()
            || std::mem::replace(&mut is_gone[vertex as usize], true)
        {
            continue;
        }
        *steps = steps.checked_sub(degree.saturating_mul(degree)).filter(|_| degree <= widest)?;
        let bag: Vec<u32> = std::mem::take(&mut graph[vertex as usize]).into_iter().collect();
        for &member in &bag {
            let neighbours = &mut graph[member as usize];
            neighbours.remove(&vertex);
            for &other in bag.iter().filter(|&&other| other != member) {
                neighbours.insert(other);
            }
            if neighbours.len() <= widest {
                queue.push(Reverse((neighbours.len(), member)));
            }
        }
        bags.push((vertex, bag));
    }
    (bags.len() == graph.len()).then_some(bags)
}

/// A child in the elimination tree: an option, or a vertex with so many options beneath it.
#[derive(Clone, Copy)]
enum Child {
    Leaf(usize),
    Subtree { vertex: u32, leaves: u32 },
}

impl Child {
    fn leaves(self) -> u32 {
        match self {
            Self::Leaf(_) => 1,
            Self::Subtree { leaves, .. } => leaves,
        }
    }
}

/// Makes the elimination tree binary, and returns its `places` and `gaps`. A vertex's parent is the
/// first of its bag to be eliminated. The children of one vertex are split recursively into halves
/// with about equally many leaves.
fn arrange(bags: &[(u32, Vec<u32>)], ranks: &[u32], items: usize) -> (Vec<u32>, Vec<u32>) {
    let root = bags.len() as u32;
    let parent =
        |bag: &[u32]| bag.iter().copied().min_by_key(|&it| ranks[it as usize]).unwrap_or(root);
    let mut leaves = vec![0; bags.len() + 1];
    for (vertex, bag) in bags {
        leaves[*vertex as usize] += u32::from(*vertex as usize >= items);
        leaves[parent(bag) as usize] += leaves[*vertex as usize];
    }
    let mut children = Adjacency::default();
    let fruitful = bags.iter().filter(|(vertex, _)| leaves[*vertex as usize] > 0);
    children.rebuild(bags.len() + 1, fruitful.map(|(vertex, bag)| (parent(bag), *vertex)));

    let mut places = vec![0; bags.len() - items];
    let mut gaps = Vec::new();
    let mut nodes = vec![Child::Subtree { vertex: root, leaves: 0 }];
    // Each entry is a span of `nodes`, its depth, and the depth of the gap before it.
    let mut waiting = vec![(0..1, 0, 0)];
    while let Some((span, depth, gap)) = waiting.pop() {
        match nodes[span.clone()] {
            [] => {}
            [Child::Leaf(option)] => {
                places[option] = gaps.len() as u32;
                gaps.push(gap);
            }
            [Child::Subtree { vertex, .. }] => {
                let start = nodes.len();
                let own = (vertex as usize).checked_sub(items).filter(|_| vertex != root);
                nodes.extend(own.map(Child::Leaf));
                let subtree =
                    |&vertex: &u32| Child::Subtree { vertex, leaves: leaves[vertex as usize] };
                nodes.extend(children.of(vertex).iter().map(subtree));
                nodes[start..].sort_by_key(|child| child.leaves());
                waiting.push((start..nodes.len(), depth, gap));
            }
            ref several => {
                let half = several.iter().map(|it| it.leaves()).sum::<u32>() / 2;
                let mut sum = 0;
                let left = several.iter().take_while(|it| {
                    sum += it.leaves();
                    sum <= half
                });
                // A vertex's own options stay together, since at most a few of them can be taken.
                let own = several.iter().take_while(|it| it.leaves() == 1).count() % several.len();
                let middle = span.start + if own > 0 { own } else { left.count().max(1) };
                waiting.push((middle..span.end, depth + 1, depth));
                waiting.push((span.start..middle, depth + 1, gap));
            }
        }
    }
    (places, gaps)
}
