//! How a search goes about its work. No strategy changes an answer.

use crate::branching::Branching;
use crate::filter::Policies;

#[derive(Clone, Default)]
pub(crate) struct Strategy {
    pub branching: Branching,
    pub policies: Policies,
}
