//! Cover cuts. Options that together outweigh an item's room cannot all be taken.
//!
//! Each other option of the item is then *lifted* into the cut, one after another, with the largest
//! coefficient that keeps it true (Gu, Nemhauser and Savelsbergh). A cut holds for the whole problem.

use super::model::Cut;
use crate::kernel::View;
use crate::problem::OptionId;
use hashbrown::HashMap;

/// Lifting takes an item's options times the cut's bound, so cuts with a higher one are given up.
const HIGHEST_BOUND: usize = 200;

#[derive(Clone, Copy)]
struct Member {
    option: u32,
    weight: u64,
    /// How much of it the fractional cover takes.
    value: f64,
}

/// Cuts that the `support`, given as (column, value), breaks. Also returns the effort.
pub(super) fn find(view: View<'_>, support: &[(u32, f64)]) -> (Vec<Cut>, u64) {
    let matrix = view.matrix;
    let heaviest = view.matrix.heaviest();
    if heaviest.is_empty() {
        return (Vec::new(), 0);
    }
    let taken = view.taken.iter().map(|option| (option.0, 1.0));
    let values: HashMap<_, _> = taken.chain(support.iter().copied()).collect();
    let mut columns = vec![Vec::new(); matrix.item_count()];
    for OptionId(option) in matrix.options() {
        let value = values.get(&option).copied().unwrap_or(0.0);
        let uses = matrix.uses_of(OptionId(option)).filter(|(item, _)| heaviest[item.index()] > 1);
        uses.for_each(|(item, weight)| {
            columns[item.index()].push(Member { option, weight: weight.into(), value })
        });
    }
    let mut effort = 20 * matrix.entries.len() as u64;
    let cuts = view.open.iter().filter_map(|open| {
        let members = &mut columns[open.item.index()];
        let room = matrix.bounds(open.item).1.into();
        let cut = lifted_cover(members, room)?;
        effort += members.len() as u64 * (30 + u64::from(cut.most));
        let sum: f64 = cut
            .options
            .iter()
            .map(|(option, times)| values.get(option).unwrap_or(&0.0) * f64::from(*times))
            .sum();
        (sum > f64::from(cut.most) + 0.02).then_some(cut)
    });
    (cuts.collect(), effort)
}

fn lifted_cover(members: &mut Vec<Member>, room: u64) -> Option<Cut> {
    members.retain(|member| member.weight <= room);
    members.sort_by(|one, other| {
        other.value.total_cmp(&one.value).then(other.weight.cmp(&one.weight))
    });
    let mut total = 0;
    let last = members.iter().take_while(|it| it.value > 0.0).position(|it| {
        total += it.weight;
        total > room
    })?;
    // The cover keeps only the members that it needs. Those that are whole start as if they were taken.
    let mut cover = Vec::new();
    let mut whole = Vec::new();
    let mut others = Vec::new();
    for (place, &member) in members.iter().enumerate().rev() {
        if place > last {
            others.push(member);
        } else if total - member.weight > room {
            total -= member.weight;
            others.push(member);
        } else if member.value > 1.0 - 1e-6 && !cover.is_empty() {
            whole.push(member);
        } else {
            cover.push(member);
        }
    }
    let room = room.checked_sub(whole.iter().map(|member| member.weight).sum())?;
    let mut lifting = Lifting {
        cut: Cut { options: Vec::new(), most: cover.len() as u32 - 1 },
        least: vec![0],
        room,
    };
    cover.into_iter().try_for_each(|member| lifting.add(member, 1))?;
    let (early, late): (Vec<_>, Vec<_>) =
        others.into_iter().rev().partition(|it| it.value > 0.0 && it.weight <= room);
    early.into_iter().try_for_each(|member| lifting.lift_up(member))?;
    whole.into_iter().try_for_each(|member| lifting.lift_down(member))?;
    late.into_iter().try_for_each(|member| lifting.lift_up(member))?;
    Some(lifting.cut)
}

/// A cut that is true of the options that it has seen, within so much room.
struct Lifting {
    cut: Cut,
    /// By sum of coefficients, the least weight that gives at least that.
    least: Vec<u64>,
    room: u64,
}

impl Lifting {
    /// The highest sum of coefficients that fits.
    fn most_within(&self, room: u64) -> u32 {
        self.least.partition_point(|&weight| weight <= room) as u32 - 1
    }

    fn add(&mut self, member: Member, times: u32) -> Option<()> {
        if times > 0 {
            self.cut.options.push((member.option, times));
            self.least
                .resize((self.least.len() + times as usize).min(HIGHEST_BOUND + 2), u64::MAX / 2);
            for sum in (1..self.least.len()).rev() {
                self.least[sum] = self.least[sum]
                    .min(self.least[sum.saturating_sub(times as usize)] + member.weight);
            }
        }
        (self.cut.most as usize <= HIGHEST_BOUND).then_some(())
    }

    /// Lets in an option that was left out.
    fn lift_up(&mut self, member: Member) -> Option<()> {
        self.add(member, self.cut.most - self.most_within(self.room - member.weight))
    }

    /// Lets go of an option that was taken.
    fn lift_down(&mut self, member: Member) -> Option<()> {
        self.room += member.weight;
        let times = self.most_within(self.room).saturating_sub(self.cut.most);
        self.cut.most += times;
        self.add(member, times)
    }
}
