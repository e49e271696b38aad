//! How much reasoning a problem takes.
//!
//! Taking forced options and ruling out blocked ones come to the same end in any order, so the answer
//! depends on the problem alone. It is worked out on the links, which hold any problem.

use crate::filter::Policies;
use crate::kernel::{Kernel, Residue, Verdict};
use crate::outcome::{Outcome, SearchError};
use crate::path::Path;
use crate::schedule::{Context, Engine, Limits, Setup};

/// The least that it takes to come to a problem's only solution, or to see that it has none; see
/// [`Solver::difficulty`](crate::Solver::difficulty).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Difficulty {
    /// Taking the options that an item cannot do without.
    Forced,
    /// That, and ruling out each option that would leave some item with too few.
    Blocked,
    /// Those do not settle it, as they never do when there are several solutions.
    Search,
}

pub(super) fn difficulty(
    context: &Context,
    assumed: &Path,
) -> Result<Outcome<Difficulty>, SearchError> {
    context.memory_plan()?;
    let setup = Setup { kernel: Kernel::Links, ..context.setup.clone() };
    let rating = Engine::default().with(&setup, |_, search| {
        Ok(search.simplify(assumed, Policies::NONE, |residue, verdict, _| {
            (verdict == Verdict::Open).then(|| rule_out_blocked(residue, &context.limits))
        }))
    })?;
    Ok(rating.flatten().unwrap_or(Outcome::Finished(Difficulty::Forced)))
}

fn rule_out_blocked(residue: &mut Residue<'_>, limits: &Limits) -> Outcome<Difficulty> {
    loop {
        let mut has_changed = false;
        for (place, candidate) in residue.view().live.to_vec().into_iter().enumerate() {
            if place % 64 == 0 && limits.is_interrupted() {
                return Outcome::Stopped { so_far: Difficulty::Blocked };
            } else if !residue.is_live(candidate.handle) {
                continue;
            }
            let mark = residue.mark();
            residue.push();
            residue.take(candidate.handle);
            let is_blocked = residue.is_starved();
            residue.pop();
            residue.rewind(mark);
            if is_blocked {
                has_changed = true;
                residue.rule_out(candidate.handle);
                if residue.examine() != Verdict::Open {
                    return Outcome::Finished(Difficulty::Blocked);
                }
            }
        }
        if !has_changed {
            return Outcome::Finished(Difficulty::Search);
        }
    }
}
