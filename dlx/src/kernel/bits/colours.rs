//! The rows of colours. Taking an option that gives an item a colour must clear the options that
//! use the item in any other way, so that is what the colour's row holds.

/// Each row starts with the options that have its item or colour. This turns a colour's row into
/// the options that have its item in any other way, in the first `words` of each `width`.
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
