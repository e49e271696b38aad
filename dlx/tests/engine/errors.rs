//! What the builder and a resuming solver refuse.

use dlx::{BuildError, Problem, ResumeError};

#[test]
fn a_refused_option_leaves_the_builder_as_it_was() {
    let mut other = Problem::builder();
    let foreign = ["x", "y", "z"].map(|name| other.primary(name))[2];
    let mut builder = Problem::builder();
    let a = builder.primary("a");
    let room = builder.secondary("room");
    let red = builder.colour("red");

    let twice = builder.option().items([a, room]).coloured(room, red).add();
    assert_eq!(twice, Err(BuildError::RepeatedItem("room".into())));
    assert_eq!(
        builder.option().coloured(a, red).add(),
        Err(BuildError::ColouredPrimary("a".into()))
    );
    assert_eq!(builder.option().item(foreign).add(), Err(BuildError::ForeignId));
    assert_eq!(
        builder.option().item(a).cost(u64::MAX).cost(1).add(),
        Err(BuildError::CostOverflow)
    );

    let only = builder.option().item(a).add().unwrap();
    let problem = builder.build().unwrap();
    assert_eq!((only.index(), problem.has_costs()), (0, false));
    assert_eq!(problem.forced(), Some(vec![only]));
}

#[test]
fn an_item_declared_wrongly_fails_the_build() {
    let mut builder = Problem::builder();
    builder.primary("a");
    builder.secondary("a");
    assert_eq!(builder.build().unwrap_err(), BuildError::ConflictingItem("a".into()));

    let mut builder = Problem::builder();
    builder.primary_times("a", std::ops::RangeInclusive::new(3, 2));
    assert_eq!(builder.build().unwrap_err(), BuildError::EmptyBounds("a".into()));
}

#[test]
fn costs_may_reach_the_limit_but_not_pass_it() {
    let with_costs = |costs: &[(&str, u64)]| {
        let mut builder = Problem::builder();
        for &(name, cost) in costs {
            let item = builder.primary(name);
            builder.option().item(item).cost(cost).add().unwrap();
        }
        builder.build().map(|problem| problem.best().unwrap().cost())
    };
    assert_eq!(with_costs(&[("a", u64::MAX), ("a", u64::MAX - 1), ("b", 0)]), Ok(u64::MAX - 1));
    assert_eq!(with_costs(&[("a", u64::MAX), ("b", 1)]), Err(BuildError::CostOverflow));
}

#[test]
fn bounds_of_any_size_are_kept() {
    let count = |times| {
        let mut builder = Problem::builder();
        let item = builder.primary_times("a", times);
        (0..4).for_each(|_| _ = builder.option().item(item).add().unwrap());
        builder.build().unwrap().count()
    };
    let counts = [0..=0, 2..=u32::MAX, 0..=u32::MAX, u32::MAX..=u32::MAX].map(count);
    assert_eq!(counts, [1u8, 11, 16, 0].map(Into::into));
}

#[test]
fn the_empty_problem_has_the_empty_solution() {
    let problem = Problem::builder().build().unwrap();
    assert_eq!(problem.solutions().map(|it| it.options().len()).collect::<Vec<_>>(), [0]);
    assert_eq!(problem.count(), 1u8.into());
}

#[test]
fn a_checkpoint_resumes_only_on_its_own_problem() {
    let problem = |options| {
        let mut builder = Problem::builder();
        let item = builder.primary("a");
        (0..options).for_each(|_| _ = builder.option().item(item).add().unwrap());
        builder.build().unwrap()
    };
    let mut solver = problem(2).solver();
    solver.assume(&[], &[problem(2).option(0).unwrap()]);
    solver.set_node_limit(Some(0));
    assert_eq!(solver.count().unwrap().finished(), None);
    let checkpoint = solver.checkpoint().unwrap();
    assert_eq!(problem(3).solver().resume(checkpoint.clone()), Err(ResumeError::OtherProblem));

    #[cfg(feature = "serde")]
    {
        let text =
            serde_json::to_string(&checkpoint).unwrap().replace(r#""taken":[]"#, r#""taken":[2]"#);
        assert_eq!(solver.resume(serde_json::from_str(&text).unwrap()), Err(ResumeError::Damaged));
    }
}

/// Two items, with an option for each and one for both, and a search for the best that has finished.
fn solved_pair() -> dlx::Solver {
    let mut builder = Problem::builder();
    let [a, b] = ["a", "b"].map(|name| builder.primary(name));
    [&[a][..], &[b], &[a, b]]
        .iter()
        .for_each(|items| _ = builder.option().items(items.to_vec()).add().unwrap());
    let mut solver = builder.build().unwrap().solver();
    assert_eq!(solver.best(1).unwrap().finished().unwrap()[0].cost(), 1);
    solver
}

#[cfg(feature = "serde")]
#[test]
fn a_checkpoint_whose_solution_is_none_is_refused() {
    let mut solver = solved_pair();
    let text = serde_json::to_string(&solver.checkpoint().unwrap()).unwrap();
    for (found, verdict) in
        [("0,1", Ok(())), ("0", Err(())), ("0,2", Err(())), ("2,2", Err(())), ("", Err(()))]
    {
        let changed = text.replace(r#""total":[[2]]"#, &format!(r#""total":[[{found}]]"#));
        let resumed = solver.resume(serde_json::from_str(&changed).unwrap());
        assert_eq!(resumed, verdict.map_err(|()| ResumeError::Damaged), "{found}");
    }
}

#[test]
fn a_resumed_checkpoint_waits_while_another_question_is_asked() {
    let saved = solved_pair().checkpoint().unwrap();
    let mut solver = solved_pair().problem().solver();
    solver.resume(saved).unwrap();
    assert_eq!(solver.count().unwrap().finished(), Some(2u8.into()));
    solver.set_node_limit(Some(0));
    assert_eq!(solver.best(1).unwrap().finished().unwrap()[0].cost(), 1);
}
