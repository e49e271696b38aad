//! What the commands on cover files share: their flags, and reading the file.

use super::emit;
use super::error::{Error, Status};
use super::flags::{self, EmitFlag, JsonFlag, SearchFlags};
use super::kind;
use super::loaded::Loaded;
use super::memory::MemoryFlag;
use super::output::{self, Output};
use super::run::{DefaultThreads, Run};
use super::spelling::{as_flag, with_flags};
use super::what_if::WhatIfFlags;
use crate::format::cover::{self, Format, Settings};
use crate::format::cover_file::{Annotated, Bounds, CoverFile, Prices, soft};
use crate::format::knuth::Costs;
use dlx::Sense;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(mut_arg("json", flags::not_with_emit))]
pub struct CoverArgs {
    /// The problem, in Knuth's format, as a table, a 0/1 matrix, lists or a 0/1 program [default: standard input]
    file: Option<PathBuf>,
    /// The file's format [default: by its heading, extension and first lines]
    #[arg(long, value_enum, display_order = 80)]
    format: Option<FormatFlag>,
    /// The secondary items of a matrix or of lists: names, numbers from 1 or ranges, as in x,y or 5-9
    #[arg(long, value_name = "COLUMNS", display_order = 81)]
    secondary: Vec<String>,
    /// A table's column of costs: its name, or its cell's number from 1
    #[arg(long, value_name = "COLUMN", display_order = 82)]
    cost: Option<String>,
    /// Whether the first line of a matrix, or of sets, names the items [default: as the file shows]
    #[arg(long, value_enum, display_order = 84)]
    header: Option<HeaderFlag>,
    /// A matrix's columns of labels or notes, or none; all others are items [default: as the file shows]
    #[arg(long, value_name = "COLUMNS", display_order = 85)]
    labels: Vec<String>,
    /// How often each primary item without bounds of its own is covered: 1: is set cover, 0:1 is packing.
    /// NAME=RANGE is for one item, or for a column of --items. May be repeated [default: 1]
    #[arg(long, value_name = "[NAME=]RANGE", value_parser = times, display_order = 83)]
    times: Vec<(String, Bounds)>,
    /// Let the bounds be broken, at these penalties for each unit below and above them: 100:1, or 100: to
    /// keep the upper bound. NAME= is as for --times. May be repeated
    #[arg(long, value_name = "[NAME=]BELOW:ABOVE", value_parser = prices, display_order = 83)]
    soft: Vec<(String, Prices)>,
    /// The columns whose cells are weights. With --items, ITEMS=COLUMN weighs the items of another column
    #[arg(long, value_name = "COLUMNS", display_order = 72)]
    weights: Vec<String>,
    /// A table's columns whose cells name items. With several, an item is named COLUMN=VALUE
    #[arg(long, value_name = "COLUMNS", display_order = 70)]
    items: Vec<String>,
    /// With --items: the rows that have one value in this column make one option [default: each row]
    #[arg(long, value_name = "COLUMN", display_order = 71)]
    options: Option<String>,
    /// With --items: what divides the items in a cell, or space, line or none [default: as the file shows]
    #[arg(long, value_name = "DIVIDER", display_order = 72)]
    split: Option<String>,
    /// The label of a matrix's row that holds each item's lower bound
    #[arg(long, value_name = "ROW", display_order = 73)]
    at_least: Option<String>,
    /// The label of a matrix's row that holds each item's upper bound
    #[arg(long, value_name = "ROW", display_order = 74)]
    at_most: Option<String>,
    /// The matrix's columns are the options. Other flags then speak of the swapped matrix
    #[arg(long, display_order = 75)]
    transpose: bool,
    /// In a table or a list of sets, names such as `Weld` and `weld` are different
    #[arg(long, display_order = 75)]
    exact_names: bool,
    /// A workbook's sheet [default: the only one that is not empty]
    #[arg(long, value_name = "NAME", display_order = 76)]
    sheet: Option<String>,
    #[command(flatten)]
    what_if: WhatIfFlags,
    #[command(flatten)]
    memory: MemoryFlag,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    json: JsonFlag,
    #[command(flatten)]
    emit: EmitFlag,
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

fn prices(text: &str) -> Result<(String, Prices), String> {
    let (name, prices) = text.rsplit_once('=').unwrap_or(("", text));
    Ok((name.to_owned(), soft::parse(prices)?))
}

/// What a command needs of its run and its file.
#[derive(Clone, Copy)]
pub struct Needs {
    pub threads: DefaultThreads,
    pub option_texts: bool,
    /// Set if the answer depends on the costs.
    pub sense: Option<fn(&CoverFile) -> Sense>,
}

impl Needs {
    pub const LEAST: Self =
        Self { threads: DefaultThreads::AllCores, option_texts: false, sense: None };
}

impl CoverArgs {
    pub fn json(&self) -> bool {
        self.json.json
    }

    pub fn reads_standard_input(&self) -> bool {
        self.file.as_ref().is_none_or(|file| file.as_os_str() == "-")
    }

    /// Reads the file and runs `command` on it, or emits it; then reports the statistics.
    pub fn run(
        &self,
        needs: Needs,
        out: &mut Output,
        command: impl FnOnce(&mut Loaded, &mut Output) -> Result<Status, Error>,
    ) -> Result<Status, Error> {
        let run = Run::start(&self.search, needs.threads);
        let set_up = run.guard(&self.memory);
        let file = self
            .read(&run, needs.option_texts || self.what_if.any() || self.emit.form().is_some())?;
        file.warnings().iter().map(with_flags).for_each(output::warn);
        if file.warnings.others > 0 {
            output::warn(format_args!("and {} more warnings", file.warnings.others));
        }
        let what_if = self.what_if.find_in(&file)?;
        let sense = needs.sense.map(|sense_of| sense_of(&file));
        if let Some(form) = self.emit.form() {
            drop(set_up);
            let costs = if sense.is_some() { Costs::Always } else { Costs::Given };
            let annotated = Annotated { sense: sense.unwrap_or(file.sense()), ..file.annotated() };
            emit::file(out, form, &annotated, &what_if, costs)?;
            return Ok(Status::Answered);
        }
        let mut loaded = Loaded::new(run, file, what_if, sense, &self.memory)?;
        drop(set_up);
        let ending = command(&mut loaded, out);
        run.report(loaded.solver.stats());
        let prints_record = loaded.prints_record;
        // The process is about to end, and freeing a large search would take it past its time.
        std::mem::forget(loaded);
        match (ending, prints_record.then(|| out.flush())) {
            (Err(Error::Output(lost)), Some(_)) => Err(Error::lost_record(lost)),
            // `main` reports any other failure of the output.
            (Ok(_), Some(Err(lost))) if lost.kind() == io::ErrorKind::BrokenPipe => {
                Err(Error::lost_record(lost))
            }
            (ending, _) => ending,
        }
    }

    fn read(&self, run: &Run, keep_texts: bool) -> Result<CoverFile, Error> {
        let format = self.format.map(|flag| match flag {
            FormatFlag::Knuth => Format::Knuth,
            FormatFlag::Matrix => Format::Matrix,
            FormatFlag::Indices => Format::Indices,
            FormatFlag::Sets => Format::Sets,
            FormatFlag::Scp => Format::Scp,
            FormatFlag::Spp => Format::Spp,
            FormatFlag::Lp => Format::Lp,
            FormatFlag::Mps => Format::Mps,
        });
        let (usual, named): (Vec<_>, Vec<_>) =
            self.times.iter().cloned().partition(|(name, _)| name.is_empty());
        if usual.len() > 1 {
            return Err(Error::message("--times takes only one range without a name"));
        }
        let settings = Settings {
            format,
            secondary: &self.secondary,
            cost_column: self.cost.as_deref(),
            header: self.header.map(|flag| flag == HeaderFlag::Yes),
            labels: &self.labels,
            times: usual.first().map(|&(_, times)| times),
            named_times: &named,
            soft: &self.soft,
            weights: &self.weights,
            items: &self.items,
            options_column: self.options.as_deref(),
            split: self.split.as_deref(),
            at_least: self.at_least.as_deref(),
            at_most: self.at_most.as_deref(),
            transpose: self.transpose,
            exact_names: self.exact_names,
            sheet: self.sheet.as_deref(),
            keep_texts,
        };
        settings
            .contradiction()
            .map_or(Ok(()), |cause| Err(Error::message(cause.spelled(&as_flag))))?;
        let mut lines = run.open(self.file.as_deref())?;
        let head = lines.peek()?;
        Ok(cover::read(&mut lines, settings).map_err(|it| kind::explain(it, &head))?)
    }
}
