//! One thread's part in a tree search.

use crate::question::{Evaluator, Question};
use crate::schedule::engine::EngineLoan;
use crate::search::Search;
use crate::snapshot::{Paused, Piece};
use crate::tuning::Tuning;

/// The memo is doing the work if it spares this effort in a slice.
const MEMO_AID: u64 = 1_000_000;

pub(super) struct Worker<Q: Question> {
    pub thread: usize,
    pub engine: EngineLoan,
    pub evaluator: Evaluator<Q>,
    /// The piece that the engine is in the middle of.
    pub piece: Option<Piece<Q::Value>>,
    /// Whether it has found no solution in that piece.
    pub has_no_solution: bool,
    /// The engine's effort and nodes in this search, as of the end of its last slice.
    pub effort: u64,
    pub nodes: u64,
    /// The effort at which it may next shelve branches.
    pub next_shelving: u64,
    /// Slices since the memo last spared far more than the search did.
    slices_unaided: u32,
    /// What the counters stood at when they were last read.
    seen: Option<Readings>,
}

#[derive(Clone, Copy)]
struct Readings {
    effort: u64,
    nodes: u64,
    finds: u64,
    spared: u64,
}

impl<Q: Question> Worker<Q> {
    pub fn new(thread: usize, engine: EngineLoan, question: Q) -> Self {
        Self {
            thread,
            engine,
            evaluator: Evaluator::new(question),
            piece: None,
            has_no_solution: true,
            effort: 0,
            nodes: 0,
            next_shelving: 0,
            slices_unaided: u32::MAX,
            seen: None,
        }
    }

    pub fn paused(&self) -> Option<Paused<'_, Q>> {
        Some(Paused { piece: self.piece.as_ref()?, evaluator: &self.evaluator })
    }

    /// Where the memo does nearly all the work, a second thread only does it again.
    pub fn may_share(&self, tuning: &Tuning) -> bool {
        self.slices_unaided >= tuning.slices_unaided
    }

    fn readings(&self, search: &Search<'_>) -> Readings {
        let Evaluator { finds, spared, .. } = self.evaluator;
        Readings { effort: search.residue.effort(), nodes: search.nodes, finds, spared }
    }

    /// Notes that the search is about to load a piece.
    pub fn note_start(&mut self, search: &Search<'_>) {
        let now = self.readings(search);
        self.seen = Some(Readings { finds: now.finds, ..self.seen.unwrap_or(now) });
        self.has_no_solution = true;
    }

    /// Notes the end of a slice. Returns whether it found a solution.
    pub fn note_slice(&mut self, search: &Search<'_>) -> bool {
        let now = self.readings(search);
        let before = self.seen.replace(now).unwrap_or(now);
        self.effort += now.effort - before.effort;
        self.nodes += now.nodes - before.nodes;
        let is_aided = now.spared.wrapping_sub(before.spared) > MEMO_AID;
        self.slices_unaided = if is_aided { 0 } else { self.slices_unaided.saturating_add(1) };
        now.finds != before.finds
    }
}
