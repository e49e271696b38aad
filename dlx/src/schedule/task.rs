//! One thread's part in a search.

use super::pace::Pace;
use super::retreat::Retreats;
use super::trials::Trials;
use crate::question::{Evaluator, Question};
use crate::search::Search;
use crate::snapshot::{Paused, Piece};

pub(super) struct Task<Q: Question> {
    pub thread: usize,
    pub evaluator: Evaluator<Q>,
    /// The piece that the main engine is in the middle of.
    pub piece: Option<Piece<Q::Value>>,
    /// Whether the main engine has found no solution in it, and given none of it away.
    pub is_barren: bool,
    pub is_intact: bool,
    pub trials: Trials,
    /// The share of the effort that dives get.
    pub dive_share: f64,
    pub dive_credit: f64,
    pub dives: u64,
    /// The main engine's effort and nodes in this search, as of the end of its last slice.
    pub effort: u64,
    pub nodes: u64,
    /// The effort since the last solution, or the start of the piece.
    pub drought: u64,
    /// How quickly the main engine is getting through its piece.
    pub pace: Pace,
    pub retreats: Retreats,
    /// Slices since the memo last spared far more than the search did.
    pub slices_unaided: u32,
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

impl<Q: Question> Task<Q> {
    pub fn new(thread: usize, question: Q, dive_share: f64) -> Self {
        Self {
            thread,
            evaluator: Evaluator::new(question),
            piece: None,
            is_barren: true,
            is_intact: true,
            trials: Trials::new(thread),
            dive_share,
            dive_credit: 0.0,
            dives: 0,
            effort: 0,
            nodes: 0,
            drought: 0,
            pace: Pace::default(),
            retreats: Retreats::default(),
            slices_unaided: u32::MAX,
            seen: None,
        }
    }

    pub fn paused(&self) -> Option<Paused<'_, Q>> {
        Some(Paused { piece: self.piece.as_ref()?, evaluator: &self.evaluator })
    }

    fn readings(&self, search: &Search<'_>) -> Readings {
        let Evaluator { finds, spared, .. } = self.evaluator;
        Readings { effort: search.residue.effort(), nodes: search.nodes, finds, spared }
    }

    /// Notes that the search is about to load a piece.
    pub fn note_start(&mut self, search: &Search<'_>) {
        let now = self.readings(search);
        self.seen = Some(Readings { finds: now.finds, ..self.seen.unwrap_or(now) });
        (self.is_barren, self.is_intact, self.drought) = (true, true, 0);
        self.pace = Pace::starting_at(self.effort);
    }

    /// Notes the end of a slice. Returns its effort, and whether it found a solution.
    pub fn note_slice(&mut self, search: &Search<'_>) -> (u64, bool) {
        let now = self.readings(search);
        let before = self.seen.replace(now).unwrap_or(now);
        let (effort, has_found) = (now.effort - before.effort, now.finds != before.finds);
        self.effort += effort;
        self.nodes += now.nodes - before.nodes;
        self.drought = if has_found { 0 } else { self.drought + effort };
        let is_aided = now.spared.wrapping_sub(before.spared) > search.residue.plan.tuning.memo_aid;
        self.slices_unaided = if is_aided { 0 } else { self.slices_unaided.saturating_add(1) };
        (effort, has_found)
    }

    /// Leaves the piece and any trial, after the engines have.
    pub fn reset(&mut self) {
        (self.piece, self.seen) = (None, None);
        self.evaluator = Evaluator::new(self.evaluator.question.clone());
        self.trials.cancel();
    }
}
