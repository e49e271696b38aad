//! Killer cages as items and options.
//!
//! A cage has an item for each digit. Placing the digit in the cage covers it. The rest are covered
//! by one further option, which stands for a set of digits with the right sum, and covers those
//! that are *not* in the set. So a solution has one set, and covers and solutions match one to one.

use super::Rules;
use super::rules::sums_of;
use super::sums::{CageSums, Pair, SummedCells};
use dlx::{BuildError, Builder, ItemId};
use std::collections::{BTreeMap, BTreeSet};

/// A cage with more sets than this chooses its digits one at a time. On a 9×9 the most is 12.
const MOST_SETS: usize = 300;

/// The items of all cages, and the options that are still to be added for them.
pub(super) struct Cages {
    size: usize,
    /// What each placement covers, by its position among the options. Empty without cages.
    by_placement: Vec<Vec<ItemId>>,
    options: Vec<OptionDraft>,
}

#[derive(Default)]
struct OptionDraft {
    items: Vec<ItemId>,
    colours: Vec<(ItemId, dlx::ColourId)>,
}

/// What the digits from some digit on have yet to give: how many of them, and what sum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Remainder {
    count: u32,
    sum: u32,
}

impl Remainder {
    fn of(cage: &SummedCells, size: usize) -> Option<Self> {
        let rest = Self { count: cage.cells.len() as u32, sum: cage.sum.try_into().ok()? };
        rest.is_possible(1, size).then_some(rest)
    }

    fn is_possible(self, digit: u32, size: usize) -> bool {
        self.count + digit <= size as u32 + 1
            && sums_of(self.count, digit..=size as u32).contains(&self.sum)
    }

    /// The choices for `digit` that can be completed: whether it is used, and what is left.
    fn choices(self, digit: u32, size: usize) -> impl Iterator<Item = (bool, Self)> {
        let less = self.count.checked_sub(1).zip(self.sum.checked_sub(digit));
        let used = less.map(|(count, sum)| (true, Self { count, sum }));
        (used.into_iter().chain([(false, self)]))
            .filter(move |(_, rest)| rest.is_possible(digit + 1, size))
    }
}

/// The cage's sets of digits, with bit d for digit d; `None` if they are too many.
fn sets(cage: &SummedCells, size: usize) -> Option<Vec<u32>> {
    let mut begun = Vec::from_iter(Remainder::of(cage, size).map(|rest| (0, rest)));
    for digit in 1..=size as u32 {
        let extend = |(set, rest): (u32, Remainder)| {
            rest.choices(digit, size)
                .map(move |(used, rest)| (set | u32::from(used) << digit, rest))
        };
        begun = begun.into_iter().flat_map(extend).collect();
        if begun.len() > MOST_SETS {
            return None;
        }
    }
    Some(begun.into_iter().map(|(set, _)| set).collect())
}

impl Cages {
    pub fn declare(builder: &mut Builder, rules: &Rules) -> Self {
        let size = rules.shape().size();
        let sums = CageSums::of(rules);
        let placements = if sums.cages.is_empty() { 0 } else { size.pow(3) };
        let by_placement = vec![Vec::new(); placements];
        let mut cages = Self { size, by_placement, options: Vec::new() };
        // Two cages in one house cannot both have a digit. These items let their sets clash.
        let mut claims = BTreeMap::new();
        for (index, cage) in sums.cages.iter().enumerate() {
            let name = format!("k{}", index + 1);
            match sets(cage, size) {
                Some(sets) => {
                    let houses = BTreeSet::from_iter(&cage.houses);
                    for &&house in &houses {
                        let item = |digit| builder.secondary(format!("h{}d{digit}", house + 1));
                        claims.entry(house).or_insert_with(|| (1..=size).map(item).collect());
                    }
                    let claims: Vec<_> = houses.iter().map(|house| &claims[house]).collect();
                    cages.add_sets(builder, &name, cage, &sets, &claims);
                }
                None if index < rules.cages().len() => cages.add_chain(builder, &name, cage),
                None => {}
            }
        }
        for (index, pair) in sums.pairs.iter().enumerate() {
            cages.add_pair(builder, &format!("p{}", index + 1), pair);
        }
        cages
    }

    /// The items that the placement at this position among the options covers.
    pub fn of(&self, placement: usize) -> &[ItemId] {
        self.by_placement.get(placement).map_or(&[], Vec::as_slice)
    }

    /// Adds the options that are no placements.
    pub fn add_options(self, builder: &mut Builder) -> Result<(), BuildError> {
        self.options.into_iter().try_for_each(|OptionDraft { items, colours }| {
            builder.option().items(items).colours(colours).add().map(drop)
        })
    }

    /// An item for each digit, which its placements in `cells` cover.
    fn digit_items(&mut self, builder: &mut Builder, name: &str, cells: &[usize]) -> Vec<ItemId> {
        let item = |digit| builder.primary(format!("{name}d{digit}"));
        let items: Vec<_> = (1..=self.size).map(item).collect();
        for &cell in cells {
            let placements = self.by_placement[cell * self.size..].iter_mut();
            placements.zip(&items).for_each(|(covered, &item)| covered.push(item));
        }
        items
    }

    fn add_sets(
        &mut self,
        builder: &mut Builder,
        name: &str,
        cage: &SummedCells,
        sets: &[u32],
        claims: &[&Vec<ItemId>],
    ) {
        let choice = builder.primary(name);
        let digits = self.digit_items(builder, name, &cage.cells);
        for set in sets {
            let mut items = vec![choice];
            for (index, &digit) in digits.iter().enumerate() {
                match set & 2 << index {
                    0 => items.push(digit),
                    _ => items.extend(claims.iter().map(|claim| claim[index])),
                }
            }
            self.options.push(OptionDraft { items, ..OptionDraft::default() });
        }
    }

    /// An option for each choice of each digit. Coloured links make each choice start from what the
    /// last one left. A 25×25 cage of 12 cells then has under 4,000 options instead of 75,000.
    /// A weight for each digit would be simpler, but sees dead ends far later: ten times the search.
    fn add_chain(&mut self, builder: &mut Builder, name: &str, cage: &SummedCells) {
        let digits = self.digit_items(builder, name, &cage.cells);
        let mut rests = BTreeSet::from_iter(Remainder::of(cage, self.size));
        let mut before = builder.secondary(format!("{name}l0"));
        for (digit, unused) in (1..).zip(digits) {
            let choice = builder.primary(format!("{name}s{digit}"));
            let after = builder.secondary(format!("{name}l{digit}"));
            for rest in std::mem::take(&mut rests) {
                for (used, left) in rest.choices(digit, self.size) {
                    let mut colour =
                        |rest: Remainder| builder.colour(format!("{}={}", rest.count, rest.sum));
                    let colours = vec![(before, colour(rest)), (after, colour(left))];
                    let items = [choice].into_iter().chain((!used).then_some(unused)).collect();
                    self.options.push(OptionDraft { items, colours });
                    rests.insert(left);
                }
            }
            before = after;
        }
    }

    /// The second cell covers the item of every digit but the one that it leaves for the first.
    fn add_pair(&mut self, builder: &mut Builder, name: &str, pair: &Pair) {
        let [(first, first_sign), (second, second_sign)] = pair.terms;
        let items = self.digit_items(builder, name, &[first]);
        for (own, covered) in (1..).zip(&mut self.by_placement[second * self.size..][..self.size]) {
            let fits = |other: i32| first_sign * other + second_sign * own == pair.sum;
            covered.extend((1..).zip(&items).filter(|&(other, _)| !fits(other)).map(|it| it.1));
        }
    }
}
