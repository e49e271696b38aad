//! The residue, which is what is left of a problem at a node of the search, in either of two
//! representations.
//!
//! An option is *live* while it may still be taken. A primary item is *open* while it needs an
//! option or could take one of the live ones. Every primary item of a live option is open.

mod arena;
mod bits;
mod choice;
mod journal;
mod links;
mod packing;
mod reading;
mod terms;

pub(crate) use bits::Since;
pub use choice::Kernel;
pub(crate) use reading::View;
pub(crate) use terms::{Candidate, Handle, Mark, OpenItem, Selection, Verdict};

use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::problem::{ItemId, OptionId};
use crate::tuning::Technique;
use bits::{Action, Bits};
use bumpalo::Bump;
use choice::Chooser;
use fearless_simd::Level as InstructionSet;
use journal::Journal;
use links::Links;
use std::sync::Arc;

/// A stack of levels, each a residue of the one below. Changes go to the top level, and popping it
/// undoes them. The bottom level is the whole problem, and is never changed.
pub(crate) struct Residue<'a> {
    pub plan: Arc<Plan>,
    journal: Journal,
    /// The live options and the open items, if `is_listed`.
    live: Vec<Candidate>,
    open: Vec<OpenItem>,
    is_listed: bool,
    /// Absent if the whole problem suits the bits.
    links: Option<Links<'a>>,
    bits: Bits<'a>,
    chooser: Chooser,
    shows_dilemmas: bool,
}

impl<'a> Residue<'a> {
    pub fn new(
        arena: &'a Bump,
        plan: Arc<Plan>,
        kernel: Kernel,
        simd: InstructionSet,
    ) -> Result<Self, SearchError> {
        let mut residue = Self {
            plan,
            journal: Journal::default(),
            live: Vec::new(),
            open: Vec::new(),
            is_listed: false,
            links: None,
            bits: Bits::new(simd),
            chooser: Chooser::new(kernel, simd),
            shows_dilemmas: false,
        };
        if !residue.pack_whole(arena)? {
            residue.links = Some(Links::new(arena, &residue.plan)?);
        }
        residue.shows_dilemmas = residue.bits.shows_dilemmas();
        Ok(residue)
    }

    /// About the most memory that one residue of this problem takes.
    pub fn most_bytes(plan: &Plan) -> usize {
        let matrix = &plan.matrix;
        let links = Links::bytes(&plan.matrix);
        let table = matrix.item_count().saturating_mul(matrix.option_count()).saturating_add(links);
        links + 4 * table.min(plan.tuning.table_bytes)
    }

    /// The memory that it cannot do without.
    pub fn least_bytes(plan: &Plan) -> usize {
        Links::least_bytes(&plan.matrix)
    }

    /// The links, if they hold the top level.
    #[inline(always)]
    fn links(&self) -> Option<&Links<'a>> {
        self.links.as_ref().filter(|_| !self.bits.is_active())
    }

    pub fn push(&mut self) {
        match &mut self.links {
            Some(links) if !self.bits.is_active() => links.push(),
            _ => self.bits.push(),
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if self.bits.is_active() {
            self.bits.pop();
        }
        if !self.bits.is_active()
            && let Some(links) = &mut self.links
        {
            links.pop(&self.plan);
        }
    }

    #[inline(always)]
    fn act(&mut self, action: Action) -> Verdict {
        self.is_listed = false;
        match &mut self.links {
            Some(links) if !self.bits.is_active() => {
                act_on_links(links, &self.plan, action, &mut self.journal)
            }
            _ => {
                let verdict = self.bits.act(action, &mut self.journal);
                let is_examined = verdict == Verdict::Open && !matches!(action, Action::Take(_));
                debug_assert!(!is_examined || !self.plan.tuning.checks || self.bits.is_sound());
                verdict
            }
        }
    }

    /// Takes a live option.
    #[inline]
    pub fn take(&mut self, handle: Handle) {
        debug_assert!(self.is_live(handle));
        self.act(Action::Take(handle));
    }

    /// Takes every forced option, and says what is left.
    #[inline]
    pub fn examine(&mut self) -> Verdict {
        self.act(Action::Examine)
    }

    /// Pushes a level, takes one of the [`Self::candidates`] and examines.
    #[inline(always)]
    pub fn descend(&mut self, handle: Handle) -> Verdict {
        if self.bits.is_active() {
            return self.act(Action::Descend(handle));
        }
        self.push();
        // Not `Self::take`: after `Self::cover` the candidate is already hidden, so it is not live.
        self.act(Action::Take(handle));
        self.examine()
    }

    /// Rules out a live option, as a way of branching.
    #[inline]
    pub fn rule_out(&mut self, handle: Handle) {
        debug_assert!(self.is_live(handle));
        match &mut self.links {
            Some(links) if !self.bits.is_active() => {
                links.hide(&self.plan.matrix, OptionId(handle.0), &mut self.journal);
            }
            _ => self.bits.rule_out(handle),
        }
    }

    /// Rules out the live options for which `is_useless` holds, given each with its place in the
    /// [`View`]. Says whether there were any; the residue must then be examined.
    pub fn filter_out(&mut self, mut is_useless: impl FnMut(usize, OptionId) -> bool) -> bool {
        self.view();
        let before = self.journal.filtered.len();
        for place in 0..self.live.len() {
            let Candidate { handle, option } = self.live[place];
            if is_useless(place, option) {
                self.rule_out(handle);
                self.journal.filtered.push(option);
            }
        }
        self.journal.filtered.len() > before
    }

    /// Rules out options that clash with every option of some item, and says whether there were any.
    /// The links see only clashes over one shared item, and give up at `last_effort`.
    pub fn filter_out_blocked(&mut self, since: Since, last_effort: u64) -> bool {
        match &mut self.links {
            Some(links) if !self.bits.is_active() => {
                links.rule_out_blocked(&self.plan, last_effort, &mut self.journal)
            }
            _ => self.bits.rule_out_blocked(since, &mut self.journal),
        }
    }

    /// Whether some item has just two options, and the kernel can reason about such dilemmas. The
    /// residue must just have been examined.
    ///
    /// Earlier searches sway when a residue is packed, so that must make no difference here. The whole
    /// problem's table decides, and a large residue of fields is packed only into fields.
    #[inline(always)]
    pub fn has_dilemmas(&self) -> bool {
        self.shows_dilemmas
            && self.journal.selection.options == 2
            && self.journal.open_count > bits::FEW_ITEMS
    }

    /// Rules out the options that clash with both options of a dilemma. The first node of a search
    /// goes on until there are none. Below it, a second look seldom finds enough to pay.
    pub fn filter_by_dilemmas(&mut self, is_first: bool) -> Verdict {
        let began = self.effort();
        let mut verdict = Verdict::Open;
        while self.bits.rule_out_by_dilemmas(is_first, &mut self.journal) {
            verdict = self.examine();
            if verdict != Verdict::Open || !is_first {
                break;
            }
        }
        self.note_run(Technique::Dilemmas, began);
        verdict
    }

    /// Closes primary items whatever they need, and rules out their options.
    pub fn settle(&mut self, items: &[ItemId]) {
        self.journal.effort += 4 * items.len() as u64;
        match &mut self.links {
            Some(links) if !self.bits.is_active() => {
                links.settle(&self.plan, items, &mut self.journal);
            }
            _ => self.bits.settle(items),
        }
    }

    /// Says that each way will take exactly one option of the selected item. The top level is then
    /// good only for descending from.
    #[inline(always)]
    pub fn cover(&mut self) {
        if !self.bits.is_active()
            && let Some(links) = &mut self.links
        {
            links.cover(&self.plan, self.journal.selection.item, &mut self.journal);
        }
    }

    /// Forgets the options taken and filtered out since the mark, whose levels have been popped.
    #[inline(always)]
    pub fn rewind(&mut self, mark: Mark) {
        self.journal.taken.truncate(mark.taken as usize);
        self.journal.filtered.truncate(mark.filtered as usize);
    }

    /// Adds work that was done outside the kernel to the effort.
    #[inline(always)]
    pub fn spend(&mut self, effort: u64) {
        self.journal.effort += effort;
    }

    /// Counts a run of a technique, which began when the effort was `since`.
    #[inline]
    pub fn note_run(&mut self, technique: Technique, since: u64) {
        let usage = &mut self.journal.counters[technique];
        usage.runs += 1;
        usage.spent += self.journal.effort - since;
    }

    #[inline]
    pub fn note_saving(&mut self, technique: Technique, effort: u64) {
        let saved = &mut self.journal.counters[technique].saved;
        *saved = saved.saturating_add(effort);
    }
}

#[inline(never)]
fn act_on_links(
    links: &mut Links<'_>,
    plan: &Plan,
    action: Action,
    journal: &mut Journal,
) -> Verdict {
    if let Action::Take(handle) = action {
        links.take(plan, OptionId(handle.0), journal);
        return Verdict::Open;
    }
    journal.effort += 20;
    let verdict = links.examine(plan, journal);
    journal.live_count = links.live_count;
    journal.open_count = links.open_count;
    verdict
}
