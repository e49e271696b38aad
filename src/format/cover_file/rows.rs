//! The cells of each option's rows, kept so that a solution can be written as a table.

use crate::format::sheet::Row;
use dlx::OptionId;
use hashbrown::HashMap;

/// The sheets of a workbook that holds a plan.
pub const PLAN_SHEET: &str = "Plan";
pub const GRID_SHEET: &str = "Grid";

#[derive(Debug, Default)]
pub struct OptionRows {
    pub headings: Vec<String>,
    /// The distinct texts, and row by row the place of each cell's text among them.
    pub texts: Vec<String>,
    pub cells: Vec<u32>,
    /// Where each option's cells end.
    ends: Vec<usize>,
}

impl OptionRows {
    /// A copy of a sheet's rows, which come in a group for each option. Without a header, the columns are numbered.
    pub fn copied<'a>(
        header: Option<Row<'a>>,
        options: impl Iterator<Item = impl Iterator<Item = Row<'a>>> + Clone,
    ) -> Self {
        let width = options.clone().flatten().chain(header).map(Row::filled_end).max().unwrap_or(0);
        let heading =
            |column: usize| header.map_or_else(|| (column + 1).to_string(), |it| it.name(column));
        let mut rows = Self { headings: (0..width).map(heading).collect(), ..Self::default() };
        let mut places = HashMap::new();
        for option in options {
            for (row, column) in option.flat_map(|row| (0..width).map(move |column| (row, column)))
            {
                rows.cells.push(*places.entry(row.id(column)).or_insert_with(|| {
                    rows.texts.push(row.text(column).to_owned());
                    rows.texts.len() as u32 - 1
                }));
            }
            rows.end_option();
        }
        rows
    }

    pub fn end_option(&mut self) {
        self.ends.push(self.cells.len());
    }

    /// The cells of the row at this place among all.
    pub fn row(&self, place: usize) -> impl Iterator<Item = &str> {
        let width = self.headings.len();
        self.cells[place * width..][..width].iter().map(|&text| &*self.texts[text as usize])
    }

    pub fn of(&self, option: OptionId) -> impl Iterator<Item = impl Iterator<Item = &str>> {
        let start = option.index().checked_sub(1).map_or(0, |before| self.ends[before]);
        let width = self.headings.len();
        (start / width..self.ends[option.index()] / width).map(|place| self.row(place))
    }
}

/// What a rules file says about a plan, besides its rows.
#[derive(Debug)]
pub struct RulesLayout {
    /// Each item's name starts with one of these, unless it has none.
    pub rule_names: Vec<String>,
    pub grid: Option<GridShape>,
    /// The rows of the plan that is to be kept, each in words and with its option's position, if it has one.
    pub earlier: Option<Vec<(String, Option<u32>)>>,
}

/// The grid that the choices were read from. A choice has the kept columns, then its heading, then its cell.
#[derive(Clone, Debug)]
pub struct GridShape {
    /// For each row, its cells in the kept columns.
    pub rows: Vec<Vec<String>>,
    pub headings: Vec<String>,
    /// What stands between two choices in one cell.
    pub divider: String,
}
