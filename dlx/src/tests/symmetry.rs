//! Problems with planted symmetries, against brute force.

use super::{Variant, finished, reference};
use crate::branching::symmetry::{self, Reduction, SymmetryRequest};
use crate::filter::Policies;
use crate::kernel::Verdict;
use crate::path::Path;
use crate::{OptionId, Penalties, Problem};
use fastrand::Rng;

/// A few random options, each with all its turns around a ring, and with odd seeds their mirror images.
fn ring(seed: u64) -> Problem {
    let mut random = Rng::with_seed(seed);
    let mut builder = Problem::builder();
    let places = random.usize(2..=4);
    let items = [0, 1].map(|kind| {
        let min = random.u32(kind..=2);
        let slack = random.u32(..3);
        let is_soft = random.u8(..6) == 0;
        let items = (0..places).map(|place| {
            let item = builder.primary_times(format!("p{kind}.{place}"), min..=min + slack);
            if is_soft {
                builder.soften(item, Penalties { below: None, above: Some(3) });
            }
            item
        });
        Vec::from_iter(items)
    });
    let shared: Vec<_> = (0..places).map(|place| builder.secondary(format!("s{place}"))).collect();
    let colours = ["red", "green"].map(|name| builder.colour(name));
    let strides = if seed % 2 == 1 { vec![1, places - 1] } else { vec![1] };
    for _ in 0..14 / (places * strides.len()) {
        let [first, second, third] = [(); 3].map(|()| random.usize(..places));
        let cost = random.u64(..9);
        let weight = random.u32(..5) / 4 + 1;
        let has_second = random.bool();
        let tint = random.usize(..5);
        for (turn, stride) in (0..places).flat_map(|turn| strides.iter().map(move |it| (turn, it)))
        {
            let at = |place: usize| (place * stride + turn) % places;
            let option = builder.option().weighted(items[1][at(first)], weight).cost(cost);
            let option = option.items(has_second.then_some(items[0][at(second)]));
            match colours.get(tint) {
                Some(&colour) => option.coloured(shared[at(third)], colour),
                None => option,
            }
            .add()
            .unwrap();
        }
    }
    builder.build().unwrap()
}

fn reduction(problem: &Problem, wants_one: bool) -> Option<Reduction> {
    let request = SymmetryRequest { has_costs: true, wants_one, weights: None, budget: u64::MAX };
    let whole = Path::default();
    let reduction = problem.solver().driver.context.with_engine(|_, search| {
        Ok(search.simplify(&whole, Policies::NONE, |residue, verdict, _| {
            (verdict == Verdict::Open)
                .then(|| symmetry::reduce(residue.view(), &whole, request).0)?
        }))
    });
    reduction.unwrap()?
}

#[test]
fn mirror_images_stand_for_all_solutions() {
    let mut chains = 0;
    for seed in 0..600 {
        let problem = ring(seed);
        let solutions = reference::solutions(&problem, &[], &[]);
        let cost = |solution: &Vec<OptionId>| reference::cost(&problem, solution);
        let cheapest = solutions.iter().map(cost).min();
        let within = |path: &Path| {
            Vec::from_iter(solutions.iter().filter(|it| path.allows(&it.iter().copied().collect())))
        };
        if let Some(Reduction { images, .. }) = reduction(&problem, false) {
            let count: usize = images.iter().map(|it| it.copies * within(&it.path).len()).sum();
            assert_eq!(count, solutions.len(), "seed {seed}");
            let takes = |path: &Path| path.changes().any(|change| change.taken.len() > 1);
            chains += u32::from(count > 0 && images.iter().any(|it| takes(&it.path)));
        }
        if let Some(Reduction { images, .. }) = reduction(&problem, true) {
            let kept = images.iter().flat_map(|image| within(&image.path));
            assert_eq!(kept.map(cost).min(), cheapest, "seed {seed}");
        }
        for variant in Variant::all().skip(seed as usize % 4).step_by(4) {
            let mut solver = variant.solver(&problem);
            let run = format!("seed {seed}, {variant:?}");
            assert_eq!(finished(solver.count()), solutions.len().into(), "{run}");
            assert_eq!(finished(solver.best(1)).first().map(|it| it.cost()), cheapest, "{run}");
        }
    }
    assert!(chains > 100, "{chains}");
}
