//! The methods. Each is one file here, and one line in the list.

mod attempt;
mod blocked;
mod classes;
mod dives;
mod improving;
mod learning;
mod neighbourhoods;
mod parity;
mod plain;
mod races;
mod relaxed;
mod restarts;
#[cfg(feature = "switches")]
mod stall;
mod sweep;
mod symmetry;
mod tree;
mod walk;

use super::method::Method;

pub(super) struct Listed {
    pub name: &'static str,
    pub make: fn() -> Box<dyn Method>,
}

const fn listed<M: Method + Default + 'static>(name: &'static str) -> Listed {
    Listed { name, make: || Box::<M>::default() }
}

pub(super) static FIRST: Listed = listed::<plain::Plain>("plain");

pub(super) const OTHERS: &[Listed] = &[
    listed::<relaxed::Relaxed>("relaxed"),
    listed::<sweep::Sweep>("sweep"),
    listed::<tree::Tree>("tree"),
    listed::<symmetry::Symmetry>("symmetry"),
    listed::<blocked::Blocked>("blocked"),
    listed::<parity::Parity>("parity"),
    listed::<classes::Classes>("classes"),
    listed::<races::Races>("races"),
    listed::<restarts::Restarts>("restarts"),
    listed::<learning::Learning>("learning"),
    listed::<dives::Dives>("dives"),
    listed::<walk::Walk>("walk"),
    listed::<neighbourhoods::Neighbourhoods>("neighbourhoods"),
    #[cfg(feature = "switches")]
    listed::<stall::Stall>("stall"),
];

/// The names of the methods that users get.
#[cfg(test)]
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    [&FIRST].into_iter().chain(OTHERS).map(|listed| listed.name).filter(|&name| name != "stall")
}
