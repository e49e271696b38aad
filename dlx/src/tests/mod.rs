//! Seeded property tests: every way of running the engine against a plain reference solver.

mod answers;
mod interruption;
mod matching;
mod random;
mod reference;

use crate::{Kernel, OptionId, Outcome, Problem, SearchError, Solver, Step};
use fearless_simd::Level;

/// One way of running the engine.
#[derive(Clone, Copy, Debug)]
struct Variant {
    kernel: Kernel,
    portable: bool,
    eager: bool,
    memory: usize,
    threads: usize,
}

impl Variant {
    const PLAIN: Self =
        Self { kernel: Kernel::Auto, portable: false, eager: false, memory: 1 << 30, threads: 1 };

    /// Each kernel and instruction set, with the memo on and off, alone and on threads.
    fn all() -> impl Iterator<Item = Self> {
        [Kernel::Auto, Kernel::Links, Kernel::Bits].into_iter().flat_map(|kernel| {
            let plain = Self { kernel, ..Self::PLAIN };
            let eager = Self { eager: true, ..plain };
            [
                plain,
                Self { portable: true, memory: 0, ..plain },
                eager,
                Self { portable: true, ..eager },
                Self { memory: 0, ..eager },
                Self { threads: 3, ..eager },
            ]
        })
    }

    fn solver(self, problem: &Problem) -> Solver {
        let mut solver = problem.solver();
        let simd = if self.portable { Level::baseline() } else { Level::new() };
        solver.driver.set_up_for_test(simd, self.eager);
        solver.set_kernel(self.kernel);
        solver.set_memory(self.memory);
        #[cfg(feature = "parallel")]
        solver.set_threads(self.threads);
        #[cfg(not(feature = "parallel"))]
        let _ = self.threads;
        solver
    }
}

fn finished<T>(result: Result<Outcome<T>, SearchError>) -> T {
    result.unwrap().finished().expect("nothing stops the search")
}

/// The solutions that are left, sorted.
fn listed(solver: &mut Solver) -> Vec<Vec<OptionId>> {
    let mut solutions = Vec::new();
    while let Step::Solution(solution) = solver.step().unwrap() {
        solutions.push(solution.options().to_vec());
    }
    solutions.sort();
    solutions
}
