//! The key of a residue: its live options, the remaining bounds of its open items, and the sums of
//! those that have a soft rule.
//!
//! The open items are just the primary items of the live options, and a colour acts only by ruling
//! options out. So the key determines the residue, whatever path led to it, and one memo serves
//! every subproblem, kernel and thread.

use crate::kernel::Residue;
use std::sync::Arc;

/// How the live options are written. A key's first word holds this, and the tag of its question.
#[derive(Clone, Copy)]
enum KeyEncoding {
    Set,
    List,
}

impl KeyEncoding {
    #[inline]
    fn word(self, question: u64) -> u64 {
        question << 2 | self as u64
    }
}

/// Whether the live options are so few that a list of them is quicker to write than their set.
#[inline]
fn is_sparse(residue: &Residue<'_>) -> bool {
    residue.live_count() < residue.plan.usable.len()
}

/// The effort of writing the key and hashing it.
#[inline]
pub(crate) fn effort(residue: &Residue<'_>) -> usize {
    let bounds = if residue.plan.bounded { 6 * residue.open_count() } else { 0 };
    bounds
        + if is_sparse(residue) { 6 * residue.live_count() } else { residue.effort_of_live_set() }
}

/// Appends the key of an open residue that has just been examined. `set` is working space.
pub(crate) fn write(
    residue: &mut Residue<'_>,
    question: u64,
    key: &mut Vec<u64>,
    set: &mut Vec<u64>,
) {
    if is_sparse(residue) {
        key.extend([KeyEncoding::List.word(question), residue.live_count() as u64]);
        let pairs = residue.view().live.chunks(2);
        key.extend(
            pairs.map(|pair| pair.iter().fold(0, |word, it| word << 32 | u64::from(it.option.0))),
        );
    } else {
        key.push(KeyEncoding::Set.word(question));
        residue.write_live_set(set);
        write_changes(set, key);
    }
    if residue.plan.bounded {
        let mut bytes = ByteWriter { key, used: 8 };
        // The bounds are written in the plan's order, and plans with two orders may share a memo.
        bytes.push(residue.plan.is_reordered.into());
        let matrix =
            (!residue.plan.matrix.tariffs.is_empty()).then(|| Arc::clone(&residue.plan.matrix));
        for open in residue.open_items() {
            bytes.push(open.need);
            // Room beyond the live options cannot be used, so cap it to make more keys equal.
            bytes.push(open.room.min(open.options));
            if let Some((_, sum)) = matrix.as_ref().and_then(|it| it.tariff(open.item, open.room)) {
                bytes.push(sum);
            }
        }
    }
}

/// Compresses a set, since a sweep leaves long runs of empty and full words. Each group of 64 words
/// becomes a mask of those that differ from their predecessor, followed by just those words.
fn write_changes(set: &[u64], key: &mut Vec<u64>) {
    let mut previous = 0;
    for words in set.chunks(64) {
        let start = key.len();
        key.resize(start + 1 + words.len(), 0);
        let mut mask = 0;
        let mut end = start + 1;
        for (place, &word) in words.iter().enumerate() {
            key[end] = word;
            mask |= u64::from(word != previous) << place;
            end += usize::from(word != previous);
            previous = word;
        }
        key[start] = mask;
        key.truncate(end);
    }
}

/// How far down the search an open residue is. The number of open items is best, since it is the
/// same on every path to the residue. With multiplicities items stay open too long, so the options
/// taken are counted instead.
#[inline]
pub(crate) fn layer(residue: &Residue<'_>) -> usize {
    if residue.plan.bounded { residue.taken().len() } else { residue.open_count() }
}

/// Packs numbers into words as variable-length integers (LEB128).
struct ByteWriter<'k> {
    key: &'k mut Vec<u64>,
    /// How many bytes of the last word are in use.
    used: u32,
}

impl ByteWriter<'_> {
    #[inline]
    fn push(&mut self, mut number: u32) {
        loop {
            if self.used == 8 {
                self.key.push(0);
                self.used = 0;
            }
            let byte = u64::from(number & 0x7f) | u64::from(number > 0x7f) << 7;
            *self.key.last_mut().expect("a word was pushed") |= byte << (8 * self.used);
            self.used += 1;
            number >>= 7;
            if number == 0 {
                return;
            }
        }
    }
}
