//! Finding the options that clash with every live option of some item.
//!
//! For each item, the *suspects* start as all the other live options, and each of the item's own
//! options clears those that it does not clash with. Most are gone after two or three, so only the
//! vectors that still have a suspect are kept.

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
    /// The options that have gone since the last look. Only their items can block anything new.
    pub gone: Vec<u64>,
    /// Chunks with their places: of the live options, of those gone, and of the suspects.
    live: Vec<(usize, Chunk)>,
    lost: Vec<(usize, Chunk)>,
    suspects: Vec<(usize, Chunk)>,
    own: Vec<u64>,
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
    let parts = table.shape.width / SMALL;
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
    let mut effort = 60 + 4 * parts;
    for item in bitset::members(&state[table.shape.words..]).filter(|&item| is_needy(item)) {
        let row = &all_rows[item * parts..][..parts];
        effort += 6 + lost.len() / 2;
        if lost
            .iter()
            .all(|&(part, lost)| is_empty(combine(lost, row[part], |lost, row| lost & row)))
        {
            continue;
        }
        for ((&(part, live), suspects), own) in
            live.iter().zip(&mut *suspects).zip(own.as_chunks_mut().0)
        {
            *own = combine(live, row[part], |live, row| live & row);
            *suspects = (part, combine(live, row[part], |live, row| live & !row));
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
                rows.push(option * parts);
            } else {
                let is_cleared = |row: &usize| {
                    table.layout != Layout::Bounded
                        || *row >= table.shape.items
                        || lane(rooms, *row) == 1
                };
                rows.extend(
                    table
                        .links_of(option)
                        .iter()
                        .map(|&row| row as usize)
                        .filter(is_cleared)
                        .map(|row| row * parts),
                );
            }
            effort += 25 + 2 * rows.len() + left * (4 + rows.len());
            for place in 0..std::mem::take(&mut left) {
                let (part, chunk) = suspects[place];
                let clashes = rows.iter().fold([0; SMALL], |all, row| {
                    combine(all, masks[row + part], |all, row| all | row)
                });
                suspects[left] = (part, combine(chunk, clashes, |chunk, clashes| chunk & clashes));
                left += usize::from(!is_empty(suspects[left].1));
            }
        }
        for &(part, chunk) in &suspects[..left] {
            blocked[part * SMALL..]
                .iter_mut()
                .zip(chunk)
                .for_each(|(blocked, more)| *blocked |= more);
        }
    }
    effort as u64
}
