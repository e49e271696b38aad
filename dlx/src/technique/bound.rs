//! A lower bound on the cost of covering a residue, by Lagrangian relaxation.
//!
//! Give each item a price, and let an option's *reduced cost* be its cost less the prices of its
//! uncoloured items. A cover costs the sum of its reduced costs plus each price times the options
//! that the item gets. So it costs at least the sum of all negative reduced costs, plus each price
//! times the item's need (or its room, if the price is negative). Any prices give a true bound;
//! subgradient steps move them towards the best, which is that of the linear relaxation.

use crate::kernel::Residue;
use crate::problem::{Matrix, OptionId};
use num_integer::Integer;

const NO_ROW: u32 = u32::MAX;

/// Keeping some of the last direction damps the zigzag of plain subgradients.
const MOMENTUM: f64 = 0.6;

/// An item of the residue that is being bounded.
#[derive(Clone, Copy)]
struct Row {
    item: u32,
    need: f64,
    room: f64,
    best_price: f64,
    direction: f64,
}

pub(crate) struct Relaxation {
    /// Every cost is a multiple of this.
    pub unit: u64,
    /// Covers all rounding in the residue at hand, relative to the magnitudes of the bound's terms.
    rounding: f64,
    /// By item. A node starts from its parent's.
    prices: Vec<f64>,
    /// Items and the prices that they had before.
    undo: Vec<(u32, f64)>,
    /// By option, as of the last bound that included it, less a margin for rounding.
    reduced: Vec<f64>,
    row_of_item: Vec<u32>,
    rows: Vec<Row>,
    /// By row: the price on trial, and how many options with a negative reduced cost have it.
    trial: Vec<f64>,
    usage: Vec<f64>,
    /// For each live option, its cost and the end of its rows in `links`.
    options: Vec<(f64, u32)>,
    links: Vec<u32>,
}

impl Relaxation {
    pub fn new(matrix: &Matrix) -> Self {
        Self {
            unit: matrix.costs.iter().fold(0, |unit, cost| cost.gcd(&unit)).max(1),
            rounding: 0.0,
            prices: vec![0.0; matrix.item_count()],
            undo: Vec::new(),
            reduced: vec![0.0; matrix.option_count()],
            row_of_item: vec![NO_ROW; matrix.item_count()],
            rows: Vec::new(),
            trial: Vec::new(),
            usage: Vec::new(),
            options: Vec::new(),
            links: Vec::new(),
        }
    }

    /// The effort of one step on this residue.
    pub fn step_effort(residue: &Residue<'_>) -> f32 {
        let journal = &residue.journal;
        journal.live_count as f32 * (2.0 + residue.plan.mean_length)
            + 6.0 * journal.open_count as f32
    }

    pub fn mark(&self) -> usize {
        self.undo.len()
    }

    /// Goes back to the prices at a [`Self::mark`].
    pub fn rewind(&mut self, mark: usize) {
        for (item, price) in self.undo.drain(mark..).rev() {
            self.prices[item as usize] = price;
        }
    }

    /// What taking the option adds, at least, to the last bound.
    #[inline]
    pub fn surcharge(&self, option: OptionId) -> f64 {
        self.reduced[option.index()].max(0.0)
    }

    #[inline]
    pub fn reduced_cost(&self, option: OptionId) -> f64 {
        self.reduced[option.index()]
    }

    /// A cost that no cover of the residue is below, after up to `steps` steps. It stops early
    /// above `budget`. Leaves the live options listed in the residue.
    pub fn bound(&mut self, residue: &mut Residue<'_>, budget: f64, steps: u32, cold: bool) -> f64 {
        self.read(residue);
        // A sum of n terms is off by less than n epsilons of their magnitudes.
        self.rounding = 4.0 * (2 * self.rows.len() + self.options.len()) as f64 * f64::EPSILON;
        if cold {
            self.share_out_costs();
        }
        let (best, taken) = self.climb(budget, steps, cold);
        residue.journal.effort += (Self::step_effort(residue) * (taken + 4) as f32) as u64;
        if best > budget {
            return best;
        }
        for (row, trial) in self.rows.iter().zip(&mut self.trial) {
            *trial = row.best_price;
            let price = &mut self.prices[row.item as usize];
            if *price != row.best_price {
                self.undo.push((row.item, std::mem::replace(price, row.best_price)));
            }
        }
        let mut start = 0;
        for (live, &(cost, end)) in residue.live.iter().zip(&self.options) {
            let prices =
                self.links[start..end as usize].iter().map(|&row| self.trial[row as usize]);
            self.reduced[live.option.index()] = cost * (1.0 - self.rounding) - prices.sum::<f64>();
            start = end as usize;
        }
        best
    }

    fn read(&mut self, residue: &mut Residue<'_>) {
        residue.list_options();
        residue.list_items();
        for row in self.rows.drain(..) {
            self.row_of_item[row.item as usize] = NO_ROW;
        }
        let Self { prices, row_of_item, rows, .. } = self;
        let mut row_for = |item: u32, need: u32, room: u32| {
            let row = &mut row_of_item[item as usize];
            if *row == NO_ROW {
                *row = rows.len() as u32;
                let (need, room, best_price) = (need.into(), room.into(), prices[item as usize]);
                rows.push(Row { item, need, room, best_price, direction: 0.0 });
            }
            *row
        };
        for open in &residue.open {
            row_for(open.item.0, open.need, open.room.min(open.options));
        }
        let matrix = &*residue.plan.matrix;
        self.options.clear();
        self.links.clear();
        for live in &residue.live {
            let items =
                matrix.entries_of(live.option).iter().filter_map(|entry| entry.plain_item());
            self.links.extend(items.map(|item| row_for(item.0, 0, 1)));
            self.options.push((matrix.cost(live.option) as f64, self.links.len() as u32));
        }
    }

    /// First prices: each needy item gets the least share that any of its options has for it.
    fn share_out_costs(&mut self) {
        for row in &mut self.rows {
            row.best_price = if row.need > 0.0 { f64::INFINITY } else { 0.0 };
        }
        let mut start = 0;
        for &(cost, end) in &self.options {
            let links = &self.links[std::mem::replace(&mut start, end as usize)..end as usize];
            let needy = links.iter().filter(|&&row| self.rows[row as usize].need > 0.0).count();
            for &row in links {
                let price = &mut self.rows[row as usize].best_price;
                *price = price.min(cost / needy.max(1) as f64);
            }
        }
    }

    /// The best bound found, whose prices are left in the rows, and the number of steps taken.
    fn climb(&mut self, budget: f64, steps: u32, cold: bool) -> (f64, u32) {
        self.trial.clear();
        self.trial.extend(self.rows.iter().map(|row| row.best_price));
        let mut best = self.evaluate();
        let mut value = best;
        // Each step aims this far above the best bound.
        let mut reach = if cold { self.first_reach(best) } else { f64::INFINITY };
        reach = reach.min(budget + self.unit as f64 - best);
        let patience = if cold { 10 } else { 3 };
        let mut failures = 0;
        for step in 0..steps {
            if best > budget || !self.step(best + reach - value) {
                return (best, step);
            }
            value = self.evaluate();
            if value > best {
                (best, failures) = (value, 0);
                for (row, &price) in self.rows.iter_mut().zip(&self.trial) {
                    row.best_price = price;
                }
            } else {
                failures += 1;
                if failures % patience == 0 {
                    reach /= 2.0;
                }
                if failures == 8 * patience {
                    return (best, step);
                }
            }
        }
        (best, steps)
    }

    fn first_reach(&self, bound: f64) -> f64 {
        let costs: f64 = self.options.iter().map(|&(cost, _)| cost).sum();
        bound.abs() / 2.0 + costs / self.options.len() as f64
    }

    /// The bound for the prices on trial.
    fn evaluate(&mut self) -> f64 {
        self.usage.clear();
        self.usage.resize(self.rows.len(), 0.0);
        let (mut bound, mut magnitude, mut start) = (0.0, 0.0, 0);
        for &(cost, end) in &self.options {
            let links = &self.links[std::mem::replace(&mut start, end as usize)..end as usize];
            let reduced = links.iter().fold(cost, |cost, &row| cost - self.trial[row as usize]);
            if reduced < 0.0 {
                bound += reduced;
                links.iter().for_each(|&row| self.usage[row as usize] += 1.0);
            }
        }
        for ((row, &price), usage) in self.rows.iter().zip(&self.trial).zip(&self.usage) {
            bound += price * if price > 0.0 { row.need } else { row.room };
            magnitude += price.abs() * (row.room + usage);
        }
        bound - self.rounding * magnitude
    }

    /// Moves the prices on trial so as to gain `gain`, unless they are the best there are.
    fn step(&mut self, gain: f64) -> bool {
        let (mut length, mut slope) = (0.0, 0.0);
        for ((row, &price), &usage) in self.rows.iter_mut().zip(&self.trial).zip(&self.usage) {
            let wanted = match price {
                0.0 => usage.max(row.need).min(row.room),
                ..0.0 => row.room,
                _ => row.need,
            };
            row.direction = wanted - usage + MOMENTUM * row.direction;
            length += row.direction * row.direction;
            slope += (wanted - usage).abs();
        }
        let scale = gain / length.max(1.0);
        if slope == 0.0 || !scale.is_finite() {
            return false;
        }
        for (row, price) in self.rows.iter().zip(&mut self.trial) {
            let moved = *price + scale * row.direction;
            // The bound has a corner at 0 where need and room differ.
            *price = if row.need != row.room && moved * *price < 0.0 { 0.0 } else { moved };
        }
        true
    }
}
