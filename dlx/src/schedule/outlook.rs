//! How a run that has been broken off would go on.

use crate::count::Count;
use crate::plan::Plan;
use crate::search::Strategy;
use crate::snapshot::Piece;
use std::sync::Arc;

/// The plain search as it now stands, and its rivals.
pub(crate) struct Outlook<V = Count> {
    pub plan: Arc<Plan>,
    pub strategy: Strategy,
    /// All its work, without mirror images.
    pub start: Vec<Piece<V>>,
    /// Its effort on that, and how many times as long that would have taken without the memo.
    pub effort: f64,
    pub memo_gain: f64,
    /// The run's effort from which a dynamic programme takes the lead, which may be 0 or infinite.
    pub programme_from: f64,
}
