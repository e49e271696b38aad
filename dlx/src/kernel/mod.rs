//! The residue, which is what is left of a problem at a node of the search, in either of two
//! representations.
//!
//! An option is *live* while it may still be taken. A primary item is *open* while it needs an
//! option or could take one of the live ones. Every primary item of a live option is open.

mod arena;
mod bits;
mod choice;
mod links;
mod strategy;
mod terms;

pub use choice::Kernel;
pub(crate) use terms::{Branching, Candidate, Handle, Journal, OpenItem, Verdict};

use crate::bitset;
use crate::outcome::SearchError;
use crate::plan::Plan;
use crate::problem::{ItemId, Matrix, OptionId};
use bits::{Action, Bits, Method};
use bumpalo::Bump;
use choice::{Chooser, Size};
use fearless_simd::Level;
use links::Links;
use std::sync::Arc;
use strategy::{Rule, Strategy};

/// The effort ahead of the whole problem, whose table serves every search.
const ENDLESS: f32 = 1e20;

/// A stack of levels, each a residue of the one below. Changes go to the top level, and popping it
/// undoes them. The bottom level is the whole problem, and is never changed.
pub(crate) struct Residue<'a> {
    pub plan: Arc<Plan>,
    pub journal: Journal,
    /// The options and items that the last `list_options` and `list_items` found.
    pub live: Vec<Candidate>,
    pub open: Vec<OpenItem>,
    /// Absent if the whole problem suits the bits.
    links: Option<Links<'a>>,
    bits: Bits<'a>,
    chooser: Chooser,
}

impl<'a> Residue<'a> {
    pub fn new(
        arena: &'a Bump,
        plan: Arc<Plan>,
        kernel: Kernel,
        simd: Level,
    ) -> Result<Self, SearchError> {
        let matrix = &*plan.matrix;
        let chooser = Chooser::new(kernel, simd);
        let mut bits = Bits::new(simd);
        let size = Size { options: matrix.option_count(), items: plan.order.len() };
        let links = if let Some(method) = chooser.packing(&plan, None, size, ENDLESS) {
            Self::pack_whole(arena, (&plan, method), &mut bits)?;
            None
        } else {
            Some(Links::new(arena, &plan)?)
        };
        let journal = Journal {
            taken: Vec::new(),
            effort: 0,
            strategy: Strategy::new(matrix.item_count()),
            branching: Branching::default(),
            live_count: 0,
            open_count: 0,
        };
        Ok(Self { plan, journal, live: Vec::new(), open: Vec::new(), links, bits, chooser })
    }

    fn pack_whole(
        arena: &'a Bump,
        (plan, method): (&Plan, Method),
        bits: &mut Bits<'a>,
    ) -> Result<(), SearchError> {
        let options: Vec<_> = plan.matrix.options().map(Candidate::at_root).collect();
        let mut items: Vec<_> = (plan.order.iter().map(|&item| (item, plan.matrix.bounds(item))))
            .map(|(item, (need, room))| OpenItem { item, options: 0, need, room })
            .collect();
        for item in plan.matrix.entries.iter().filter_map(|entry| entry.plain_item()) {
            if let Some(open) = items.get_mut(plan.rank[item.index()] as usize) {
                open.options += 1;
            }
        }
        bits.pack(arena, (plan, method), (&options, &items))?;
        for unusable in
            options.iter().filter(|it| !bitset::contains(&plan.usable, it.option.index()))
        {
            bits.rule_out(unusable.handle);
        }
        Ok(())
    }

    /// About the most memory that one residue of this problem takes.
    pub fn most_bytes(matrix: &Matrix) -> usize {
        let links = Links::bytes(matrix);
        let table = matrix.item_count().saturating_mul(matrix.option_count()).saturating_add(links);
        links + 4 * table.min(choice::TABLE_BYTES)
    }

    /// The links, if they hold the top level.
    #[inline]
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

    #[inline]
    fn act(&mut self, action: Action) -> Verdict {
        match &mut self.links {
            Some(links) if !self.bits.is_active() => {
                act_on_links(links, &self.plan, action, &mut self.journal)
            }
            _ => self.bits.act(action, &mut self.journal),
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
    #[inline]
    pub fn descend(&mut self, handle: Handle) -> Verdict {
        self.act(Action::Descend(handle))
    }

    /// Whether the option is live. On a level that is already dead, it may wrongly say so; taking
    /// the option is then not allowed, so ask [`Self::is_starved`] too.
    pub fn is_live(&self, handle: Handle) -> bool {
        match self.links() {
            Some(links) => links.is_live(OptionId(handle.0)),
            None => self.bits.is_live(handle),
        }
    }

    /// Whether the links have found the level dead, and stopped updating it.
    pub fn is_starved(&self) -> bool {
        self.links().is_some_and(Links::is_starved)
    }

    /// Rules out a live option.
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

    /// Packs an open residue if that should pay over a search of the effort `ahead`.
    #[inline]
    pub fn pack_if_it_pays(&mut self, arena: &'a Bump, ahead: f32) -> Result<(), SearchError> {
        let size = Size { options: self.journal.live_count, items: self.journal.open_count };
        let table = self.bits.is_active().then(|| self.bits.shape());
        if let Some(method) = self.chooser.packing(&self.plan, table, size, ahead) {
            self.pack(arena, size, method)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn pack(&mut self, arena: &'a Bump, size: Size, method: Method) -> Result<(), SearchError> {
        self.list_options();
        self.list_items();
        let item = &mut self.journal.branching.item;
        *item = if self.bits.is_active() {
            self.bits.place_of(*item)
        } else {
            self.open.iter().take_while(|open| open.item.0 != *item).count() as u32
        };
        self.journal.effort += choice::packing_effort(&self.plan, size);
        self.bits.pack(arena, (&self.plan, method), (&self.live, &self.open))
    }

    /// Appends the live options of the item to branch on.
    #[inline]
    pub fn candidates(&self, into: &mut Vec<Candidate>) {
        match self.links() {
            Some(links) => links.candidates(self.journal.branching.item, into),
            None => self.bits.candidates(self.journal.branching.item, into),
        }
    }

    /// Says that each way will take exactly one of the candidates. The top level is then good only
    /// for descending from.
    #[inline]
    pub fn cover(&mut self) {
        if !self.bits.is_active()
            && let Some(links) = &mut self.links
        {
            links.cover(&self.plan, self.journal.branching.item, &mut self.journal);
        }
    }

    /// Fills `self.live`, by rising id.
    pub fn list_options(&mut self) {
        let mut live = std::mem::take(&mut self.live);
        live.clear();
        match self.links() {
            Some(links) => links.live_options(&mut live),
            None => self.bits.live_options(&mut live),
        }
        self.live = live;
    }

    /// Fills `self.open`, by rising rank. The residue must just have been examined.
    pub fn list_items(&mut self) {
        let mut open = std::mem::take(&mut self.open);
        open.clear();
        match self.links() {
            Some(links) => links.open_items(&mut open),
            None => self.bits.open_items(&mut open),
        }
        self.open = open;
    }

    /// Makes `sets` the live options by id, and from the next whole word the open items by rank.
    pub fn write_sets(&mut self, sets: &mut Vec<u64>) {
        sets.resize(self.words_of_sets(), 0);
        match self.links() {
            Some(links) => links.write_sets(sets),
            None => self.bits.write_sets(&self.plan, sets),
        }
    }

    fn words_of_sets(&self) -> usize {
        self.plan.usable.len() + bitset::words_for(self.plan.order.len())
    }

    /// The effort of [`Self::write_sets`], and of reading what it wrote.
    #[inline]
    pub fn effort_of_sets(&self) -> usize {
        let steps = if self.bits.is_active() { self.bits.steps_of_sets() } else { 0 };
        3 * steps + 4 * self.words_of_sets()
    }
}

#[inline(never)]
fn act_on_links(
    links: &mut Links<'_>,
    plan: &Plan,
    action: Action,
    journal: &mut Journal,
) -> Verdict {
    if let Action::Descend(_) = action {
        links.push();
    }
    if let Action::Take(handle) | Action::Descend(handle) = action {
        links.take(plan, OptionId(handle.0), journal);
    }
    if let Action::Take(_) = action {
        return Verdict::Open;
    }
    journal.effort += 20;
    let verdict = links.examine(plan, journal);
    (journal.live_count, journal.open_count) = (links.live_count, links.open_count);
    verdict
}
