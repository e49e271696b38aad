//! The flags that say how to read a cover file. They only fill the library's [`Reader`].

use super::heading::{INPUT, RULES, TABLES};
use super::spelling::as_flag;
use crate::cost::parse_penalties;
use crate::cover::{Bounds, Format, Reader};
use dlx::{Decimal, Penalties};

/// How to read a cover file.
#[derive(clap::Args)]
pub struct ReaderFlags {
    /// The file's format [default: by its heading, extension and first lines]
    #[arg(long, value_enum, help_heading = INPUT)]
    format: Option<FormatFlag>,
    /// A workbook's sheet [default: the only one that is not empty]
    #[arg(long, value_name = "NAME", help_heading = INPUT)]
    sheet: Option<String>,
    /// The table is a grid of costs. Each row and each column is used once, unless --times says rows=RANGE or columns=RANGE
    #[arg(long, help_heading = TABLES)]
    grid: bool,
    /// A table's columns whose cells name items. With several, an item is named COLUMN=VALUE
    #[arg(long, value_name = "COLUMNS", help_heading = TABLES)]
    items: Vec<String>,
    /// With --items: the rows that have one value in this column make one option [default: each row]
    #[arg(long, value_name = "COLUMN", help_heading = TABLES)]
    options: Option<String>,
    /// With --items: what divides the items in a cell, or space, line or none [default: as the file shows]
    #[arg(long, value_name = "DIVIDER", help_heading = TABLES)]
    split: Option<String>,
    /// A table's column of costs: its name, or its cell's number from 1
    #[arg(long, value_name = "COLUMN", help_heading = TABLES)]
    cost: Option<String>,
    /// The columns whose cells are weights. With --items, ITEMS=COLUMN weighs the items of another column
    #[arg(long, value_name = "COLUMNS", help_heading = TABLES)]
    weights: Vec<String>,
    /// Whether the first line of a matrix, or of sets, names the items [default: as the file shows]
    #[arg(long, value_enum, help_heading = TABLES)]
    header: Option<HeaderFlag>,
    /// A matrix's columns of labels or notes, or none; all others are items [default: as the file shows]
    #[arg(long, value_name = "COLUMNS", help_heading = TABLES)]
    labels: Vec<String>,
    /// The label of a matrix's row that holds each item's lower bound
    #[arg(long, value_name = "ROW", help_heading = TABLES)]
    at_least: Option<String>,
    /// The label of a matrix's row that holds each item's upper bound
    #[arg(long, value_name = "ROW", help_heading = TABLES)]
    at_most: Option<String>,
    /// The matrix's columns are the options. Other flags then speak of the swapped matrix
    #[arg(long, help_heading = TABLES)]
    transpose: bool,
    /// In a table or a list of sets, names such as `Weld` and `weld` are different
    #[arg(long, help_heading = TABLES)]
    exact_names: bool,
    /// How often each primary item without bounds of its own is covered: 1: is set cover, 0:1 is packing.
    /// NAME=RANGE is for one item, or for a column of --items. May be repeated [default: 1]
    #[arg(long, value_name = "[NAME=]RANGE", value_parser = times, help_heading = RULES)]
    times: Vec<(String, Bounds)>,
    /// Let the bounds be broken, at these penalties for each unit below and above them: 100:1, or 100: to
    /// keep the upper bound. NAME= is as for --times. May be repeated
    #[arg(long, value_name = "[NAME=]BELOW:ABOVE", value_parser = penalties, help_heading = RULES)]
    soft: Vec<(String, Penalties<Decimal>)>,
    /// The secondary items of a matrix or of lists: names, numbers from 1 or ranges, as in x,y or 5-9
    #[arg(long, value_name = "COLUMNS", help_heading = RULES)]
    secondary: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatFlag {
    #[value(alias = "dlx")]
    Knuth,
    #[value(alias = "csv")]
    Matrix,
    Indices,
    Sets,
    Scp,
    Spp,
    Lp,
    Mps,
    Rules,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum HeaderFlag {
    Yes,
    No,
}

/// The name is empty for a range on its own.
fn times(text: &str) -> Result<(String, Bounds), String> {
    let (name, range) = text.rsplit_once('=').unwrap_or(("", text));
    Ok((name.to_owned(), Bounds::parse(range)?))
}

fn penalties(text: &str) -> Result<(String, Penalties<Decimal>), String> {
    let (name, penalties) = text.rsplit_once('=').unwrap_or(("", text));
    Ok((name.to_owned(), parse_penalties(penalties)?))
}

impl ReaderFlags {
    /// # Errors
    /// If no file could be read with these flags.
    pub fn reader(&self) -> Result<Reader, String> {
        if self.times.iter().filter(|(name, _)| name.is_empty()).count() > 1 {
            return Err("--times takes only one range without a name".into());
        }
        let format = self.format.map(|flag| match flag {
            FormatFlag::Knuth => Format::Knuth,
            FormatFlag::Matrix => Format::Matrix,
            FormatFlag::Indices => Format::Indices,
            FormatFlag::Sets => Format::Sets,
            FormatFlag::Scp => Format::Scp,
            FormatFlag::Spp => Format::Spp,
            FormatFlag::Lp => Format::Lp,
            FormatFlag::Mps => Format::Mps,
            FormatFlag::Rules => Format::Rules,
        });
        let mut reader = format.into_iter().fold(Reader::new(), Reader::format);
        reader = self.header.iter().fold(reader, |it, &flag| it.header(flag == HeaderFlag::Yes));
        reader = self.secondary.iter().fold(reader, Reader::secondary);
        reader = self.cost.iter().fold(reader, Reader::cost_column);
        reader = self.labels.iter().fold(reader, Reader::labels);
        reader = self.weights.iter().fold(reader, Reader::weights);
        reader = self.items.iter().fold(reader, Reader::items);
        reader = self.options.iter().fold(reader, Reader::options_column);
        reader = self.split.iter().fold(reader, Reader::split);
        reader = self.at_least.iter().fold(reader, Reader::at_least);
        reader = self.at_most.iter().fold(reader, Reader::at_most);
        reader = self.sheet.iter().fold(reader, Reader::sheet);
        for (name, bounds) in &self.times {
            reader = if name.is_empty() {
                reader.times(*bounds)
            } else {
                reader.times_of(name, *bounds)
            };
        }
        for (name, penalties) in &self.soft {
            reader = reader.soft(name, *penalties);
        }
        if self.grid {
            reader = reader.grid();
        }
        if self.transpose {
            reader = reader.transpose();
        }
        if self.exact_names {
            reader = reader.exact_names();
        }
        match reader.contradiction() {
            Some(cause) => Err(cause.spelled(&as_flag)),
            None => Ok(reader),
        }
    }
}
