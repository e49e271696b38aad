//! The items that the cells of one column name. Where they could be divided in two ways, it asks.

use crate::format::cover_file::splitter::unquoted;
use crate::format::text::quoted;
use std::collections::HashMap;

/// A line end within a cell is a CR here.
const DIVIDERS: [char; 4] = [',', ';', '|', '\r'];

/// What divides the column's cells, by `--split` or else as they show. A fault comes with its row.
pub fn divider<'a>(
    cells: impl Iterator<Item = &'a str> + Clone,
    split: Option<&'a str>,
) -> Result<Option<&'a str>, (usize, String)> {
    match split {
        Some("none") => return Ok(None),
        Some("space") => return Ok(Some(" ")),
        Some("line") => return Ok(Some("\r")),
        Some(given) => return Ok(Some(given)),
        None => {}
    }
    let doubt = |row, cell: &str, divider: &str| {
        let flag = match divider {
            " " => "space".into(),
            "\r" => "line".into(),
            _ => format!("'{divider}'"),
        };
        let cell = quoted(&cell.replace('\r', " "));
        Err((row, format!("{cell} may be one item or several; say --split none or --split {flag}")))
    };
    let mut marks = cells
        .clone()
        .enumerate()
        .flat_map(|(row, cell)| cell.matches(DIVIDERS).map(move |divider| (row, cell, divider)));
    let first = marks.next();
    let divider = first.map_or(" ", |(.., divider)| divider);
    if let Some((row, cell, other)) = marks.find(|(.., it)| *it != divider) {
        return doubt(row, cell, if other == "," { divider } else { other });
    }
    // The parts of names, as in `Lee, Ann` or `Monday early`, keep their places. Items do not.
    let (mut places, mut pairs, mut filled) = (HashMap::new(), 0, 0);
    for (row, cell) in cells.clone().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        let parts = Vec::from_iter(items(cell, Some(divider)));
        if first.is_some() && parts.iter().any(|it| it.contains('(') != it.contains(')')) {
            return doubt(row, cell, divider);
        }
        (pairs, filled) = (pairs + usize::from(parts.len() == 2), filled + 1);
        for (place, part) in parts.iter().enumerate() {
            *places.entry(*part).or_insert(0u8) |=
                if parts.len() == 1 { 4 } else { 1 << place.min(1) };
        }
    }
    let moving = places.values().filter(|places| places.count_ones() > 1).count();
    let are_names = 10 * moving < places.len();
    let mut spaced = cells.enumerate().filter(|(_, cell)| cell.contains(' '));
    match (first, spaced.next()) {
        (Some((row, cell, ",")), _) if are_names && pairs == filled && !is_bracketed(cell) => {
            doubt(row, cell, ",")
        }
        (Some(_), _) => Ok(Some(divider)),
        (None, Some((row, cell))) if !are_names => doubt(row, cell, " "),
        (None, _) => Ok(None),
    }
}

/// pandas writes a list as `['a', 'b']`.
fn is_bracketed(cell: &str) -> bool {
    cell.starts_with(['[', '{']) && cell.ends_with([']', '}'])
}

/// A cell that is `-` names none.
pub fn items<'a>(cell: &'a str, divider: Option<&'a str>) -> impl Iterator<Item = &'a str> {
    let inside = if is_bracketed(cell) { &cell[1..cell.len() - 1] } else { cell };
    let parts = inside.split(divider.unwrap_or("\n")).map(|it| unquoted(unquoted(it, '\''), '"'));
    parts.filter(|part| !matches!(*part, "" | "-"))
}
