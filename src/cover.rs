//! Reading and writing cover files, in every format that the `dlx` command takes.
//!
//! ```
//! use dlx_puzzles::cover::{Format, Reader};
//! use dlx_puzzles::dlx::Sense;
//!
//! let sheet = "team,a,b,c,price\nnorth,1,1,0,3.50\nsouth,0,1,1,4.00\nall,1,1,1,9.00\n";
//! let reader = Reader::new().cost_column("price").times(1..=u32::MAX);
//! let file = reader.read("teams.csv", sheet.as_bytes())?;
//!
//! let (total, plan) = file.objective(Sense::Minimise)?.best().unwrap();
//! assert_eq!(total.to_string(), "7.50");
//! assert_eq!(file.label(plan.options()[0]), Some("north"));
//!
//! let mut text = Vec::new();
//! file.writer().write(&mut text, Format::Knuth)?;
//! assert!(String::from_utf8(text)?.contains("1:|a 1:|b 1:|c\na b |3.50 // north\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use crate::format::cover::{Format, WriteError};
pub use crate::format::cover_file::{Bounds, CoverFile, ObjectiveError};
pub use crate::format::sheet::{Cell, Frame};
pub use crate::format::text::{Encoding, InputError, UnknownEncoding};

use crate::format::cover::{self, Settings};
use crate::format::cover_file::{Annotated, Prices};
use crate::format::text::Lines;
use dlx::{Decimal, OptionId, Penalties, Problem};
use std::fmt;
use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::Path;

/// How to read cover files. Its settings are the command's flags, such as `--format` and `--cost`,
/// and messages call them so.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    format: Option<Format>,
    secondary: Vec<String>,
    cost_column: Option<String>,
    header: Option<bool>,
    labels: Vec<String>,
    times: Option<Bounds>,
    named_times: Vec<(String, Bounds)>,
    soft: Vec<(String, Prices)>,
    weights: Vec<String>,
    items: Vec<String>,
    options_column: Option<String>,
    split: Option<String>,
    at_least: Option<String>,
    at_most: Option<String>,
    transpose: bool,
    exact_names: bool,
    sheet: Option<String>,
    encoding: Encoding,
}

impl Reader {
    /// Reads a file in the format that its heading, its extension or its first lines show.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads only this format.
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Makes more items of a matrix or of lists secondary: a name, or a list with commas of names,
    /// numbers from 1 and ranges such as `5-9`.
    #[must_use]
    pub fn secondary(mut self, items: impl Into<String>) -> Self {
        self.secondary.push(items.into());
        self
    }

    /// Reads a matrix, with its costs in this column: a name, or the cell's number from 1.
    #[must_use]
    pub fn cost_column(self, column: impl Into<String>) -> Self {
        Self { cost_column: Some(column.into()), ..self }
    }

    /// Says whether the first line of a matrix, or of a list of sets, names the items.
    #[must_use]
    pub fn header(self, has_header: bool) -> Self {
        Self { header: Some(has_header), ..self }
    }

    /// Names more columns of a matrix that hold labels or notes, as [`secondary`](Self::secondary)
    /// names items, or says `none`. Every other column but the costs is then an item.
    #[must_use]
    pub fn labels(mut self, columns: impl Into<String>) -> Self {
        self.labels.push(columns.into());
        self
    }

    /// How often each primary item without bounds of its own is covered. Set cover is
    /// `1..=u32::MAX`, and packing is `0..=1`.
    #[must_use]
    pub fn times(self, times: impl Into<Bounds>) -> Self {
        Self { times: Some(times.into()), ..self }
    }

    /// How often one item is covered, or each of a column of [`items`](Self::items).
    #[must_use]
    pub fn times_of(mut self, name: impl Into<String>, times: impl Into<Bounds>) -> Self {
        self.named_times.push((name.into(), times.into()));
        self
    }

    /// Lets the bounds of one item be broken, or those of a column of [`items`](Self::items). An
    /// empty name is for every primary item that has no penalties of its own.
    #[must_use]
    pub fn soft(mut self, name: impl Into<String>, penalties: Penalties<Decimal>) -> Self {
        self.soft.push((name.into(), penalties));
        self
    }

    /// Names more columns whose cells are weights. With [`items`](Self::items), `ITEMS=COLUMN`
    /// weighs the items of another column.
    #[must_use]
    pub fn weights(mut self, columns: impl Into<String>) -> Self {
        self.weights.push(columns.into());
        self
    }

    /// Reads a table whose cells in these columns name items. With several columns, an item is
    /// named `COLUMN=VALUE`.
    #[must_use]
    pub fn items(mut self, columns: impl Into<String>) -> Self {
        self.items.push(columns.into());
        self
    }

    /// With [`items`](Self::items), makes one option of the rows that have one value in this column.
    #[must_use]
    pub fn options_column(self, column: impl Into<String>) -> Self {
        Self { options_column: Some(column.into()), ..self }
    }

    /// With [`items`](Self::items), what divides the items in a cell; or `space`, `line` or `none`.
    #[must_use]
    pub fn split(self, divider: impl Into<String>) -> Self {
        Self { split: Some(divider.into()), ..self }
    }

    /// Reads a matrix, with each item's lower bound in the row of this label.
    #[must_use]
    pub fn at_least(self, label: impl Into<String>) -> Self {
        Self { at_least: Some(label.into()), ..self }
    }

    /// Reads a matrix, with each item's upper bound in the row of this label.
    #[must_use]
    pub fn at_most(self, label: impl Into<String>) -> Self {
        Self { at_most: Some(label.into()), ..self }
    }

    /// Reads a matrix whose columns are the options.
    #[must_use]
    pub fn transpose(self) -> Self {
        Self { transpose: true, ..self }
    }

    /// In a table or a list of sets, takes names such as `Weld` and `weld` to be different.
    #[must_use]
    pub fn exact_names(self) -> Self {
        Self { exact_names: true, ..self }
    }

    /// The sheet to read, of a workbook that has several.
    #[must_use]
    pub fn sheet(self, name: impl Into<String>) -> Self {
        Self { sheet: Some(name.into()), ..self }
    }

    /// The encoding of a file that has no byte-order mark, as `--encoding` gives it.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// Reads the file at `path`.
    ///
    /// # Errors
    /// If it cannot be read, or is not a valid cover file.
    pub fn read_path(&self, path: impl AsRef<Path>) -> Result<CoverFile, InputError> {
        let name = path.as_ref().to_string_lossy();
        let unopened = |error| InputError::new(&*name, format_args!("cannot open it: {error}"));
        self.read(&name, File::open(&path).map_err(unopened)?)
    }

    /// Reads `source` to its end; wrap a `String` in [`std::io::Cursor`]. Messages call it `name`,
    /// whose extension decides between two formats that both fit.
    ///
    /// # Errors
    /// As [`read_path`](Self::read_path).
    pub fn read(
        &self,
        name: &str,
        source: impl Read + Send + 'static,
    ) -> Result<CoverFile, InputError> {
        cover::read(&mut Lines::new(name, source).encoded(self.encoding), self.settings())
    }

    /// Reads a matrix or a table that is in memory, as a file with the same cells is read.
    ///
    /// # Errors
    /// If it is no valid matrix, or with [`items`](Self::items) no valid table.
    pub fn read_frame(&self, frame: &Frame) -> Result<CoverFile, InputError> {
        let settings = Settings { header: Some(true), ..self.settings() };
        settings.contradiction().map_or(Ok(()), |cause| Err(frame.0.error(cause)))?;
        cover::read_sheet(&frame.0, settings)
    }

    fn settings(&self) -> Settings<'_> {
        Settings {
            format: self.format,
            secondary: &self.secondary,
            cost_column: self.cost_column.as_deref(),
            header: self.header,
            labels: &self.labels,
            times: self.times,
            named_times: &self.named_times,
            soft: &self.soft,
            weights: &self.weights,
            items: &self.items,
            options_column: self.options_column.as_deref(),
            split: self.split.as_deref(),
            at_least: self.at_least.as_deref(),
            at_most: self.at_most.as_deref(),
            transpose: self.transpose,
            exact_names: self.exact_names,
            sheet: self.sheet.as_deref(),
            keep_texts: true,
        }
    }
}

/// Writes a problem so that a [`Reader`] gives back its options, in their order.
///
/// | format | holds | does not keep |
/// | --- | --- | --- |
/// | [`Format::Knuth`] | every problem | names with a space, `:`, `\|` or `//`: a comment gives each one's new name |
/// | [`Format::Matrix`] | items that are covered once, and costs, in a last column `cost` | |
/// | [`Format::Indices`] | all but multiplicities, weights and soft rules | names |
/// | [`Format::Sets`] | items that are covered once, and costs | the order of the items |
/// | [`Format::Lp`] | every problem, and alone the [sense](CoverFile::sense) of a 0/1 program | names with signs or spaces. Colours and soft rules add variables after the options |
pub struct Writer<'a, V = ()>(Annotated<'a, V>);

impl<'a, V> Writer<'a, V> {
    /// With the problem's own costs, and no labels.
    pub fn new(problem: &'a Problem<V>) -> Self {
        Self(Annotated::plain(problem))
    }

    /// Writes these costs in place of the problem's own.
    ///
    /// # Panics
    /// Unless there is one for each option.
    #[must_use]
    pub fn costs(self, costs: &'a [Decimal]) -> Self {
        assert_eq!(costs.len(), self.0.problem.options().len(), "one cost for each option");
        Self(Annotated { costs: Some(costs), ..self.0 })
    }

    /// Writes each option's label, where it has one.
    #[must_use]
    pub fn labels(self, label: impl Fn(OptionId) -> Option<&'a str> + 'a) -> Self {
        Self(Annotated { labels: Box::new(label), ..self.0 })
    }

    /// Writes the file, through a buffer of its own.
    ///
    /// # Errors
    /// If the format cannot hold the problem, or `out` fails.
    pub fn write(&self, out: impl Write, format: Format) -> Result<(), WriteError> {
        let mut out = BufWriter::new(out);
        cover::write(&mut out, &self.0, format)?;
        Ok(out.flush()?)
    }
}

impl CoverFile {
    /// A writer of its problem, costs and labels.
    pub fn writer(&self) -> Writer<'_> {
        Writer(self.annotated())
    }
}

impl<V> fmt::Debug for Writer<'_, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("problem", self.0.problem).finish_non_exhaustive()
    }
}
