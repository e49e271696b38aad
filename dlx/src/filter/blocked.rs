//! The filter of blocked options.
//!
//! An option that clashes with every live option of some item is in no solution. Ruling these out
//! until none is left is Knuth's DLX-PRE at the root, domain consistency at a node, and locked
//! candidates in Sudoku. It keeps the domains of coloured items too. The kernels do the looking.

use super::interface::{Advice, Filter, Finding, Request};
use crate::kernel::{Residue, Since, Verdict};
use crate::tuning::Technique;

#[derive(Default)]
pub(crate) struct BlockedFilter {
    /// A moving average of a run's effort below the root.
    usual_effort: u64,
}

impl Filter for BlockedFilter {
    fn technique(&self) -> Technique {
        Technique::Blocked
    }

    fn price(&self, _: &Residue<'_>) -> Option<u64> {
        Some(self.usual_effort)
    }

    fn run(&mut self, residue: &mut Residue<'_>, request: &Request, _: &mut Advice) -> Finding {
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
            self.usual_effort = (15 * self.usual_effort + residue.effort() - began) / 16;
        }
        residue.note_run(Technique::Blocked, began);
        finding
    }
}
