//! Searches that are stopped by a countdown of nodes, again and again, end with the right answer.

use super::Variant;
use super::answers::{cheapest_costs, expected_deduction};
use super::random::Case;
use crate::{Checkpoint, Outcome, SearchError, Solver, Step};
use fastrand::Rng;

const SEEDS: u64 = 128 * 24;

pub fn stored(checkpoint: Checkpoint) -> Checkpoint {
    #[cfg(feature = "serde")]
    return serde_json::from_str(&serde_json::to_string(&checkpoint).unwrap()).unwrap();
    #[cfg(not(feature = "serde"))]
    checkpoint
}

/// After each stop the search goes on in the same solver or, if `moves`, perhaps in another kind.
pub fn interrupted<T>(
    case: &Case,
    moves: bool,
    search: impl Fn(&mut Solver) -> Result<Outcome<T>, SearchError>,
) -> (T, u64) {
    let mut random = Rng::with_seed(case.seed);
    let variants: Vec<_> = Variant::all().collect();
    let mut solver = variants[random.usize(..variants.len())].solver(&case.problem);
    solver.assume(&case.taken, &case.ruled_out);
    for stops in 0.. {
        solver.set_node_limit(Some(random.u64(..8)));
        let outcome = search(&mut solver).unwrap();
        if moves && random.bool() {
            let checkpoint = stored(solver.checkpoint().unwrap());
            solver = variants[random.usize(..variants.len())].solver(&case.problem);
            solver.resume(checkpoint).unwrap();
        } else if let Outcome::Finished(answer) = outcome {
            assert!(!moves || solver.checkpoint().unwrap().is_finished());
            return (answer, stops);
        }
        #[cfg(feature = "parallel")]
        if random.u8(..8) == 0 {
            solver.set_threads(random.usize(1..4));
        }
    }
    unreachable!()
}

#[test]
fn counts_resume() {
    let mut all_stops = 0;
    for case in (0..SEEDS).map(Case::new) {
        let (count, stops) = interrupted(&case, true, |solver| {
            let outcome = solver.count()?;
            if let Outcome::Stopped { so_far } = &outcome {
                assert!(*so_far <= case.solutions.len().into(), "seed {}", case.seed);
            }
            Ok(outcome)
        });
        assert_eq!(count, case.solutions.len().into(), "seed {}", case.seed);
        all_stops += stops;
    }
    assert!(all_stops > 2 * SEEDS);
}

#[test]
fn the_best_resume() {
    for case in (0..SEEDS).map(Case::new) {
        let (best, _) = interrupted(&case, true, |solver| solver.best(4));
        let costs: Vec<_> = best.iter().map(|solution| solution.cost()).collect();
        assert_eq!(costs, cheapest_costs(&case, 4), "seed {}", case.seed);
        assert!(best.windows(2).all(|pair| pair[0] != pair[1]), "seed {}", case.seed);
    }
}

#[test]
fn deductions_go_on() {
    for case in (0..SEEDS / 4).map(Case::new) {
        let (forced, _) = interrupted(&case, false, Solver::forced);
        assert_eq!(forced, expected_deduction(&case, true), "seed {}", case.seed);
    }
}

#[test]
fn steps_go_on() {
    for case in (0..SEEDS / 4).map(Case::new) {
        let found = std::cell::RefCell::new(Vec::new());
        interrupted(&case, false, |solver| {
            loop {
                match solver.step()? {
                    Step::Solution(it) => found.borrow_mut().push(it.options().to_vec()),
                    Step::Finished => return Ok(Outcome::Finished(())),
                    Step::Stopped => return Ok(Outcome::Stopped { so_far: () }),
                }
            }
        });
        let mut found = found.into_inner();
        found.sort();
        assert_eq!(found, case.solutions, "seed {}", case.seed);
    }
}
