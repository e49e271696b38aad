//! Dispatch from an action to code that is specialised for the instruction set and the table.
//!
//! With a state's width as a constant, its loops unroll and it stays in registers. So common widths
//! get their own copy of [`TopState`]'s code, chosen once whenever the top table changes.

use super::node::TopState;
use super::shape::{Layout, SMALL};
use super::{Act, Action, Bits};
use crate::kernel::journal::Journal;
use crate::kernel::terms::Verdict;
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
use fearless_simd::{Avx2, Avx512};
use fearless_simd::{Level as InstructionSet, Simd};

/// An instruction set that the node's code is compiled for.
trait SimdTarget: Simd {
    /// The step between the widths of a state, in words. Widths that cannot occur get no code,
    /// since every copy makes the build slower.
    const WIDTH_STEP: usize;

    fn from_level(available: InstructionSet) -> Option<Self>;
}

macro_rules! target {
    ($name:ty, $widths:expr, $token:ident) => {
        impl SimdTarget for $name {
            const WIDTH_STEP: usize = $widths;

            #[inline(always)]
            fn from_level(available: InstructionSet) -> Option<Self> {
                available.$token()
            }
        }
    };
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
target!(Avx512, 8, as_avx512);
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
target!(Avx2, 4, as_avx2);
#[cfg(target_arch = "aarch64")]
target!(fearless_simd::Neon, 4, as_neon);
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
target!(fearless_simd::WasmSimd128, 4, as_wasm_simd128);

const COLUMNS: u8 = Layout::Columns as u8;
const BOUNDED: u8 = Layout::Bounded as u8;
const TALLIES: u8 = Layout::Tallies as u8;
const SLOTS: u8 = Layout::Slots as u8;
const FIELDS: u8 = Layout::Fields as u8;

impl<'a> Bits<'a> {
    /// The verdict means nothing after [`Action::Take`].
    #[inline(always)]
    pub fn act(&mut self, action: Action, journal: &mut Journal) -> Verdict {
        (self.act)(self, action, journal)
    }

    /// Picks the code for the top table.
    pub(super) fn specialise(&mut self) {
        self.act = match self.simd {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            InstructionSet::Avx512(_) => self.code_for::<Avx512>(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            InstructionSet::Avx2(_) => self.code_for::<Avx2>(),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon(_) => self.code_for::<fearless_simd::Neon>(),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            InstructionSet::WasmSimd128(_) => self.code_for::<fearless_simd::WasmSimd128>(),
            _ => match self.table.layout {
                Layout::Columns => Self::act_anywhere::<COLUMNS>,
                Layout::Bounded => Self::act_anywhere::<BOUNDED>,
                Layout::Tallies => Self::act_anywhere::<TALLIES>,
                Layout::Slots => Self::act_anywhere::<SLOTS>,
                Layout::Fields => Self::act_anywhere::<FIELDS>,
            },
        };
    }

    fn code_for<T: SimdTarget>(&self) -> Act<'a> {
        match (self.table.layout, self.table.shape.width, self.table.extra_blocks) {
            (Layout::Columns, SMALL, _) => Self::act_on::<T, SMALL, COLUMNS, 0>,
            (Layout::Columns, 8, _) => Self::act_on::<T, 8, COLUMNS, 0>,
            (Layout::Columns, 12, _) if const { T::WIDTH_STEP == 4 } => {
                Self::act_on::<T, 12, COLUMNS, 0>
            }
            (Layout::Columns, 16, _) => Self::act_on::<T, 16, COLUMNS, 0>,
            (Layout::Columns, ..) => Self::act_on::<T, 0, COLUMNS, 0>,
            (Layout::Bounded, SMALL, _) => Self::act_on::<T, SMALL, BOUNDED, 0>,
            (Layout::Bounded, ..) => Self::act_on::<T, 0, BOUNDED, 0>,
            (Layout::Tallies, 8, _) => Self::act_on::<T, 8, TALLIES, 0>,
            (Layout::Tallies, 12, _) if const { T::WIDTH_STEP == 4 } => {
                Self::act_on::<T, 12, TALLIES, 0>
            }
            (Layout::Tallies, 16, _) => Self::act_on::<T, 16, TALLIES, 0>,
            (Layout::Tallies, 24, _) => Self::act_on::<T, 24, TALLIES, 0>,
            (Layout::Tallies, ..) => Self::act_on::<T, 0, TALLIES, 0>,
            (Layout::Slots, SMALL, 1) => Self::act_on::<T, SMALL, SLOTS, 1>,
            (Layout::Slots, SMALL, _) => Self::act_on::<T, SMALL, SLOTS, 2>,
            (Layout::Slots, 8, _) => Self::act_on::<T, 8, SLOTS, 0>,
            (Layout::Slots, ..) => Self::act_on::<T, 0, SLOTS, 0>,
            (Layout::Fields, 8, 2) => Self::act_on::<T, 8, FIELDS, 2>,
            (Layout::Fields, 8, 3) => Self::act_on::<T, 8, FIELDS, 3>,
            (Layout::Fields, 20, 7) if const { T::WIDTH_STEP == 4 } => {
                Self::act_on::<T, 20, FIELDS, 7>
            }
            (Layout::Fields, 24, 7) if const { T::WIDTH_STEP == 8 } => {
                Self::act_on::<T, 24, FIELDS, 7>
            }
            (Layout::Fields, ..) => Self::act_on::<T, 0, FIELDS, 0>,
        }
    }

    /// `BLOCKS` is the number of vectors that a state has beside its bitset. It and `WIDTH` are 0
    /// where they are not known at compile time.
    fn act_on<T: SimdTarget, const WIDTH: usize, const LAYOUT: u8, const BLOCKS: usize>(
        &mut self,
        action: Action,
        journal: &mut Journal,
    ) -> Verdict {
        let simd = T::from_level(self.simd).expect("the code was picked for this processor");
        simd.vectorize(
            #[inline(always)]
            || self.act_with::<T, WIDTH, LAYOUT, BLOCKS>(simd, action, journal),
        )
    }

    /// The portable path, for any other processor.
    fn act_anywhere<const LAYOUT: u8>(&mut self, action: Action, journal: &mut Journal) -> Verdict {
        fearless_simd::dispatch!(self.simd, simd => self.act_with::<_, 0, LAYOUT, 0>(simd, action, journal))
    }

    #[inline(always)]
    fn act_with<S: Simd, const WIDTH: usize, const LAYOUT: u8, const BLOCKS: usize>(
        &mut self,
        simd: S,
        action: Action,
        journal: &mut Journal,
    ) -> Verdict {
        let mut node =
            self.node::<WIDTH, LAYOUT, BLOCKS>(matches!(action, Action::Descend(_)), journal);
        if let Action::Take(handle) | Action::Descend(handle) = action {
            node.take(simd, handle.0 as usize);
        }
        if let Action::Take(_) = action { Verdict::Open } else { node.examine(simd) }
    }

    /// Borrows the top state, after pushing a copy of it if `push`.
    #[inline(always)]
    fn node<'n, const WIDTH: usize, const LAYOUT: u8, const BLOCKS: usize>(
        &'n mut self,
        push: bool,
        journal: &'n mut Journal,
    ) -> TopState<'n, 'a, WIDTH, LAYOUT> {
        let len = TopState::<WIDTH, LAYOUT>::width(&self.table);
        let is_known = BLOCKS > 0 || Layout::numbered(LAYOUT) == Layout::Columns;
        let blocks = if is_known { BLOCKS } else { self.table.extra_blocks };
        if push {
            if self.states.len() < self.top + 2 * len
                || blocks > 0 && self.extras.len() < self.top_extra + 2 * blocks
            {
                self.make_room();
            }
            let (parent, child) = self.states[self.top..self.top + 2 * len].split_at_mut(len);
            child.copy_from_slice(parent);
            if blocks > 0 {
                let (parent, child) =
                    self.extras[self.top_extra..][..2 * blocks].split_at_mut(blocks);
                child.copy_from_slice(parent);
            }
            self.top += len;
            self.top_extra += blocks;
        }
        TopState {
            table: &self.table,
            state: &mut self.states[self.top..self.top + len],
            extra: if blocks > 0 { &mut self.extras[self.top_extra..][..blocks] } else { &mut [] },
            scratch: &mut self.scratch,
            journal,
        }
    }
}
