//! The kernel holds the *residue*, which is what is left of the problem at a node of the search.
//!
//! [`Residue`] is one interface to two representations. [`links`] is Knuth's dancing links, which
//! take any problem and backtrack by undoing a trail. [`bits`] packs a small residue into a table
//! of bitsets, and backtracks by dropping a copy. A search may start in the links, and move into
//! ever smaller tables as it descends; [`choice`] decides when.
//!
//! - An option is *live* while it may still be taken.
//! - A primary item is *open* while it needs an option, or could take a live one. Every primary
//!   item of a live option is open.
//! - An open item's *need* and *room* are the fewest and the most options that it may still get. It
//!   is *needy* if its need is above 0.
//! - An item is *starved* if it has fewer live options than it needs. This is a domain wipe-out,
//!   and makes the residue *dead*.
//! - An option is *forced* if some item cannot do without it. To *examine* a residue is to take
//!   forced options until none is left, which is unit propagation.
//! - Two options *clash* if no solution can have both, because of an item that they share.
//!
//! Each step adds its estimated nanoseconds to the *effort*. The small numbers in those sums are a
//! cost model, and not thresholds.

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
pub(crate) use terms::{Candidate, Handle, JournalMark, OpenItem, Selection, Verdict};

use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::problem::{ItemId, OptionId};
use crate::tuning::Technique;
use bits::{Action, Bits};
use bumpalo::Bump;
use choice::PackingPolicy;
use fearless_simd::Level as InstructionSet;
use journal::Journal;
use links::Links;
use std::sync::Arc;

/// A stack of levels, each of which is a residue of the one below. Changes apply to the top level,
/// and popping it undoes them. The bottom level is the whole problem, and never changes.
pub(crate) struct Residue<'a> {
    pub plan: Arc<Plan>,
    journal: Journal,
    /// The live options and the open items as lists. They are current only if `is_listed`.
    live: Vec<Candidate>,
    open: Vec<OpenItem>,
    is_listed: bool,
    /// `None` if the whole problem was packed into a table at the start.
    links: Option<Links<'a>>,
    bits: Bits<'a>,
    policy: PackingPolicy,
    /// Whether the whole problem's table can find dilemmas; see [`Self::has_dilemmas`].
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
            policy: PackingPolicy::new(kernel, simd),
            shows_dilemmas: false,
        };
        if !residue.pack_whole(arena)? {
            residue.links = Some(Links::new(arena, &residue.plan)?);
        }
        residue.shows_dilemmas = residue.bits.shows_dilemmas();
        Ok(residue)
    }

    /// An estimate of the most memory that one residue of this problem takes.
    pub fn most_bytes(plan: &Plan) -> usize {
        let matrix = &plan.matrix;
        let links = Links::bytes(&plan.matrix);
        let table = matrix.item_count().saturating_mul(matrix.option_count()).saturating_add(links);
        links + 4 * table.min(plan.tuning.table_bytes)
    }

    /// The least memory that one residue of this problem needs.
    pub fn least_bytes(plan: &Plan) -> usize {
        Links::least_bytes(&plan.matrix)
    }

    /// The links, if they hold the top level.
    #[inline(always)]
    fn links(&self) -> Option<&Links<'a>> {
        self.links.as_ref().filter(|_| !self.bits.is_active())
    }

    /// Starts a new level, equal to the top one.
    pub fn push(&mut self) {
        match &mut self.links {
            Some(links) if !self.bits.is_active() => links.push(),
            _ => self.bits.push(),
        }
    }

    /// Undoes the top level. If it was begun in the links and then packed, both kernels pop.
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

    /// Unit propagation: takes forced options until there are none, and says what is left.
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

    /// Rules out a live option as a branching decision. Filters use [`Self::filter_out`].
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

    /// Rules out the live options for which `is_useless` holds. It is given each option's index in
    /// the [`View`], and its id. Returns whether there were any, in which case the residue must be
    /// examined again.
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

    /// Rules out *blocked* options, which clash with every live option of some needy item. Returns
    /// whether there were any.
    ///
    /// The links find only clashes over a single shared item, and stop when the effort reaches
    /// `last_effort`.
    pub fn filter_out_blocked(&mut self, since: Since, last_effort: u64) -> bool {
        match &mut self.links {
            Some(links) if !self.bits.is_active() => {
                links.rule_out_blocked(&self.plan, last_effort, &mut self.journal)
            }
            _ => self.bits.rule_out_blocked(since, &mut self.journal),
        }
    }

    /// Whether the residue has a *dilemma*, an item with just two options, and the kernel can
    /// reason about it. The residue must just have been examined.
    ///
    /// The moment of packing depends on earlier searches, and must not change this answer, or one
    /// puzzle's tree would depend on the puzzle before. So the whole problem's table decides, and a
    /// large residue in the fields layout is only ever packed into that layout again.
    #[inline(always)]
    pub fn has_dilemmas(&self) -> bool {
        self.shows_dilemmas
            && self.journal.selection.options == 2
            && self.journal.open_count > bits::FEW_ITEMS
    }

    /// Rules out the options that clash with both options of a dilemma. At the first node of a
    /// search this runs to a fixed point. Below it there is one pass, since a second seldom pays.
    pub fn filter_by_dilemmas(&mut self, is_first: bool) -> Verdict {
        let began = self.effort();
        let mut verdict = Verdict::Open;
        let mut since = if is_first { Since::Ever } else { Since::Parent };
        while self.bits.rule_out_by_dilemmas(since, &mut self.journal) {
            since = Since::LastLook;
            verdict = self.examine();
            if verdict != Verdict::Open || !is_first {
                break;
            }
        }
        self.note_run(Technique::Dilemmas, began);
        verdict
    }

    /// Removes primary items and their options, whatever the items need. This leaves out an
    /// independent part that is answered elsewhere.
    pub fn settle(&mut self, items: &[ItemId]) {
        self.journal.effort += 4 * items.len() as u64;
        match &mut self.links {
            Some(links) if !self.bits.is_active() => {
                links.settle(&self.plan, items, &mut self.journal);
            }
            _ => self.bits.settle(items),
        }
    }

    /// Announces that each branch will take exactly one option of the selected item, so that the
    /// links can hide those options once for all branches. This is Knuth's *cover*. After it, the
    /// top level may only be descended from or popped.
    #[inline(always)]
    pub fn cover(&mut self) {
        if !self.bits.is_active()
            && let Some(links) = &mut self.links
        {
            links.cover(&self.plan, self.journal.selection.item, &mut self.journal);
        }
    }

    /// Forgets the options taken and filtered out since the mark. Their levels must have been
    /// popped.
    #[inline(always)]
    pub fn rewind(&mut self, mark: JournalMark) {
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

    /// Adds to the effort that a technique is reported to have saved.
    #[inline]
    pub fn note_saving(&mut self, technique: Technique, effort: u64) {
        let saved = &mut self.journal.counters[technique].saved;
        *saved = saved.saturating_add(effort);
    }
}

// Not inlined, so that the bit kernel's path through `Residue::act` stays short.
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
