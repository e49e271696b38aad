//! Sparse Gaussian elimination, which makes the LU factors.
//!
//! Singleton columns and rows go first. Other pivots are chosen for sparsity after Markowitz
//! (1957), with threshold pivoting for stability. We search only a few of the shortest columns. A
//! column that depends on earlier ones is dropped, so any set of columns can be offered as a basis.

/// An entry of a sparse vector: its index and its value.
pub(super) type Cell = (u32, f64);

/// A pivot may be this much smaller than the largest in its column, if that keeps the rows sparse.
const THRESHOLD: f64 = 0.1;

/// Anything smaller is taken for a rounding error.
const TINY: f64 = 1e-9;

const NOWHERE: u32 = u32::MAX;

/// The search for a pivot stops after this many of the shortest columns, since more rarely give a
/// sparser one.
const SEARCHED_COLUMNS: usize = 4;

/// The part of the matrix that is not yet eliminated. Its buffers are reused for the next matrix.
#[derive(Default)]
pub(super) struct ActiveSubmatrix {
    columns: Vec<Vec<Cell>>,
    /// Each column's entries in the rows that have been eliminated.
    pub upper: Vec<Vec<Cell>>,
    /// The columns that are left in each row.
    rows: Vec<Vec<u32>>,
    /// The columns that may still have entries.
    unused: Vec<u32>,
    /// Columns and rows that were seen with a single entry. Such pivots need no arithmetic.
    single_columns: Vec<u32>,
    single_rows: Vec<u32>,
    place_of_row: Vec<u32>,
    /// The rest of the last pivot's column, divided by the pivot.
    pub multipliers: Vec<Cell>,
    pub effort: u64,
}

pub(super) struct Pivot {
    pub row: u32,
    pub column: u32,
    pub value: f64,
}

fn empty<T>(lists: &mut Vec<Vec<T>>, count: usize) {
    lists.resize_with(lists.len().max(count), Vec::new);
    lists[..count].iter_mut().for_each(Vec::clear);
}

impl ActiveSubmatrix {
    /// Starts on these columns. The rows that are not `is_open` count as eliminated already.
    pub fn start(
        &mut self,
        columns: impl ExactSizeIterator<Item = impl Iterator<Item = Cell>>,
        is_open: &[bool],
    ) {
        let count = columns.len();
        empty(&mut self.columns, count);
        empty(&mut self.upper, count);
        empty(&mut self.rows, is_open.len());
        self.place_of_row.resize(is_open.len(), NOWHERE);
        self.effort = 4 * is_open.len() as u64;
        for (column, rows) in columns.enumerate() {
            self.effort += 20;
            for (row, value) in rows {
                self.effort += 8;
                if is_open[row as usize] {
                    self.columns[column].push((row, value));
                    self.rows[row as usize].push(column as u32);
                } else {
                    self.upper[column].push((row, value));
                }
            }
        }
        self.unused.clear();
        self.unused.extend(0..count as u32);
        self.single_columns.clear();
        self.single_columns
            .extend((0..count as u32).rev().filter(|&it| self.columns[it as usize].len() == 1));
        self.single_rows.clear();
        self.single_rows
            .extend((0..is_open.len() as u32).filter(|&it| self.rows[it as usize].len() == 1));
    }

    /// Eliminates one row and one column, unless no column has a usable entry.
    pub fn next(&mut self) -> Option<Pivot> {
        let pivot = self.single_pivot().or_else(|| self.sparsest_pivot())?;
        self.eliminate(&pivot);
        Some(pivot)
    }

    fn single_pivot(&mut self) -> Option<Pivot> {
        while let Some(column) = self.single_columns.pop() {
            if let [(row, value)] = self.columns[column as usize][..]
                && value.abs() > TINY
            {
                return Some(Pivot { row, column, value });
            }
        }
        while let Some(row) = self.single_rows.pop() {
            if let [column] = self.rows[row as usize][..]
                && let Some((1, pivot)) = self.best_in(column)
            {
                return Some(pivot);
            }
        }
        None
    }

    /// The usable entry of a column whose row is shortest, with that length.
    fn best_in(&self, column: u32) -> Option<(usize, Pivot)> {
        let cells = &self.columns[column as usize];
        let least = cells.iter().fold(TINY, |least, cell| least.max(THRESHOLD * cell.1.abs()));
        let usable = cells.iter().filter(|cell| cell.1.abs() >= least);
        let &(row, value) = usable.min_by_key(|cell| self.rows[cell.0 as usize].len())?;
        Some((self.rows[row as usize].len(), Pivot { row, column, value }))
    }

    /// The pivot that can make the least fill, among those of a few short columns.
    fn sparsest_pivot(&mut self) -> Option<Pivot> {
        loop {
            self.unused.retain(|&column| !self.columns[column as usize].is_empty());
            self.effort += 3 * self.unused.len() as u64;
            let length = |column: &u32| self.columns[*column as usize].len();
            let shortest = self.unused.iter().map(length).min()?;
            let short =
                self.unused.iter().filter(|it| length(it) == shortest).take(SEARCHED_COLUMNS);
            if let Some((_, pivot)) =
                short.clone().filter_map(|&it| self.best_in(it)).min_by_key(|it| it.0)
            {
                return Some(pivot);
            }
            // These columns depend on those already used.
            for column in short.copied().collect::<Vec<_>>() {
                self.remove_column(column);
            }
        }
    }

    fn remove_column(&mut self, column: u32) {
        for (row, _) in self.columns[column as usize].drain(..) {
            let columns = &mut self.rows[row as usize];
            let place = columns.iter().position(|&other| other == column);
            columns.swap_remove(place.expect("rows and columns agree"));
            if columns.len() == 1 {
                self.single_rows.push(row);
            }
        }
    }

    fn eliminate(&mut self, &Pivot { row, column, value }: &Pivot) {
        self.multipliers.clear();
        let others = self.columns[column as usize].iter().filter(|cell| cell.0 != row);
        let others = others.filter(|cell| cell.1.abs() > TINY * TINY);
        self.multipliers.extend(others.map(|&(row, entry)| (row, entry / value)));
        self.remove_column(column);
        while let Some(other) = self.rows[row as usize].pop() {
            let cells = &mut self.columns[other as usize];
            let place = cells.iter().position(|cell| cell.0 == row);
            let (_, entry) = cells.swap_remove(place.expect("rows and columns agree"));
            self.effort += 15 + 3 * (cells.len() + self.multipliers.len()) as u64;
            if entry.abs() > TINY * TINY {
                self.upper[other as usize].push((row, entry));
                self.subtract(other, entry);
            }
            if self.columns[other as usize].len() == 1 {
                self.single_columns.push(other);
            }
        }
    }

    /// Subtracts the multipliers, times `entry`, from a column.
    fn subtract(&mut self, column: u32, entry: f64) {
        if self.multipliers.is_empty() {
            return;
        }
        let cells = &mut self.columns[column as usize];
        for (place, cell) in cells.iter().enumerate() {
            self.place_of_row[cell.0 as usize] = place as u32;
        }
        for &(row, multiplier) in &self.multipliers {
            // `place_of_row` is never cleared, so check that the place really holds this row.
            match cells.get_mut(self.place_of_row[row as usize] as usize) {
                Some(cell) if cell.0 == row => cell.1 -= multiplier * entry,
                _ => {
                    cells.push((row, -multiplier * entry));
                    self.rows[row as usize].push(column);
                }
            }
        }
    }
}
