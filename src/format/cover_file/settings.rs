//! What the caller says about a cover file, beyond what the file says itself.

use super::{Bounds, Prices};
use crate::format::text::{Mention, Message, Setting, SettingValue, message};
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
}

impl Format {
    pub(crate) fn of_extension(file: &str) -> Option<Self> {
        match Path::new(file.to_ascii_lowercase().trim_end_matches(".gz")).extension()?.to_str()? {
            "dlx" => Some(Self::Knuth),
            "csv" | "tsv" | "xlsx" | "xlsm" | "ods" => Some(Self::Matrix),
            "lp" => Some(Self::Lp),
            "mps" => Some(Self::Mps),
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
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Settings<'a> {
    /// None: the file shows its format. A list of sets must be asked for.
    pub format: Option<Format>,
    /// The secondary items, in any format but Knuth's.
    pub secondary: &'a [String],
    /// A matrix's column of costs, by name or by number from 1.
    pub cost_column: Option<&'a str>,
    /// Whether the first line of a matrix or of sets names the items; None: the file shows it.
    pub header: Option<bool>,
    /// A matrix's columns that are no items, or `none`; empty: the file shows them.
    pub labels: &'a [String],
    /// The bounds of each primary item that has none of its own, if not 1 and 1.
    pub times: Option<Bounds>,
    /// The bounds of single items, or of all those of a column of `items`.
    pub named_times: &'a [(String, Bounds)],
    /// The penalties of single items, of a column of `items`, or with an empty name of all others.
    pub soft: &'a [(String, Prices)],
    /// The columns whose cells are weights. With `items`, each may follow `ITEMS=`.
    pub weights: &'a [String],
    /// A table's columns whose cells name items; empty: it is a 0/1 matrix.
    pub items: &'a [String],
    /// The rows that have one value in this column make one option.
    pub options_column: Option<&'a str>,
    /// What divides the items in a cell; None: the file shows it.
    pub split: Option<&'a str>,
    /// The labels of a matrix's rows that hold each item's bounds.
    pub at_least: Option<&'a str>,
    pub at_most: Option<&'a str>,
    /// The matrix's columns are the options.
    pub transpose: bool,
    /// Names that look alike are different, where the file does not declare them.
    pub exact_names: bool,
    /// A workbook's sheet; None: the only one that is not empty.
    pub sheet: Option<&'a str>,
    /// Whether to keep each option's text and label.
    pub keep_texts: bool,
}

impl Settings<'_> {
    /// The format that was asked for, by its name or by a flag that only it takes.
    pub fn asked_format(&self) -> Option<Format> {
        let is_table =
            self.cost_column.is_some() || !self.labels.is_empty() || self.header.is_some();
        self.format.or((is_table || self.has_table_flags()).then_some(Format::Matrix))
    }

    /// Whether the file is a table or matrix whose solutions are printed under its header.
    pub fn has_table_flags(&self) -> bool {
        !self.items.is_empty() || !self.weights.is_empty() || self.reshapes_matrix()
    }

    fn reshapes_matrix(&self) -> bool {
        self.transpose || self.at_least.or(self.at_most).is_some()
    }

    /// Why no file can be read with these settings, if none can.
    pub fn contradiction(&self) -> Option<Message> {
        use Setting::{
            AtLeast, AtMost, CostColumn, Header, Items, Labels, OptionsColumn, Secondary, Soft,
            Split, Times, Transpose, Weights,
        };
        let [mut names, mut soft_names] = [HashSet::new(), HashSet::new()];
        match self.format {
            _ if !self.named_times.iter().all(|(name, _)| names.insert(name)) => {
                Some(message!("{} gives one name twice", Times))
            }
            _ if !self.soft.iter().all(|(name, _)| soft_names.insert(name)) => Some(message!(
                "{} gives one name twice, or two pairs of penalties without a name",
                Soft
            )),
            _ if self.items.is_empty() && self.options_column.or(self.split).is_some() => {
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
            _ if self.split == Some("") => {
                Some(message!("{} takes a divider, or space, line or none", Split))
            }
            Some(format) if format != Format::Matrix && self.has_table_flags() => Some(message!(
                "{}, {}, {}, {} and {} are for tables; leave out {}",
                Items,
                Weights,
                AtLeast,
                AtMost,
                Transpose,
                Setting::Format
            )),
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
