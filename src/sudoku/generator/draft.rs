//! A puzzle whose givens are being removed, and what can be seen of a removal without a search.

use crate::sudoku::{Grid, Rules};

/// The houses of some rules, both ways round.
#[derive(Clone, Debug)]
pub(super) struct Houses {
    cells: Vec<Vec<usize>>,
    of_cell: Vec<Vec<usize>>,
}

impl Houses {
    pub fn of(rules: &Rules) -> Self {
        let positions = 0..rules.shape().size().pow(2);
        let of_cell = positions.map(|cell| rules.houses_of(cell).collect()).collect();
        Self { cells: rules.houses(), of_cell }
    }
}

pub(super) struct Thinning<'a> {
    pub puzzle: Grid,
    solution: &'a [u8],
    houses: &'a Houses,
    /// For each house, bit d is set if digit d is given in it.
    given: Vec<u32>,
    /// For each house, the cell of each digit in the solution.
    places: Vec<[u16; 32]>,
    /// The cells that a swap has reached.
    swapped: Vec<usize>,
}

impl<'a> Thinning<'a> {
    /// Starts with every cell given.
    pub fn new(solution: &'a Grid, houses: &'a Houses) -> Self {
        let mut places = vec![[0; 32]; houses.cells.len()];
        for (places, cells) in places.iter_mut().zip(&houses.cells) {
            cells.iter().for_each(|&cell| places[usize::from(solution.digits[cell])] = cell as u16);
        }
        let given = vec![(2 << solution.shape().size()) - 2; places.len()];
        let puzzle = solution.clone();
        let solution = &solution.digits[..];
        Self { puzzle, solution, houses, given, places, swapped: Vec::new() }
    }

    pub fn set(&mut self, cell: usize, is_given: bool) {
        let digit = self.solution[cell];
        self.puzzle.digits[cell] = if is_given { digit } else { 0 };
        for &house in &self.houses.of_cell[cell] {
            self.given[house] = self.given[house] & !(1 << digit) | u32::from(is_given) << digit;
        }
    }

    /// Whether the givens leave the blank `cell` one digit, or its digit no other place in a house.
    pub fn is_implied(&self, cell: usize) -> bool {
        let seen = |cell: usize| {
            self.houses.of_cell[cell].iter().fold(0, |seen, &house| seen | self.given[house])
        };
        let is_closed = |&other: &usize| {
            self.puzzle.digits[other] != 0
                || other == cell
                || seen(other) >> self.solution[cell] & 1 == 1
        };
        seen(cell).count_ones() as usize + 1 == self.puzzle.shape().size()
            || self.houses.of_cell[cell]
                .iter()
                .any(|&it| self.houses.cells[it].iter().all(is_closed))
    }

    /// Whether the blank `cell` can swap its digit with another in a ring of blank cells, which
    /// gives a second solution. Cages and pencilmarks may forbid that, so they are left to a search.
    pub fn is_ambiguous(&mut self, cell: usize) -> bool {
        let rules = &self.puzzle.rules;
        let own = self.solution[cell];
        let mut others = (1..=rules.shape().size() as u8).filter(|&digit| digit != own);
        rules.cages().is_empty()
            && !rules.has_pencilmarks()
            && others.any(|other| self.can_swap(cell, own ^ other))
    }

    /// Each of the two digits turns into the other by an exclusive or with `toggle`.
    fn can_swap(&mut self, first: usize, toggle: u8) -> bool {
        self.swapped.clear();
        self.swapped.push(first);
        let mut done = 0;
        while let Some(&cell) = self.swapped.get(done) {
            for &house in &self.houses.of_cell[cell] {
                let next =
                    usize::from(self.places[house][usize::from(self.solution[cell] ^ toggle)]);
                if self.puzzle.digits[next] != 0 {
                    return false;
                } else if !self.swapped.contains(&next) {
                    self.swapped.push(next);
                }
            }
            done += 1;
        }
        true
    }
}
