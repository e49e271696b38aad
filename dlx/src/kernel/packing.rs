//! Moving a residue into a new table of bits.

use super::Residue;
use super::bits::{Action, Layout};
use super::choice::{self, ResidueSize};
use super::terms::{Candidate, OpenItem};
use crate::bitset;
use crate::outcome::SearchError;
use crate::tuning::Technique;
use bumpalo::Bump;

/// The effort expected under the whole problem. Its table serves every search, so packing it pays
/// however long that takes.
const ENDLESS: f32 = 1e20;

impl<'a> Residue<'a> {
    /// Packs the whole problem if it suits the bit kernel, and returns whether it did. Each
    /// option's handle is then its id.
    pub(super) fn pack_whole(&mut self, arena: &'a Bump) -> Result<bool, SearchError> {
        let plan = &*self.plan;
        let matrix = &*self.plan.matrix;
        let size =
            ResidueSize { options: matrix.option_count(), items: plan.order.len(), longest: 0 };
        // Ask with the most hopeful size first, to avoid counting the options of each item in vain.
        if self.policy.packing(plan, None, size, ENDLESS).is_none() {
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
        let Some(layout) = self.policy.packing(plan, None, self.listed_size(), ENDLESS) else {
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

    fn listed_size(&self) -> ResidueSize {
        let longest = self.open.iter().map(|open| open.options as usize).max().unwrap_or(0);
        ResidueSize { options: self.live.len(), items: self.open.len(), longest }
    }

    /// Packs an open residue if that should pay over a subtree of the effort `ahead`. The residue
    /// must just have been examined. Packing makes earlier handles and the selected item invalid.
    #[inline(always)]
    pub fn pack_if_it_pays(&mut self, arena: &'a Bump, ahead: f32) -> Result<(), SearchError> {
        let worth = if self.has_dilemmas() { ahead / self.plan.tuning.fields_wait } else { ahead };
        if self.policy.may_pack(&self.plan, self.journal.live_count, worth) {
            self.pack_by_cost_model(arena, ahead)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn pack_by_cost_model(&mut self, arena: &'a Bump, ahead: f32) -> Result<(), SearchError> {
        let options = self.journal.live_count;
        let items = self.journal.open_count;
        let table = self.bits.is_active().then(|| self.bits.shape());
        // Listing the items takes time, so first ask with the average column for the longest.
        let longest = (self.plan.mean_primaries * options as f32 / items as f32) as usize;
        let estimate = ResidueSize { options, items, longest };
        if self.policy.packing(&self.plan, table, estimate, ahead).is_none() {
            return Ok(());
        }
        let longest = self.open_items().iter().map(|open| open.options as usize).max().unwrap_or(0);
        let size = ResidueSize { options, items, longest };
        if let Some(layout) = self.policy.packing(&self.plan, table, size, ahead) {
            self.view();
            self.pack_listed(arena, layout)?;
            self.act(Action::Examine);
        }
        Ok(())
    }

    fn pack_listed(&mut self, arena: &'a Bump, layout: Layout) -> Result<(), SearchError> {
        let before = self.effort();
        let shape = self.policy.shape(self.listed_size());
        self.spend(choice::packing_effort(&self.plan, shape, layout));
        if layout.has_masks() {
            self.note_run(Technique::Slots, before);
        }
        self.bits.pack(arena, &self.plan, layout, &self.live, &self.open)
    }
}
