//! Finding the *blocked* options in a table: those that clash with every live option of some item.
//!
//! This is arc consistency (Mackworth, 1977), with the needy items as variables and their options
//! as values. For each item, the *suspects* start as all the live options that lack it. Each of the
//! item's own options then clears the suspects that it does not clash with, and those that remain
//! are blocked. Most are cleared by the first two or three, so only vectors that still hold a
//! suspect are kept.

use super::lanes::{Lanes, lane};
use super::shape::{Layout, SMALL};
use super::table::Table;
use crate::bitset;

/// The words of one vector.
type Chunk = [u64; SMALL];

/// Working space for [`find`].
#[derive(Default)]
pub(super) struct Suspects {
    /// The result: the blocked options.
    pub blocked: Vec<u64>,
    /// The options that have gone since the last pass. Only their items can block anything new.
    pub gone: Vec<u64>,
    /// The nonempty chunks of three sets, with their indices: the live options, `gone`, and the
    /// suspects.
    live: Vec<(usize, Chunk)>,
    lost: Vec<(usize, Chunk)>,
    suspects: Vec<(usize, Chunk)>,
    /// The current item's options that have not been tried, in the chunks of `live`.
    own: Vec<u64>,
    /// The offsets of the masks that the current option clears.
    rows: Vec<usize>,
}

#[inline(always)]
fn combine(one: Chunk, other: Chunk, with: impl Fn(u64, u64) -> u64) -> Chunk {
    std::array::from_fn(|word| with(one[word], other[word]))
}

#[inline(always)]
fn is_empty(chunk: Chunk) -> bool {
    chunk.iter().fold(0, |all, word| all | word) == 0
}

fn list_chunks(set: &[u64], chunks: &mut Vec<(usize, Chunk)>) {
    let padded = set
        .chunks(SMALL)
        .map(|words| std::array::from_fn(|word| words.get(word).copied().unwrap_or(0)));
    chunks.clear();
    chunks.extend(padded.enumerate().filter(|(_, chunk)| !is_empty(*chunk)));
}

/// Fills `space.blocked` from the items for which `is_needy` holds. Returns the effort.
#[inline(always)]
pub(super) fn find(
    table: &Table<'_>,
    (state, rooms): (&[u64], &[Lanes]),
    is_needy: impl Fn(usize) -> bool,
    space: &mut Suspects,
) -> u64 {
    let vectors = table.shape.width / SMALL;
    let has_clashes = table.layout.has_clashes(table.shape.width);
    let Suspects { blocked, gone, live, lost, suspects, own, rows } = space;
    list_chunks(&state[..table.shape.words], live);
    list_chunks(gone, lost);
    blocked.clear();
    blocked.resize(table.shape.width, 0);
    own.resize(SMALL * live.len(), 0);
    suspects.resize(live.len(), (0, [0; SMALL]));
    let all_rows = table.rows.as_chunks::<SMALL>().0;
    let masks = if has_clashes { table.clashes.as_chunks::<SMALL>().0 } else { all_rows };
    let mut effort = 60 + 4 * vectors;
    for item in bitset::members(&state[table.shape.words..]).filter(|&item| is_needy(item)) {
        let row = &all_rows[item * vectors..][..vectors];
        effort += 6 + lost.len() / 2;
        let has_lost = |&(vector, lost): &(usize, Chunk)| {
            !is_empty(combine(lost, row[vector], |lost, row| lost & row))
        };
        if !lost.iter().any(has_lost) {
            continue;
        }
        for ((&(vector, live), suspects), own) in
            live.iter().zip(&mut *suspects).zip(own.as_chunks_mut().0)
        {
            *own = combine(live, row[vector], |live, row| live & row);
            *suspects = (vector, combine(live, row[vector], |live, row| live & !row));
        }
        effort += 10 + 4 * live.len();
        // Options from opposite ends have little in common, so the suspects run out sooner.
        let mut from_the_end = false;
        let mut left = live.len();
        while left > 0
            && let Some(place) = if from_the_end { bitset::last(own) } else { bitset::first(own) }
        {
            bitset::remove(own, place);
            from_the_end = !from_the_end;
            let option = live[place / (64 * SMALL)].0 * 64 * SMALL + place % (64 * SMALL);
            rows.clear();
            if has_clashes {
                rows.push(option * vectors);
            } else {
                let is_cleared = |row: &usize| {
                    table.layout != Layout::Bounded
                        || *row >= table.shape.items
                        || lane(rooms, *row) == 1
                };
                rows.extend(
                    table
                        .rows_of(option)
                        .iter()
                        .map(|&row| row as usize)
                        .filter(is_cleared)
                        .map(|row| row * vectors),
                );
            }
            effort += 25 + 2 * rows.len() + left * (4 + rows.len());
            for place in 0..std::mem::take(&mut left) {
                let (vector, chunk) = suspects[place];
                let clashes = rows.iter().fold([0; SMALL], |all, row| {
                    combine(all, masks[row + vector], |all, row| all | row)
                });
                suspects[left] =
                    (vector, combine(chunk, clashes, |chunk, clashes| chunk & clashes));
                left += usize::from(!is_empty(suspects[left].1));
            }
        }
        for &(vector, chunk) in &suspects[..left] {
            blocked[vector * SMALL..]
                .iter_mut()
                .zip(chunk)
                .for_each(|(blocked, more)| *blocked |= more);
        }
    }
    effort as u64
}
