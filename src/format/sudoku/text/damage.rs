//! Lines of cells that make no grid: a damaged puzzle, or else a rule that cannot be read.

use super::scanned::{Ahead, Look, More, Scanned};
use crate::format::sudoku::draft::{Kind, SAMURAI};
use crate::format::sudoku::split;
use crate::format::sudoku::token::is_blank;
use crate::format::sudoku::written::Written;
use crate::format::text::InputError;

pub enum Damage {
    /// It takes a puzzle's place.
    Puzzle(InputError),
    /// Too few rows for a grid of their width.
    Short {
        rows: usize,
        size: usize,
    },
    Rule(Kind),
}

/// The commonest number of cells; of two, the greater.
fn usual_width(rows: &[&Scanned]) -> usize {
    let count = |width| rows.iter().filter(|row| row.cells.len() == width).count();
    rows.iter().map(|row| row.cells.len()).max_by_key(|&it| (count(it), it)).unwrap_or(0)
}

/// What the first lines are, and how many they are: up to a gap, or to a grid's number of rows.
pub fn read(ahead: Ahead) -> Result<(Damage, usize), More> {
    let first = &ahead.lines[0];
    let (mut rows, mut end, mut size) = (vec![first], 1, first.cells.len());
    // The top of a samurai is two grids side by side, with or without blanks between them.
    let is_samurai = [18, 21].contains(&size);
    while rows.len() < 40 && !(rows.len() == size && ahead.hints.expects(size)) {
        let at = ahead.after_gaps(end)?;
        let Some(line) =
            ahead.get(at)?.filter(|line| !line.is_gap() && (1..=50).contains(&line.cells.len()))
        else {
            break;
        };
        // After an empty line or some words, the grid goes on only if what follows is a part.
        let is_parted = ahead.lines[end..at].iter().any(|line| line.look == Look::Empty);
        if (is_parted || line.look == Look::Words) && !is_samurai {
            let (start, mut more) = (at + usize::from(line.look == Look::Words), 0);
            let fits = |it: &Scanned| it.look == Look::Cells && it.cells.len().abs_diff(size) <= 1;
            while more <= size && ahead.has(start + more, fits)? {
                more += 1;
            }
            if more == 0 || rows.len() + more > size {
                break;
            }
        } else if line.look == Look::Words {
            break;
        }
        rows.push(line);
        (end, size) = (at + 1, usual_width(&rows));
    }
    let sound = rows.iter().filter(|row| row.look == Look::Cells);
    let cells = Vec::from_iter(sound.flat_map(|row| row.cells.iter().copied()));
    let repeats = cells.windows(2).filter(|it| it[0] == it[1] && !is_blank(it[0])).count();
    let is_map = rows.len() > 2 && 4 * repeats >= cells.len();
    let odd = rows.iter().find(|row| row.cells.len() != size);
    let even = rows.iter().filter(|row| row.cells.len() == size).count();
    let is_dotted =
        |row: &&Scanned| row.cells.contains(&b'.') && split::words(&row.text).count() == 1;
    let is_grid = 3 * even >= 2 * rows.len()
        && (ahead.hints.expects(size) || rows.len() >= 4 && rows.len().abs_diff(size) <= 2)
        && Written::new(size, cells, first.spelling).is_mostly_sound(ahead.hints);
    let what = if is_map { "map" } else { "grid" };
    let fault = match odd {
        Some(row) => {
            row.error(format!("the row should have {size} cells, but has {}", row.cells.len()))
        }
        None => first.error(format!("the {what} should have {size} rows, but has {}", rows.len())),
    };
    let damage = match () {
        () if is_samurai && rows.len() == 21 => Damage::Puzzle(first.error(SAMURAI)),
        () if is_map => {
            Damage::Rule(Kind::Unreadable(format!("this map cannot be read: {}", fault.cause)))
        }
        () if is_grid && rows.len() < size => Damage::Short { rows: rows.len(), size },
        () if is_grid && rows.len() > 2 || rows.iter().all(is_dotted) => Damage::Puzzle(fault),
        () => Damage::Rule(Kind::unknown(first.text.trim_ascii())),
    };
    Ok((damage, end))
}
