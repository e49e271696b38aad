//! A map of regions or of cages: a label for each cell.

use super::draft::Kind;
use super::token::{self, STRANGER, Token};
use super::written::{Spelling, Written};
use super::{ascii, split};
use crate::format::text::{InputError, Lines};
use crate::sudoku::{Cell, Rules, Shape};

/// The regions of a jigsaw, as a label for each cell.
#[derive(Clone, Debug)]
pub struct Map {
    /// The number of its rows.
    pub size: usize,
    labels: Vec<Token>,
}

impl Map {
    pub(super) fn of(grid: Written) -> Self {
        Self { size: grid.size, labels: grid.cells }
    }

    /// A file that is nothing but a sound map, whose regions may have any form.
    pub fn read(mut lines: Lines) -> Result<Self, InputError> {
        let (mut words, mut scratch) = (Vec::new(), Vec::new());
        while words.len() <= Shape::MAX_SIZE.pow(2)
            && let Some(line) = lines.next_line()?
        {
            let text = split::without_comment(ascii::simplify(line.text, &mut scratch));
            let own = text.split(|byte| !byte.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
            words.extend(own.map(<[u8]>::to_vec));
        }
        let apart = Vec::from_iter(words.iter().map(|word| token::of(word)));
        let apart =
            Written::square(apart, Spelling::Apart).filter(|it| !it.cells.contains(&STRANGER));
        let Some(grid) = apart.or_else(|| Written::square(words.concat(), Spelling::Run)) else {
            return Err(lines.error(format_args!(
                "a map has a digit or letter for each cell of a square of 4 to 25 rows, \
                 but this has {}",
                words.concat().len()
            )));
        };
        let map = Self::of(grid);
        let checked = map.add_to(Rules::new(super::Hints::default().shape(map.size)));
        checked.map(|_| map).map_err(|cause| lines.error(cause))
    }

    /// The rules with these regions, or why they do not fit.
    pub fn add_to(&self, rules: Rules) -> Result<Rules, String> {
        if rules.regions().is_some() {
            return Err("the puzzle has a map of regions already".into());
        } else if self.is_of_cages() {
            return Err(format!(
                "the map has {} regions, not {}; if they are a killer's cages, their sums must \
                 follow it, as in `a=15 b=7`",
                self.names().len(),
                self.size
            ));
        }
        let labels = Vec::from_iter(self.labels.iter().map(|&label| token::name(label)));
        rules.with_regions(&labels).map_err(|why| why.to_string())
    }

    /// Whether it has too many labels to be regions with a slip in them.
    pub(super) fn is_of_cages(&self) -> bool {
        self.names().len() > self.size + 1
    }

    /// The labels, in the order in which they first appear. A dot is outside any cage.
    pub(super) fn names(&self) -> Vec<Token> {
        let mut seen = [false; 256];
        let is_new = |&label: &Token| !std::mem::replace(&mut seen[usize::from(label)], true);
        self.labels.iter().copied().filter(|&label| label != token::BLANK).filter(is_new).collect()
    }

    pub(super) fn positions(&self, name: Token) -> impl Iterator<Item = usize> {
        (0..self.labels.len()).filter(move |&at| self.labels[at] == name)
    }

    pub(super) fn cage(&self, name: Token, sum: u32) -> Kind {
        let cell = |at| Cell { row: at / self.size, column: at % self.size };
        Kind::Cage(sum, self.positions(name).map(cell).collect())
    }

    /// The cages, for sums that are listed without their labels: one for each cage, or a grid in
    /// which each cage's sum stands in some of its cells and 0 in the others.
    pub(super) fn cages(&self, sums: &[u32]) -> Result<Vec<Kind>, String> {
        let mut names = self.names();
        if sums.len() == self.labels.len() {
            let cage = |&name: &Token| {
                let mut own = self.positions(name).map(|at| sums[at]).filter(|&sum| sum > 0);
                let sum = own.next().filter(|&first| own.all(|other| other == first));
                let fault = || format!("cage {} should have one sum", token::name(name));
                Ok(self.cage(name, sum.ok_or_else(fault)?))
            };
            return names.iter().map(cage).collect();
        } else if sums.len() != names.len() {
            return Err(format!("the map has {} cages, but {} sums", names.len(), sums.len()));
        }
        // Numbers count the cages. Letters may only name them, so both orders must agree.
        if names.iter().all(|&name| token::value(name).is_some()) {
            names.sort_unstable();
        } else if !names.is_sorted() && !names.is_sorted_by_key(|name| name ^ b' ') {
            return Err("the sums could be in the order of the labels, or of the cages in the \
                        map; write each with its label, as in `a=15`"
                .into());
        }
        Ok(names.iter().zip(sums).map(|(&name, &sum)| self.cage(name, sum)).collect())
    }
}
