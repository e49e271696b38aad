//! The Files tab: the command line's answer to a question about a file.

mod flags;

use crate::fault::Fault;
use crate::folder::Folder;
use crate::judge;
use crate::search::{self, finished, solver_of};
use crate::update::{Output, Update, status};
use clap::Parser;
use dlx_puzzles::Sought;
use dlx_puzzles::answer::{self, Priced, Proof};
use dlx_puzzles::cover::{CoverFile, WhatIf};
use dlx_puzzles::dlx::{Deduction, Objective, Problem, SearchError, Sense, Solver, Step};
use flags::{CoverFlags, Flags, Question};
use std::io::Write;
use std::sync::Arc;

pub fn answer(command: &str, folder: &Folder) -> Result<(), Fault> {
    let words = shlex::split(command).ok_or("a quotation mark in the flags is not closed")?;
    let Flags { question, encoding } = match Flags::try_parse_from(words) {
        Err(help) if !help.use_stderr() => {
            Update::Output { text: help.to_string(), replaces: true }.post();
            return Ok(());
        }
        flags => flags?,
    };
    let input = folder.input(encoding)?;
    let load = |input, flags: CoverFlags| {
        let file = folder.read(input, &flags.reader.reader()?, encoding)?;
        let what_if = flags.what_if.find_in(&file)?;
        Ok::<_, Fault>(Loaded { file: file.into(), what_if, json: flags.json, seed: flags.seed })
    };
    match question {
        Question::Solve { all, limit, cover } => {
            load(input, cover)?.list(if all { u64::MAX } else { limit.get() }, Solver::step)
        }
        Question::Sample { count, cover } => load(input, cover)?.list(count.get(), Solver::sample),
        Question::Count { by_option: true, cover, .. } => load(input, cover)?.count_by_option(),
        Question::Count { by_cost: true, cover, .. } => load(input, cover)?.count_by_cost(),
        Question::Count { cover, .. } => load(input, cover)?.count(),
        Question::Best { top, all, maximise, cover } => {
            load(input, cover)?.best((!all).then_some(top.get()), maximise)
        }
        Question::Deduce { impossible, cover } => {
            load(input, cover)?.deduce(if impossible { Sought::Impossible } else { Sought::Forced })
        }
        Question::Why(cover) => load(input, cover)?.why(),
        Question::Estimate(cover) => load(input, cover)?.estimate(),
        Question::Egyptian => judge::egyptian(input),
        Question::Pairs => judge::pairs(input),
    }
}

/// A cover file, with the flags that all questions share.
struct Loaded {
    file: Arc<CoverFile>,
    what_if: WhatIf,
    json: bool,
    seed: Option<u64>,
}

/// Prints a whole answer, in the place of any earlier one.
fn print(write: impl FnOnce(&mut Output) -> std::io::Result<()>) -> Result<(), Fault> {
    let mut out = Output::default();
    write(&mut out)?;
    Ok(out.flush()?)
}

impl Loaded {
    fn solver_of(&self, problem: &Problem) -> Solver {
        let mut solver = solver_of(problem);
        solver.assume(&self.what_if.taken, &self.what_if.ruled_out);
        solver.set_seed(self.seed);
        solver
    }

    fn solver(&self) -> Solver {
        self.solver_of(self.file.problem())
    }

    fn objective(&self, sense: Sense) -> Result<Objective, Fault> {
        Ok(self.file.objective_without(sense, &self.what_if.ruled_out)?)
    }

    fn list(
        &self,
        limit: u64,
        next: fn(&mut Solver) -> Result<Step<'_, ()>, SearchError>,
    ) -> Result<(), Fault> {
        let mut solver = self.solver();
        let mut out = Output::default();
        for position in 0..limit {
            let Step::Solution(solution) = next(&mut solver)? else {
                if position == 0 {
                    search::no_solution(&self.file);
                }
                break;
            };
            answer::write_solution(&mut out, position, solution, &self.file, self.json)?;
            out.flush()?;
        }
        Ok(())
    }

    fn count(&self) -> Result<(), Fault> {
        let mut solver = self.solver();
        solver.on_progress(|progress| {
            Update::Progress { share: progress.share_done }.post();
            status(format!("At least {} solutions", progress.solutions));
        });
        let count = finished(solver.count())?;
        match count.bits() {
            0 => search::no_solution(&self.file),
            _ => status(""),
        }
        print(|out| answer::write_count(out, &count, self.json))
    }

    fn count_by_option(&self) -> Result<(), Fault> {
        let mut counts = self.file.options().zip(finished(self.solver().count_by_option())?);
        print(|out| {
            counts.try_for_each(|(option, count)| {
                answer::write_option_count(out, option, count, &self.file, self.json)
            })
        })
    }

    fn count_by_cost(&self) -> Result<(), Fault> {
        let objective = self.objective(Sense::Minimise)?;
        let counts = finished(self.solver_of(objective.problem()).count_by_cost())?;
        if counts.is_empty() {
            search::no_solution(&self.file);
        }
        print(|out| {
            counts.iter().try_for_each(|(cost, count)| {
                answer::write_cost_count(out, objective.total(*cost), count, self.json)
            })
        })
    }

    /// Without a `top`, it finds all solutions of the best cost.
    fn best(&self, top: Option<usize>, maximise: bool) -> Result<(), Fault> {
        let objective =
            self.objective(if maximise { Sense::Maximise } else { self.file.sense() })?;
        let mut solver = self.solver_of(objective.problem());
        let file = Arc::clone(&self.file);
        let json = self.json;
        search::show_improvements(&mut solver, objective.clone(), move |best, total, bound| {
            let best = [Priced::new(total, best, &file)];
            // An answer that is too long is reported when the search ends.
            print(|out| answer::write_cheapest(out, 0, best, Proof::Bound(Some(bound)), json)).ok();
        });
        let mut found = finished(match top {
            Some(top) => solver.best(top),
            None => solver.all_best(),
        })?;
        // Ties are in the command's order.
        found.sort_by_cached_key(|it| (it.cost(), objective.original(it).options().to_vec()));
        match found.is_empty() {
            true => search::no_solution(&self.file),
            false => status("Proved the best"),
        }
        let priced = found.iter().map(|solution| {
            Priced::new(objective.total(solution.cost()), &objective.original(solution), &self.file)
        });
        print(|out| answer::write_cheapest(out, 0, priced, Proof::Whole, json))
    }

    fn deduce(&self, sought: Sought) -> Result<(), Fault> {
        let Deduction::Options(options) = finished(sought.deduce(&mut self.solver(), None))? else {
            search::no_solution(&self.file);
            return Ok(());
        };
        if options.is_empty() {
            status("There is no such option");
        }
        print(|out| answer::write_options(out, &options, &self.file, self.json))
    }

    fn why(&self) -> Result<(), Fault> {
        search::why(&self.file, &self.what_if, &mut self.solver(), self.json)
    }

    fn estimate(&self) -> Result<(), Fault> {
        let estimate = finished(self.solver().estimate(self.seed.unwrap_or(0)))?;
        print(|out| answer::write_estimate(out, &estimate, self.json))
    }
}
