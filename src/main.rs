//! The `dlx` command. It uses only what the library `dlx_puzzles` makes public.

mod cli;

use std::alloc::{GlobalAlloc, Layout, System};

/// The system's allocator, but a refusal ends the run with its best answer, and not with an abort.
struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

#[inline(always)]
fn checked(allocate: impl Fn() -> *mut u8) -> *mut u8 {
    let block = allocate();
    if block.is_null() { after_refusal(&allocate) } else { block }
}

#[cold]
fn after_refusal(allocate: &dyn Fn() -> *mut u8) -> *mut u8 {
    while cli::memory_is_refused() {
        let block = allocate();
        if !block.is_null() {
            return block;
        }
    }
    std::ptr::null_mut()
}

#[allow(unsafe_code, reason = "safe Rust has no way to hear of a failed allocation")]
// SAFETY: Each method passes its arguments to the system's allocator, and gives back its result.
// A call that has failed has changed nothing, so it can be made again.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(|| unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(|| unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(|| unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

fn main() -> std::process::ExitCode {
    cli::main()
}
