//! Slices from the arena, whose allocation can fail.

use crate::outcome::SearchError;
use bumpalo::Bump;
use std::ops::{Deref, DerefMut};

pub(super) fn filled<T: Copy>(arena: &Bump, len: usize, value: T) -> Result<&mut [T], SearchError> {
    arena.try_alloc_slice_fill_copy(len, value).map_err(|_| SearchError::OutOfMemory)
}

/// A slice that is reused. An arena frees nothing, so the slice at least doubles when it is
/// outgrown. The slices that it leaves behind are then smaller in total than the current one.
#[derive(Default)]
pub(super) struct Buffer<'a, T>(&'a mut [T]);

impl<'a, T: Copy + Default> Buffer<'a, T> {
    /// Returns the first `len` elements. They are not cleared.
    #[inline]
    pub fn reserve(&mut self, arena: &'a Bump, len: usize) -> Result<&mut [T], SearchError> {
        if self.0.len() < len {
            self.0 = filled(arena, len.max(2 * self.0.len()), T::default())?;
        }
        Ok(&mut self.0[..len])
    }
}

impl<T> Deref for Buffer<'_, T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.0
    }
}

impl<T> DerefMut for Buffer<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        self.0
    }
}
