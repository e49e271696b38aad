//! A solution of a table as tables: its rows, its grid, and the total of each rule.

#[cfg(feature = "workbooks")]
mod workbook;

use crate::format::cover_file::rows::{GridShape, OptionRows};
use crate::format::cover_file::{CoverFile, bounds, printable, rules};
use crate::format::sheet::csv;
use dlx::{Decimal, ItemId, ItemKind, OptionId};
use hashbrown::{HashMap, HashSet};
use serde::Serialize;
use std::fmt;
use std::io::{self, Write};

/// Some options of a table, which need not keep its rules.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The chosen rows.
    pub rows: TextTable,
    /// The same in the shape of the grid that they were chosen from, if there was one.
    pub grid: Option<TextTable>,
    /// One for each group of each rule.
    pub totals: Vec<Total>,
    /// How it differs from the plan that was to be kept.
    pub changes: Vec<Change>,
    /// The cost of its rows, and its penalties.
    pub cost: Decimal,
}

/// Rows of cells under their headings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TextTable {
    /// One for each column.
    pub headings: Vec<String>,
    /// Each has a cell for each heading.
    pub rows: Vec<Vec<String>>,
}

/// What a plan gives one group of a rule, in the user's units. It displays as what is wrong with that.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Total {
    /// The rule with its group, as in `hours, for nurse N03`.
    pub name: String,
    /// Where the rule's own name ends in that.
    rule_end: usize,
    /// The number of its choices, or the sum of their weights.
    pub total: Decimal,
    /// Its bounds.
    pub bounds: bounds::Bounds,
    /// The units above those, which are negative below them.
    pub excess: Decimal,
    /// What that costs; `None` if it breaks a hard bound.
    pub penalty: Option<Decimal>,
    /// Whether the rule is that its choices agree.
    is_agreement: bool,
}

/// A difference from an earlier plan, with the choice in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// Only the earlier plan has it.
    Dropped(String),
    /// Only this plan has it.
    Added(String),
}

/// A cell's number, if it is written just as that number would be. So `007` and long ids are text.
pub fn plain_number(cell: &str) -> Option<f64> {
    const MOST_LETTERS: usize = 15;
    let number =
        cell.parse().ok().filter(|it: &f64| it.is_finite() && cell.len() <= MOST_LETTERS)?;
    (number.to_string() == cell && cell != "-0").then_some(number)
}

impl Plan {
    /// `None` unless the file is a rules file, or a table that was read [with its rows](crate::cover::Reader::keep_rows).
    pub fn new(file: &CoverFile, options: &[OptionId]) -> Option<Self> {
        let cells = file.rows.as_ref()?;
        let layout = file.layout.as_ref();
        let rows = TextTable::of_options(file, options)?;
        let sums = file.problem.items().zip(rules::sums(&file.problem, options.iter().copied()));
        let named = sums.filter(|(item, _)| !file.problem.item_name(*item).is_empty());
        let totals = Vec::from_iter(named.map(|(item, sum)| Total::new(file, item, sum)));
        let cost = cost_of(file, options, &totals);
        let grid = layout.and_then(|it| it.grid.as_ref()).map(|shape| rows.to_grid(shape));
        let changes =
            layout.and_then(|it| it.earlier.as_deref()).map(|it| changes(it, options, cells));
        Some(Self { rows, grid, totals, changes: changes.unwrap_or_default(), cost })
    }

    /// The totals that are out of their bounds.
    pub fn broken(&self) -> impl Iterator<Item = &Total> {
        self.totals.iter().filter(|total| !total.excess.is_zero())
    }

    /// Writes its rows under their headings.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        let mut line = String::new();
        [&self.rows.headings].into_iter().chain(&self.rows.rows).try_for_each(|row| {
            csv::write_row(&mut line, row.iter().map(String::as_str));
            writeln!(out, "{line}")
        })
    }
}

/// A JSON list with an object for each option, if the file is a rules file.
pub(super) fn json_rows(file: &CoverFile, options: &[OptionId]) -> Option<String> {
    let cells = file.layout.as_ref().and(file.rows.as_ref())?;
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let pair = |(heading, cell): (&String, &str)| {
        format!(
            "{}:{}",
            quoted(heading),
            plain_number(cell).map_or_else(|| quoted(cell), |_| cell.into())
        )
    };
    let rows = options.iter().flat_map(|&option| cells.of(option));
    let rows = rows.map(|row| {
        format!("{{{}}}", Vec::from_iter(cells.headings.iter().zip(row).map(pair)).join(","))
    });
    Some(format!("[{}]", Vec::from_iter(rows).join(",")))
}

/// As in [`dlx::Objective::total`], it keeps trailing zeros only if all costs have as many places.
fn cost_of(file: &CoverFile, options: &[OptionId], totals: &[Total]) -> Decimal {
    let penalties = || totals.iter().filter_map(|total| total.penalty);
    let costs = options.iter().map(|&option| file.cost(option));
    let sum = costs.chain(penalties()).fold(Decimal::ZERO, Decimal::saturating_add);
    let mut all = file.options().map(|option| file.cost(option)).chain(penalties());
    if all.all(|cost| cost.is_zero() || cost.scale() == sum.scale()) {
        sum
    } else {
        sum.normalize()
    }
}

fn changes(
    earlier: &[(String, Option<u32>)],
    options: &[OptionId],
    cells: &OptionRows,
) -> Vec<Change> {
    let now: HashSet<_> = options.iter().map(|option| Some(option.index() as u32)).collect();
    let before: HashSet<_> = earlier.iter().map(|(_, position)| *position).collect();
    let dropped = earlier.iter().filter(|(_, position)| !now.contains(position));
    let added = options.iter().filter(|option| !before.contains(&Some(option.index() as u32))).map(
        |option| {
            let pairs = cells.headings.iter().zip(cells.row(option.index()));
            Change::Added(
                Vec::from_iter(pairs.map(|(heading, cell)| format!("{heading} {cell}"))).join(", "),
            )
        },
    );
    dropped.map(|(words, _)| Change::Dropped(words.clone())).chain(added).collect()
}

impl TextTable {
    /// The [rows](Plan::rows) of a plan, without the work of its totals.
    pub fn of_options(file: &CoverFile, options: &[OptionId]) -> Option<Self> {
        let cells = file.rows.as_ref()?;
        let rows = options.iter().flat_map(|&option| cells.of(option));
        let rows = rows.map(|row| row.map(str::to_owned).collect()).collect();
        Some(Self { headings: cells.headings.clone(), rows })
    }

    fn to_grid(&self, shape: &GridShape) -> Self {
        let kept = self.headings.len() - 2;
        let mut cells = HashMap::<_, Vec<&str>>::new();
        for row in &self.rows {
            cells.entry((&row[..kept], &row[kept])).or_default().push(&row[kept + 1]);
        }
        let row = |key: &Vec<String>| {
            let cell = |heading| cells.get(&(&key[..], heading)).map(|it| it.join(&shape.divider));
            key.iter()
                .cloned()
                .chain(shape.headings.iter().map(|it| cell(it).unwrap_or_default()))
                .collect()
        };
        Self {
            headings: [&self.headings[..kept], &shape.headings].concat(),
            rows: shape.rows.iter().map(row).collect(),
        }
    }
}

impl Total {
    fn new(file: &CoverFile, item: ItemId, sum: u32) -> Self {
        let name = file.problem.item_name(item);
        let (min, max) = rules::bounds(&file.problem, item);
        let rules = file.layout.iter().flat_map(|layout| &layout.rule_names);
        let is_own = |rule: &&String| {
            name.strip_prefix(*rule).is_some_and(|it| it.is_empty() || it.starts_with(", f"))
        };
        let total = file.amount(item, sum);
        Self {
            name: name.to_owned(),
            rule_end: rules.filter(is_own).map(String::len).max().unwrap_or(name.len()),
            total,
            bounds: bounds::Bounds {
                min: file.amount(item, min),
                max: (max < u32::MAX).then(|| file.amount(item, max)),
            },
            excess: (total - file.amount(item, sum.clamp(min, max))).normalize(),
            penalty: file.penalty(item, sum).map(bounds::tidy),
            is_agreement: file.layout.is_some()
                && file.problem.item_kind(item) == ItemKind::Secondary,
        }
    }

    /// The rule's own name, and the words for the group, which may be none.
    pub fn rule_and_group(&self) -> (&str, &str) {
        let (rule, group) = self.name.split_at(self.rule_end);
        (rule, group.trim_start_matches(", ").trim_start_matches("for "))
    }
}

impl fmt::Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = printable(&self.name);
        let side = if self.excess.is_sign_negative() { "short" } else { "over" };
        match self.penalty {
            Some(penalty) => write!(f, "penalty {penalty}: {name} is {} {side}", self.excess.abs()),
            None if self.is_agreement => write!(f, "broken: {name} does not agree"),
            None => write!(f, "broken: {name} is {} {side}", self.excess.abs()),
        }
    }
}

impl Change {
    /// `dropped` or `added`, and the choice.
    pub fn words(&self) -> [&str; 2] {
        match self {
            Self::Dropped(choice) => ["dropped", choice],
            Self::Added(choice) => ["added", choice],
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.words().join(": ")))
    }
}
