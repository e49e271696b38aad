//! Sets of small numbers, as slices of words: number `n` is bit `n % 64` of word `n / 64`.

#[inline(always)]
pub(crate) fn words_for(bits: usize) -> usize {
    bits.div_ceil(64)
}

#[inline(always)]
pub(crate) fn contains(set: &[u64], bit: usize) -> bool {
    set[bit / 64] >> (bit % 64) & 1 != 0
}

#[inline(always)]
pub(crate) fn insert(set: &mut [u64], bit: usize) {
    set[bit / 64] |= 1 << (bit % 64);
}

#[inline(always)]
pub(crate) fn remove(set: &mut [u64], bit: usize) {
    set[bit / 64] &= !(1 << (bit % 64));
}

#[inline(always)]
pub(crate) fn len(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}

/// Makes `set` hold exactly the numbers below `count`.
pub(crate) fn fill_below(set: &mut [u64], count: usize) {
    for (index, word) in set.iter_mut().enumerate() {
        let bits = count.saturating_sub(index * 64).min(64);
        *word = if bits == 0 { 0 } else { u64::MAX >> (64 - bits) };
    }
}

/// Calls `each` with every member, rising.
#[inline(always)]
pub(crate) fn for_each(words: impl IntoIterator<Item = u64>, mut each: impl FnMut(usize)) {
    for (index, mut word) in words.into_iter().enumerate() {
        while word != 0 {
            each(index * 64 + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}
