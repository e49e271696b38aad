//! Seeded property tests: every way of running the engine against a plain reference solver.

mod answers;
mod difficulty;
mod dynamic;
mod interruption;
mod larger;
mod matching;
mod random;
mod recorded;
mod reference;
mod why;

use crate::tuning::{Technique, Tuning};
use crate::{Kernel, OptionId, Outcome, Problem, SearchError, Solver, Step};
use fearless_simd::Level as InstructionSet;

/// Which techniques are forced on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Forcing {
    /// None: the thresholds are the users'.
    None,
    /// All, each where it applies. Every problem is narrow enough for a tree.
    Tree,
    /// The same without the tree, so that the sweep gets its turn.
    Sweep,
    /// The same without either, so that trials, probes and the relaxation get theirs.
    Search,
    /// Every filter at every node.
    Filters,
    /// That, with random prices in the place of the simplex's.
    RandomPrices,
}

impl Forcing {
    fn tuning(self) -> Tuning {
        let sweep = Tuning::FORCED.without(Technique::Separators);
        let search = sweep.without(Technique::Sweep);
        let filters = Tuning { filters_always: true, ..search };
        match self {
            Self::None => Tuning { checks: true, ..Tuning::DEFAULT },
            Self::Tree => Tuning::FORCED,
            Self::Sweep => sweep,
            Self::Search => search,
            Self::Filters => filters,
            Self::RandomPrices => Tuning { scrambles_prices: true, ..filters },
        }
    }
}

/// One way of running the engine.
#[derive(Clone, Copy, Debug)]
struct Variant {
    kernel: Kernel,
    portable: bool,
    forcing: Forcing,
    memory: usize,
    threads: usize,
}

impl Variant {
    const PLAIN: Self = Self {
        kernel: Kernel::Auto,
        portable: false,
        forcing: Forcing::None,
        memory: 1 << 30,
        threads: 1,
    };

    /// Each kernel and instruction set, with each technique, with the memo on and off, alone and on
    /// threads.
    fn all() -> impl Iterator<Item = Self> {
        let kernels = [Kernel::Auto, Kernel::Links, Kernel::Bits];
        let forcings = [Forcing::Tree, Forcing::Sweep, Forcing::Search, Forcing::Filters];
        let plain = kernels.into_iter().flat_map(|kernel| {
            [
                Self { kernel, ..Self::PLAIN },
                Self { kernel, portable: true, memory: 0, ..Self::PLAIN },
            ]
        });
        let forced = forcings.into_iter().flat_map(move |forcing| {
            let [auto, links, bits] = kernels.map(|kernel| Self { kernel, forcing, ..Self::PLAIN });
            [
                Self { threads: 3, ..auto },
                links,
                Self { portable: forcing == Forcing::Search, ..bits },
            ]
        });
        let others = [
            Self { forcing: Forcing::Search, memory: 0, ..Self::PLAIN },
            Self { forcing: Forcing::RandomPrices, ..Self::PLAIN },
        ];
        plain.chain(forced).chain(others)
    }

    fn solver(self, problem: &Problem) -> Solver {
        let mut solver = problem.solver();
        let context = &mut solver.driver.context;
        context.reset(&problem.matrix, 0, self.forcing.tuning());
        context.setup.simd =
            if self.portable { InstructionSet::baseline() } else { InstructionSet::new() };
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
