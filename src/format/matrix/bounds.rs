//! The rows of a matrix that hold bounds, which the settings name by their labels.

use crate::format::cover_file::draft::Times;
use crate::format::cover_file::{Bounds, Reader};
use crate::format::sheet::marks::Value;
use crate::format::sheet::numbers::Numbers;
use crate::format::sheet::{Row, Sheet};
use crate::format::text::{InputError, Message, Setting, message, quoted};

pub struct BoundRows<'a> {
    sheet: &'a Sheet,
    least: Option<Row<'a>>,
    most: Option<Row<'a>>,
    /// The bounds to use where the matrix has no row of lower or of upper bounds.
    usual: Bounds,
}

impl<'a> BoundRows<'a> {
    pub fn find(sheet: &'a Sheet, settings: &Reader) -> Result<Self, InputError> {
        let find = |setting, label| labelled(sheet, setting, label);
        Ok(Self {
            sheet,
            least: settings
                .at_least
                .as_deref()
                .map(|label| find(Setting::AtLeast, label))
                .transpose()?,
            most: settings
                .at_most
                .as_deref()
                .map(|label| find(Setting::AtMost, label))
                .transpose()?,
            usual: settings.times.unwrap_or(Bounds::ANY),
        })
    }

    fn rows(&self) -> impl Iterator<Item = Row<'a>> {
        self.least.into_iter().chain(self.most)
    }

    pub fn contains(&self, row: Row<'_>) -> bool {
        self.rows().any(|it| it.index() == row.index())
    }

    /// Whether each row has nothing where the costs are, or beyond the matrix's columns.
    pub fn check(&self, costs: Option<usize>, width: usize) -> Result<(), InputError> {
        self.rows().try_for_each(|row| {
            super::layout::check_width(row, width)?;
            let filled =
                costs.filter(|&it| !matches!(row.value(it), Value::Blank | Value::Zero(_)));
            filled.map_or(Ok(()), |it| Err(row.error_at(it, "the costs can have no bound")))
        })
    }

    /// The bounds of the items of these columns.
    pub fn times(
        &self,
        columns: &[usize],
        is_weighted: impl Fn(usize) -> bool,
    ) -> Result<Vec<Times>, InputError> {
        let Some(last) = self.most.or(self.least) else {
            return Ok(vec![Times::Usual; columns.len()]);
        };
        let times = |&column: &usize| {
            // Each column has its own unit, and so its own notation.
            let read = |row: Row<'_>| {
                let cells = self.rows().map(|row| (row, column));
                let bound = Numbers::new("bound", self.sheet, cells).read_amount(row, column)?;
                let cause =
                    || format!("{} is not a bound: a whole number", quoted(row.text(column)));
                let fits = bound.is_integer() || is_weighted(column);
                if fits { Ok(bound) } else { Err(row.error_at(column, cause())) }
            };
            let min = match self.least {
                None => self.usual.min,
                Some(row) if row.text(column) == "any" => Bounds::ANY.min,
                Some(row) => read(row)?,
            };
            let max = match self.most {
                None => self.usual.max,
                Some(row) if row.text(column) == "any" => None,
                Some(row) if matches!(row.text(column), "" | "-") => {
                    let cause = "an empty cell is not a bound; write 0, or `any` for no limit";
                    return Err(row.error_at(column, cause));
                }
                Some(row) => Some(read(row)?),
            };
            let bounds = Bounds { min, max }.checked();
            bounds.map(Times::Amounts).map_err(|cause| last.error_at(column, cause))
        };
        columns.iter().map(times).collect()
    }
}

/// The one row with this label, which is its first cell or its first text.
fn labelled<'a>(sheet: &'a Sheet, setting: Setting, label: &str) -> Result<Row<'a>, InputError> {
    let wanted = label.to_lowercase();
    let mut rows = sheet.rows().skip(usize::from(sheet.is_frame())).filter(|row| {
        let text = row.values().position(Value::is_text).unwrap_or(0);
        [0, text].iter().any(|&column| row.text(column).to_lowercase() == wanted)
    });
    match (rows.next(), rows.next()) {
        (Some(row), None) => Ok(row),
        (Some(first), Some(row)) => {
            Err(row
                .error(Message::about(setting, message!("{} has this label too", first.place()))))
        }
        (None, _) => {
            Err(sheet
                .error(Message::about(setting, format!("no row has the label {}", quoted(label)))))
        }
    }
}
