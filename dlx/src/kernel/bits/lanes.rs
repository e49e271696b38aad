//! Storage on whole cache lines. A vector that straddles two is slow to load, and slower still to
//! load just after it was stored.

use crate::kernel::arena::Buffer;
use crate::outcome::SearchError;
use bumpalo::Bump;
use std::ops::{Deref, DerefMut};

pub(super) const LANES: usize = 16;

/// One value for each of 16 items.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Lanes(pub [u32; LANES]);

#[inline(always)]
pub(super) fn lane(lanes: &[Lanes], item: usize) -> u32 {
    lanes[item / LANES].0[item % LANES]
}

#[inline(always)]
pub(super) fn lane_mut(lanes: &mut [Lanes], item: usize) -> &mut u32 {
    &mut lanes[item / LANES].0[item % LANES]
}

/// Storage that is aligned to cache lines, and used as a slice of `u64`.
#[derive(Default)]
pub(super) struct Words<L>(L);

impl<'a> Words<Buffer<'a, Lanes>> {
    /// Returns the first `len` words. They are not cleared.
    pub fn reserve(&mut self, arena: &'a Bump, len: usize) -> Result<&mut [u64], SearchError> {
        self.0.reserve(arena, len.div_ceil(8))?;
        Ok(&mut self[..len])
    }
}

impl Words<Vec<Lanes>> {
    /// Makes room for at least `len` words. It takes twice that, so that growth is amortised.
    #[inline(always)]
    pub fn grow_to(&mut self, len: usize) {
        if self.len() < len {
            self.0.resize(len.div_ceil(4), Lanes::default());
        }
    }
}

impl<L: Deref<Target = [Lanes]>> Deref for Words<L> {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<L: DerefMut<Target = [Lanes]>> DerefMut for Words<L> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
