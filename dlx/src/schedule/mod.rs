//! The schedule: a portfolio of methods that work on one question and share what they find.
//!
//! [`methods`] lists them, the [`ledger`] shares out the effort, and the [`portfolio`] gives them their turns.

mod bulletin;
mod context;
mod engine;
mod findings;
mod ledger;
mod limits;
mod memory;
mod method;
mod methods;
mod outlook;
mod portfolio;
mod pressure;
mod run;
mod sampling;
mod scope;
mod threads;
mod tree_search;

pub(crate) use bulletin::Bulletin;
pub(crate) use context::Context;
pub(crate) use engine::{Engine, Setup};
pub(crate) use limits::{Limits, Reporter};
pub(crate) use memory::MemorySettings;
pub(crate) use method::{Deliver, Ending, NO_RECEIVER};
#[cfg(test)]
pub(crate) use methods::names as method_names;
pub(crate) use outlook::Outlook;
pub(crate) use run::Run;
pub(crate) use scope::Scope;
