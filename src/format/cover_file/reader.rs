//! The formats of cover files, and the settings for reading them.

use super::Bounds;
use crate::cost::Prices;
use crate::format::text::Encoding;
use crate::format::text::{Mention, Message, Setting, SettingValue, message};
use dlx::{Decimal, Penalties};
use std::collections::HashSet;
use std::path::Path;

/// A format of cover files. Each has several dialects, which are told apart when reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// A line of items, then an option a line, as Knuth's DLX programs and miniexact take them.
    Knuth,
    /// A 0/1 matrix: a column is an item, and a row is an option.
    Matrix,
    /// Lists of item numbers, below a line of sizes, `p ec` or `p xcc`.
    Indices,
    /// A list of sets. Unless it is JSON, it must be asked for.
    Sets,
    /// OR-Library's set covers, which list the columns of each row. It must be asked for.
    Scp,
    /// OR-Library's set partitions, which list the rows of each column. It must be asked for.
    Spp,
    /// A program whose variables are all 0 or 1, in CPLEX's LP format.
    Lp,
    /// The same in MPS.
    Mps,
    /// A rules file, in TOML, which names its tables.
    Rules,
}

impl Format {
    pub(crate) fn of_extension(file: &str) -> Option<Self> {
        match Path::new(file.to_ascii_lowercase().trim_end_matches(".gz")).extension()?.to_str()? {
            "dlx" => Some(Self::Knuth),
            "csv" | "tsv" | "xlsx" | "xlsm" | "ods" => Some(Self::Matrix),
            "lp" => Some(Self::Lp),
            "mps" => Some(Self::Mps),
            "toml" => Some(Self::Rules),
            _ => None,
        }
    }

    /// Its short name, such as `knuth` or `lp`.
    pub fn name(self) -> &'static str {
        self.names().1
    }

    /// The advice to ask for this format.
    pub(crate) fn as_choice(self) -> Mention {
        Setting::Format.is(SettingValue::Format(self.name()))
    }

    /// Its name in a sentence, and its short name.
    pub(crate) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Knuth => ("Knuth's format", "knuth"),
            Self::Matrix => ("a 0/1 matrix", "matrix"),
            Self::Indices => ("lists of indices", "indices"),
            Self::Sets => ("a list of sets", "sets"),
            Self::Scp => ("OR-Library's scp format", "scp"),
            Self::Spp => ("OR-Library's spp format", "spp"),
            Self::Lp => ("the LP format", "lp"),
            Self::Mps => ("the MPS format", "mps"),
            Self::Rules => ("a rules file", "rules"),
        }
    }
}

/// How to read cover files: what the caller says about a file, beyond what the file says itself.
///
/// A fault may name one of these settings. [`InputError::spelled`](crate::text::InputError::spelled) puts that in a front end's words.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    pub(crate) format: Option<Format>,
    pub(crate) secondary: Vec<String>,
    pub(crate) cost_column: Option<String>,
    pub(crate) header: Option<bool>,
    pub(crate) labels: Vec<String>,
    pub(crate) times: Option<Bounds>,
    pub(crate) named_times: Vec<(String, Bounds)>,
    pub(crate) soft: Vec<(String, Prices)>,
    pub(crate) weights: Vec<String>,
    pub(crate) items: Vec<String>,
    pub(crate) options_column: Option<String>,
    pub(crate) split: Option<String>,
    pub(crate) at_least: Option<String>,
    pub(crate) at_most: Option<String>,
    pub(crate) transpose: bool,
    pub(crate) exact_names: bool,
    pub(crate) sheet: Option<String>,
    pub(crate) encoding: Encoding,
    pub(crate) drops_texts: bool,
    pub(crate) keeps_rows: bool,
    pub(crate) is_grid: bool,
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

    /// Reads a grid of costs. Each filled cell is an option, and each row and each column is used once.
    /// [`times_of`](Self::times_of) and [`soft`](Self::soft) change that for `rows` or `columns`.
    #[must_use]
    pub fn grid(self) -> Self {
        Self { is_grid: true, ..self }
    }

    /// Keeps the cells of a table or a matrix, so that a solution can be made a [`Plan`](crate::answer::Plan).
    #[must_use]
    pub fn keep_rows(self) -> Self {
        Self { keeps_rows: true, ..self }
    }

    /// Whether it would read a file of this name as a [`RulesFile`](crate::cover::RulesFile).
    pub fn takes_as_rules(&self, name: &str) -> bool {
        !self.is_grid && self.format.or(Format::of_extension(name)) == Some(Format::Rules)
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

    /// The encoding of a file that has no byte-order mark.
    #[must_use]
    pub fn encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    /// Saves memory by keeping neither the options' texts nor their labels. [`CoverFile::text`](super::CoverFile::text)
    /// then panics, and no option has a label.
    #[must_use]
    pub fn without_texts(self) -> Self {
        Self { drops_texts: true, ..self }
    }

    /// The format that was asked for, by its name or by a setting that only it takes.
    pub(crate) fn asked_format(&self) -> Option<Format> {
        let is_table =
            self.cost_column.is_some() || !self.labels.is_empty() || self.header.is_some();
        self.format.or((is_table || self.has_table_settings()).then_some(Format::Matrix))
    }

    /// Whether the file is a table or matrix whose solutions are printed under its header.
    pub(crate) fn has_table_settings(&self) -> bool {
        !self.items.is_empty() || !self.weights.is_empty() || self.reshapes_matrix()
    }

    fn reshapes_matrix(&self) -> bool {
        self.transpose || self.at_least.is_some() || self.at_most.is_some()
    }

    /// Why no file can be read with these settings, if none can.
    pub fn contradiction(&self) -> Option<Message> {
        use Setting::{
            AtLeast, AtMost, CostColumn, Header, Items, Labels, OptionsColumn, Secondary, Soft,
            Split, Times, Transpose, Weights,
        };
        let [mut names, mut soft_names] = [HashSet::new(), HashSet::new()];
        let shapes_table = Self { format: None, ..self.clone() }.asked_format().is_some()
            || !self.secondary.is_empty();
        let has_rules = self.times.is_some() || self.named_times.len() + self.soft.len() > 0;
        match self.format {
            _ if self.is_grid && (shapes_table || self.format.is_some()) => Some(message!(
                "a grid takes {}, {} and {}, and no other way to read a table",
                Times,
                Soft,
                Setting::Sheet
            )),
            Some(Format::Rules) if shapes_table || has_rules || self.sheet.is_some() => {
                Some(message!(
                    "a rules file states its own tables and rules, and takes none such as {} or {}",
                    Items,
                    Times
                ))
            }
            _ if !self.named_times.iter().all(|(name, _)| names.insert(name)) => {
                Some(message!("{} gives one name twice", Times))
            }
            _ if !self.soft.iter().all(|(name, _)| soft_names.insert(name)) => Some(message!(
                "{} gives one name twice, or two pairs of penalties without a name",
                Soft
            )),
            _ if self.items.is_empty()
                && (self.options_column.is_some() || self.split.is_some()) =>
            {
                Some(message!(
                    "{} and {} are for a table whose cells name items; say {} too",
                    OptionsColumn,
                    Split,
                    Items
                ))
            }
            _ if !self.items.is_empty() && (self.reshapes_matrix() || !self.labels.is_empty()) => {
                Some(message!(
                    "{}, {}, {} and {} are for 0/1 matrices, and not for {}",
                    AtLeast,
                    AtMost,
                    Labels,
                    Transpose,
                    Items
                ))
            }
            _ if self.split.as_deref() == Some("") => {
                Some(message!("{} takes a divider, or space, line or none", Split))
            }
            Some(format) if format != Format::Matrix && self.has_table_settings() => {
                Some(message!(
                    "{}, {}, {}, {} and {} are for tables; leave out {}",
                    Items,
                    Weights,
                    AtLeast,
                    AtMost,
                    Transpose,
                    Setting::Format
                ))
            }
            Some(Format::Lp | Format::Mps)
                if self.times.is_some()
                    || self.named_times.len() + self.soft.len() + self.secondary.len() > 0 =>
            {
                Some(message!(
                    "a 0/1 program states its own rules, and takes no {}, {} or {}",
                    Times,
                    Soft,
                    Secondary
                ))
            }
            Some(Format::Knuth) if !self.secondary.is_empty() => Some(message!(
                "{} is for matrices and lists; in Knuth's format, secondary items follow a `|`",
                Secondary
            )),
            Some(format) if format != Format::Matrix && self.cost_column.is_some() => {
                Some(message!(
                    "{} is for matrices; in Knuth's format, a cost is written as in `a b |7`",
                    CostColumn
                ))
            }
            Some(format) if format != Format::Matrix && !self.labels.is_empty() => {
                Some(message!("{} is for matrices", Labels))
            }
            Some(format)
                if !matches!(format, Format::Matrix | Format::Sets) && self.header.is_some() =>
            {
                Some(message!("{} is for matrices and lists of sets", Header))
            }
            _ => None,
        }
    }
}
