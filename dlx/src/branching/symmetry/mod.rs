//! Symmetry breaking: searching just one of each set of subproblems that mirror each other.
//!
//! If an automorphism of the residue maps one option to another, then equally many solutions hold
//! each, at the same costs. Every solution has exactly one option of an item that is needed once.
//! So among that item's options, one from each orbit stands for all. Where the orbits reach far
//! beyond any such item, a [`chain`] gains more.
//!
//! This is a form of orbital branching (Ostrowski, Linderoth, Rossi and Smriglio, 2011). Ours is
//! applied near the root and not at every node, and each subproblem has a multiplicity, so that
//! counts stay exact.

mod chain;
mod graph;
mod group;
mod reduction;

pub(crate) use reduction::{Mirror, Reduction};

use crate::kernel::{OpenItem, View};
use crate::path::{Change, Path};
use graph::ResidueGraph;
use group::Automorphisms;
use hashbrown::{HashMap, HashSet};

/// A smaller speed-up would not make up for the work that the subproblems repeat.
const LEAST_GAIN: f64 = 1.5;

/// A chain dictates the first branching, so it must gain this many times as much as one item would.
const CHAIN_MARGIN: f64 = 1.9;

/// A chain's item may have at most this many times the branches of the search's own choice.
const CHAIN_BRANCHES: f32 = 2.0;

/// What the automorphisms must preserve, and how they may be used.
#[derive(Clone, Copy)]
pub(crate) struct SymmetryRequest<'r> {
    pub has_costs: bool,
    /// Whether one solution will do, so that none need be counted.
    pub wants_one: bool,
    /// By item, the priorities that the search branches by, if it has fixed ones.
    pub weights: Option<&'r [f32]>,
    /// The effort after which no more automorphisms are sought.
    pub budget: u64,
}

/// A needy item that might be branched on. Labels estimate its options' orbits, before any
/// automorphism is sought.
struct Prospect {
    item: OpenItem,
    vertex: u32,
    labels: HashSet<u64>,
    /// How many live options have any of these labels.
    reach: usize,
    /// The most live options that have one of them.
    largest: usize,
}

impl Prospect {
    /// The speed-up if its orbits cover so many options.
    fn gain(&self, options: usize) -> f64 {
        options as f64 / self.labels.len() as f64
    }

    /// Lower is better. Having few orbits matters more than having large ones.
    fn rank(&self, options: usize) -> u64 {
        (self.labels.len() as u64).pow(2) * 64 / options as u64
    }
}

/// The reduction of the residue that `path` leads to, if one pays. Also returns the effort.
pub(crate) fn reduce(
    view: View<'_>,
    path: &Path,
    request: SymmetryRequest<'_>,
) -> (Option<Reduction>, u64) {
    let mut group = Automorphisms::new(
        ResidueGraph::new(view, request.has_costs, request.budget),
        view.live.len(),
    );
    let prospects = prospects(view, &group);
    let own = |it: &Prospect| it.item.options as usize;
    let exclusive = prospects.iter().filter(|it| (it.item.need, it.item.room) == (1, 1));
    let single =
        exclusive.filter(|it| it.gain(own(it)) >= LEAST_GAIN).min_by_key(|it| it.rank(own(it)));

    // A chain branches on its item first, so that must be one that the search might have chosen.
    let least_gain = single.map_or(LEAST_GAIN, |it| CHAIN_MARGIN * it.gain(own(it)));
    let branches =
        |it: &OpenItem| it.options as f32 / request.weights.map_or(1.0, |all| all[it.item.index()]);
    let fewest =
        view.open.iter().filter(|item| item.need > 0).map(branches).fold(f32::MAX, f32::min);
    let suits = |it: &&Prospect| {
        it.gain(it.reach) >= least_gain
            && branches(&it.item) <= CHAIN_BRANCHES * fewest
            && (request.wants_one || it.largest <= chain::LARGEST_ORBIT)
    };
    let chained =
        prospects.iter().filter(suits).min_by_key(|it| it.rank(it.reach)).and_then(|it| {
            let options = (0..view.live.len() as u32)
                .filter(|&at| it.labels.contains(&group.labels[at as usize]));
            let mut orbits = group.orbits(options.collect());
            let of_item: HashSet<_> = options_of(&group, it.vertex, view).collect();
            orbits.retain(|orbit| orbit.iter().any(|option| of_item.contains(option)));
            let reduction = chain::reduce(view, path, &mut group, &orbits, request.wants_one)?;
            (reduction.gain >= least_gain).then_some(reduction)
        });
    let reduction = chained.or_else(|| {
        let orbits = group.orbits(options_of(&group, single?.vertex, view).collect());
        Some(by_size(view, path, &orbits, request.wants_one)).filter(|it| it.gain >= LEAST_GAIN)
    });
    (reduction, group.graph.effort)
}

/// The options of an item's vertex. An option with a weight is joined to the item through the
/// vertex for that weight.
fn options_of(group: &Automorphisms, item: u32, view: View<'_>) -> impl Iterator<Item = u32> {
    let neighbours = &group.graph.neighbours;
    let options = view.live.len() as u32;
    let weights = neighbours.of(item).iter().filter(move |&&vertex| vertex >= options);
    let weighted = weights.flat_map(|&weight| neighbours.of(weight));
    neighbours.of(item).iter().chain(weighted).copied().filter(move |&vertex| vertex < options)
}

/// One needy item for each label. There are none if every option has a label of its own.
fn prospects(view: View<'_>, group: &Automorphisms) -> Vec<Prospect> {
    let mut sizes = HashMap::<u64, usize>::new();
    group.labels[..view.live.len()].iter().for_each(|&label| *sizes.entry(label).or_default() += 1);
    let mut seen = HashSet::new();
    let items = view.open.iter().zip(&group.graph.open).filter(|(item, vertex)| {
        sizes.len() < view.live.len()
            && item.need > 0
            && seen.insert(group.labels[**vertex as usize])
    });
    let prospect = |(&item, &vertex): (&OpenItem, &u32)| {
        let labels: HashSet<_> =
            options_of(group, vertex, view).map(|it| group.labels[it as usize]).collect();
        let sizes = labels.iter().map(|label| sizes[label]);
        let reach = sizes.clone().sum();
        let largest = sizes.max()?;
        Some(Prospect { item, vertex, labels, reach, largest })
    };
    items.filter_map(prospect).collect()
}

/// The reduction for the orbits within an item that is needed once. Orbits of one size share a
/// subproblem, which keeps the first option of each and rules out the item's other options.
fn by_size(view: View<'_>, path: &Path, orbits: &[Vec<u32>], wants_one: bool) -> Reduction {
    let size_of = |orbit: &Vec<_>| if wants_one { 1 } else { orbit.len() };
    let mut sizes: Vec<_> = orbits.iter().map(size_of).collect();
    sizes.sort_unstable();
    sizes.dedup();
    let images = sizes.into_iter().map(|copies| {
        let left_out =
            orbits.iter().flat_map(|orbit| &orbit[usize::from(size_of(orbit) == copies)..]);
        let left_out = left_out.map(|&place| view.live[place as usize].option).collect();
        let kept = orbits.iter().filter(|orbit| size_of(orbit) == copies).count();
        Mirror {
            path: path.then(Change::ruling_out(left_out)),
            copies,
            share: kept as f64 / orbits.len() as f64,
        }
    });
    let options: usize = orbits.iter().map(Vec::len).sum();
    Reduction { images: images.collect(), gain: options as f64 / orbits.len() as f64 }
}
