//! The items that the cells of one column name. Where they could be divided in two ways, it asks.

use crate::format::sheet::splitter::unquoted;
use crate::format::sheet::{CellKind, LIST_DIVIDER, Row};
use crate::format::text::{InputError, Setting, SettingValue, message, quoted};
use hashbrown::HashMap;

const DIVIDERS: [char; 4] = [',', ';', '|', '\n'];

/// How the cells of one column are divided.
#[derive(Clone, Copy)]
pub struct Lists<'a> {
    column: usize,
    divider: Option<&'a str>,
}

impl<'a> Lists<'a> {
    /// By the settings, or else as the cells show. `rows` has one row for each distinct cell. Beside
    /// other columns of items, lists are rare, and so need more proof.
    pub fn of(
        rows: &[Row<'a>],
        column: usize,
        split: Option<&'a str>,
        is_only_column: bool,
    ) -> Result<Self, InputError> {
        let divider = match split {
            Some("none") => None,
            Some("space") => Some(" "),
            Some("line") => Some("\n"),
            Some(given) => Some(given),
            None => return Self::shown(rows, column, is_only_column),
        };
        Ok(Self { column, divider })
    }

    fn shown(rows: &[Row<'a>], column: usize, is_only_column: bool) -> Result<Self, InputError> {
        let rows =
            Vec::from_iter(rows.iter().copied().filter(|row| row.kind(column) == CellKind::Text));
        let mut dividers = rows
            .iter()
            .flat_map(|&row| row.text(column).matches(DIVIDERS).map(move |it| (row, it)));
        let Some((first, divider)) = dividers.next() else {
            let words = Self { column, divider: Some(" ") };
            return match rows.iter().find(|row| row.text(column).contains(' ')) {
                Some(&row) if PartCounts::of(&rows, words).move_about() => Err(words.doubt(row)),
                _ => Ok(Self { column, divider: None }),
            };
        };
        let lists = Self { column, divider: Some(divider) };
        if let Some((row, other)) = dividers.find(|&(_, it)| it != divider) {
            let divider = Some(if other == "," { divider } else { other });
            return Err(Self { column, divider }.doubt(row));
        }
        let is_cut = |part: &str| part.contains('(') != part.contains(')');
        if let Some(&row) = rows.iter().find(|&&row| lists.items(row).any(is_cut)) {
            return Err(lists.doubt(row));
        }
        if rows.iter().all(|row| is_bracketed(row.text(column))) || is_only_column && divider != ","
        {
            return Ok(lists);
        }
        let parts = PartCounts::of(&rows, lists);
        match rows.iter().find(|&&row| parts.may_be_one_name(lists, row, is_only_column)) {
            Some(&row) => Err(lists.doubt(row)),
            None if parts.move_about() && parts.are_mostly_free() => Ok(lists),
            None => Err(lists.doubt(first)),
        }
    }

    /// A dash names none.
    pub fn items(self, row: Row<'a>) -> impl Iterator<Item = &'a str> {
        let cell = row.text(self.column);
        let (inside, divider) = match row.kind(self.column) {
            CellKind::Text if is_bracketed(cell) => (&cell[1..cell.len() - 1], self.divider),
            CellKind::Text => (cell, self.divider),
            _ => (cell, None),
        };
        let parts = inside.split(divider.unwrap_or(LIST_DIVIDER));
        let parts = parts.map(|it| unquoted(unquoted(it, '\''), '"'));
        parts.filter(|part| !matches!(*part, "" | "-" | "--" | "–" | "—"))
    }

    fn doubt(self, row: Row<'_>) -> InputError {
        let divider = SettingValue::Divider(self.divider.unwrap_or_default().into());
        let cause = message!(
            "{} may be one item or several; say {} or {}",
            quoted(&row.name(self.column)),
            Setting::Split.is("none"),
            Setting::Split.is(divider)
        );
        row.error_at(self.column, cause)
    }
}

/// pandas writes a list as `['a', 'b']`.
fn is_bracketed(cell: &str) -> bool {
    cell.starts_with(['[', '{']) && cell.ends_with([']', '}'])
}

/// Where each part of a column's cells is seen. The parts of a name, as in `Lee, Ann` or
/// `Monday early`, keep their places and their neighbours. Items do not.
struct PartCounts<'a>(HashMap<&'a str, Sightings<'a>>);

struct Sightings<'a> {
    is_alone: bool,
    is_first: bool,
    is_later: bool,
    /// The part that comes before it in every cell, if any does.
    before: Option<&'a str>,
    after: Option<&'a str>,
}

impl<'a> PartCounts<'a> {
    fn of(rows: &[Row<'a>], lists: Lists<'a>) -> Self {
        let mut all = HashMap::new();
        for &row in rows {
            let parts = Vec::from_iter(lists.items(row));
            for (place, &part) in parts.iter().enumerate() {
                let before = place.checked_sub(1).map(|it| parts[it]);
                let after = parts.get(place + 1).copied();
                let seen = all.entry(part).or_insert(Sightings {
                    is_alone: false,
                    is_first: false,
                    is_later: false,
                    before,
                    after,
                });
                seen.is_alone |= parts.len() == 1;
                seen.is_first |= place == 0 && parts.len() > 1;
                seen.is_later |= place > 0;
                seen.before = seen.before.filter(|&it| Some(it) == before);
                seen.after = seen.after.filter(|&it| Some(it) == after);
            }
        }
        Self(all)
    }

    /// Whether at least a tenth of the parts are seen in different places.
    fn move_about(&self) -> bool {
        let places = |it: &Sightings<'_>| [it.is_alone, it.is_first, it.is_later].map(u8::from);
        let moving = self.0.values().filter(|it| places(it).iter().sum::<u8>() > 1).count();
        10 * moving >= self.0.len()
    }

    /// Whether most of the parts of lists are also seen without their neighbours.
    fn are_mostly_free(&self) -> bool {
        let listed = self.0.values().filter(|it| it.is_first || it.is_later);
        let free = listed.clone().filter(|it| it.before.or(it.after).is_none());
        2 * free.count() > listed.count()
    }

    /// Whether a part of this cell is never seen without its neighbour. In a column of lists, that
    /// may be a rare item beside a common one, unless it ends a name such as `Art, Craft & Design`.
    fn may_be_one_name(&self, lists: Lists<'a>, row: Row<'a>, is_only_column: bool) -> bool {
        Vec::from_iter(lists.items(row)).windows(2).any(|pair| {
            let needs_right = self.0[pair[0]].after.is_some();
            let needs_left = self.0[pair[1]].before.is_some();
            let ends_name = [" & ", " and "].iter().any(|word| pair[1].contains(word));
            match is_only_column {
                true => needs_left && (needs_right || ends_name),
                false => needs_left || needs_right,
            }
        })
    }
}
