//! A map of regions: a label for each cell.

use super::marks::size_for;
use crate::format::sudoku::split::Span;
use crate::format::sudoku::symbols::small_number;
use crate::format::sudoku::{ascii, prose};
use crate::format::text::{InputError, Lines};
use crate::sudoku::{Rules, Shape};
use std::fmt;

/// One or two letters or figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label([u8; 2]);

impl Label {
    /// A number may be written as a table's `5.0`. A dot passes too, so that a map with a
    /// hole is refused as a map, and is not taken for the next puzzle.
    pub fn of(cell: &[u8]) -> Option<Self> {
        let label = match *cell {
            [only] => [only, 0],
            [first, second] => [first, second],
            _ => return Self::of(small_number(cell)?.to_string().as_bytes()),
        };
        (cell == b"." || cell.iter().all(u8::is_ascii_alphanumeric)).then_some(Self(label))
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(String::from_utf8_lossy(&self.0).trim_end_matches('\0'))
    }
}

/// Labels, row by row. There may be too few or too many.
#[derive(Clone, Debug)]
pub struct Map {
    pub size: usize,
    labels: Vec<Label>,
}

impl Map {
    /// The map, if the labels look like one: they lie in patches, and none fills two regions. The
    /// digits of a puzzle never do, since equal digits do not touch and its blanks are too many.
    pub fn recognise(labels: Vec<Label>, size: usize) -> Option<Self> {
        let side_by_side = labels.windows(2).filter(|pair| pair[0] == pair[1]).count();
        let map = Self { size, labels };
        if 8 * side_by_side < map.labels.len() || map.patchiness() < 0.7 {
            return None;
        }
        let areas = map.areas();
        let has_enough = areas.len() + 1 >= map.labels.len() / size;
        (has_enough && areas.iter().all(|&area| area < 2 * size)).then_some(map)
    }

    /// A whole map on a line with these fields, and where it stands. It is a field, the second
    /// half of one, or all the fields after any puzzle.
    pub fn in_line(text: &[u8], words: &[Span]) -> Option<(Span, Self)> {
        let in_word = |word: &Span| {
            let half = word.start + word.len() / 2..word.end;
            let is_double = word.len() >= 72 && word.len() == 2 * half.len().isqrt().pow(2);
            let span = if is_double { half } else { word.clone() };
            Self::of_run(&text[span.clone()]).map(|map| (span, map))
        };
        let in_pieces = || {
            let puzzle = words.iter().position(|word| size_for(word.len(), 2).is_some());
            let pieces @ [first, .., last] = &words[puzzle.map_or(0, |at| at + 1)..] else {
                return None;
            };
            let pieces = pieces.iter().map(|piece| &text[piece.clone()]);
            let map = match size_for(pieces.len(), 2) {
                Some(size) => Self::recognise(pieces.map(Label::of).collect::<Option<_>>()?, size),
                None => Self::of_run(&Vec::from_iter(pieces.flatten().copied())),
            };
            Some((first.start..last.end, map?))
        };
        words.iter().find_map(in_word).or_else(in_pieces)
    }

    /// A map in one run of characters. A long one may have lost or gained a few.
    fn of_run(run: &[u8]) -> Option<Self> {
        let size = (run.len() + 2).isqrt();
        let slack = if size > 5 { 2 } else { 0 };
        if !(4..=Shape::MAX_SIZE).contains(&size) || run.len().abs_diff(size * size) > slack {
            return None;
        }
        // This spares most puzzles and solutions a closer look.
        let count = |pair: (&u8, &u8)| u16::from(pair.0 == pair.1 && *pair.0 > b'0');
        if usize::from(run.iter().zip(&run[1..]).map(count).sum::<u16>()) < run.len() / 8 {
            return None;
        }
        Self::recognise(run.chunks(1).map(Label::of).collect::<Option<_>>()?, size)
    }

    /// A file that is nothing but a sound map, whose regions may have any form.
    pub fn read(mut lines: Lines) -> Result<Self, InputError> {
        let (mut words, mut scratch) = (Vec::new(), Vec::new());
        while words.len() <= Shape::MAX_SIZE.pow(2)
            && let Some(line) = lines.next_line()?
        {
            let text = ascii::simplify(line.text, &mut scratch);
            let own = text.split(|byte| !byte.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
            words.extend(own.filter(|_| !prose::is_comment(text)).map(<[u8]>::to_vec));
        }
        let separated: Option<Vec<_>> = words.iter().map(|word| Label::of(word)).collect();
        let labels = (separated.filter(|labels| size_for(labels.len(), 2).is_some()))
            .unwrap_or_else(|| words.concat().chunks(1).filter_map(Label::of).collect());
        let Some(size) = size_for(labels.len(), 2) else {
            return Err(lines.error(format_args!(
                "a map has a digit or letter for each cell of a square of 4 to 25 rows, \
                 but this has {}",
                labels.len()
            )));
        };
        let map = Self { size, labels };
        map.fault().map_or(Ok(map), |cause| Err(lines.error(cause)))
    }

    /// The share of the cells that touch one with their own label.
    pub fn patchiness(&self) -> f32 {
        let Self { size, labels } = self;
        let is_in_a_patch = |&at: &usize| {
            let (left, right) = (at % size > 0, (at + 1) % size > 0);
            let sideways = [left.then(|| at - 1), right.then_some(at + 1)];
            let mut near = sideways.into_iter().chain([at.checked_sub(*size), Some(at + size)]);
            near.any(|other| other.and_then(|other| labels.get(other)) == Some(&labels[at]))
        };
        (0..labels.len()).filter(is_in_a_patch).count() as f32 / labels.len() as f32
    }

    /// How many cells each label has.
    fn areas(&self) -> Vec<usize> {
        let mut sorted = self.labels.clone();
        sorted.sort_unstable();
        sorted.chunk_by(Label::eq).map(<[Label]>::len).collect()
    }

    /// Whether it has as many regions as rows, each of the right size.
    pub fn is_exact(&self) -> bool {
        self.areas() == vec![self.size; self.size]
    }

    /// Whether no region has one of these characters twice.
    pub fn is_solved_by(&self, run: &[u8]) -> bool {
        let mut placed: Vec<_> = self.labels.iter().zip(run).collect();
        placed.sort_unstable();
        run.len() == self.labels.len() && placed.windows(2).all(|pair| pair[0] != pair[1])
    }

    /// What is wrong with it, whatever its puzzle.
    pub fn fault(&self) -> Option<String> {
        self.add_to(Rules::new(Shape::any_of_size(self.size)?)).err()
    }

    pub fn add_to(&self, rules: Rules) -> Result<Rules, String> {
        match self.areas().len() {
            _ if rules.regions().is_some() => Err("the puzzle has a map of regions already".into()),
            areas if areas > self.size + 1 => Err(format!(
                "the map has {areas} regions, not {}; if they are a killer's cages, \
                 write each as a line such as `cage 15 r1c1 r1c2`",
                self.size
            )),
            _ => rules.with_regions(&self.labels).map_err(|why| why.to_string()),
        }
    }
}
