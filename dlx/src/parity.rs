//! Parity: the equations of the items whose sums are fixed, solved modulo 2 or 3.
//!
//! A *combination* gives each such item some points. At first there is one for each item. Elimination
//! then takes the options in turn, and makes all combinations give the option no points, but for at
//! most one, which becomes that option's own. One that is still nobody's at the end gives no points
//! to any solution, so if the items' needs have some, there is no solution.

use crate::adjacency::Adjacency;
use crate::path::Change;
use crate::problem::{ItemId, Matrix, OptionId};

/// In these, each number is its own inverse.
pub(crate) const MODULI: [u8; 2] = [2, 3];

/// The work grows with the cube of the items, and beyond this many it would never end in time.
const MOST_ITEMS: usize = 4096;

pub(crate) enum Conclusion {
    /// The points of some items. Each option has a multiple of the modulus, and their needs do not.
    Refuted(Vec<(ItemId, u8)>),
    /// The options that are in no solution, and those that are in all.
    Settled(Change),
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Nobody,
    /// Only this option has a point, so the needs say whether it is taken.
    Only(OptionId),
    /// It can tell nothing.
    Several,
}

pub(crate) struct Elimination {
    modulus: u8,
    /// The items, with what they need.
    items: Vec<(ItemId, u32)>,
    /// The options, and the places in `items` of each one's, with their weights.
    options: Vec<OptionId>,
    columns: Adjacency,
    /// For each item, its points in each combination.
    points: Vec<u8>,
    owners: Vec<Owner>,
    next_option: usize,
}

/// Adds a row to a sum so many times.
#[inline]
fn add(sum: &mut [u8], row: &[u8], times: u8, modulus: u8) {
    for _ in 0..times {
        for (sum, points) in sum.iter_mut().zip(row) {
            let total = sum.wrapping_add(*points);
            *sum = total.min(total.wrapping_sub(modulus));
        }
    }
}

impl Elimination {
    /// `None` if there are no items, or too many for so many bytes.
    pub fn new(
        matrix: &Matrix,
        items: Vec<(ItemId, u32)>,
        options: Vec<OptionId>,
        modulus: u8,
        bytes: usize,
    ) -> Option<Self> {
        let count = items.len();
        if !(1..=MOST_ITEMS).contains(&count) || count * count + 8 * matrix.entries.len() > bytes {
            return None;
        }
        let mut places = vec![None; matrix.item_count()];
        let mut points = vec![0; count * count];
        for (place, (item, _)) in items.iter().enumerate() {
            places[item.index()] = Some(place as u32);
            points[place * count + place] = 1;
        }
        let mut columns = Adjacency::default();
        columns.clear();
        for uses in options.iter().map(|&option| matrix.uses_of(option)) {
            columns
                .push_weighted(uses.filter_map(|(it, units)| Some((places[it.index()]?, units))));
        }
        let owners = vec![Owner::Nobody; count];
        Some(Self { modulus, items, options, columns, points, owners, next_option: 0 })
    }

    /// Works for about this effort. Returns the effort, and the conclusion once there is one.
    pub fn advance(&mut self, effort: u64) -> (u64, Option<Conclusion>) {
        let mut spent = 0;
        while spent < effort {
            let row_effort = 4 + self.owners.len() as u64 / 16;
            if self.next_option == self.options.len() || self.owners.is_empty() {
                return (spent + self.items.len() as u64 * row_effort, Some(self.conclude()));
            }
            spent += row_effort * self.eliminate_next();
            self.next_option += 1;
            if self.next_option.is_multiple_of(64) {
                spent += self.drop_useless();
            }
        }
        (spent, None)
    }

    /// Drops the combinations that several options have, once those are most. Returns the effort.
    fn drop_useless(&mut self) -> u64 {
        let useless = self.owners.iter().filter(|&&owner| owner == Owner::Several).count();
        if 2 * useless <= self.owners.len() {
            return 0;
        }
        let effort = self.points.len() as u64;
        let mut owners = self.owners.iter().cycle();
        self.points.retain(|_| owners.next() != Some(&Owner::Several));
        self.owners.retain(|&owner| owner != Owner::Several);
        effort
    }

    /// The points that each combination gives to so many units of the items at these places.
    fn points_of(&self, units: impl Iterator<Item = (u32, u32)>) -> Vec<u8> {
        let count = self.owners.len();
        let mut sum = vec![0; count];
        for (place, units) in units {
            let row = &self.points[place as usize * count..][..count];
            add(&mut sum, row, (units % u32::from(self.modulus)) as u8, self.modulus);
        }
        sum
    }

    /// Returns about the number of rows that it has added.
    fn eliminate_next(&mut self) -> u64 {
        let option = self.next_option as u32;
        let modulus = self.modulus;
        let mut sum = self.points_of(self.columns.edges(option));
        let mut rows = 8 + self.columns.of(option).len() as u64;
        let is_free = |(&points, &owner): (&u8, &Owner)| points != 0 && owner == Owner::Nobody;
        let Some(own) = sum.iter().zip(&self.owners).position(is_free) else {
            let shared = self.owners.iter_mut().zip(sum).filter(|(_, points)| *points != 0);
            shared.for_each(|(owner, _)| *owner = Owner::Several);
            return rows;
        };
        self.owners[own] = Owner::Only(self.options[self.next_option]);
        let inverse = std::mem::take(&mut sum[own]);
        for row in self.points.chunks_exact_mut(sum.len()).filter(|row| row[own] != 0) {
            row[own] = row[own] * inverse % modulus;
            let times = modulus - row[own];
            add(row, &sum, times, modulus);
            rows += u64::from(times);
        }
        rows + 32
    }

    fn conclude(&self) -> Conclusion {
        let needs = self.points_of((0..).zip(self.items.iter().map(|item| item.1)));
        let mut step = Change::default();
        for (combination, (&owner, &points)) in self.owners.iter().zip(&needs).enumerate() {
            match (owner, points) {
                (Owner::Nobody, 1..) => {
                    let points = self.points[combination..].iter().step_by(needs.len());
                    let terms = self.items.iter().map(|item| item.0).zip(points.copied());
                    return Conclusion::Refuted(terms.filter(|term| term.1 != 0).collect());
                }
                (Owner::Only(option), 1) => step.taken.push(option),
                (Owner::Only(option), _) => step.ruled_out.push(option),
                _ => {}
            }
        }
        Conclusion::Settled(step)
    }
}
