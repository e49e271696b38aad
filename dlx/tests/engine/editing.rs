//! Looking things up in a problem, and building on from it.

use dlx::{BuildError, Builder, Problem};

#[test]
fn unnamed_items_are_distinct_and_no_name_finds_them() {
    let mut builder = Problem::builder();
    let [first, second] = [(); 2].map(|()| builder.unnamed_primary());
    assert_eq!(builder.find_item(""), None);
    let empty = builder.primary("");
    let spare = builder.unnamed_secondary();
    builder.option().items([first, second, empty, spare]).add().unwrap();
    let twice = builder.option().items([second, second]).add();
    assert_eq!(twice, Err(BuildError::RepeatedItem("#1".into())));
    let problem = builder.build().unwrap();
    assert_eq!((problem.items().len(), problem.count()), (4, 1u8.into()));
    assert_eq!([problem.find_item(""), problem.to_builder().find_item("")], [Some(empty); 2]);
}

#[test]
fn a_problem_goes_back_into_a_builder_whole() {
    let mut builder = Builder::new();
    let a = builder.primary("a");
    let b = builder.primary_times("b", 0..=2);
    let x = builder.secondary("x");
    let red = builder.colour("red");
    let first = builder.option_for('p').item(a).coloured(x, red).cost(3).add().unwrap();
    let problem = builder.build().unwrap();
    assert_eq!(problem.to_builder().build().unwrap().fingerprint(), problem.fingerprint());

    let mut builder = problem.to_builder();
    assert_eq!((builder.primary("a"), builder.colour("red")), (a, red));
    let c = builder.primary("c");
    let second = builder.option_for('q').item(c).coloured(x, red).add().unwrap();
    builder.set_cost(second, 4);
    let larger = builder.build().unwrap();
    let best = larger.best().unwrap();
    assert_eq!((best.values().collect::<String>(), best.cost()), ("pq".into(), 7));
    assert_eq!([problem.find_item("c"), larger.find_item("c")], [None, Some(c)]);
    let options = |item| Vec::from_iter(larger.options_of(item));
    assert_eq!([a, b, x].map(options), [vec![first], vec![], vec![first, second]]);
}
