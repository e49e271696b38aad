//! The filter of blocked options.
//!
//! An option is *blocked* if it clashes with every live option of some item that needs one, and
//! then it is in no solution. The filter removes such options until none is left. That also removes
//! the colours that an item can no longer have.
//!
//! This is the rule of Knuth's preprocessor DLX-PRE (*The Art of Computer Programming*, 7.2.2.1),
//! but ours also runs below the root, where it maintains domain consistency. In Sudoku it is known
//! as locked candidates. The kernels find the blocked options; this file only repeats that to a
//! fixed point, within an allowance of effort.

use super::interface::{Advice, Filter, FilterRequest, Finding};
use crate::kernel::{Residue, Since, Verdict};
use crate::tuning::Technique;

/// The moving average of a run's effort spans about this many runs.
const AVERAGED_RUNS: u64 = 16;

#[derive(Default)]
pub(crate) struct BlockedFilter {
    /// A moving average of a run's effort below the root.
    usual_effort: u64,
}

impl Filter for BlockedFilter {
    fn technique(&self) -> Technique {
        Technique::Blocked
    }

    fn expected_effort(&self, _: &Residue<'_>) -> Option<u64> {
        Some(self.usual_effort)
    }

    fn run(
        &mut self,
        residue: &mut Residue<'_>,
        request: &FilterRequest,
        _: &mut Advice,
    ) -> Finding {
        let began = residue.effort();
        let tuning = &residue.plan.tuning;
        let last_effort = began + request.allowance.unwrap_or(tuning.longest_pause);
        let mut since = if request.is_first { Since::Ever } else { Since::Parent };
        let mut finding = Finding::Nothing;
        while residue.effort() < last_effort && residue.filter_out_blocked(since, last_effort) {
            finding = Finding::Narrowed;
            since = Since::LastLook;
            match residue.examine() {
                Verdict::Open => continue,
                Verdict::Dead => finding = Finding::Refuted,
                Verdict::Solved => {}
            }
            break;
        }
        if !request.is_first {
            let spent = residue.effort() - began;
            self.usual_effort = ((AVERAGED_RUNS - 1) * self.usual_effort + spent) / AVERAGED_RUNS;
        }
        residue.note_run(Technique::Blocked, began);
        finding
    }
}
