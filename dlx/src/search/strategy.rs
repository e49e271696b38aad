//! The settings of a search: how it branches and filters. They change its effort, and never its
//! answer.

use crate::branching::{Branching, Rule};
use crate::filter::Policies;

#[derive(Clone, Default)]
pub(crate) struct Strategy {
    pub branching: Branching,
    pub policies: Policies,
}

impl Strategy {
    pub fn with_rule(&self, rule: Rule) -> Self {
        Self { branching: Branching { rule, ..self.branching.clone() }, ..*self }
    }
}
