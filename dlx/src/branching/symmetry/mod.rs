//! Symmetry: searching just one of the options that mirror each other.
//!
//! If an automorphism of the residue maps one option to another, as many solutions have the one as
//! the other, and at the same costs. Every solution has exactly one option of an item that is
//! needed once. So of that item's options, one from each orbit stands for all.

mod graph;

use crate::kernel::View;
use crate::problem::OptionId;
use graph::Graph;

/// The options of one item, by their orbits.
pub(crate) type Orbits = Vec<Vec<OptionId>>;

/// The orbits of an item that has few of them, and far fewer than options, if there is one.
/// Also returns the effort. Once that passes `budget`, the orbits are those that are known so far.
pub(crate) fn orbits(view: View<'_>, has_costs: bool, budget: u64) -> (Option<Orbits>, u64) {
    let mut graph = Graph::new(view, has_costs, budget);
    let labels = graph.first_labels();
    let classes_of = |item: u32| {
        let mut classes: Vec<_> =
            graph.neighbours.of(item).iter().map(|&it| labels[it as usize]).collect();
        classes.sort_unstable();
        classes.dedup();
        classes.len()
    };
    let exclusive =
        view.open.iter().zip(&graph.open).filter(|(open, _)| (open.need, open.room) == (1, 1));
    let sized = exclusive.map(|(open, &item)| (classes_of(item), open.options as usize, item));
    // A smaller gain would not make up for the work that the orbits of each size repeat.
    let best = sized.filter(|&(classes, options, _)| 3 * classes <= 2 * options);
    let Some((.., item)) =
        best.min_by_key(|&(classes, options, _)| (classes * classes * 64) / options)
    else {
        return (None, graph.effort);
    };

    // Each option points towards the first of its orbit.
    let mut options = graph.neighbours.of(item).to_vec();
    let mut parents: Vec<_> = (0..view.live.len() as u32).collect();
    options.sort_by_key(|&option| labels[option as usize]);
    for class in options.chunk_by(|&one, &other| labels[one as usize] == labels[other as usize]) {
        // Labels seldom lump more than two orbits together.
        for (&option, &earlier) in
            class.iter().flat_map(|option| class.iter().take(2).map(move |it| (option, it)))
        {
            if root(&mut parents, earlier) != root(&mut parents, option)
                && graph.effort < budget
                && let Some(image) = graph.automorphism(&labels, earlier, option)
            {
                for (from, &to) in (0..).zip(&image[..view.live.len()]) {
                    let (one, other) = (root(&mut parents, from), root(&mut parents, to));
                    parents[one.max(other) as usize] = one.min(other);
                }
            }
        }
    }
    let mut rooted: Vec<_> =
        options.iter().map(|&it| (root(&mut parents, it), view.live[it as usize].option)).collect();
    rooted.sort_unstable();
    let orbits: Orbits = rooted
        .chunk_by(|one, other| one.0 == other.0)
        .map(|orbit| orbit.iter().map(|it| it.1).collect())
        .collect();
    ((3 * orbits.len() <= 2 * options.len()).then_some(orbits), graph.effort)
}

fn root(parents: &mut [u32], mut option: u32) -> u32 {
    while parents[option as usize] != option {
        parents[option as usize] = parents[parents[option as usize] as usize];
        option = parents[option as usize];
    }
    option
}
