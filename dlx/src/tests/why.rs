//! Conflicts, against their definition.

use super::interruption::interrupted;
use super::random::Case;
use super::{finished, reference};
use crate::{Conflict, ItemId, ItemKind, OptionId, Outcome, Parity, Problem, Shortage, Solver};

const SEEDS: u64 = 64;

/// The cases without padding, which brute force could not get through once its trap is lifted.
fn cases(count: u64) -> impl Iterator<Item = Case> {
    (0..count).map(|number| Case::new(number / SEEDS * 128 + number % SEEDS))
}

/// The solutions under the rules of just these items. Each option gets an item of its own, so that
/// it stays usable, and one that no rule needs is left out.
fn solutions_with(case: &Case, items: &[ItemId]) -> Vec<Vec<OptionId>> {
    let old = &case.problem;
    let mut builder = Problem::builder();
    let ids: Vec<_> = (old.items())
        .map(|item| match old.item_kind(item) {
            _ if !items.contains(&item) => None,
            ItemKind::Primary { min, max } => {
                let own = builder.primary_times(old.item_name(item), min..=max);
                builder.soften(own, old.penalties(item));
                Some(own)
            }
            ItemKind::Secondary => Some(builder.secondary(old.item_name(item))),
        })
        .collect();
    let colours = ["red", "green"].map(|name| builder.colour(name));
    let mut ruled_out = case.ruled_out.clone();
    for option in old.options() {
        let kinds = || old.entries(option).map(|(item, _)| (item, old.item_kind(item)));
        let is_usable = kinds().any(|(_, kind)| kind != ItemKind::Secondary);
        let own = is_usable.then(|| builder.primary_times(format!("own {option:?}"), 0..=1));
        let mut new = builder.option().items(own);
        for ((item, colour), weight) in old.entries(option).zip(old.weights(option)) {
            new = match (ids[item.index()], colour) {
                (Some(item), Some(colour)) => new.coloured(item, colours[colour.index()]),
                (Some(item), None) if weight > 1 => new.weighted(item, weight),
                (item, _) => new.items(item),
            };
        }
        new.add().unwrap();
        let is_needed = kinds().any(|(item, kind)| {
            items.contains(&item) && matches!(kind, ItemKind::Primary { min: 1.., .. })
        });
        ruled_out.extend((!is_needed && !case.taken.contains(&option)).then_some(option));
    }
    reference::solutions(&builder.build().unwrap(), &case.taken, &ruled_out)
}

/// No set of options within the upper bounds of `gives` brings `needs` more than is said.
fn check_shortage(case: &Case, conflict: &Conflict, shortage: &Shortage) {
    let problem = &case.problem;
    let Shortage { needs, gives, needed, given } = shortage;
    let units = |option, item| u64::from(reference::weight(problem, option, item));
    let taken = |item| {
        problem.options().filter(|it| case.taken.contains(it)).map(|it| units(it, item)).sum()
    };
    let left = |item, bound: u32| u64::from(bound).saturating_sub(taken(item));
    let bounds = |item| problem.matrix.bounds(item);
    let weight = |terms: &[(ItemId, u64)], option| {
        terms.iter().map(|term| term.1 * units(option, term.0)).sum::<u64>()
    };
    let is_free = |it: &OptionId| !case.taken.contains(it) && !case.ruled_out.contains(it);
    let surplus = |option| weight(needs, option).saturating_sub(weight(gives, option));
    let most = gives.iter().map(|&(item, weight)| weight * left(item, bounds(item).1)).sum::<u64>()
        + problem.options().filter(is_free).map(surplus).sum::<u64>();
    let least: u64 = needs.iter().map(|&(item, weight)| weight * left(item, bounds(item).0)).sum();
    // An option may have a colour in common with a taken one, and then takes nothing from its item.
    let is_plain = problem.matrix.tints.is_empty();
    assert!(least == *needed && needed > given, "seed {}", case.seed);
    assert!(most == *given || !is_plain, "seed {}", case.seed);
    assert!(needs.iter().chain(gives).all(|term| conflict.items().contains(&term.0)));
}

/// Every option that could join the taken ones gives a multiple, and what is left to give is none.
fn check_parity(case: &Case, Parity { modulus, points, needed }: &Parity) {
    let problem = &case.problem;
    let gives = |option| -> u64 {
        points.iter().map(|it| it.1 * u64::from(reference::weight(problem, option, it.0))).sum()
    };
    let left = |item| {
        let taken = problem.options().filter(|it| case.taken.contains(it));
        let used = taken.map(|option| reference::weight(problem, option, item)).sum();
        u64::from(problem.matrix.bounds(item).0.saturating_sub(used))
    };
    let due: u64 = points.iter().map(|&(item, points)| points * left(item)).sum();
    assert!(due == *needed && needed % modulus != 0, "seed {}", case.seed);
    if case.taken.is_empty() {
        let fits = |option| {
            problem
                .items()
                .all(|it| reference::weight(problem, option, it) <= problem.matrix.bounds(it).1)
        };
        let mut free = problem.options().filter(|&it| fits(it) && !case.ruled_out.contains(&it));
        assert!(free.all(|option| gives(option) % modulus == 0), "seed {}", case.seed);
    }
}

fn check(case: &Case, conflict: &Option<Conflict>) {
    assert_eq!(conflict.is_some(), case.solutions.is_empty(), "seed {}", case.seed);
    let Some(conflict) = conflict else { return };
    let items = conflict.items();
    assert!(items.is_sorted() && solutions_with(case, items).is_empty(), "seed {}", case.seed);
    for place in 0..items.len() {
        let others = [&items[..place], &items[place + 1..]].concat();
        assert!(!solutions_with(case, &others).is_empty(), "seed {}: {conflict:?}", case.seed);
    }
    conflict.shortage().into_iter().for_each(|shortage| check_shortage(case, conflict, shortage));
    conflict.parity().into_iter().for_each(|parity| check_parity(case, parity));
}

#[test]
fn conflicts_are_unsolvable_and_minimal() {
    let mut large = 0;
    let mut counted = 0;
    for case in cases(64 * SEEDS) {
        let (conflict, _) = interrupted(&case, false, Solver::why);
        check(&case, &conflict);
        let conflict = conflict.filter(|it| it.items().len() > 2);
        large += u32::from(conflict.is_some());
        counted += u32::from(conflict.is_some_and(|it| it.shortage().is_some()));
    }
    assert!(counted > 50 && large > counted + 10, "{counted} of {large}");
}

#[test]
fn a_stopped_conflict_is_unsolvable_and_leaves_the_solver_fit() {
    let mut stopped = 0;
    for case in cases(16 * SEEDS) {
        let mut solver = case.problem.solver();
        solver.assume(&case.taken, &case.ruled_out);
        solver.set_node_limit(Some(case.seed % 5));
        if let Outcome::Stopped { so_far: Some(conflict) } = solver.why().unwrap() {
            assert!(solutions_with(&case, conflict.items()).is_empty(), "seed {}", case.seed);
            stopped += 1;
        }
        solver.set_node_limit(None);
        assert_eq!(finished(solver.best(1)).len(), case.solutions.len().min(1));
        assert_eq!(finished(solver.count()), case.solutions.len().into(), "seed {}", case.seed);
    }
    assert!(stopped > 20, "{stopped}");
}
