//! Sudoku with all its variants by plain backtracking, which shares nothing with the cover.

use crate::sudoku::{Cell, Grid, Rules, Shape};

/// A puzzle's rules, with cells as positions.
#[derive(Clone, Debug)]
pub struct Oracle {
    pub shape: Shape,
    pub diagonals: bool,
    pub map: Option<Vec<usize>>,
    pub cages: Vec<(u32, Vec<usize>)>,
    pub marks: Vec<(usize, Vec<u8>)>,
}

impl Oracle {
    pub fn plain(shape: Shape) -> Self {
        Self { shape, diagonals: false, map: None, cages: Vec::new(), marks: Vec::new() }
    }

    pub fn rules(&self) -> Rules {
        let size = self.shape.size();
        let cell = |position: &usize| Cell { row: position / size, column: position % size };
        let mut rules = Rules::new(self.shape);
        if self.diagonals {
            rules = rules.with_diagonals();
        }
        if let Some(map) = &self.map {
            rules = rules.with_regions(map).unwrap();
        }
        for (sum, cells) in &self.cages {
            rules = rules.with_cage(*sum, &Vec::from_iter(cells.iter().map(cell))).unwrap();
        }
        for (position, digits) in &self.marks {
            rules = rules.with_candidates(cell(position), digits).unwrap();
        }
        rules
    }

    pub fn grid(&self, digits: &[u8]) -> Grid {
        Grid::with_rules(self.rules(), digits).unwrap()
    }

    fn must_differ(&self, one: usize, other: usize) -> bool {
        let size = self.shape.size();
        let [(row, column), (other_row, other_column)] =
            [one, other].map(|it| (it / size, it % size));
        let (height, width) = (self.shape.box_rows(), self.shape.box_columns());
        let in_one_region = match &self.map {
            Some(map) => map[one] == map[other],
            None => (row / height, column / width) == (other_row / height, other_column / width),
        };
        let on_a_diagonal = row == column && other_row == other_column
            || row + column == size - 1 && other_row + other_column == size - 1;
        row == other_row
            || column == other_column
            || in_one_region
            || self.diagonals && on_a_diagonal
            || self.cages.iter().any(|(_, cells)| cells.contains(&one) && cells.contains(&other))
    }

    /// Whether the digit in `cell` breaks no rule so far.
    fn fits(&self, digits: &[u8], cell: usize) -> bool {
        let digit = digits[cell];
        let adds_up = |(sum, cells): &(u32, Vec<usize>)| {
            !cells.contains(&cell)
                || cells.iter().any(|&it| digits[it] == 0)
                || cells.iter().map(|&it| u32::from(digits[it])).sum::<u32>() == *sum
        };
        (0..digits.len()).all(|it| it == cell || digits[it] != digit || !self.must_differ(cell, it))
            && self.cages.iter().all(adds_up)
            && self.marks.iter().all(|(marked, marks)| *marked != cell || marks.contains(&digit))
    }

    /// Up to `most` solutions, in order.
    pub fn solutions(&self, givens: &[u8], most: usize) -> Vec<Vec<u8>> {
        let mut found = Vec::new();
        if (0..givens.len()).all(|cell| givens[cell] == 0 || self.fits(givens, cell)) {
            self.fill(&mut givens.to_vec(), most, &mut found);
        }
        found
    }

    fn fill(&self, digits: &mut [u8], most: usize, found: &mut Vec<Vec<u8>>) {
        let Some(cell) = digits.iter().position(|&digit| digit == 0) else {
            return found.push(digits.to_vec());
        };
        for digit in 1..=self.shape.size() as u8 {
            digits[cell] = digit;
            if found.len() < most && self.fits(digits, cell) {
                self.fill(digits, most, found);
            }
        }
        digits[cell] = 0;
    }
}
