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

#[inline(always)]
pub(crate) fn first(set: &[u64]) -> Option<usize> {
    let word = set.iter().position(|&word| word != 0)?;
    Some(word * 64 + set[word].trailing_zeros() as usize)
}

#[inline(always)]
pub(crate) fn last(set: &[u64]) -> Option<usize> {
    let word = set.iter().rposition(|&word| word != 0)?;
    Some(word * 64 + set[word].ilog2() as usize)
}

/// The members, rising.
#[inline(always)]
pub(crate) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    let mut word = 0u64;
    let mut next = 0;
    std::iter::from_fn(move || {
        while word == 0 {
            word = *set.get(next)?;
            next += 1;
        }
        let member = (next - 1) * 64 + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(member)
    })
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

/// Which of the first 64 words have members.
#[inline(always)]
pub(crate) fn nonzero_words(set: &[u64]) -> u64 {
    let words = set.iter().take(64).enumerate();
    words.fold(0, |used, (index, &word)| used | u64::from(word != 0) << index)
}

/// Removes and returns the members of a set, rising. Unlike [`for_each`] it has no inner loop for
/// each word, whose end would be mispredicted when the members are scattered.
pub(crate) struct Drain {
    /// Which of the 64 words from `base` on still have members.
    used: u64,
    base: usize,
    words: usize,
}

impl Drain {
    /// For the first `words` words of `set`. If its length is a constant, this takes no loop.
    #[inline(always)]
    pub fn first_words(set: &[u64], words: usize) -> Self {
        let wanted = if words < 64 { (1 << words) - 1 } else { u64::MAX };
        Self { used: nonzero_words(set) & wanted, base: 0, words }
    }

    /// For a set of at most 64 words, of which `used` marks those that have members.
    #[inline(always)]
    pub fn of_words(used: u64) -> Self {
        Self::of_first_words(used, 0)
    }

    /// The same for a set of so many words, where `used` is for the first 64.
    #[inline(always)]
    pub fn of_first_words(used: u64, words: usize) -> Self {
        Self { used, base: 0, words }
    }

    /// Removes and returns the least member. `set` must begin with the set that this was made for.
    #[inline(always)]
    pub fn next(&mut self, set: &mut [u64]) -> Option<usize> {
        while self.used == 0 {
            self.base += 64;
            if self.base >= self.words {
                return None;
            }
            self.used = nonzero_words(&set[self.base..self.words]);
        }
        let index = self.base + self.used.trailing_zeros() as usize;
        let word = set[index];
        set[index] = word & (word - 1);
        self.used &= self.used - u64::from(set[index] == 0);
        Some(index * 64 + word.trailing_zeros() as usize)
    }
}
