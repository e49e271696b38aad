//! The LU factors of the simplex's basis, with the update of Forrest and Tomlin (1972).
//!
//! Vectors are indexed by *position*. Position `k` stands for both the row and the column of the
//! `k`-th pivot, so L is lower and U upper triangular. When a column is replaced, its position is
//! retired and a new one is added at the end, with a *row operation* (an eta row) that clears the
//! old row of U.
//!
//! The usual update edits U in place. Ours only appends, so strong branching can undo its updates
//! by truncating.

use super::elimination::{ActiveSubmatrix, Cell};

/// Smaller values are dropped from the factors.
const NEGLIGIBLE: f64 = 1e-12;

/// Sparse vectors, one after another, each with the position that it belongs to.
#[derive(Default)]
struct Vectors {
    /// Each one's position, and the span of its cells.
    heads: Vec<(u32, u32, u32)>,
    cells: Vec<Cell>,
}

impl Vectors {
    fn push(&mut self, position: usize, cells: impl Iterator<Item = Cell>) {
        let start = self.cells.len() as u32;
        self.cells.extend(cells);
        self.heads.push((position as u32, start, self.cells.len() as u32));
    }

    fn truncate(&mut self, count: usize) {
        self.heads.truncate(count);
        self.cells.truncate(self.heads.last().map_or(0, |head| head.2 as usize));
    }

    #[inline(always)]
    fn from(
        &self,
        first: usize,
    ) -> impl DoubleEndedIterator<Item = (usize, &[Cell])> + ExactSizeIterator {
        (self.heads[first..].iter()).map(|&(position, start, end)| {
            (position as usize, &self.cells[start as usize..end as usize])
        })
    }
}

#[inline(always)]
fn dot(cells: &[Cell], vector: &[f64]) -> f64 {
    cells.iter().map(|&(position, value)| value * vector[position as usize]).sum()
}

#[inline(always)]
fn subtract(vector: &mut [f64], times: f64, cells: &[Cell]) {
    cells.iter().for_each(|&(position, value)| vector[position as usize] -= times * value);
}

fn cells_of(vector: &[f64]) -> impl Iterator<Item = Cell> {
    (0..).zip(vector.iter().copied()).filter(|cell| cell.1.abs() > NEGLIGIBLE)
}

/// The column at a position of a new basis.
#[derive(Clone, Copy)]
pub(super) enum BasicColumn {
    /// The unit column of this row.
    Slack(u32),
    /// The column at this place among those offered.
    Offered(u32),
}

#[derive(Default)]
pub(super) struct Factor {
    pub position_of_row: Vec<u32>,
    lower: Vectors,
    /// The columns of U without their diagonals, from the first position that is not a slack's.
    upper: Vectors,
    slacks: usize,
    /// One over each diagonal entry of U, or 0 at a retired position.
    inverses: Vec<f64>,
    operations: Vectors,
    /// The entry of `inverses` that each update retired.
    retired: Vec<f64>,
    /// What the next update needs from the last solves: its column of U, and its row operation.
    spike: Vec<f64>,
    row: Vec<f64>,
    elimination: ActiveSubmatrix,
    pub effort: u64,
}

impl Factor {
    /// The length of a vector: the rows, and one more for each update.
    pub fn len(&self) -> usize {
        self.inverses.len()
    }

    pub fn updates(&self) -> usize {
        self.retired.len()
    }

    /// The work of one solve, at most.
    pub fn size(&self) -> usize {
        self.len() + self.lower.cells.len() + self.upper.cells.len() + self.operations.cells.len()
    }

    /// Makes a basis from the slacks of the rows that are not tight and as many of the offered
    /// columns as are independent. Rows that are left over get their slacks too.
    pub fn build(
        &mut self,
        offered: impl ExactSizeIterator<Item = impl Iterator<Item = Cell>>,
        is_tight: &[bool],
    ) -> Vec<BasicColumn> {
        let mut pivots = Vec::new();
        for vectors in [&mut self.lower, &mut self.upper, &mut self.operations] {
            vectors.truncate(0);
        }
        self.retired.clear();
        self.elimination.start(offered, is_tight);
        while let Some(pivot) = self.elimination.next() {
            if !self.elimination.multipliers.is_empty() {
                self.lower.push(pivot.row as usize, self.elimination.multipliers.iter().copied());
            }
            pivots.push(pivot);
        }
        let mut has_pivot = vec![false; is_tight.len()];
        pivots.iter().for_each(|pivot| has_pivot[pivot.row as usize] = true);
        let rows = || 0..is_tight.len() as u32;
        let loose = rows().filter(|&row| !is_tight[row as usize]);
        let left_over = rows().filter(|&row| is_tight[row as usize] && !has_pivot[row as usize]);

        self.slacks = loose.clone().count();
        self.position_of_row.resize(is_tight.len(), 0);
        let order =
            loose.clone().chain(pivots.iter().map(|pivot| pivot.row)).chain(left_over.clone());
        order.zip(0..).for_each(|(row, position)| self.position_of_row[row as usize] = position);
        let position = |row: u32| self.position_of_row[row as usize];
        self.lower.heads.iter_mut().for_each(|head| head.0 = position(head.0));
        self.lower.cells.iter_mut().for_each(|cell| cell.0 = position(cell.0));
        self.inverses.clear();
        self.inverses.resize(self.slacks, 1.0);
        for pivot in &pivots {
            let cells = self.elimination.upper[pivot.column as usize].iter();
            self.upper.push(self.inverses.len(), cells.map(|&(row, value)| (position(row), value)));
            self.inverses.push(1.0 / pivot.value);
        }
        while self.inverses.len() < is_tight.len() {
            self.upper.push(self.inverses.len(), std::iter::empty());
            self.inverses.push(1.0);
        }
        self.effort += self.elimination.effort + 4 * self.size() as u64;
        let offered = pivots.iter().map(|pivot| BasicColumn::Offered(pivot.column));
        loose
            .map(BasicColumn::Slack)
            .chain(offered)
            .chain(left_over.map(BasicColumn::Slack))
            .collect()
    }

    /// FTRAN: turns a column, given at the positions of its rows, into its combination of the basic
    /// columns. With `is_entering`, it keeps the spike for the next update.
    pub fn solve(&mut self, vector: &mut [f64], is_entering: bool) {
        let mut work =
            self.operations.cells.len() + self.lower.heads.len() + self.upper.heads.len();
        for (position, cells) in self.lower.from(0) {
            if vector[position] != 0.0 {
                subtract(vector, vector[position], cells);
                work += 4 + cells.len();
            }
        }
        for ((old, cells), new) in self.operations.from(0).zip(self.position_of_row.len()..) {
            vector[new] = std::mem::take(&mut vector[old]) - dot(cells, vector);
        }
        if is_entering {
            self.spike.clear();
            self.spike.extend_from_slice(vector);
        }
        for (position, cells) in self.upper.from(0).rev() {
            let value = vector[position] * self.inverses[position];
            if value.abs() > NEGLIGIBLE {
                vector[position] = value;
                subtract(vector, value, cells);
                work += 4 + cells.len();
            } else {
                vector[position] = 0.0;
            }
        }
        // Retired slacks have no column in U, so the loop has not cleared them.
        self.operations.heads.iter().for_each(|head| vector[head.0 as usize] = 0.0);
        self.effort += work as u64;
    }

    /// BTRAN: solves with the transpose, from a value for each basic column to one for each row.
    /// The values before position `first` must be 0.
    pub fn solve_transposed(&mut self, vector: &mut [f64], first: usize) {
        for (position, cells) in self.upper.from(first.saturating_sub(self.slacks)) {
            vector[position] = (vector[position] - dot(cells, vector)) * self.inverses[position];
        }
        self.row.clear();
        self.row.extend_from_slice(vector);
        let rows = self.position_of_row.len();
        for (update, (old, cells)) in self.operations.from(0).enumerate().rev() {
            let value = std::mem::take(&mut vector[rows + update]);
            vector[old] = value;
            if value != 0.0 {
                subtract(vector, value, cells);
            }
        }
        for (position, cells) in self.lower.from(0).rev() {
            vector[position] -= dot(cells, vector);
        }
        self.effort += self.size() as u64;
    }

    /// Replaces the column at `position` by the last one that was entering. The last transposed
    /// solve must have been of that position's unit vector. `pivot` is the entry where they meet.
    pub fn update(&mut self, position: usize, pivot: f64) {
        let inverse = std::mem::take(&mut self.inverses[position]);
        self.retired.push(inverse);
        self.row[position] = 0.0;
        self.spike[position] = 0.0;
        self.operations
            .push(position, cells_of(&self.row).map(|(at, value)| (at, -value / inverse)));
        self.upper.push(self.inverses.len(), cells_of(&self.spike));
        self.inverses.push(inverse / pivot);
        self.effort += 2 * self.len() as u64;
    }

    /// Undoes all but the first `updates` updates.
    pub fn undo_to(&mut self, updates: usize) {
        for (update, inverse) in self.retired.drain(updates..).enumerate() {
            self.inverses[self.operations.heads[updates + update].0 as usize] = inverse;
        }
        self.inverses.truncate(self.position_of_row.len() + updates);
        self.upper.truncate(self.inverses.len() - self.slacks);
        self.operations.truncate(updates);
    }
}
