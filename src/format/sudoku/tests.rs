use super::write::{write_boxed, write_line};
use super::*;
use crate::sudoku::{Grid, Shape};

mod accounts;
mod damage;
mod json;
mod layouts;
mod properties;
mod variants;

const PUZZLE: &str =
    ".9.1...474.1.2...56...879...659...2...8.567..1....35.62...94.5..8.3...79.395..2..";
const SOLUTION: &str =
    "892135647471629385653487912365971428948256731127843596216794853584362179739518264";
const SMALL: &str = "1.....2..3.....4";
const EMPTY_TOP_ROW: &str =
    ".........4.1.2...56...879...659...2...8.567..1....35.62...94.5..8.3...79.395..2..";

fn line_of(puzzle: &Puzzle) -> String {
    let mut line = Vec::new();
    write_line(&mut line, &puzzle.grid, puzzle.symbols());
    String::from_utf8(line).unwrap()
}

/// Each puzzle on one line, and each message.
fn read_with(text: impl AsRef<[u8]>, settings: &Reader) -> Vec<String> {
    read_lines(Lines::of(text), settings)
}

fn read_lines(lines: Lines, settings: &Reader) -> Vec<String> {
    let describe = |entry| match entry {
        Ok(Entry::Puzzle(puzzle)) => line_of(&puzzle),
        Ok(Entry::Doubtful(doubt)) => format!("doubtful {}", doubt.fault),
        Ok(Entry::Damaged(error)) => format!("damaged {error}"),
        Ok(Entry::Warning(warning)) => format!("warning {warning}"),
        Ok(Entry::Pause) => "pause".to_owned(),
        Err(error) => format!("refused {error}"),
    };
    match Entries::new(lines, settings) {
        Ok(reader) => reader.map(describe).collect(),
        Err(error) => vec![describe(Err(error))],
    }
}

fn read(text: impl AsRef<[u8]>) -> Vec<String> {
    read_with(text, &Reader::default())
}

/// Asserts one entry for each of `expected`: that very puzzle, or a message with that phrase.
#[track_caller]
fn check(text: &str, expected: &[&str]) {
    let found = read(text);
    let agrees = |(found, expected): (&String, &&str)| {
        found == expected || found.contains(" test: ") && found.contains(expected)
    };
    let all_agree = found.len() == expected.len() && found.iter().zip(expected).all(agrees);
    assert!(all_agree, "{text}\nfound {found:#?}\nexpected {expected:#?}");
}

/// A 9×9 puzzle with a row on each line, made by `row` from its position and its cells.
fn rows(puzzle: &str, row: impl Fn(usize, Vec<&str>) -> String) -> String {
    let cells: Vec<_> = puzzle.split_inclusive(|_| true).collect();
    cells.chunks(9).enumerate().map(|(index, cells)| row(index, cells.to_vec()) + "\n").collect()
}

/// A puzzle's cells as a list of lists, on one line.
fn nested(puzzle: &str, blank: &str) -> String {
    let rows = rows(puzzle, |_, cells| format!("[{}],", cells.join(", ").replace('.', blank)));
    format!("[{}]", rows.trim_end_matches([',', '\n']).replace('\n', " "))
}

fn plain(puzzle: &str) -> String {
    rows(puzzle, |_, cells| cells.concat())
}

fn sheet(puzzle: &str) -> String {
    rows(puzzle, |_, cells| cells.join(",").replace('.', ""))
}

/// The digits of a solved grid.
fn solved(shape: Shape) -> Vec<u8> {
    let size = shape.size();
    let shift = |row: usize| row * shape.box_columns() + row / shape.box_rows();
    (0..size * size).map(|cell| ((shift(cell / size) + cell) % size + 1) as u8).collect()
}
