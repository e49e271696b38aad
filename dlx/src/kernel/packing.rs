//! Moving a residue into a new table of bits.

use super::Residue;
use super::bits::{Action, Layout};
use super::choice::{self, Size};
use super::terms::{Candidate, OpenItem};
use crate::bitset;
use crate::outcome::SearchError;
use crate::tuning::Technique;
use bumpalo::Bump;

/// The effort ahead of the whole problem, whose table serves every search.
const ENDLESS: f32 = 1e20;

impl<'a> Residue<'a> {
    /// Packs the whole problem, if it suits the bits. Each option's handle is then its id.
    pub(super) fn pack_whole(&mut self, arena: &'a Bump) -> Result<bool, SearchError> {
        let plan = &*self.plan;
        let matrix = &*self.plan.matrix;
        let size = Size { options: matrix.option_count(), items: plan.order.len(), longest: 0 };
        if self.chooser.packing(plan, None, size, ENDLESS).is_none() {
            return Ok(false);
        }
        self.open.extend(plan.order.iter().map(|&item| {
            let (need, room) = matrix.bounds(item);
            OpenItem { item, options: 0, need, room }
        }));
        for item in matrix.entries.iter().filter_map(|entry| entry.plain_item()) {
            if let Some(open) = self.open.get_mut(plan.rank[item.index()] as usize) {
                open.options += 1;
            }
        }
        self.live.extend(matrix.options().map(Candidate::at_root));
        let Some(layout) = self.chooser.packing(plan, None, self.listed_size(), ENDLESS) else {
            return Ok(false);
        };
        self.bits.pack(arena, plan, layout, &self.live, &self.open)?;
        if plan.usable_count < self.live.len() {
            for unusable in
                self.live.iter().filter(|it| !bitset::contains(&plan.usable, it.option.index()))
            {
                self.bits.rule_out(unusable.handle);
            }
        }
        Ok(true)
    }

    fn listed_size(&self) -> Size {
        let longest = self.open.iter().map(|open| open.options as usize).max().unwrap_or(0);
        Size { options: self.live.len(), items: self.open.len(), longest }
    }

    /// Packs an open residue if that should pay over a search of the effort `ahead`. It must just
    /// have been examined, and the selection of an item does not outlast this.
    #[inline(always)]
    pub fn pack_if_it_pays(&mut self, arena: &'a Bump, ahead: f32) -> Result<(), SearchError> {
        let worth = if self.has_dilemmas() { ahead / self.plan.tuning.fields_wait } else { ahead };
        if self.chooser.may_pack(&self.plan, self.journal.live_count, worth) {
            self.weigh_and_pack(arena, ahead)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn weigh_and_pack(&mut self, arena: &'a Bump, ahead: f32) -> Result<(), SearchError> {
        let options = self.journal.live_count;
        let items = self.journal.open_count;
        let table = self.bits.is_active().then(|| self.bits.shape());
        // Listing the items takes time, so the longest column is first taken to be an average one.
        let longest = (self.plan.mean_primaries * options as f32 / items as f32) as usize;
        if self
            .chooser
            .packing(&self.plan, table, Size { options, items, longest }, ahead)
            .is_none()
        {
            return Ok(());
        }
        let longest = self.open_items().iter().map(|open| open.options as usize).max().unwrap_or(0);
        let size = Size { options, items, longest };
        if let Some(layout) = self.chooser.packing(&self.plan, table, size, ahead) {
            self.view();
            self.pack_listed(arena, layout)?;
            self.act(Action::Examine);
        }
        Ok(())
    }

    fn pack_listed(&mut self, arena: &'a Bump, layout: Layout) -> Result<(), SearchError> {
        let before = self.effort();
        self.spend(choice::packing_effort(
            &self.plan,
            self.chooser.shape(self.listed_size()),
            layout,
        ));
        if layout.has_masks() {
            self.note_run(Technique::Slots, before);
        }
        self.bits.pack(arena, &self.plan, layout, &self.live, &self.open)
    }
}
