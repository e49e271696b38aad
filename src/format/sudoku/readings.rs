//! Every way in which the first lines of a file could be puzzles, and how well each fits.

use super::hints::Hints;
use super::infer::{self, Cells};
use super::layout::{Columns, Cut, Unit, Window};
use super::split::{self, Split};
use super::symbols::{Symbols, is_missing, small_number};
use super::variants;
use crate::sudoku::Shape;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The most columns of labels and margins beside the cells.
const WIDEST_MARGIN: usize = 32;

/// One way of reading the lines.
pub struct Reading<'a> {
    pub unit: Unit,
    pub cut: Cut,
    pub symbols: Symbols,
    /// The lines that it reads without a fault: their positions, and their cells.
    pub positions: Vec<usize>,
    pub cells: Vec<Cells<'a>>,
    /// How many bytes of the file it explains.
    pub score: usize,
    /// The same cells could be read some columns further on.
    pub margin_in_doubt: bool,
}

pub fn all<'a>(lines: &'a [Vec<u8>], hints: &Hints) -> Vec<Reading<'a>> {
    let sizes: Vec<_> = hints.candidate_sizes().collect();
    let mut readings = of_runs(lines, &sizes, hints);
    // Lines that are nothing but one long run cannot be cut in any other way.
    let longest_row = sizes.iter().max().copied().unwrap_or(0);
    let cuttable = |line: &[u8]| split::fields(line).all(|field| field.len() <= longest_row);
    let cuttable: Vec<_> = lines.iter().enumerate().filter(|(_, line)| cuttable(line)).collect();
    for split in Split::ALL {
        let mut by_width = BTreeMap::<_, Vec<_>>::new();
        for &(position, line) in &cuttable {
            let cells: Cells = split.cells(line).into_iter().map(|span| &line[span]).collect();
            if 2 * cells.iter().filter(|cell| could_be_cell(cell)).count() > cells.len() {
                by_width.entry(cells.len()).or_default().push((position, cells));
            }
        }
        for table in by_width.values() {
            readings.extend(of_table(table, split, &sizes, hints));
        }
    }
    readings
}

/// Puzzles that are each one run of characters. Runs of nearly the right length make a reading
/// that explains nothing, so that a lone damaged puzzle gets a message about itself.
fn of_runs<'a>(lines: &'a [Vec<u8>], sizes: &[usize], hints: &Hints) -> Vec<Reading<'a>> {
    let fields: Vec<(_, Cells)> = (lines.iter().enumerate())
        .flat_map(|(position, line)| split::fields(line).map(move |span| (position, &line[span])))
        .filter(|(_, run)| run.len() <= 2 * Shape::MAX_SIZE.pow(2))
        // A map in letters would outvote the digits of its puzzle.
        .filter(|(_, run)| !variants::is_map_row(run, run.len()))
        .map(|(position, run)| (position, split::without_placed_marks(run).collect()))
        .collect();
    let nearest = |length: usize| sizes.iter().min_by_key(|&&size| (size * size).abs_diff(length));
    let reading = |size: &usize| {
        let near = |run: &Cells| 8 * run.len().abs_diff(size * size) <= size * size;
        let runs = fields.iter().filter(|(_, run)| near(run) && nearest(run.len()) == Some(size));
        let runs: Vec<_> = runs.cloned().collect();
        let cut = Cut::Run(Columns::default());
        let mut reading =
            (!runs.is_empty()).then(|| assess(Unit::Puzzle, cut, *size, runs, hints))?;
        reading.cut = Cut::Run(columns(lines, &reading.positions));
        Some(reading)
    };
    sizes.iter().filter_map(reading).collect()
}

/// `positions` has a line once for each grid in it.
fn columns(lines: &[Vec<u8>], positions: &[usize]) -> Columns {
    let by_line: Vec<_> = positions.chunk_by(|a, b| a == b).collect();
    let table = [b',', b';', b'\t'].into_iter().find_map(|delimiter| {
        let count = |grids: &&[usize]| memchr::memchr_iter(delimiter, &lines[grids[0]]).count();
        Some((delimiter, by_line.iter().map(count).min().filter(|&fewest| fewest > 0)?))
    });
    let with_second = by_line.iter().filter(|grids| grids.len() > 1).count();
    Columns { second_grid: with_second > 0 && 2 * with_second >= by_line.len(), table }
}

/// Readings of lines that `split` cuts into equally many cells.
fn of_table<'a>(
    table: &[(usize, Cells<'a>)],
    split: Split,
    sizes: &[usize],
    hints: &Hints,
) -> Vec<Reading<'a>> {
    let width = table[0].1.len();
    let spare = |column: &usize| split != Split::Characters && is_margin(table, *column);
    let left = (0..width).take(WIDEST_MARGIN).take_while(spare).count();
    let right = (0..width).rev().take(WIDEST_MARGIN).take_while(spare).count();
    let reading = |unit: Unit, size: usize| {
        let length = unit.cells(size);
        let margin = width.checked_sub(length)?;
        let (first, last) = (margin.saturating_sub(right), margin.min(left));
        if first > last || unit == Unit::Row && 2 * table.len() < size {
            return None;
        }
        let placed = (first..=last).map(|offset| {
            let lines = table.iter().map(|(at, cells)| (*at, cells[offset..][..length].to_vec()));
            let cut = Cut::Separated(Window { split, width, offset });
            assess(unit, cut, size, lines.collect(), hints)
        });
        let mut placed: Vec<_> = placed.filter(|reading| reading.score > 0).collect();
        // A window that takes in a column of labels has more cells filled.
        let merit = |reading: &Reading| (reading.positions.len(), Reverse(reading.score));
        placed.sort_by_key(merit);
        let best = placed.pop()?;
        let rivalled = |rival: &Reading| merit(rival) == merit(&best) && rival.cells != best.cells;
        let margin_in_doubt = placed.last().is_some_and(rivalled);
        let enough = unit == Unit::Puzzle || 2 * best.positions.len() >= size;
        enough.then_some(Reading { margin_in_doubt, ..best })
    };
    let units = sizes.iter().flat_map(|&size| [(Unit::Puzzle, size), (Unit::Row, size)]);
    units.filter_map(|(unit, size)| reading(unit, size)).collect()
}

fn could_be_cell(cell: &[u8]) -> bool {
    cell.len() <= 2 || small_number(cell).is_some() || is_missing(cell)
}

/// Whether a column is empty, or holds labels or notes rather than cells.
fn is_margin(table: &[(usize, Cells)], column: usize) -> bool {
    let cells: Vec<_> = table.iter().map(|(_, cells)| cells[column]).collect();
    let rank = |cell: &[u8]| match cell {
        [letter] if letter.is_ascii_alphabetic() => Some(usize::from(*letter)),
        _ => small_number(cell)
            .or_else(|| Some(str::from_utf8(cell).ok()?.parse::<u32>().ok()? as usize)),
    };
    let follows = |pair: &&[&[u8]]| rank(pair[0]).is_some_and(|r| Some(r + 1) == rank(pair[1]));
    let is_note = |cell: &&&[u8]| cell.len() > 1 && small_number(cell).is_none();
    cells.iter().all(|cell| cell.is_empty() || is_note(&cell))
        || 2 * cells.windows(2).filter(follows).count() >= cells.len()
        || 2 * cells.iter().filter(|cell| is_note(cell) && !is_missing(cell)).count() > cells.len()
}

fn assess<'a>(
    unit: Unit,
    cut: Cut,
    size: usize,
    lines: Vec<(usize, Cells<'a>)>,
    hints: &Hints,
) -> Reading<'a> {
    let (positions, cells): (Vec<_>, Vec<_>) = lines.into_iter().unzip();
    let separated = matches!(cut, Cut::Separated(window) if window.split != Split::Characters);
    let symbols = hints.symbols.clone().unwrap_or_else(|| infer::family(&cells, size, separated));
    let fits = |cells: &Cells| {
        cells.len() == unit.cells(size) && cells.iter().all(|cell| symbols.digit(cell).is_some())
    };
    let (positions, cells): (Vec<_>, Vec<_>) =
        positions.into_iter().zip(cells).filter(|(_, cells)| fits(cells)).unzip();
    // A line of blanks alone may well be a drawn rule, so it hardly counts.
    let weight = |cells: &Cells| match cells.iter().all(|cell| symbols.digit(cell) == Some(0)) {
        true => 1,
        false => cells.iter().map(|cell| cell.len()).sum(),
    };
    let score = cells.iter().map(weight).sum();
    Reading { unit, cut, symbols, positions, cells, score, margin_in_doubt: false }
}
