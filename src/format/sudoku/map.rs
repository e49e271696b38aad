//! A map of regions or of cages: a label for each cell.

use super::token::{self, BLANK, CellCode, STRANGER};
use super::{RuleKind, Spelling, Written, ascii, cages, split};
use crate::format::text::{InputError, Lines, message};
use crate::sudoku::{Cell, Rules, Shape};

/// The regions of a jigsaw, as a label for each cell.
#[derive(Clone, Debug)]
pub struct Map {
    /// The number of its rows.
    pub size: usize,
    labels: Vec<CellCode>,
}

impl Map {
    pub(super) fn of(grid: Written) -> Self {
        Self { size: grid.size, labels: grid.cells }
    }

    /// A file that is nothing but a sound map, whose regions may have any form.
    ///
    /// # Errors
    /// If it is anything else.
    pub fn read(mut lines: Lines) -> Result<Self, InputError> {
        let mut words = Vec::new();
        let mut scratch = Vec::new();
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
        let checked = map.add_to(Rules::new(super::Reader::default().shape(map.size)));
        checked.map(|_| map).map_err(|cause| lines.error(cause))
    }

    /// The rules with these regions, or why they do not fit.
    ///
    /// # Errors
    /// With the cause, if they do not.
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
    pub(super) fn names(&self) -> Vec<CellCode> {
        let mut seen = [false; 256];
        let is_new = |&label: &CellCode| !std::mem::replace(&mut seen[usize::from(label)], true);
        self.labels.iter().copied().filter(|&label| label != BLANK).filter(is_new).collect()
    }

    /// Whether these could be the first row of a grid that repeats each cage's sum in its cells.
    pub(super) fn could_start_with(&self, sums: &[u32]) -> bool {
        let agree = |a: usize, b: usize| self.labels[a] != self.labels[b] || sums[a] == sums[b];
        sums.len() == self.size && (0..self.size).all(|a| (0..a).all(|b| agree(a, b)))
    }

    /// Gives sums their labels. There is one for each cage, or a grid in which each cage's sum
    /// stands in some of its cells and 0 in the others.
    pub(super) fn label(&self, sums: &[u32]) -> Result<Vec<CageSum>, String> {
        let mut names = self.names();
        if sums.len() == self.labels.len() {
            names.clone_from(&self.labels);
        } else if sums.len() != names.len() {
            return Err(format!("the map has {} cages, but {} sums", names.len(), sums.len()));
        } else if names.iter().all(|&name| token::value(name).is_some()) {
            // Numbers count the cages. Letters may only name them, so both orders must agree.
            names.sort_unstable();
        } else if !names.is_sorted() && !names.is_sorted_by_key(|name| name ^ b' ') {
            return Err("the sums could be in the order of the labels, or of the cages in the \
                        map; write each with its label, as in `a=15`"
                .into());
        }
        let sums = names.into_iter().zip(sums).filter(|(_, sum)| **sum > 0);
        Ok(sums.map(|(label, &sum)| CageSum { label, sum }).collect())
    }

    /// The cages with these sums, or why they cannot be read.
    pub(super) fn cages(&self, sums: Result<Vec<CageSum>, String>) -> Vec<RuleKind> {
        let Ok(sums) = sums else {
            return Vec::from_iter(sums.err().map(|it| RuleKind::Unreadable(it.into())));
        };
        let cage = |name: CellCode| {
            let mut own = sums.iter().filter(|it| it.label == name).map(|it| it.sum);
            let cells = (0..self.labels.len()).filter(|&at| self.labels[at] == name);
            let cells = cells.map(|at| Cell { row: at / self.size, column: at % self.size });
            match own.next().filter(|&first| own.all(|other| other == first)) {
                Some(sum) => RuleKind::Cage(sum, cells.collect()),
                None => {
                    RuleKind::Unreadable(message!("cage {} should have one sum", token::name(name)))
                }
            }
        };
        let names = self.names();
        match sums.iter().find(|it| !names.contains(&it.label)) {
            Some(it) => {
                vec![RuleKind::Unreadable(message!(
                    "the map has no cage {}",
                    token::name(it.label)
                ))]
            }
            None => names.into_iter().map(cage).collect(),
        }
    }
}

/// The sum of a map's cage.
pub struct CageSum {
    label: CellCode,
    sum: u32,
}

/// `a=15 b=7`, `A: 15` or `cage a 15`. Numbers alone are such pairs only if a sign says so, or if
/// the text has just one.
pub fn labelled_sums(text: &[u8]) -> Option<Vec<CageSum>> {
    let is_filler = |word: &&[u8]| {
        matches!(&word.to_ascii_lowercase()[..], b"cage" | b"sum" | b"sums" | b"-" | b"->" | b">")
    };
    let words = Vec::from_iter(split::words(text).filter(|word| !is_filler(word)));
    let has_sign = |pair: &[u8]| pair[0].is_ascii_digit() && b"=:".contains(&pair[1]);
    let tight = Vec::from_iter(text.iter().copied().filter(|byte| !b" \"".contains(byte)));
    let is_paired = words.len() == 2
        || tight.windows(2).any(has_sign)
        || words.iter().any(|word| cages::number(word).is_none() && *word != b".");
    let sum = |pair: &[&[u8]]| {
        let label = Some(token::of(pair[0])).filter(|&it| it != STRANGER && it != BLANK)?;
        Some(CageSum { label, sum: cages::number(pair.get(1)?)? })
    };
    words.chunks(2).map(sum).collect::<Option<Vec<_>>>().filter(|it| is_paired && !it.is_empty())
}
