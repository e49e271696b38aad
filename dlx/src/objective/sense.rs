//! Whether to minimise or to maximise.

/// Which way is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sense {
    /// The cheapest solution is the best.
    Minimise,
    /// The dearest solution is the best.
    Maximise,
}
