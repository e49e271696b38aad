//! The schedule: which search runs on which thread, by which strategy, and until when.

mod contest;
mod context;
mod engine;
mod limits;
mod memory;
mod mirrors;
mod pace;
mod probes;
mod retreat;
mod review;
mod round;
mod run;
mod sampling;
mod structure;
mod task;
#[cfg(feature = "parallel")]
mod threads;
mod trials;
mod turns;

pub(crate) use context::Context;
pub(crate) use engine::{Engine, Setup};
pub(crate) use limits::{Limits, Reporter};
pub(crate) use memory::MemorySettings;
pub(crate) use round::Deliver;
pub(crate) use run::{Ending, Run};
pub(crate) use sampling::{Leaves, RandomPath};
