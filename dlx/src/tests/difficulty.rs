//! Difficulties, against their definition on sets of bits.

use super::finished;
use crate::{Difficulty, Problem};

/// Whether the reasoning covers all open items, or leaves one of them without an option.
fn settles(mut live: Vec<u16>, mut open: u16, rules_out_blocked: bool) -> bool {
    loop {
        let items = (0..16).map(|item| 1 << item).filter(|item| open & item != 0);
        let column = |item: u16| Vec::from_iter(live.iter().copied().filter(|it| it & item != 0));
        let columns: Vec<_> = items.map(|item| (item, column(item))).collect();
        if open == 0 || columns.iter().any(|(_, column)| column.is_empty()) {
            return true;
        }
        let before = live.len();
        if let Some((_, forced)) = columns.iter().find(|(_, column)| column.len() == 1) {
            open &= !forced[0];
            live.retain(|option| option & forced[0] == 0);
        } else if rules_out_blocked {
            live.retain(|option| {
                let spares = |column: &[u16]| column.iter().any(|other| other & option == 0);
                columns.iter().all(|(item, column)| option & item != 0 || spares(column))
            });
        }
        if live.len() == before {
            return false;
        }
    }
}

#[test]
fn a_difficulty_is_the_least_reasoning_that_settles_the_problem() {
    let mut seen = std::collections::BTreeMap::new();
    for seed in 0..1000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut builder = Problem::builder();
        let items: Vec<_> = (0..12).map(|item| builder.primary(item.to_string())).collect();
        let mut options = Vec::new();
        for _ in 0..random.usize(15..40) {
            let set = (0..3).fold(0u16, |set, _| set | 1 << random.u32(..12));
            let members = items.iter().copied().filter(|item| set >> item.index() & 1 == 1);
            builder.option().items(members).add().unwrap();
            options.push(set);
        }
        let expected = match [false, true].map(|it| settles(options.clone(), 0xfff, it)) {
            [true, _] => Difficulty::Forced,
            [false, true] => Difficulty::Blocked,
            [false, false] => Difficulty::Search,
        };
        let difficulty = finished(builder.build().unwrap().solver().difficulty());
        assert_eq!(difficulty, expected, "seed {seed}");
        *seen.entry(difficulty).or_insert(0) += 1;
    }
    assert!(seen.len() == 3 && seen.values().all(|&times| times > 50), "{seen:?}");
}
