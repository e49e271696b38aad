//! Gaussian elimination modulo 2 or 3, on the equations of the items whose sums are fixed.
//!
//! It finds colouring arguments, such as those that show a board to have no tiling. SAT solvers do
//! the like on XOR constraints, but we run it only on a whole problem, and not within a search.
//!
//! A *combination* of the equations gives each item some *points*, its coefficient. At first there
//! is one combination for each item. Elimination takes the options in turn. It picks a combination
//! as the option's pivot, and makes the option score 0 in all the others. At the end:
//!
//! - a combination that was never a pivot gives every option 0, so there is no solution if it gives
//!   the items' needs anything else;
//! - a combination in which only one option scores says whether that option is taken.
//!
//! Only the combinations are stored, and not the reduced matrix. So the memory is quadratic in the
//! items, however many options there are.

use crate::adjacency::Adjacency;
use crate::path::Change;
use crate::problem::{ItemId, Matrix, OptionId};

/// Modulo these primes, each number but 0 is its own inverse, so elimination needs no division.
pub(crate) const MODULI: [u8; 2] = [2, 3];

/// The work grows with the cube of the items, and beyond this many it would never end in time.
const MOST_ITEMS: usize = 4096;

/// Counting the useless combinations takes a pass over them, so it is done once in this many
/// options.
const DROP_INTERVAL: usize = 64;

pub(crate) enum Conclusion {
    /// The points of some items. Every option scores a multiple of the modulus, but their needs do
    /// not.
    Refuted(Vec<(ItemId, u8)>),
    /// The options that are in no solution, and those that are in all.
    Settled(Change),
}

/// Which of the options so far score in a combination.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Nobody,
    /// Only this option scores, and it scores 1. So the needs say whether it is taken.
    Only(OptionId),
    /// The combination can settle nothing, and may be dropped.
    Several,
}

/// A resumable elimination for one modulus.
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

/// Adds a row to a sum so many times. The minimum reduces each entry without a division or a jump,
/// so the loop vectorises.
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
            if self.next_option.is_multiple_of(DROP_INTERVAL) {
                spent += self.drop_useless();
            }
        }
        (spent, None)
    }

    /// Drops the combinations in which several options score, once they are the majority. Returns
    /// the effort.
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

    /// Eliminates the next option. Returns the work, in additions of a row.
    fn eliminate_next(&mut self) -> u64 {
        let option = self.next_option as u32;
        let modulus = self.modulus;
        let mut sum = self.points_of(self.columns.edges(option));
        let mut rows = 8 + self.columns.of(option).len() as u64;
        let is_free = |(&points, &owner): (&u8, &Owner)| points != 0 && owner == Owner::Nobody;
        let Some(pivot) = sum.iter().zip(&self.owners).position(is_free) else {
            let shared = self.owners.iter_mut().zip(sum).filter(|(_, points)| *points != 0);
            shared.for_each(|(owner, _)| *owner = Owner::Several);
            return rows;
        };
        self.owners[pivot] = Owner::Only(self.options[self.next_option]);
        let inverse = std::mem::take(&mut sum[pivot]);
        for row in self.points.chunks_exact_mut(sum.len()).filter(|row| row[pivot] != 0) {
            row[pivot] = row[pivot] * inverse % modulus;
            let times = modulus - row[pivot];
            add(row, &sum, times, modulus);
            rows += u64::from(times);
        }
        rows + 32
    }

    fn conclude(&self) -> Conclusion {
        let needs = self.points_of((0..).zip(self.items.iter().map(|item| item.1)));
        let mut change = Change::default();
        for (combination, (&owner, &points)) in self.owners.iter().zip(&needs).enumerate() {
            match (owner, points) {
                (Owner::Nobody, 1..) => {
                    let points = self.points[combination..].iter().step_by(needs.len());
                    let terms = self.items.iter().map(|item| item.0).zip(points.copied());
                    return Conclusion::Refuted(terms.filter(|term| term.1 != 0).collect());
                }
                (Owner::Only(option), 1) => change.taken.push(option),
                (Owner::Only(option), _) => change.ruled_out.push(option),
                _ => {}
            }
        }
        Conclusion::Settled(change)
    }
}
