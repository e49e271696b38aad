//! A conflict in a rules file. Each group has a line, and sums are in the user's own units.

use super::{Explanation, MOST_GROUPS};
use crate::format::cover_file::bounds::{Steps, tidy};
use crate::format::cover_file::{printable, rules};
use dlx::{Decimal, ItemId, ItemKind, Shortage};
use std::io::{self, Write};

impl Explanation<'_> {
    /// As [`write_text`](Self::write_text), for items whose names are phrases.
    pub(in crate::answer) fn write_for_rules(&self, out: &mut impl Write) -> io::Result<()> {
        self.write_opening(out)?;
        self.write_lines(out, self.items.iter().map(|&item| (item, self.demand(item))))?;
        self.shortage.map_or(Ok(()), |shortage| self.write_sums(out, shortage))?;
        self.parity.map_or(Ok(()), |parity| self.write_parity(out, parity))
    }

    fn demand(&self, item: ItemId) -> String {
        let amount = |steps| Steps((self.steps)(item)).amount(steps);
        match self.bounds(item) {
            _ if self.problem.item_kind(item) == ItemKind::Secondary => "all the same".into(),
            (min, max) if min == max && max > 0 => format!("exactly {}", amount(min)),
            (0, max) => format!("at most {}", amount(max)),
            (min, u32::MAX) => format!("at least {}", amount(min)),
            (min, max) => format!("{} to {}", amount(min), amount(max)),
        }
    }

    fn write_lines(
        &self,
        out: &mut impl Write,
        mut lines: impl ExactSizeIterator<Item = (ItemId, String)>,
    ) -> io::Result<()> {
        for (item, text) in lines.by_ref().take(MOST_GROUPS) {
            writeln!(out, "  {}: {text}", printable(&(self.item_name)(item)))?;
        }
        if lines.len() > 0 { writeln!(out, "  and {} more", lines.len()) } else { Ok(()) }
    }

    /// The counting argument. Its unit is that of the item that counts for least, such as an hour.
    fn write_sums(&self, out: &mut impl Write, shortage: &Shortage) -> io::Result<()> {
        let Shortage { needs, gives, needed, given, .. } = shortage;
        let used = rules::sums(self.problem, self.taken.iter().copied());
        let worth = |&(item, points): &(ItemId, u64)| {
            Decimal::from(points) * Decimal::from((self.steps)(item))
        };
        let Some(unit) = needs.iter().chain(gives).map(worth).filter(|it| !it.is_zero()).min()
        else {
            return Ok(());
        };
        let line = |term: &(ItemId, u64), bound: u32| {
            let amount =
                Steps((self.steps)(term.0)).amount(bound.saturating_sub(used[term.0.index()]));
            let each = worth(term) / unit;
            let product =
                || format!("{amount} × {} = {}", tidy(each), tidy(amount.saturating_mul(each)));
            (term.0, if each == Decimal::ONE { amount.to_string() } else { product() })
        };
        let [needed, given] = [needed, given].map(|&points| tidy(Decimal::from(points) / unit));
        writeln!(
            out,
            "\nThe numbers do not add up{}. These need at least {needed}:",
            self.after_taken()
        )?;
        self.write_lines(out, needs.iter().map(|term| line(term, self.bounds(term.0).0)))?;
        if gives.is_empty() {
            writeln!(out, "But all their choices together give at most {given}.")?;
        } else {
            writeln!(out, "But their choices also use up these, and so give at most {given}:")?;
            self.write_lines(out, gives.iter().map(|term| line(term, self.bounds(term.0).1)))?;
        }
        writeln!(out, "That is {} too few.", (needed - given).normalize())
    }
}
