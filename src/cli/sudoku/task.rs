//! The part of the work that runs on every thread: from an entry to the text of its answer.

use super::files::EntryOrFault;
use super::question;
use super::totals::Class;
use crate::cli::error::{Error, Status};
use crate::cli::memory::Allowance;
use crate::cli::run::Run;
use dlx_puzzles::sudoku::{Answer, Question, Shape, Solver};
use dlx_puzzles::text::InputError;
use dlx_puzzles::text::sudoku::{Drawing, Entry, Puzzle, Style};

pub struct Worker {
    pub run: Run,
    pub question: Question,
    pub style: Style,
    /// The solvers that share the run's threads.
    pub workers: usize,
    /// The bytes that they share.
    pub memory: Allowance,
    /// There is only one puzzle, so the progress to show is that of its search.
    pub lone: bool,
    /// The answers are to be drawn too.
    pub draws: bool,
}

/// All that an entry adds to the output.
pub struct Report {
    /// None if it does not take a puzzle's place.
    pub answer: Option<(Class, Vec<u8>)>,
    pub drawing: Option<Box<Drawing>>,
    pub status: Status,
    pub remark: Option<Box<Remark>>,
    /// Somebody may be waiting for the answers so far.
    pub flush: bool,
}

pub enum Remark {
    Note(InputError),
    Warning(InputError),
    Error(InputError),
}

impl Worker {
    /// `solver` is the thread's own, made when it is first needed.
    pub fn work(&self, solver: &mut Option<Solver>, item: EntryOrFault) -> Result<Report, Error> {
        let (answer, status, remark) = match item {
            Ok(Entry::Puzzle(puzzle)) => {
                let shape = puzzle.grid.shape();
                return self.answer(solver.get_or_insert_with(|| self.solver(shape)), &puzzle);
            }
            Ok(Entry::Doubtful(_)) => {
                let settled = self.settle(solver, item)?;
                return self.work(solver, settled);
            }
            Ok(Entry::Damaged(error)) => {
                (Some((Class::Damaged, self.style.error())), Status::BadInput, Remark::Error(error))
            }
            Ok(Entry::Warning(warning)) => (None, Status::Answered, Remark::Warning(warning)),
            Ok(Entry::Pause) => {
                return Ok(Report {
                    answer: None,
                    drawing: None,
                    status: Status::Answered,
                    remark: None,
                    flush: true,
                });
            }
            Err(stop) if stop.is_interrupted() => return Err(stop.into()),
            Err(refusal) => (None, Status::BadInput, Remark::Error(refusal)),
        };
        Ok(Report { answer, drawing: None, status, remark: Some(Box::new(remark)), flush: false })
    }

    /// Turns a doubtful entry into a puzzle or its damage, and leaves any other as it is.
    pub fn settle(
        &self,
        solver: &mut Option<Solver>,
        item: EntryOrFault,
    ) -> Result<EntryOrFault, Error> {
        let Ok(Entry::Doubtful(doubt)) = item else { return Ok(item) };
        self.run.check()?;
        let solver = solver.get_or_insert_with(|| self.solver(doubt.puzzle.grid.shape()));
        let _watch = self.lone.then(|| self.run.watch(solver.engine()));
        Ok(Ok(doubt.settle(solver)?.map_or_else(Entry::Damaged, Entry::Puzzle)))
    }

    pub fn solver(&self, shape: Shape) -> Solver {
        let mut solver = Solver::new(shape);
        let engine = solver.engine();
        self.run.configure(engine);
        engine.set_threads(self.run.threads / self.workers);
        self.memory.apply(engine, self.workers);
        solver
    }

    fn answer(&self, solver: &mut Solver, puzzle: &Puzzle) -> Result<Report, Error> {
        self.run.check()?;
        let _watch = self.lone.then(|| self.run.watch(solver.engine()));
        Ok(self.report(&self.question.ask(solver, &puzzle.grid)?, puzzle))
    }

    pub fn report(&self, answer: &Answer, puzzle: &Puzzle) -> Report {
        let (status, cause) = question::assess(answer, puzzle);
        let draw = || Box::new(Drawing::new(&puzzle.grid, answer.grid(), puzzle.symbols()));
        Report {
            answer: Some((Class::of(answer), self.style.answer(answer, puzzle.symbols()))),
            drawing: (self.draws && !matches!(answer, Answer::Unsolvable)).then(draw),
            status,
            remark: cause.map(|cause| Box::new(Remark::Note(puzzle.remark(cause)))),
            flush: false,
        }
    }
}
