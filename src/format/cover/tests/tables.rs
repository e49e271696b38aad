//! Tables whose cells name items, rows of bounds, swapped matrices, JSON and OR-Library.

use super::doubts::under;

const MANY: u32 = u32::MAX;

#[test]
fn pairs_and_lists_are_the_same_sets_however_they_are_saved() {
    for text in [
        "who,can\nAnn,fork lift\nBo,till\nAnn,till\nAnn,till\n",
        "Staff, by who can do what\n\n# new\nWho;note;CAN\nAnn;a, b;fork lift\nBo;;till\n# end;;\nAnn;;till\n",
        ",,\n,who,can\n,Ann,\"fork lift; till\"\n,Bo,till\n,Bo,\n",
        "sep=|\nwho|can\nAnn|fork lift;till\nBo|till\n",
        "who\tcan\nAnn\tfork lift | till\nBo\ttill\n",
        "who,\"a\nnote\",can\nAnn,,\"fork lift\ntill\"\nBo,,till\n",
        ",who,can\n0,Ann,\"['fork lift', 'till']\"\n1,Bo,['till']\n",
        "who can\nAnn \"fork lift\"\nBo till\nAnn till\n",
    ] {
        let read = under("options=who items=can", text);
        assert_eq!(read, "fork lift till / fork lift till / till", "{text:?}");
    }
    assert_eq!(under("items=can", "can\na, b\nb\na\n"), "a b / a b / b / a");
    assert_eq!(under("items=2 header=no", "Ann,a\nBo,b\n"), "a b / a / b");
}

#[test]
fn several_columns_take_bounds_and_costs() {
    let text = "p,r,fee\n1,1,5\n1,2,$7\n2,-,0\n";
    assert_eq!(
        under("items=p,r cost=fee times=R=0:2 times=r=2=2", text),
        "p=1 p=2 0:2|r=1 2:2|r=2 / p=1 r=1 |5 / p=1 r=2 |7 / p=2 |0"
    );
    assert_eq!(
        under("items=p,r secondary=r", text),
        "p=1 p=2 (r=1) (r=2) / p=1 r=1 / p=1 r=2 / p=2"
    );
    let paid = "who,can,pay\nAnn,a,5\nAnn,b,5.0\nBo,a,2\nBo,b,\n";
    assert_eq!(under("options=who items=can cost=pay", paid), "a b / a b |5 / a b |2");
    assert_eq!(under("times=b=2", "a 1:3|b\na b\n"), "a 2:2|b / a b");
}

#[test]
fn a_cell_with_two_readings_needs_split() {
    for (cells, flag, expected) in [
        ("\"Lee, Ann\"\n\"Ray, Bo\"", "none", "Lee, Ann Ray, Bo / Lee, Ann / Ray, Bo"),
        ("\"a,b\"\n\"a,c\"", ",", "a b c / a b / a c"),
        ("a b\nb c", "space", "a b c / a b / b c"),
        ("\"a, b; c\"", ";", "a, b c / a, b c"),
        ("\"a (b, c)\"\na", "none", "a (b, c) a / a (b, c) / a"),
    ] {
        let text =
            format!("x,id\n{}", cells.lines().map(|it| it.to_owned() + ",1\n").collect::<String>());
        let message = under("items=x", &text);
        assert!(
            message.contains("line 2") && message.contains("say `Reader::split(\"none\")` or"),
            "{message}"
        );
        assert_eq!(under(&format!("items=x split={flag}"), &text), expected);
    }
    assert_eq!(under("items=x", "x\nMon am\nMon pm\n"), "Mon am Mon pm / Mon am / Mon pm");
}

#[test]
fn rows_hold_bounds_and_columns_may_be_options() {
    let text = "who,a,b\nmax,any,0\nAnn,x,\nBo,x,x\nMin,2.0,\n";
    assert_eq!(under("at-least=min at-most=max", text), format!("2:{MANY}|a 0:0|b / a / a b"));
    let text = "who,a,b\nAnn,1,0\nBo,1,1\nn,2,1\n";
    assert_eq!(under("at-least=n at-most=n", text), "2:2|a b / a / a b");
    assert_eq!(under("at-most=n", text), "0:2|a 0:1|b / a / a b");
    assert_eq!(under("at-most=n times=1:", text), "1:2|a b / a / a b");
    let swapped = "Crew\ncan;Ann;Bo;n\na;1;1;2\nb;0;1;1\npay;3;4;\n";
    let expected = format!("2:{MANY}|a 1:{MANY}|b / a |3 / a b |4");
    assert_eq!(under("transpose at-least=n cost=pay", swapped), expected);
    assert_eq!(under("transpose", "1 1\n0 1\n"), "1 2 / 1 / 1 2");
}

#[test]
fn sets_in_json_with_costs_and_from_or_library() {
    assert_eq!(under("", "[[1,4],\n [2, \"a b\"]]"), "1 4 2 a b / 1 4 / 2 a b");
    assert_eq!(under("header=yes", r#"{"U": [1, 2, 3], "A": [2]}"#), "1 2 3 / 2");
    assert_eq!(under("sets", "[[0], [0, 1]]"), "0 1 / 0 / 0 1");
    assert_eq!(under("sets", "A: a, b |3 // x\n{b}|4\nb\n"), "a b / a b |3 / b |4 / b |0");
    let expected = format!("1:{MANY}|1 1:{MANY}|2 / 1 |5 / 2 |6 / 1 2 |7");
    assert_eq!(under("scp", "2 3\n5 6\n7 2 1 3 2\n3 2\n"), expected);
    assert_eq!(under("spp times=1:", "2 3\n5 1 1\n6 1 2\n7 2 1 2\n"), expected);
}

#[test]
fn what_may_mean_something_else_is_refused() {
    for (flags, text, expected) in [
        (
            "",
            "who,can\nAnn,lift\nBo,till\n",
            "`Reader::options_column(\"who\")` `Reader::items(\"can\")`",
        ),
        ("", "who,a,b\nAnn,1,0\nneeded,2,1\n", "`Reader::at_least`"),
        ("", "who,a,b\nAnn,1,0\nneeded,0,1\n", "`Reader::at_least`"),
        ("", "2 3\n5 6 7\n2 1 3\n2 3 2\n", "`Reader::format(Format::Scp)`"),
        ("items=skill", "who,can\nAnn,a\n", "no column `skill`; they run from `who` to `can`"),
        ("items=can", "can,can\na,b\n", "two columns are named `can`"),
        ("items=2", "who,can\nAnn,a\n", "`Reader::header(true)` or `false`"),
        ("items=can", "who,can\nAnn,a,b\n", "line 2: the row has 3 cells, not 2"),
        ("items=can", "who,can\nAnn,a\n# Bo,b\n", "line 3: the line may be a comment"),
        ("items=can", "who,can\nAnn,a\nwho,can\n", "line 3: the line repeats the header"),
        ("items=can", "who,can\nAnn,a\nTotal,1\n", "line 3: the row may give totals"),
        (
            "items=can options=who",
            "who,can\nAnn,a\n,b\n",
            "line 3, column A: column `who` is empty",
        ),
        ("items=who,can", "who,can\nAnn,a\nBo,\n", "line 3, column B: column `can` is empty"),
        ("items=c options=w cost=p", "w,c,p\nA,a,1\nA,b,2\n", "line 3, column C: an earlier row"),
        (
            "items=can times=cat=2",
            "who,can\nAnn,a\n",
            "no item or column of `Reader::items` is named `cat`",
        ),
        ("options=who", "who,can\nAnn,a\n", "say `Reader::items` too"),
        ("secondary=b times=b=2", "a,b\n1,1\n", "item `b` is secondary"),
        ("at-least=n", "who,a\nAnn,1\n", "no row has the label `n`"),
        (
            "at-least=n",
            "who,a\nn,2\nAnn,1\nn,1\n",
            "line 4: `Reader::at_least`: line 2 has this label",
        ),
        ("at-least=n", "who,a\nAnn,1\nn,1.5\n", "line 3, column B: `1.5` is not a bound"),
        ("at-least=n", "who,a\nAnn,1\nn,\"1,000\"\n", "write 1.000 or 1000"),
        ("at-most=n", "who,a,b\nAnn,1,1\nn,,2\n", "is not a bound"),
        ("at-most=n cost=p", "who,a,p\nAnn,1,4\nn,1,9\n", "the costs can have no bound"),
        ("transpose", "c,A,B\na,1,0\nb,1\n", "line 3: the row has 2 cells, not 3"),
        ("transpose", "c,A,B\na,1,0\nb,1,7\n", "line 3, column C: `7`"),
        ("", "[[1,0],[0,1]]", "the rows of a 0/1 matrix"),
        ("", "[[1],\n [2, 2]]", "line 2, column 2: item `2` is in the option twice"),
        ("", "[[1], [null]]", "column 8: expected a name"),
        ("", r#"{"universe": [1], "A": [1]}"#, "`Reader::header(true)`"),
        ("", r#"{"A": [1], "costs": [3]}"#, "or costs"),
        ("", r#"{"A": [1], "A": [2]}"#, "two sets"),
        ("", r#"{"A": {"items": [1]}}"#, "expected a list"),
        ("", "[[1], [2]", "not JSON"),
        ("sets", "a b |x\n", "column 6: `|x` is not a cost"),
        ("scp", "2 2\n1 1\n1 1\n1 3\n", "line 4, column 3: expected a column, from 1 to 2"),
        ("scp", "2 2\n1 1\n1 1\n", "the file's end"),
        ("spp", "1 1\n1 1 1\n5\n", "line 3, column 1: expected no more"),
        ("spp", "9999999 1\n1 1 1\n", "the number of rows"),
    ] {
        let message = under(flags, text);
        assert!(message.contains(expected), "{text:?} gave: {message}");
    }
}

#[test]
fn names_that_look_alike_are_refused_unless_they_are_said_to_differ() {
    for slip in ["Café", "café.", "cafe\u{301}", "ｃａｆé"] {
        for (flags, text) in [
            ("items=can", format!("can\ncafé\n{slip}\n")),
            ("items=can,day", format!("can,day\ncafé,1\n{slip},2\n")),
            ("items=can options=who", format!("who,can\ncafé,a\n{slip},b\n")),
            ("sets", format!("café\n{slip}\n")),
            ("sets", format!(r#"[["café"], ["{slip}"]]"#)),
        ] {
            assert!(under(flags, &text).ends_with("or say `Reader::exact_names`"), "{text}");
            assert_eq!(
                under(&format!("{flags} exact-names"), &text).matches(" / ").count(),
                2,
                "{text}"
            );
        }
    }
    assert_eq!(under("sets", "a\nA\n"), "a A / a / A");
}

#[test]
fn totals_and_limits_do_not_pass_for_options_among_weights() {
    let rows = "item,kg,value\na,3,5\nb,4,4\n";
    for flags in ["weights=kg cost=value", "items=item weights=kg cost=value"] {
        for (last, cause) in
            [("Total kg,7,8", "total"), ("b Total,4,4", "total"), ("Yhteensä,7,9", "the sum")]
        {
            let read = under(flags, &format!("{rows}{last}\n"));
            assert!(read.contains("line 4") && read.contains(cause), "{read}");
        }
        for last in ["Total Recall,7,8", "Max Weber,2,9", "c,7,9\nd,1,1"] {
            assert!(!under(flags, &format!("{rows}{last}\n")).contains("line"), "{last}");
        }
    }
    assert!(
        under("weights=kg cost=value", &format!("{rows}Capacity (kg),5,0\n")).contains("line 4")
    );
}
