//! Why a problem has no solution, in the words of `dlx why`.

use crate::format::conflict::Explanation;
use crate::format::knuth::WhatIf;
use dlx::{Conflict, ItemId, OptionId, Problem};

/// The text for a conflict that was found with some options taken and some ruled out.
pub fn explain(
    problem: &Problem,
    (taken, ruled_out): (Vec<OptionId>, Vec<OptionId>),
    conflict: &Conflict,
    is_minimal: bool,
    item_name: &dyn Fn(ItemId) -> String,
    option_name: &dyn Fn(OptionId) -> String,
) -> String {
    let what_if = &WhatIf { taken, ruled_out };
    let explanation =
        Explanation { problem, item_name, option_name, what_if, conflict, is_minimal };
    super::text(|out| explanation.write_text(out))
}
