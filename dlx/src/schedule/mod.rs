//! The algorithm portfolio (Gomes and Selman, 2001): several methods take turns at one question, and
//! share what they find. Ours divides the work by counted effort and never by the clock, so a run on
//! one thread is repeatable.
//!
//! Start with [`method`], which says what a method is, and [`methods`], which lists them. A [`run`]
//! answers one question. Its [`portfolio`] holds the methods, and the [`scheduler`] picks whose turn it is.

mod bid;
mod blackboard;
mod bulletin;
mod cache;
mod context;
mod engine;
mod findings;
mod limits;
mod memory;
mod method;
mod methods;
mod portfolio;
mod run;
mod scheduler;
mod scope;
mod settings;
mod sprint;
mod threads;
mod tree_search;

pub(crate) use bulletin::Bulletin;
pub(crate) use context::Context;
pub(crate) use engine::{Engine, Setup};
pub(crate) use limits::{Limits, Reporter};
pub(crate) use memory::MemorySettings;
pub(crate) use method::{Deliver, Ending, NO_RECEIVER};
pub(crate) use methods::METHODS;
pub(crate) use run::Run;
pub(crate) use scope::Scope;
pub(crate) use sprint::Sprint;
pub(crate) use tree_search::Outlook;
