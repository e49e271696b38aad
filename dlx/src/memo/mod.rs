//! The memo: a cache of the values of residues that have been searched before.
//!
//! With independent parts, this is the component caching of model counters (Sang, Bacchus, Beame,
//! Kautz and Pitassi, 2004). Nishino, Yasuda, Minato and Nagata (2017) memoise dancing links in the
//! same way. Ours compares whole keys, so a collision of hashes cannot change an answer. It is used
//! only at the nodes where the [`gate`] expects it to pay, and [`thinning`] keeps it useful when
//! the job outgrows it.

mod gate;
pub(crate) mod key;
mod store;
mod thinning;

pub(crate) use gate::Gate;
pub(crate) use store::Memo;
