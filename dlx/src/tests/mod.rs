//! Seeded property tests: every way of running the engine against a plain reference solver.

mod answers;
mod difficulty;
mod dynamic;
mod estimates;
mod improving;
mod interruption;
mod large_problems;
mod larger;
mod looks;
mod matching;
mod portfolio;
mod random;
mod recorded;
mod reference;
mod symmetry;
mod why;

use crate::tuning::{Technique, Tuning};
use crate::{Kernel, OptionId, Outcome, Problem, SearchError, Solver, Stats, Step};
use fearless_simd::Level as InstructionSet;

/// Which techniques are forced on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Forcing {
    /// None: the thresholds are the users'.
    None,
    /// All, with the tree in the lead. Every problem is narrow enough for one.
    Tree,
    /// The same with the sweep in the lead: by frontier search where that serves, and by the memo alone.
    Frontier,
    Sweep,
    /// With the relaxation in the lead.
    Relaxed,
    /// Without a sweep or a tree, so that the helpers get their turns.
    Search,
    /// Every filter at every node.
    Filters,
    /// That, with random duals in the place of the simplex's.
    RandomDuals,
}

impl Forcing {
    fn tuning(self) -> Tuning {
        let led_by = |name| Tuning { favourite: Some(name), ..Tuning::FORCED };
        let search = Tuning { methods_off: &["sweep", "tree"], ..Tuning::FORCED };
        let filters = Tuning { filters_always: true, ..search };
        match self {
            Self::None => Tuning { checks: true, ..Tuning::DEFAULT },
            Self::Tree => led_by("tree"),
            Self::Frontier => led_by("sweep"),
            Self::Sweep => led_by("sweep").without(Technique::Frontier),
            Self::Relaxed => Tuning { favourite: Some("relaxed"), ..search },
            Self::Search => search,
            Self::Filters => filters,
            Self::RandomDuals => {
                Tuning { scrambles_duals: true, favourite: Some("relaxed"), ..filters }
            }
        }
    }
}

/// The instruction sets with kernels of their own that this processor has, besides its best.
fn lesser_instruction_sets() -> impl Iterator<Item = InstructionSet> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let avx2 = InstructionSet::new()
        .as_avx512()
        .and(InstructionSet::new().as_avx2())
        .map(InstructionSet::Avx2);
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let avx2 = None;
    [InstructionSet::baseline()].into_iter().chain(avx2)
}

/// One way of running the engine.
#[derive(Clone, Copy, Debug)]
struct Variant {
    kernel: Kernel,
    /// The instruction set, or else the best that the processor has.
    simd: Option<InstructionSet>,
    forcing: Forcing,
    memory: usize,
    threads: usize,
}

impl Variant {
    const PLAIN: Self = Self {
        kernel: Kernel::Auto,
        simd: None,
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
            let lesser = lesser_instruction_sets().map(Some);
            let lesser = lesser.map(move |simd| Self { kernel, simd, memory: 0, ..Self::PLAIN });
            lesser.chain([Self { kernel, ..Self::PLAIN }])
        });
        let forced = forcings.into_iter().flat_map(move |forcing| {
            let [auto, links, bits] = kernels.map(|kernel| Self { kernel, forcing, ..Self::PLAIN });
            // The plain search packs its tables in every layout, so it runs on every instruction set.
            let lesser = lesser_instruction_sets().filter(move |_| forcing == Forcing::Search);
            let lesser = lesser.map(move |simd| Self { simd: Some(simd), ..bits });
            [Self { threads: 3, ..auto }, links, bits].into_iter().chain(lesser)
        });
        let others = [
            Self { forcing: Forcing::Search, memory: 0, ..Self::PLAIN },
            Self { forcing: Forcing::Frontier, ..Self::PLAIN },
            Self { forcing: Forcing::Relaxed, ..Self::PLAIN },
            Self { forcing: Forcing::Relaxed, threads: 3, ..Self::PLAIN },
            Self { forcing: Forcing::RandomDuals, ..Self::PLAIN },
        ];
        plain.chain(forced).chain(others)
    }

    fn solver(self, problem: &Problem) -> Solver {
        let mut solver = problem.solver();
        let context = &mut solver.driver.context;
        context.reset(&problem.matrix, 0, self.forcing.tuning());
        context.setup.simd = self.simd.unwrap_or_else(InstructionSet::new);
        solver.set_kernel(self.kernel);
        solver.set_memory(self.memory);
        #[cfg(feature = "parallel")]
        solver.set_threads(self.threads);
        #[cfg(not(feature = "parallel"))]
        let _ = self.threads;
        solver
    }
}

/// The names of the methods that users get.
fn method_names() -> impl Iterator<Item = &'static str> {
    crate::schedule::METHODS.iter().map(|method| method.name).filter(|&name| name != "stall")
}

/// An oracle says nothing of a method or a technique that never ran.
fn assert_all_fired(stats: &Stats, exempt: &[&str]) {
    let fired = stats.methods().chain(stats.techniques()).filter(|(_, usage)| usage.runs > 0);
    let fired: Vec<_> = fired.map(|(name, _)| name).chain(exempt.iter().copied()).collect();
    let all = method_names().chain(Technique::ALL.iter().map(|it| it.name()));
    let idle: Vec<_> = all.filter(|name| !fired.contains(name)).collect();
    assert!(idle.is_empty(), "{idle:?} never ran");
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
