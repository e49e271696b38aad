//! Rules that take a line for each row: a map, alone or beside its puzzle, and pencilmarks.
//!
//! One row seldom shows what it belongs to, so each is read in every way, and whole grids decide.

use super::map::{Label, Map};
use super::marks::{self, Marks};
use crate::format::sudoku::split::Span;
use crate::sudoku::Shape;
use std::collections::VecDeque;

/// Every way in which a line could be a row. Those that do not fit are empty.
#[derive(Clone, Default)]
pub struct Row {
    /// It is empty or a drawn line, and so may stand between rows.
    pub is_gap: bool,
    labels: Vec<Label>,
    /// The labels of its right half, and where those start.
    beside: Vec<Label>,
    pub map_start: usize,
    listed: Vec<Marks>,
    placed: Vec<Marks>,
}

impl Row {
    /// `words` are the line's fields.
    pub fn of(text: &[u8], words: &[Span]) -> Self {
        let (mut row, sizes) = (Self::default(), 4..=Shape::MAX_SIZE);
        let length = words.iter().map(Span::len).sum();
        if !text.iter().any(u8::is_ascii_alphanumeric) {
            let is_drawn = |byte: &u8| b"-=+_*".contains(byte);
            row.is_gap = length == 0 || text.iter().any(is_drawn);
            return row;
        }
        let characters = || words.iter().cloned().flatten();
        if let Some(size) = marks::size_for(length, 2) {
            let run: Vec<_> = characters().map(|at| text[at]).collect();
            row.placed = marks::placed(&run, size).unwrap_or_default();
            row.placed.truncate(if row.placed.contains(&0) { 0 } else { size });
        }
        if (4..=9).contains(&words.len()) {
            let cells = words.iter().map(|word| marks::listed(&text[word.clone()], words.len()));
            row.listed = cells.collect::<Option<_>>().unwrap_or_default();
        }
        let is_cell = |word: &Span| word.len() <= 2 || Label::of(&text[word.clone()]).is_some();
        let cells = match words.len() >= 4 && words.iter().all(is_cell) {
            true => words.to_vec(),
            false if length > 2 * Shape::MAX_SIZE => return row,
            false => characters().map(|at| at..at + 1).collect(),
        };
        let labels = |cells: &[Span]| {
            let labels = cells.iter().map(|cell| Label::of(&text[cell.clone()]));
            labels
                .collect::<Option<_>>()
                .filter(|_| sizes.contains(&cells.len()))
                .unwrap_or_default()
        };
        row.labels = labels(&cells);
        let (left, right) = cells.split_at(cells.len() / 2);
        // Two equal digits side by side show the left half of a wide map, and no puzzle.
        let repeats = |pair: &[Span]| {
            let [one, other] = [0, 1].map(|at| &text[pair[at].clone()]);
            one == other && !one.iter().all(|byte| b".0-_*Xx".contains(byte))
        };
        if left.len() == right.len() && left.len() >= 4 && !left.windows(2).any(repeats) {
            (row.beside, row.map_start) = (labels(right), right[0].start);
        }
        row
    }

    /// Whether it could be the first row of anything.
    pub fn is_promising(&self) -> bool {
        self.labels.len() + self.beside.len() + self.listed.len() + self.placed.len() > 0
    }
}

/// What some lines hold.
pub enum Held {
    Map(Map),
    /// A puzzle with this map on its right.
    MapBeside(Map),
    Pencilmarks(usize, Vec<Marks>),
    /// A map, one of whose lines is at fault: which of them, and why.
    BadMap(usize, String),
    BadPencilmarks(String),
}

pub enum Front {
    /// So many lines hold this.
    Holds(usize, Held),
    /// Later lines must tell.
    Open,
    /// The first line starts no grid of rules.
    Plain,
}

/// Rows of one kind that follow each other.
struct Gathered<T> {
    size: usize,
    cells: Vec<T>,
    /// Where each stands among the lines.
    rows: Vec<usize>,
    /// One of them that is a cell too short or too long, and its cells.
    odd: Option<(usize, usize)>,
    /// It needs more rows, and those may yet come.
    is_open: bool,
}

impl<T> Gathered<T> {
    fn holds(&self, held: Held) -> Front {
        Front::Holds(self.rows.last().map_or(1, |last| last + 1), held)
    }

    fn is_whole(&self) -> bool {
        self.rows.len() == self.size
    }

    fn shortfall(&self, what: &str) -> String {
        format!("{what} should have {} rows, but has {}", self.size, self.rows.len())
    }
}

/// The lines that the sieve holds back.
pub struct Window<'a> {
    pub rows: &'a VecDeque<Row>,
    /// No more are to be waited for.
    pub has_ended: bool,
}

impl Window<'_> {
    pub fn front(&self) -> Front {
        let readings = [
            self.pencilmarks(|row| &row.listed),
            self.pencilmarks(|row| &row.placed),
            self.map(|row| &row.labels, Held::Map),
            self.map(|row| &row.beside, Held::MapBeside),
        ];
        let rank = |front: &Front| match front {
            Front::Holds(_, Held::BadMap(..) | Held::BadPencilmarks(_)) => 2,
            Front::Holds(..) => 0,
            Front::Open => 1,
            Front::Plain => 3,
        };
        readings.into_iter().min_by_key(rank).unwrap_or(Front::Plain)
    }

    /// The rows from `first` on, up to a whole grid. They may be `slack` cells off its width.
    fn gather<T: Copy>(
        &self,
        first: usize,
        slack: usize,
        cells: fn(&Row) -> &Vec<T>,
    ) -> Gathered<T> {
        let size = self.rows.get(first).map_or(0, |row| cells(row).len());
        let mut grid =
            Gathered { size, cells: Vec::new(), rows: Vec::new(), odd: None, is_open: false };
        for (at, row) in self.rows.iter().enumerate().skip(first) {
            match cells(row)[..] {
                [] if row.is_gap && at > first && !self.rows[at - 1].is_gap => continue,
                ref own @ [.., last] if own.len().abs_diff(size) <= slack => {
                    grid.odd = grid.odd.or((own.len() != size).then_some((at, own.len())));
                    grid.rows.push(at);
                    grid.cells.extend(own);
                    grid.cells.resize(size * grid.rows.len(), last);
                }
                _ => return grid,
            }
            if grid.is_whole() {
                return grid;
            }
        }
        Gathered { is_open: !self.has_ended, ..grid }
    }

    fn pencilmarks(&self, cells: fn(&Row) -> &Vec<Marks>) -> Front {
        let grid = self.gather(0, 0, cells);
        let mut bands = grid.rows.chunk_by(|row, next| row + 1 == *next).map(<[usize]>::len);
        // Uneven bands show that the first rows belong to a solved grid above.
        let first_band = bands.next();
        let is_even = bands.all(|band| Some(band) == first_band);
        if grid.is_open {
            Front::Open
        } else if grid.rows.len() < 2 || !marks::has_choices(&grid.cells) {
            Front::Plain
        } else if grid.is_whole() && is_even {
            grid.holds(Held::Pencilmarks(grid.size, grid.cells.clone()))
        } else if grid.is_whole() {
            Front::Plain
        } else {
            grid.holds(Held::BadPencilmarks(grid.shortfall("the grid of pencilmarks")))
        }
    }

    fn map(&self, labels: fn(&Row) -> &Vec<Label>, sound: fn(Map) -> Held) -> Front {
        let recognise = |grid: &Gathered<Label>| {
            let has_most_rows = grid.rows.len() >= grid.size.saturating_sub(2).max(3);
            has_most_rows.then(|| Map::recognise(grid.cells.clone(), grid.size))?
        };
        let grid = self.gather(0, 1, labels);
        if grid.is_open {
            return Front::Open;
        }
        let Some(map) = recognise(&grid) else { return Front::Plain };
        if grid.odd.is_some() || !map.is_exact() {
            // The first line may be a heading, or the last row of the puzzle.
            let later = self.gather(grid.rows[1], 1, labels);
            if later.is_open {
                return Front::Open;
            }
            // A map that lacks a row without the first line must gain much of a row by that.
            let margin = if later.is_whole() { 0.0 } else { 0.4 / grid.size as f32 };
            let is_better =
                |other: Map| other.is_exact() || other.patchiness() > map.patchiness() + margin;
            if recognise(&later).is_some_and(is_better) {
                return Front::Plain;
            }
        }
        grid.holds(match grid.odd {
            Some((at, cells)) => {
                let size = grid.size;
                Held::BadMap(
                    at,
                    format!("this row of the map has {cells} cells, but its first has {size}"),
                )
            }
            None if grid.is_whole() => sound(map),
            None => Held::BadMap(0, grid.shortfall("the map of regions")),
        })
    }
}
