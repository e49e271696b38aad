//! The rows of colours. Taking an option that gives an item a colour must clear the options that
//! use the item in any other way, so that is what the colour's row holds.

use super::shape::SMALL;

/// On entry, each row holds the options that have its item without a colour, or that have its
/// colour. On return, an item's row holds all the options that have the item, and a colour's row
/// holds those that have the item but not that colour.
///
/// Rows are `width` words apart, and their first `words` are options. The rest of these rows must be 0. `colour_rows` pairs each
/// colour's row with its item's.
pub(super) fn invert_colours(
    rows: &mut [u64],
    (width, words): (usize, usize),
    colour_rows: impl Iterator<Item = (usize, usize)> + Clone,
) {
    let rows = rows.as_chunks_mut::<SMALL>().0;
    let stride = width / SMALL;
    for vector in 0..words.div_ceil(SMALL) {
        let places = colour_rows
            .clone()
            .map(|(row, whole)| (row * stride + vector, whole * stride + vector));
        for (row, whole) in places.clone() {
            let colour = rows[row];
            rows[whole].iter_mut().zip(colour).for_each(|(whole, colour)| *whole |= colour);
        }
        for (row, whole) in places {
            let whole = rows[whole];
            rows[row].iter_mut().zip(whole).for_each(|(colour, whole)| *colour ^= whole);
        }
    }
}
