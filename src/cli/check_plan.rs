//! `dlx check plan`: the cost and the broken rules of a plan that somebody has edited.

use super::error::{Error, Status};
use super::input;
use super::output::{self, Output};
use dlx_puzzles::answer::Plan;
use dlx_puzzles::cover::{Reader, RulesFile, TableSource, WrittenPlan};
use dlx_puzzles::flags::with_flags;
use dlx_puzzles::text::{Encoding, Lines};
use std::io::Write;

pub fn run(
    mut rules: Lines,
    plan: Lines,
    sheet: Option<&str>,
    encoding: Encoding,
    reader: &Reader,
    out: &mut Output,
) -> Result<Status, Error> {
    let rules = RulesFile::parse(&mut rules)?;
    let mut open = |table: &str| input::open_table(&rules.path_of(table), encoding, None);
    let WrittenPlan { file, options, strays, .. } =
        rules.read_with_plan(reader, &mut open, TableSource::File(plan.into()), sheet)?;
    file.warnings().iter().map(with_flags).for_each(output::warn);
    let plan = Plan::new(&file, &options).expect("a rules file has rows");
    writeln!(out, "cost {}", plan.cost)?;
    plan.broken().try_for_each(|total| writeln!(out, "{total}"))?;
    strays.iter().try_for_each(|stray| writeln!(out, "broken: {stray}"))?;
    let holds = strays.is_empty() && plan.broken().all(|total| total.penalty.is_some());
    Ok(if holds { Status::Answered } else { Status::NoSolution })
}
