//! A cover problem as a file gave it, and what the readers of all dialects share.

pub mod bounds;

pub mod draft;

mod head;
mod program;
mod reader;
pub mod rows;
pub mod rules;
pub mod selection;
mod writer;

pub mod spelling;
mod texts;

pub use crate::format::text::number;
pub use bounds::Bounds;
pub use head::{Head, Size, is_comment};
pub use program::{ConstraintNote, Program};
pub use reader::{Format, Reader};
pub use texts::{OptionTexts, printable, trailing_comment};
pub use writer::{WhatIf, Writer};

use crate::cost::Costs;
use crate::format::sheet::Row;
use crate::format::text::{InputError, Line, Lines};
use bounds::Steps;
use dlx::{BuildError, Decimal, ItemId, ItemKind, Objective, OptionId, Penalties, Problem, Sense};
use rows::{OptionRows, RulesLayout};
use std::collections::BTreeMap;

/// The most items, or columns of a matrix. Unit tests have a limit that is quick to reach.
pub const ITEM_LIMIT: usize = if cfg!(test) { 200_000 } else { 10_000_000 };
/// The most options, or rows of a matrix.
pub const OPTION_LIMIT: usize = 100_000_000;
const WARNINGS_KEPT: usize = 10;

/// A cover file that has been read.
///
/// A method that takes an id panics if the id is beyond this file's.
#[derive(Debug)]
pub struct CoverFile {
    pub(crate) problem: Problem,
    pub(crate) costs: Costs,
    /// Of the items whose weights or bounds are not whole.
    pub(crate) steps: BTreeMap<ItemId, Steps>,
    pub(crate) sources: Sources,
    pub(crate) program: Option<Program>,
    pub(crate) rows: Option<OptionRows>,
    pub(crate) layout: Option<RulesLayout>,
    pub(crate) texts: OptionTexts,
    pub(crate) warnings: Warnings,
}

impl CoverFile {
    /// Its items and options. The problem has the file's costs and penalties only if all are whole
    /// numbers from 0, so optimise through [`objective`](Self::objective), which always has them.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The file's own options. The problem of a 0/1 program has more after its variables: the
    /// opposites of some, and one for a constant cost.
    pub fn options(&self) -> impl ExactSizeIterator<Item = OptionId> + use<> {
        self.problem.options().take(self.program.as_ref().map_or(usize::MAX, |it| it.variables))
    }

    /// The file's own option at this position from 0.
    pub fn option(&self, position: usize) -> Option<OptionId> {
        self.problem.option(position).filter(|_| position < self.options().len())
    }

    /// The file's own among these options, which are by rising id, as a solution's are.
    pub fn own<'a>(&self, options: &'a [OptionId]) -> &'a [OptionId] {
        let own = self.options().len();
        &options[..options.partition_point(|option| option.index() < own)]
    }

    /// Which way is better. Only a 0/1 program can say that it is the dearest.
    pub fn sense(&self) -> Sense {
        self.program.as_ref().map_or(Sense::Minimise, |program| program.sense)
    }

    /// Whether the file is a 0/1 program.
    pub fn is_program(&self) -> bool {
        self.program.is_some()
    }

    /// Whether its solutions can be made [plans](crate::answer::Plan).
    pub fn has_rows(&self) -> bool {
        self.rows.is_some()
    }

    /// Whether it is a rules file with a plan to keep.
    pub fn has_earlier_plan(&self) -> bool {
        self.layout.as_ref().is_some_and(|layout| layout.earlier.is_some())
    }

    /// Whether the file gives any cost or penalty.
    pub fn has_costs(&self) -> bool {
        self.costs.values().is_some() || self.problem.has_costs()
    }

    /// The option's cost as it was typed; 1 for every option of a file without costs.
    pub fn cost(&self, option: OptionId) -> Decimal {
        self.costs.of(&self.problem, option)
    }

    /// All its costs and penalties.
    pub fn costs(&self) -> &Costs {
        &self.costs
    }

    /// How many of the problem's whole steps make one of the file's units of this item. It is 4 if
    /// the item's weights are in hours, and go by quarters; and 1 if they are whole.
    pub fn steps(&self, item: ItemId) -> u32 {
        self.steps.get(&item).map_or(1, |steps| steps.0)
    }

    /// A sum or a bound of the problem's, in the file's units of this item.
    pub fn amount(&self, item: ItemId, steps: u32) -> Decimal {
        Steps(self.steps(item)).amount(steps)
    }

    /// In a table or a matrix, the column that names the item, from 0.
    pub fn column(&self, item: ItemId) -> Option<usize> {
        self.sources.columns.get(item.index()).copied()
    }

    /// In a table or a matrix, the line or the number of the option's first row, from 1.
    pub fn row(&self, option: OptionId) -> Option<u64> {
        self.sources.rows.get(option.index()).copied()
    }

    /// What each [step](Self::steps) beyond the item's bounds costs.
    pub fn penalties(&self, item: ItemId) -> Penalties<Decimal> {
        self.costs.penalties(&self.problem, item)
    }

    /// What it costs to give the item this sum; `None` if that breaks a hard bound.
    pub(crate) fn penalty(&self, item: ItemId, sum: u32) -> Option<Decimal> {
        let (min, max) = rules::bounds(&self.problem, item);
        let prices = self.penalties(item);
        match sum.abs_diff(sum.clamp(min, max)) {
            0 => Some(Decimal::ZERO),
            units if sum < min => prices.below.map(|price| price.saturating_mul(units.into())),
            units => prices.above.map(|price| price.saturating_mul(units.into())),
        }
    }

    /// The problem with the file's costs, to be minimised or maximised.
    ///
    /// # Errors
    /// If there is a [lost gain](Self::lost_gain), or as [`Objective::with_costs`].
    pub fn objective(&self, sense: Sense) -> Result<Objective, ObjectiveError> {
        self.objective_without(sense, &[])
    }

    /// The same, for a search in which these options are ruled out.
    ///
    /// # Errors
    /// As [`objective`](Self::objective).
    pub fn objective_without(
        &self,
        sense: Sense,
        ruled_out: &[OptionId],
    ) -> Result<Objective, ObjectiveError> {
        if let Some(option) = self.lost_gain(sense, ruled_out) {
            return Err(ObjectiveError::LostGain(option));
        }
        Ok(self.costs.objective(&self.problem, sense)?)
    }

    /// An option that would improve the total, but is in no solution for want of a primary item.
    /// The best total is then hardly what the file's author means. `ruled_out` are not looked at.
    pub fn lost_gain(&self, sense: Sense, ruled_out: &[OptionId]) -> Option<OptionId> {
        let problem = &self.problem;
        let is_gain = |cost: Decimal| match sense {
            Sense::Maximise => cost > Decimal::ZERO,
            _ => cost < Decimal::ZERO,
        };
        problem.options().find(|&option| {
            problem.entries(option).all(|(item, _)| problem.item_kind(item) == ItemKind::Secondary)
                && is_gain(self.cost(option))
                && !ruled_out.contains(&option)
        })
    }

    /// The option as the file wrote it.
    pub fn text(&self, option: OptionId) -> &str {
        self.texts.get(option)
    }

    /// The option's trailing `// comment`, its row's label, or its set's name.
    pub fn label(&self, option: OptionId) -> Option<&str> {
        self.texts.label(option)
    }

    /// The first ten remarks on the file, such as a title that was skipped, each with its place.
    pub fn warnings(&self) -> &[InputError] {
        &self.warnings.first
    }

    /// The number of remarks after the first ten, which are not kept.
    pub fn further_warnings(&self) -> u64 {
        self.warnings.others
    }

    /// The file's own options that have this label.
    pub fn labelled(&self, label: &str) -> impl Iterator<Item = OptionId> {
        self.texts.with_label(label).filter_map(|position| self.option(position))
    }

    /// About what it takes in memory, besides its problem.
    pub fn extra_bytes(&self) -> usize {
        self.texts.bytes()
            + self.rows.as_ref().map_or(0, |rows| size_of_val(&rows.cells[..]))
            + self.costs.values().map_or(0, size_of_val)
    }
}

/// Where the options and the items are in a sheet. It is empty for other files.
#[derive(Debug, Default)]
pub struct Sources {
    rows: Vec<u64>,
    columns: Vec<usize>,
}

impl Sources {
    pub fn new(rows: &[Row<'_>], columns: Vec<usize>) -> Self {
        Self { rows: rows.iter().map(|row| row.number()).collect(), columns }
    }
}

/// Why a file's costs cannot be optimised.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ObjectiveError {
    /// See [`CoverFile::lost_gain`].
    #[error(
        "the option at position {} would improve the total, but has no primary item, and so is in \
         no solution; give it an item that may be left out, such as `0:1|name`",
        .0.index()
    )]
    LostGain(OptionId),
    /// The costs are too large to be added.
    #[error(transparent)]
    Costs(#[from] BuildError),
}

/// The first few warnings, and the number of the others.
#[derive(Debug, Default)]
pub struct Warnings {
    pub first: Vec<InputError>,
    pub others: u64,
}

impl Warnings {
    pub fn push(&mut self, warning: impl FnOnce() -> InputError) {
        if self.first.len() < WARNINGS_KEPT { self.first.push(warning()) } else { self.others += 1 }
    }
}

pub fn over_limit(limit: usize, things: &str) -> String {
    format!("over the limit of {limit} {things}")
}

/// Gives `take` each line that is left and is not blank, up to its first fault.
#[inline]
pub fn each_line(
    lines: &mut Lines,
    mut take: impl FnMut(Line<'_>) -> Result<(), InputError>,
) -> Result<(), InputError> {
    while let Some(line) = lines.next_line()? {
        if !line.text.trim_ascii_start().is_empty() {
            take(line)?;
        }
    }
    Ok(())
}

/// As [`each_line`], but leaves the lines to be read again. Their text is held until then.
pub fn look_ahead(
    lines: &mut Lines,
    take: impl FnMut(Line<'_>) -> Result<(), InputError>,
) -> Result<(), InputError> {
    lines.mark();
    each_line(lines, take).map(|()| lines.rewind())
}
