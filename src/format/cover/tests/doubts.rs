//! Ordinary files are read, and one with two readings is refused with the setting that settles it.

use super::*;
use crate::cost;

/// The outline or the fault, under flags such as `sets` and `labels=a,b`.
pub fn under(flags: &str, text: &str) -> String {
    let read = with_flags(flags, |settings| read_with(text, settings));
    read.map_or_else(|error| error.to_string(), |file| outline(&file.problem))
}

pub fn with_flags<T>(flags: &str, read: impl FnOnce(&Reader) -> T) -> T {
    let value = |name| flags.split(' ').find_map(|flag| flag.strip_prefix(name));
    let [labels, secondary, items, weights] = ["labels=", "secondary=", "items=", "weights="]
        .map(|it| Vec::from_iter(value(it).map(String::from)));
    let formats = [
        Format::Knuth,
        Format::Matrix,
        Format::Indices,
        Format::Sets,
        Format::Scp,
        Format::Spp,
        Format::Lp,
        Format::Mps,
    ];
    let range = |text| crate::format::cover_file::Bounds::parse(text).ok();
    let named = flags.split(' ').filter_map(|flag| flag.strip_prefix("times=")?.rsplit_once('='));
    let named = Vec::from_iter(named.map(|(name, times)| (name.to_owned(), range(times).unwrap())));
    let soft = value("soft=").map(|text| text.rsplit_once('=').unwrap_or(("", text)));
    let soft = soft.map(|(name, prices)| (name.to_owned(), cost::parse_penalties(prices).unwrap()));
    let settings = Reader {
        format: formats.into_iter().find(|format| flags.starts_with(format.names().1)),
        header: value("header=").map(|it| it == "yes"),
        labels,
        secondary,
        cost_column: value("cost=").map(String::from),
        times: value("times=").and_then(range),
        named_times: named,
        soft: Vec::from_iter(soft),
        weights,
        items,
        options_column: value("options=").map(String::from),
        split: value("split=").map(String::from),
        at_least: value("at-least=").map(String::from),
        at_most: value("at-most=").map(String::from),
        transpose: value("transpose").is_some(),
        exact_names: value("exact-names").is_some(),
        ..Reader::new()
    };
    read(&settings)
}

#[test]
fn marks_notes_and_labels_in_any_place() {
    let texts = [
        "who,a,b\nAnn,x,\nBo,X,x\n",
        "who;a;b\nAnn;Yes;no\nBo;yes;yes\n",
        "who\ta\tb\nAnn\t✓\t-\nBo\t✓\t✓\n",
        "day,a,b\n2024-01-05,1,0\n2024-01-06,1,1\n",
        "firm,a,b\nShell,1,0\nTotal,1,1\n",
        "# rows, columns: 2, 1\nStaffID,a,b,note\n17,1,0,new\n4,1,1,\n",
        "a,b,who\n1,0,Ann\n1,1,Bo\n",
        "who,a,b,note\nAnn,1,0,\"ask,\nfirst\"\nBo,1,1,\n",
        "id,who,team,a,b\n17,Ann,red,y,n\n4,Bo,red,y,y\n",
    ];
    assert_read_as("a b / a / a b", 0, &texts);
    assert_read_as("x y / x / y", 0, &["x,y\n1,0\n0,1\n"]);
    assert_eq!(under("secondary=été", "A,ÉTÉ\n1,1\n"), "A (ÉTÉ) / A ÉTÉ");
    assert_eq!(
        under("sets", "Bo: fork lift\nAnn Lee: fork lift, till\n"),
        "fork lift till / fork lift / fork lift till"
    );
}

#[test]
fn each_refusal_names_a_flag_that_settles_it() {
    for (flags, text, advice, settled, expected) in [
        ("", "2 1\n0 1\n", "`Reader::format(Format::Indices)`", "indices", "0 1 / 0 1"),
        ("", "2\n1 0\n0 1\n", "`Reader::format(Format::Matrix)`", "matrix", "1 2 / 1 / 2"),
        ("", "a b\n", "`Reader::format(Format::Knuth)`", "knuth", "a b"),
        ("", "0,1\n1,0\n1,1\n", "`Reader::header(true)`", "header=yes", "0 1 / 0 / 0 1"),
        ("", "0,1\n1,0\n1,1\n", "`Reader::header(false)`", "header=no", "1 2 / 2 / 1 / 1 2"),
        ("", "who,0,1\nAnn,1,0\n", "`Reader::header(true)`", "header=yes", "0 1 / 0"),
        ("", "0,1,who\n1,0,Ann\n", "`Reader::header(true)`", "header=yes", "0 1 / 0"),
        ("", "pay,a\n30,1\n12,1\n", "`Reader::cost_column`", "labels=pay", "a / a / a"),
        ("", "a,note,b\n1,new,0\n0,old,1\n", "`Reader::labels`", "labels=note", "a b / a / b"),
        (
            "",
            "a,b,ok\n1,0,yes\n0,1,no\n",
            "`Reader::labels(\"none\")`",
            "labels=none",
            "a b ok / a ok / b",
        ),
        ("", "a,b,note\n1,0,\n0,1,\n", "`Reader::labels`", "labels=3", "a b / a / b"),
        ("", "who,a,note\nAnn,x,\nBo,x,\n", "`Reader::labels`", "labels=who,note", "a / a / a"),
        ("", "a,b,Total\n1,0,1\n0,1,1\n", "totals", "labels=total", "a b / a / b"),
        (
            "",
            "a,b,cost\n1,0,1\n0,1,1\n",
            "`Reader::cost_column`",
            "labels=none",
            "a b cost / a cost / b cost",
        ),
        ("sets", "2\n0 1\n1\n", "`Reader::header(false)`", "sets header=no", "2 0 1 / 2 / 0 1 / 1"),
        ("", "1,,\n,1,\n", "`Reader::labels(\"none\")`", "labels=none", "1 2 3 / 1 / 2"),
        (
            "sets",
            "U = {1, 2, 3}\nA = {1}\nB = {2}\n",
            "`Reader::header(true)`",
            "sets header=yes",
            "1 2 3 / 1 / 2",
        ),
        (
            "sets",
            "X = {1, 2}\nA = {1}\nB = {2}\n",
            "`Reader::header(false)`",
            "sets header=no",
            "1 2 / 1 2 / 1 / 2",
        ),
        (
            "sets",
            "p,s\nAnn,a\nAnn,b\n",
            "`Reader::header(false)`",
            "sets header=no",
            "p s Ann a b / p s / Ann a / Ann b",
        ),
    ] {
        let message = under(flags, text);
        assert!(message.contains(advice), "{text:?} gave: {message}");
        assert_eq!(under(settled, text), expected, "{text:?}");
    }
}

#[test]
fn what_is_not_understood_is_refused() {
    for (flags, text, expected) in [
        ("", "who,a\nAnn,1\n# Bo,1\n", "line 3: the line may be a comment"),
        ("", "who,a,note\nAnn,1,\"open\nBo,1,\n", "line 2: a quote is not closed"),
        ("", "who,a,b\nAnn,1,0\nBo,0,1\nTotal,1,1\n", "line 4: the row may be an option"),
        ("", "who,a,b\nRequired,1,1\nAnn,1,0\nBo,1,1\n", "line 2: the row may be an option"),
        ("", "who,a,note\nAnn,1,new\n# Bo,1\n", "line 3: the line may be a comment"),
        ("", "a,b,ok\n1,0,yes\n0,1,no\n1,1,maybe\n", "`yes` is not 0 or 1"),
        ("", "p hs 7 9\n1 4\n", "expected `p ec"),
        ("", "p ec 3\n1 2 0\n", "may end it, or be an item"),
        ("sets", "p hs 7 9\n1 4\n", "line 1: the line states a size"),
        ("sets", "A = {1}\nn = 7\n", "line 2: the line states a size"),
        ("sets", "- a b\n- c\n", "is a bullet"),
        ("sets", "1. a b\n2. c\n", "is a bullet"),
        ("sets", "A -> a b\n", "is a bullet"),
        ("sets", "A = {1, ..., 7}\n", "is a range"),
        ("sets", "a, b\na b\n", "one name or several"),
        ("sets", "S = {A, B}\nA = {1}\nB = {2}\n", "the list of the other sets"),
    ] {
        let message = under(flags, text);
        assert!(message.contains(expected), "{text:?} gave: {message}");
    }
    for table in [
        "person,skill\nAnn,lift\nAnn,wire\n",
        "Ann,lift\nAnn,wire\n",
        "who,skills\nAnn,a,b\nBo,a\n",
    ] {
        let message = under("", table);
        assert!(
            message.starts_with("test: ") && !message.contains("`Reader::format(Format::Sets)`"),
            "{message}"
        );
    }
}

#[test]
fn rows_far_below_the_first_count_too() {
    let table = |last: &str| under("", &format!("who,a,note\n{}{last}\n", "Ann,1,\n".repeat(80)));
    assert_eq!(table("Bo,1,ask first"), "a".to_owned() + &" / a".repeat(81));
    assert!(table("Bo,2,ask first").contains("line 82, column B: `2` is not 0 or 1"));
    assert!(table("# Bo,1,ask first").contains("line 82: the line may be a comment"));
}
