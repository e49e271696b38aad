//! Queries on a residue: its lists, its counts, and the item to branch on.

use super::Residue;
use super::terms::{Candidate, Handle, JournalMark, OpenItem, Selection};
use crate::problem::{ItemId, Matrix, OptionId};
use crate::tuning::Counters;

/// An open residue as plain lists, which are the same whichever kernel holds it.
#[derive(Clone, Copy)]
pub(crate) struct View<'v> {
    pub matrix: &'v Matrix,
    /// The live options, by rising id.
    pub live: &'v [Candidate],
    /// The open primary items, in the plan's order. For a soft rule, these have only its hard bounds.
    /// Secondary items are not here: options that clash with a taken one are simply not live.
    pub open: &'v [OpenItem],
    pub taken: &'v [OptionId],
}

impl View<'_> {
    /// Whether these live options are a solution of the residue.
    pub fn is_cover(&self, options: &[OptionId]) -> bool {
        self.matrix.fits(options, self.open.iter().map(|open| (open.item, open.need, open.room)))
    }

    /// The fines that such a solution must pay for the soft rules that it breaks.
    pub fn fines(&self, options: &[OptionId]) -> Vec<OptionId> {
        if self.matrix.tariffs.is_empty() {
            return Vec::new();
        }
        let sums = self.matrix.sums(options.iter().copied());
        let tariffs = self.open.iter().filter_map(|open| self.matrix.tariff(open.item, open.room));
        tariffs.flat_map(|(tariff, sum)| tariff.fines(sum + sums[tariff.item.index()])).collect()
    }
}

impl Residue<'_> {
    /// The options taken on the path to this node, whether chosen or forced.
    #[inline(always)]
    pub fn taken(&self) -> &[OptionId] {
        &self.journal.taken
    }

    /// The options that filters have ruled out on the path to this node.
    pub fn filtered(&self) -> &[OptionId] {
        &self.journal.filtered
    }

    #[inline(always)]
    pub fn mark(&self) -> JournalMark {
        JournalMark {
            taken: self.journal.taken.len() as u32,
            filtered: self.journal.filtered.len() as u32,
        }
    }

    /// All the work done so far, in units of very roughly a nanosecond.
    #[inline(always)]
    pub fn effort(&self) -> u64 {
        self.journal.effort
    }

    pub fn counters(&self) -> &Counters {
        &self.journal.counters
    }

    /// Whether the option is live. The links stop updating a dead level, so there this may wrongly
    /// be true. Check [`Self::is_starved`] too before taking the option.
    #[inline]
    pub fn is_live(&self, handle: Handle) -> bool {
        match self.links() {
            Some(links) => links.is_live(OptionId(handle.0)),
            None => self.bits.is_live(handle),
        }
    }

    /// An item that has too few options, on a level that was just found dead.
    pub fn starved_item(&mut self) -> Option<ItemId> {
        self.journal.effort += 50;
        self.links().map_or_else(|| self.bits.starved_item(), |links| links.starved_item())
    }

    /// Whether the links have found the level dead, and stopped updating it.
    #[inline]
    pub fn is_starved(&self) -> bool {
        self.links().is_some_and(|links| links.is_starved())
    }
}

/// These need a residue that has just been examined, and found open.
impl Residue<'_> {
    #[inline(always)]
    pub fn live_count(&self) -> usize {
        self.journal.live_count
    }

    #[inline(always)]
    pub fn open_count(&self) -> usize {
        self.journal.open_count
    }

    /// About the number of entries in the live options.
    #[inline]
    pub fn entry_count(&self) -> u64 {
        (self.journal.live_count as f32 * self.plan.mean_length) as u64
    }

    /// Lists the residue. The lists are reused until the next option is taken or examination made.
    pub fn view(&mut self) -> View<'_> {
        if !self.is_listed {
            self.open_items();
            self.live.clear();
            match self.links.as_ref().filter(|_| !self.bits.is_active()) {
                Some(links) => links.live_options(&mut self.live),
                None => self.bits.live_options(&mut self.live),
            }
            self.is_listed = true;
        }
        let Self { plan, live, open, journal, .. } = self;
        View { matrix: &plan.matrix, live, open, taken: &journal.taken }
    }

    /// The open items alone, in the plan's order.
    pub fn open_items(&mut self) -> &[OpenItem] {
        if !self.is_listed {
            self.open.clear();
            match self.links.as_ref().filter(|_| !self.bits.is_active()) {
                Some(links) => links.open_items(&mut self.open),
                None => self.bits.open_items(&mut self.open),
            }
        }
        &self.open
    }

    /// Whether every open item has all the options that it needs.
    pub fn needs_nothing(&mut self) -> bool {
        let is_long = self.open_count() > self.plan.tuning.longest_scan;
        match self.links.as_mut().filter(|_| is_long && !self.bits.is_active()) {
            Some(links) => links.find_needy(&self.plan, &mut self.journal).is_none(),
            None => self.open_items().iter().all(|open| open.need == 0),
        }
    }

    /// Selects the first item with the fewest branches (MRV). Items that need nothing come last.
    #[inline(always)]
    pub fn select_fewest(&mut self) -> Selection {
        // The bit kernel has already found it, while counting.
        if let Some(links) = self.links.as_mut().filter(|_| !self.bits.is_active()) {
            links.select_best(&self.plan, None, &mut self.journal);
        }
        self.journal.selection
    }

    /// Selects the first open item in the plan's order.
    #[inline]
    pub fn select_first(&mut self) -> Selection {
        match self.links.as_ref().filter(|_| !self.bits.is_active()) {
            Some(links) => links.select_first(&mut self.journal),
            None => self.journal.selection = self.bits.first_item(),
        }
        self.journal.selection
    }

    /// Selects the item with the most failure weight per branch (dom/wdeg). To save time, the bit
    /// kernel skips items that have over `spread` more branches than the fewest.
    #[inline]
    pub fn select_heaviest(&mut self, failure_weights: &[f32], spread: u32) -> Selection {
        if let Some(links) = self.links.as_mut().filter(|_| !self.bits.is_active()) {
            links.select_best(&self.plan, Some(failure_weights), &mut self.journal);
        } else {
            let Selection { options, need, .. } = self.journal.selection;
            let least = Selection::rating(options, need);
            let (selection, effort) =
                self.bits.heaviest_item(failure_weights, least, least.saturating_add(spread));
            self.journal.selection = selection;
            self.journal.effort += effort;
        }
        self.journal.selection
    }

    /// Selects a dilemma by its failure weight and by how much its options rule out.
    /// [`Self::has_dilemmas`] must hold.
    #[inline]
    pub fn select_dilemma(&mut self, failure_weights: &[f32]) -> Selection {
        let (selection, effort) = self.bits.best_dilemma(failure_weights);
        self.journal.selection = selection;
        self.journal.effort += effort;
        selection
    }

    /// Appends the selected item's live options by rising id. The links stop after `wanted` of
    /// them.
    #[inline(always)]
    pub fn candidates(&self, wanted: u32, into: &mut Vec<Candidate>) {
        match self.links() {
            Some(links) => links.candidates(self.journal.selection.item, wanted, into),
            None => self.bits.candidates(self.journal.selection.item, into),
        }
    }

    /// The first `count` live options of an item, by rising id. The links must hold the residue.
    pub fn first_options(&self, item: ItemId, count: u32) -> Vec<OptionId> {
        let mut candidates = Vec::new();
        self.links().expect("nothing is packed").candidates(item.0, count, &mut candidates);
        candidates.into_iter().map(|candidate| candidate.option).collect()
    }

    /// Makes `set` the set of live options, by their ids.
    pub fn write_live_set(&mut self, set: &mut Vec<u64>) {
        set.resize(self.plan.usable.len(), 0);
        match self.links() {
            Some(links) => set.copy_from_slice(links.live_set()),
            None => self.bits.write_live_set(set),
        }
    }

    /// The effort of [`Self::write_live_set`], and of reading what it wrote.
    #[inline]
    pub fn effort_of_live_set(&self) -> usize {
        let steps = if self.bits.is_active() { self.bits.steps_of_live_set() } else { 0 };
        3 * steps + 4 * self.plan.usable.len()
    }
}
