//! The methods. Each is one file here, and one line in the list.

mod attempt;
mod improving;

use super::method::Method;

pub(super) struct Listed {
    pub name: &'static str,
    pub make: fn() -> Box<dyn Method>,
}

macro_rules! methods {
    ($first:ident::$first_kind:ident, $($name:ident::$kind:ident,)*) => {
        mod $first;
        $(mod $name;)*
        pub(super) const FIRST: Listed = methods!(@ $first $first_kind);
        pub(super) const OTHERS: &[Listed] = &[$(methods!(@ $name $kind),)*];
    };
    (@ $name:ident $kind:ident) => {
        Listed { name: stringify!($name), make: || Box::<$name::$kind>::default() }
    };
}

methods! {
    plain::Plain,
    relaxed::Relaxed,
    sweep::Sweep,
    tree::Tree,
    symmetry::Symmetry,
    blocked::Blocked,
    parity::Parity,
    classes::Classes,
    races::Races,
    restarts::Restarts,
    learning::Learning,
    dives::Dives,
    walk::Walk,
    neighbourhoods::Neighbourhoods,
}

#[cfg(test)]
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    [&FIRST].into_iter().chain(OTHERS).map(|listed| listed.name)
}

/// The method of this name, as it is before its first turn.
pub(super) fn make(name: &str) -> Box<dyn Method> {
    (OTHERS.iter().find(|listed| listed.name == name).unwrap_or(&FIRST).make)()
}
