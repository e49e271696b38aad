//! The start of a listing on a small problem: one search, without the portfolio around it.
//!
//! Most puzzles are solved in a few nodes, which take less time than setting up a run. A sprint
//! allocates nothing. If it lasts too long, a run takes over.

use super::context::Context;
use super::engine::EngineLoan;
use super::method::Ending;
use super::run::Run;
use super::scope::Scope;
use crate::branching::{BranchOrder, Branching};
use crate::kernel::Residue;
use crate::lock::lock;
use crate::outcome::SearchError;
use crate::path::Path;
use crate::problem::OptionId;
use crate::question::Listing;
use crate::search::{Goal, Pause, Search, Strategy};
use crate::snapshot::{Backlog, Piece};
use crate::tuning::Usage;
use std::ops::ControlFlow;

/// With more entries, a run's own work is too little to matter.
const MOST_ENTRIES: usize = 50_000;

/// Pauses at each solution.
struct EachSolution;

impl Goal for EachSolution {
    fn solved(&mut self, _: &mut Residue<'_>, _: usize, _: &[OptionId]) -> ControlFlow<()> {
        ControlFlow::Break(())
    }
}

pub(crate) struct Sprint {
    engine: EngineLoan,
    whole: Path,
    /// Its effort, once the engine has loaded the subproblem.
    effort: Option<u64>,
    has_delivered: bool,
}

impl Sprint {
    pub fn suits(context: &Context) -> bool {
        context.setup.plan.matrix.entries.len() <= MOST_ENTRIES
    }

    pub fn new(context: &Context, whole: Path) -> Result<Self, SearchError> {
        context.memory_plan()?;
        Ok(Self { engine: context.first_engine(), whole, effort: None, has_delivered: false })
    }

    /// Hands `receive` the next solution, if the ending is `Found`. `None` if it has lasted too long.
    pub fn step(
        &mut self,
        context: &mut Context,
        receive: &mut dyn FnMut(&[OptionId]),
    ) -> Result<Option<Ending>, SearchError> {
        let Context { setup, limits, own_stats, methods, .. } = context;
        lock(&self.engine).with(setup, |arena, search| {
            let began = search.residue.effort();
            let earlier = *self.effort.get_or_insert_with(|| {
                let order = BranchOrder { is_guided: true, ..BranchOrder::default() };
                let branching = Branching { order, ..Branching::default() };
                search.load(
                    &self.whole.clone().into(),
                    &Strategy { branching, ..Strategy::default() },
                );
                0
            });
            let mut usage = Usage::default();
            let ending = loop {
                let pause = limits.run_slice(arena, search, &mut EachSolution, u64::MAX)?;
                usage.spent = search.residue.effort() - began;
                match pause {
                    Pause::Found => break Some(Ending::Found),
                    Pause::Exhausted => break Some(Ending::Finished),
                    Pause::OutOfNodes => break Some(Ending::Stopped),
                    Pause::SliceEnd if earlier + usage.spent >= setup.plan.tuning.sprint => {
                        break None;
                    }
                    Pause::SliceEnd => {}
                }
            };
            if ending == Some(Ending::Found) {
                self.has_delivered = true;
                usage.found = 1;
                receive(search.residue.taken());
            }
            self.effort = Some(earlier + usage.spent);
            own_stats.methods.add(methods[0].name, usage);
            Ok(ending)
        })
    }

    /// A run for the solutions that it has not delivered.
    pub fn hand_over(self, context: &Context) -> Run<Listing> {
        match lock(&self.engine).peek(untried).filter(|_| self.has_delivered) {
            Some(pieces) => Run::within(context, Listing, Backlog::of(pieces), Scope::Unknown),
            // Little is lost by starting again, and the other methods do best on the whole.
            None => Run::new(context, Listing, self.whole.clone()),
        }
    }
}

/// The untried branches of each frame, the deepest last.
fn untried(search: &Search<'_>) -> Vec<Piece<bool>> {
    let paths = search.paths(search.frames().len());
    let mut pieces = Vec::new();
    let mut branch_share = 1.0;
    for (depth, (frame, path)) in search.frames().iter().zip(&paths).enumerate() {
        branch_share /= f64::from(frame.branches);
        if frame.has_branches_left() {
            let share = branch_share * f64::from(frame.end - frame.next);
            let subproblem = search.branches_from(depth, frame.next, path);
            pieces.push(Piece { share, subproblem, ..Path::default().into() });
        }
    }
    pieces
}
