//! Clique cuts (Padberg, 1973), separated greedily.
//!
//! Of options that all clash with each other, at most one can be taken, even if no single item says
//! so. If their values in the LP solution add up to more than 1, the clique is a row worth adding.
//!
//! We build the conflict graph only on the fractional options, and grow one clique from each. The
//! most violated cliques are then extended with other live options. A cut holds for the whole
//! problem, so it stays in the model.

use super::duals::Subject;
use super::model::Clique;
use crate::adjacency::Adjacency;
use crate::bitset;
use crate::problem::ItemId;
use hashbrown::HashSet;

/// The conflict graph is quadratic in size, so only this many of the largest fractions are used.
const MOST_FRACTIONS: usize = 2048;

/// A clique with a lower sum is violated too little to be worth a row.
const LEAST_SUM: f64 = 1.02;

/// A set of a clique's members, by their places in it. This limits the size of a clique.
type MemberMask = u128;

/// Whether at most one of the row's options can be taken, in any residue.
fn is_exclusive(subject: &Subject<'_>, row: u32) -> bool {
    let matrix = subject.view.matrix;
    match (row as usize) < matrix.item_count() {
        true => matrix.bounds(ItemId(row)).1 == 1,
        false => subject.model.ranges[row as usize].1 == 1,
    }
}

/// At most `most` cliques that the fractions, given as (column, value), violate. Also returns the
/// effort.
pub(super) fn find(
    subject: Subject<'_>,
    mut fractions: Vec<(u32, f64)>,
    most: usize,
) -> (Vec<Clique>, u64) {
    fractions.sort_by(|one, other| other.1.total_cmp(&one.1));
    fractions.truncate(MOST_FRACTIONS);
    let exclusive =
        |column| subject.model.rows_of(column).iter().filter(|&&it| is_exclusive(&subject, it));
    let words = bitset::words_for(fractions.len());
    let mut in_row = Adjacency::default();
    let places =
        (0..).zip(&fractions).flat_map(|(place, it)| exclusive(it.0).map(move |&row| (row, place)));
    in_row.rebuild(subject.model.ranges.len(), places);
    let mut clashes = vec![0; fractions.len() * words];
    for ((place, fraction), clashes) in
        fractions.iter().enumerate().zip(clashes.chunks_mut(words.max(1)))
    {
        let others = exclusive(fraction.0).flat_map(|&row| in_row.of(row));
        others.for_each(|&other| bitset::insert(clashes, other as usize));
        bitset::remove(clashes, place);
    }

    // Grow a clique from each fraction, always adding the largest that clashes with all members.
    let mut violated = Vec::new();
    let mut seen = HashSet::new();
    for seed in 0..fractions.len() {
        let mut clique = vec![seed];
        let mut common = clashes[seed * words..][..words].to_vec();
        while let Some(next) =
            bitset::first(&common).filter(|_| clique.len() < MemberMask::BITS as usize)
        {
            clique.push(next);
            common
                .iter_mut()
                .zip(&clashes[next * words..])
                .for_each(|(common, more)| *common &= more);
        }
        clique.sort_unstable();
        let sum: f64 = clique.iter().map(|&place| fractions[place].1).sum();
        if sum > LEAST_SUM && seen.insert(clique.clone()) {
            violated
                .push((sum, clique.iter().map(|&place| fractions[place].0).collect::<Vec<_>>()));
        }
    }
    violated.sort_by(|one, other| other.0.total_cmp(&one.0));
    violated.truncate(most);

    let mut options_of = Adjacency::default();
    let live = subject.view.live.iter().map(|live| live.option.0);
    options_of.rebuild(
        subject.model.ranges.len(),
        live.flat_map(|it| exclusive(it).map(move |&row| (row, it))),
    );
    let mut effort = (10 * options_of.edge_count() + 30 * fractions.len() * words) as u64;
    let mut masks = vec![0; subject.model.ranges.len()];
    let cliques = violated.into_iter().map(|(_, mut clique)| {
        // Any option that can be added clashes with the first member, so it is in one of its rows.
        let others = exclusive(clique[0]).flat_map(|&row| options_of.of(row));
        effort += 20 * others.clone().count() as u64;
        extend(&mut clique, others, |column| exclusive(column), &mut masks);
        clique
    });
    (cliques.collect(), effort)
}

/// Adds each of `others` that clashes with the whole clique, which makes the cut stronger. `masks`
/// is scratch space by row, and is all zeros before and after.
fn extend<'r, Rows: Iterator<Item = &'r u32>>(
    clique: &mut Vec<u32>,
    others: impl Iterator<Item = &'r u32>,
    rows_of: impl Fn(u32) -> Rows,
    masks: &mut [MemberMask],
) {
    for (place, &member) in clique.iter().enumerate() {
        rows_of(member).for_each(|&row| masks[row as usize] |= 1 << place);
    }
    for &other in others {
        let met = rows_of(other).fold(0, |met, &row| met | masks[row as usize]);
        let has_room = clique.len() < MemberMask::BITS as usize;
        if has_room && met.count_ones() as usize == clique.len() && !clique.contains(&other) {
            rows_of(other).for_each(|&row| masks[row as usize] |= 1 << clique.len());
            clique.push(other);
        }
    }
    clique.iter().flat_map(|&member| rows_of(member)).for_each(|&row| masks[row as usize] = 0);
}
