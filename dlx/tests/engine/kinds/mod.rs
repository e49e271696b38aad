//! Kinds of problem that some well-known method answers at once, so that the engine must too.
//!
//! Each is tried at two sizes and in two orders, and the tests bound the effort and never the time.

mod bounds;
mod families;
mod limits;
mod questions;
mod reasoning;
mod resumed;
mod stops;
mod structure;

use dlx::{BigUint, Deduction, Outcome, Problem, SearchError, Solver, Step};

/// What is asked, with its answer.
#[derive(Clone, Debug, PartialEq)]
enum Answer {
    Solvable(bool),
    Count(BigUint),
    Cheapest(Option<u64>),
    /// How many options there are of each kind, if there is a solution.
    Forced(Option<usize>),
    Impossible(Option<usize>),
}

/// Every question's answer where there is no solution.
const NONE: [Answer; 4] = [
    Answer::Solvable(false),
    Answer::Count(BigUint::ZERO),
    Answer::Cheapest(None),
    Answer::Forced(None),
];

fn finished<T>(result: Result<Outcome<T>, SearchError>) -> T {
    result.unwrap().finished().expect("it ends within its nodes")
}

fn size(deduction: Deduction) -> Option<usize> {
    let Deduction::Options(options) = deduction else { return None };
    Some(options.len())
}

fn ask(solver: &mut Solver, like: &Answer) -> Answer {
    match like {
        Answer::Solvable(_) => Answer::Solvable(match solver.step().unwrap() {
            Step::Stopped => panic!("it does not end within its nodes"),
            step => matches!(step, Step::Solution(_)),
        }),
        Answer::Count(_) => Answer::Count(finished(solver.count())),
        Answer::Cheapest(_) => {
            Answer::Cheapest(finished(solver.best(1)).first().map(|it| it.cost()))
        }
        Answer::Forced(_) => Answer::Forced(size(finished(solver.forced()))),
        Answer::Impossible(_) => Answer::Impossible(size(finished(solver.impossible()))),
    }
}

/// A solver that stops at a stall.
fn solver_within(problem: &Problem, millions: u64) -> Solver {
    let mut solver = problem.solver();
    solver.set_node_limit(Some(millions * 50_000));
    solver
}

/// Each answer must come within so many millions of updates, as written and shuffled.
#[track_caller]
fn assert_quick(draft: &families::Draft, answers: &[Answer], millions: u64) {
    for problem in [draft.build(), draft.shuffled().build()] {
        for answer in answers {
            let mut solver = solver_within(&problem, millions);
            assert_eq!(ask(&mut solver, answer), *answer, "{problem:?}");
            let updates = solver.stats().updates;
            assert!(
                updates <= millions * 1_000_000,
                "{answer:?} of {problem:?} took {updates} updates"
            );
        }
    }
}
