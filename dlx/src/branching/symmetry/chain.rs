//! Branching on whole orbits, for symmetries that move one item to another.
//!
//! Every solution has an option of a needy item, and so meets the orbit of one of those options.
//! Take the orbits in turn, and classify each solution by the first orbit that it meets, and by the
//! subset of that orbit that it holds. Subsets that an automorphism maps to each other have equally
//! many solutions, so one subset of each class is searched.

use super::group::Automorphisms;
use super::reduction::{Mirror, Reduction};
use crate::kernel::View;
use crate::path::{Change, Path};
use crate::problem::{Matrix, OptionId};
use hashbrown::HashSet;

/// A subset of an orbit is a mask of one word, so no orbit may be larger than this.
pub(super) const LARGEST_ORBIT: usize = 64;

/// With more subsets than this in one orbit, the subproblems would be too small to be worth it.
const MOST_SETS: usize = 1024;

/// The same limit on the subproblems of all orbits together.
const MOST_IMAGES: usize = 1 << 14;

/// Each option that a subproblem takes is assumed to leave this share of the effort.
const SHARE_AN_OPTION: f64 = 0.125;

/// Splits the residue by these orbits, unless that takes too many subproblems or too much effort.
/// If one solution is enough, each orbit needs just one subproblem, which takes its first option.
pub(super) fn reduce(
    view: View<'_>,
    path: &Path,
    group: &mut Automorphisms,
    orbits: &[Vec<u32>],
    wants_one: bool,
) -> Option<Reduction> {
    let option = |&place: &u32| view.live[place as usize].option;
    let mut images = Vec::new();
    let mut before = path.clone();
    for (number, orbit) in orbits.iter().enumerate() {
        let options: Vec<_> = orbit.iter().map(option).collect();
        let mut add = |change: Change, copies| {
            let share =
                (orbits.len() - number) as f64 * SHARE_AN_OPTION.powi(change.taken.len() as i32);
            let without = before.then(Change::ruling_out(change.ruled_out));
            images.push(Mirror { path: without.then(Change::taking(change.taken)), copies, share });
        };
        if wants_one {
            add(Change::taking(vec![options[0]]), 1);
        } else {
            let sets = sets_that_fit(view.matrix, &options, &mut group.graph.effort)?;
            for (set, copies) in classes(&sets, orbit, group) {
                let taken = members(set, &options);
                let ruled_out = members(!set, &options);
                add(Change { taken, ruled_out, ..Change::default() }, copies);
            }
        }
        if images.len() > MOST_IMAGES || group.graph.effort > group.graph.budget {
            return None;
        }
        before = before.then(Change::ruling_out(options));
    }
    let total: f64 = images.iter().map(|image| image.share).sum();
    images.iter_mut().for_each(|image| image.share /= total);
    let options: usize = orbits.iter().map(Vec::len).sum();
    Some(Reduction { images, gain: options as f64 / orbits.len() as f64 })
}

fn members(set: u64, options: &[OptionId]) -> Vec<OptionId> {
    (0..).zip(options).filter(|(bit, _)| set >> bit & 1 == 1).map(|(_, &option)| option).collect()
}

/// The nonempty subsets of these options in which no two clash, or `None` if there are too many.
fn sets_that_fit(matrix: &Matrix, options: &[OptionId], effort: &mut u64) -> Option<Vec<u64>> {
    let mut sets = vec![0];
    for (bit, &option) in options.iter().enumerate() {
        let clashes = |other: OptionId| {
            let items: HashSet<_> = matrix.items_of(option).chain(matrix.items_of(other)).collect();
            let primary = items.into_iter().filter(|&item| matrix.is_primary(item));
            !matrix.fits(&[option, other], primary.map(|item| (item, 0, matrix.bounds(item).1)))
        };
        let rivals =
            options[..bit].iter().rfold(0, |set, &other| set << 1 | u64::from(clashes(other)));
        *effort += (bit * (200 + 40 * matrix.span(option).len()) + sets.len()) as u64;
        sets.extend(Vec::from_iter(
            sets.iter().filter(|&set| set & rivals == 0).map(|set| set | 1 << bit),
        ));
        if sets.len() > MOST_SETS {
            return None;
        }
    }
    Some(sets.split_off(1))
}

/// One subset from each orbit of the group's action on `sets`, with the size of that orbit.
fn classes(sets: &[u64], orbit: &[u32], group: &mut Automorphisms) -> Vec<(u64, usize)> {
    let image = |set: u64, generator: &Vec<u32>| {
        let members = (0..).zip(orbit).filter(|(bit, _)| set >> bit & 1 == 1);
        let bits = members.map(|(_, &it)| orbit.binary_search(&generator[it as usize]));
        bits.fold(0, |image, bit| image | 1 << bit.expect("an orbit is closed"))
    };
    let mut seen = HashSet::new();
    let mut classes = Vec::new();
    for &first in sets {
        let known = seen.len();
        let mut waiting = vec![first];
        while let Some(set) = waiting.pop() {
            if seen.insert(set) {
                waiting.extend(group.generators.iter().map(|generator| image(set, generator)));
            }
        }
        classes.extend((seen.len() > known).then_some((first, seen.len() - known)));
    }
    group.graph.effort += (seen.len() * group.generators.len() * (30 + orbit.len())) as u64;
    classes
}
