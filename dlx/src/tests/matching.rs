//! The matching filter removes exactly the options that are in no cover.

use super::{finished, reference};
use crate::filter::Policies;
use crate::kernel::{Candidate, Residue};
use crate::path::Path;
use crate::plan::Plan;
use crate::search::Search;
use crate::tuning::Tuning;
use crate::{Deduction, Kernel, OptionId, Problem};
use bumpalo::Bump;
use fastrand::Rng;
use fearless_simd::Level as InstructionSet;
use std::sync::Arc;

/// Mostly two equal sides; sometimes with an edge within a side, which may close an odd cycle.
fn graph(random: &mut Rng) -> Problem {
    let mut builder = Problem::builder();
    let side = random.usize(2..7);
    let mut items: Vec<_> =
        (0..2 * side + random.usize(..9) / 8).map(|it| builder.primary(it.to_string())).collect();
    random.shuffle(&mut items);
    let density = random.u8(25..70);
    for (left, right) in
        (0..side).flat_map(|left| (side..items.len()).map(move |right| (left, right)))
    {
        // Blocks below the diagonal are sparse, so that many options are in no cover.
        if random.u8(..100) < if (right - side) / 2 >= left / 2 { density + 30 } else { 8 } {
            builder.option().items([items[left], items[right]]).add().unwrap();
        }
    }
    if random.u8(..8) == 0 {
        builder.option().items([items[0], items[1]]).add().unwrap();
    }
    if random.u8(..4) == 0 {
        // This may be a second option for the same pair.
        builder.option().items([items[side], items[0]]).add().unwrap();
    }
    builder.build().unwrap()
}

#[test]
fn the_filter_keeps_just_the_options_of_covers() {
    let mut removed = 0;
    for seed in 0..3000 {
        let problem = graph(&mut Rng::with_seed(seed));
        let covers = reference::solutions(&problem, &[], &[]);
        for kernel in [Kernel::Links, Kernel::Bits] {
            let plan = Arc::new(Plan::new(Arc::clone(&problem.matrix), Tuning::DEFAULT));
            let arena = Bump::new();
            let mut search =
                Search::new(Residue::new(&arena, plan, kernel, InstructionSet::new()).unwrap());
            let checked =
                search.simplify(&Path::default(), Policies::default(), |residue, _, advice| {
                    removed += residue.filtered().len();
                    for option in problem.options() {
                        let is_kept = residue.is_live(Candidate::at_root(option).handle)
                            || residue.taken().contains(&option);
                        let is_needed = covers.iter().any(|cover| cover.contains(&option));
                        assert!(is_kept || !is_needed, "seed {seed}: {option:?} was lost");
                        assert!(
                            is_needed || !is_kept || !advice.is_exact,
                            "seed {seed}: {option:?}"
                        );
                    }
                });
            assert!(checked.is_some() || covers.is_empty(), "seed {seed}");
        }
    }
    assert!(removed > 1000);
}

#[test]
fn deductions_on_a_whole_problem_of_pairs_are_those_of_its_covers() {
    let mut unsearched = 0;
    for seed in 0..3000 {
        let problem = graph(&mut Rng::with_seed(seed));
        let covers = reference::solutions(&problem, &[], &[]);
        let mut solver = problem.solver();
        let expected = |appears| {
            let holds = |option: &OptionId| covers.iter().all(|it| it.contains(option) == appears);
            let options = Deduction::Options(problem.options().filter(holds).collect());
            if covers.is_empty() { Deduction::Unsolvable } else { options }
        };
        assert_eq!(finished(solver.forced()), expected(true), "seed {seed}");
        assert_eq!(finished(solver.impossible()), expected(false), "seed {seed}");
        unsearched += u32::from(solver.stats().nodes == 0 && !covers.is_empty());
    }
    assert!(unsearched > 1000, "{unsearched}");
}
