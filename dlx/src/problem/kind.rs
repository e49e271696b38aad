//! Primary and secondary items.

/// How often a solution covers an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ItemKind {
    /// From `min` to `max` times, each counted by its weight; both are 1 for an ordinary primary
    /// item.
    Primary {
        /// The fewest times.
        min: u32,
        /// The most times.
        max: u32,
    },
    /// At most once, or any number of times in one colour.
    Secondary,
}
