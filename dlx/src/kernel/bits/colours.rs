//! The rows of colours. Taking an option that gives an item a colour must clear the options that
//! use the item in any other way, so that is what the colour's row holds.

/// On entry, each row holds the options that have its item without a colour, or that have its
/// colour. On return, an item's row holds all the options that have the item, and a colour's row
/// holds those that have the item but not that colour.
///
/// Rows are `width` words apart, and their first `words` are options. `colour_rows` pairs each
/// colour's row with its item's.
pub(super) fn invert_colours(
    rows: &mut [u64],
    (width, words): (usize, usize),
    colour_rows: impl Iterator<Item = (usize, usize)> + Clone,
) {
    for (row, whole) in colour_rows.clone() {
        (0..words).for_each(|word| rows[whole * width + word] |= rows[row * width + word]);
    }
    for (row, whole) in colour_rows {
        (0..words).for_each(|word| rows[row * width + word] ^= rows[whole * width + word]);
    }
}
