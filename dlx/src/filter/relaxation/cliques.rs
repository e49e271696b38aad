//! Clique cuts. Of options that all clash with each other, at most one can be taken, though no
//! single item may say so. A clique whose fractions add up to more than 1 is a row worth adding.

use super::duals::Subject;
use super::model::Clique;
use crate::adjacency::Adjacency;
use crate::bitset;
use crate::problem::ItemId;
use hashbrown::HashSet;

/// Members are told apart by the bits of one number.
type Members = u128;

/// Whether at most one of the row's options can be taken, in any residue.
fn is_exclusive(subject: &Subject<'_>, row: u32) -> bool {
    let matrix = subject.view.matrix;
    match (row as usize) < matrix.item_count() {
        true => matrix.bounds(ItemId(row)).1 == 1,
        false => subject.model.ranges[row as usize].1 == 1,
    }
}

/// Cliques that the fractions, given as (column, value), break. Also returns the effort.
pub(super) fn find(
    subject: Subject<'_>,
    mut fractions: Vec<(u32, f64)>,
    most: usize,
) -> (Vec<Clique>, u64) {
    fractions.sort_by(|one, other| other.1.total_cmp(&one.1));
    fractions.truncate(2048);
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

    // From each fraction, the heaviest that clashes with all so far is added until none is left.
    let mut broken = Vec::new();
    let mut seen = HashSet::new();
    for seed in 0..fractions.len() {
        let mut clique = vec![seed];
        let mut common = clashes[seed * words..][..words].to_vec();
        while let Some(next) =
            bitset::first(&common).filter(|_| clique.len() < Members::BITS as usize)
        {
            clique.push(next);
            common
                .iter_mut()
                .zip(&clashes[next * words..])
                .for_each(|(common, more)| *common &= more);
        }
        clique.sort_unstable();
        let sum: f64 = clique.iter().map(|&place| fractions[place].1).sum();
        if sum > 1.02 && seen.insert(clique.clone()) {
            broken.push((sum, clique.iter().map(|&place| fractions[place].0).collect::<Vec<_>>()));
        }
    }
    broken.sort_by(|one, other| other.0.total_cmp(&one.0));
    broken.truncate(most);

    let mut options_of = Adjacency::default();
    let live = subject.view.live.iter().map(|live| live.option.0);
    options_of.rebuild(
        subject.model.ranges.len(),
        live.flat_map(|it| exclusive(it).map(move |&row| (row, it))),
    );
    let mut effort = (10 * options_of.edge_count() + 30 * fractions.len() * words) as u64;
    let mut masks = vec![0; subject.model.ranges.len()];
    let cliques = broken.into_iter().map(|(_, mut clique)| {
        // Any option that can be added clashes with the first member, so it is in one of its rows.
        let others = exclusive(clique[0]).flat_map(|&row| options_of.of(row));
        effort += 20 * others.clone().count() as u64;
        extend(&mut clique, others, |column| exclusive(column), &mut masks);
        clique
    });
    (cliques.collect(), effort)
}

/// Adds each of `others` that clashes with the whole clique, which makes the cut stronger.
/// `masks` has a 0 for each row, and is left so.
fn extend<'r, Rows: Iterator<Item = &'r u32>>(
    clique: &mut Vec<u32>,
    others: impl Iterator<Item = &'r u32>,
    rows_of: impl Fn(u32) -> Rows,
    masks: &mut [Members],
) {
    for (place, &member) in clique.iter().enumerate() {
        rows_of(member).for_each(|&row| masks[row as usize] |= 1 << place);
    }
    for &other in others {
        let met = rows_of(other).fold(0, |met, &row| met | masks[row as usize]);
        let has_room = clique.len() < Members::BITS as usize;
        if has_room && met.count_ones() as usize == clique.len() && !clique.contains(&other) {
            rows_of(other).for_each(|&row| masks[row as usize] |= 1 << clique.len());
            clique.push(other);
        }
    }
    clique.iter().flat_map(|&member| rows_of(member)).for_each(|&row| masks[row as usize] = 0);
}
