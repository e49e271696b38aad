mod costs;
mod dialects;
mod doubts;
#[cfg(feature = "workbooks")]
mod packed;
mod programs;
#[cfg(feature = "workbooks")]
mod sheets;
mod tables;
mod weights;

use super::*;
use crate::format::cover_file::ITEM_LIMIT;
use dlx::{ItemKind, Penalties, Problem};

pub fn read_with(text: impl AsRef<[u8]>, settings: &Reader) -> Result<CoverFile, InputError> {
    read(&mut Lines::of(text), settings)
}

/// The problem on one line: its items, then each option after a slash.
pub fn outline(problem: &Problem) -> String {
    let rule = |item| match problem.item_kind(item) {
        ItemKind::Primary { min: 1, max: 1 } => problem.item_name(item).to_owned(),
        ItemKind::Primary { min, max } => format!("{min}:{max}|{}", problem.item_name(item)),
        _ => format!("({})", problem.item_name(item)),
    };
    let items = problem.items().map(|item| {
        let Penalties { below, above } = problem.penalties(item);
        let side = |price: Option<u64>| price.map_or_else(String::new, |it| it.to_string());
        let soft = below.or(above).map(|_| format!("|{}:{}", side(below), side(above)));
        rule(item) + &soft.unwrap_or_default()
    });
    let options = problem.options().map(|option| {
        let entries = problem.entries(option).zip(problem.weights(option));
        let entries = entries.map(|((item, colour), weight)| match colour {
            None if weight > 1 => format!("{weight}|{}", problem.item_name(item)),
            None => problem.item_name(item).to_owned(),
            Some(colour) => format!("{}:{}", problem.item_name(item), problem.colour_name(colour)),
        });
        let cost = problem.has_costs().then(|| format!("|{}", problem.cost(option)));
        entries.chain(cost).collect::<Vec<_>>().join(" ")
    });
    let items = items.collect::<Vec<_>>().join(" ");
    [items].into_iter().chain(options).collect::<Vec<_>>().join(" / ")
}

/// Each text reads as this outline, with this many warnings.
#[track_caller]
fn assert_read_as(expected: &str, warnings: usize, texts: &[&str]) {
    for text in texts {
        let file = read_with(text, &Reader::new()).unwrap_or_else(|e| panic!("{text:?}: {e}"));
        assert_eq!(outline(&file.problem), expected, "{text:?}");
        assert_eq!(file.warnings.first.len(), warnings, "{text:?}: {:?}", file.warnings);
    }
}

#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let result = read_with(text, &Reader::new()).map(|file| outline(&file.problem));
        let message = result.expect_err(text).to_string();
        assert!(message.contains(expected), "{text:?} gave: {message}");
    }
}

#[test]
fn knuth_s_formats_combine() {
    assert_read_as(
        "2:2|a 0:3|b c (x) / a x:red |7 / b c x:: |0",
        0,
        &[
            "2|a 0:3|b c | x\na x:red |3 |4\nb c x::\n",
            "| note\n// note\n\n 2|a\t0:3|b 1|c |x \r\n  | note\r\na |7 x:red\r\nb  c x::",
        ],
    );
    assert_read_as("0,0 0,1 1,0 / 0,0 0,1 / 1,0", 0, &["0,0 0,1 1,0\n0,0 0,1\n1,0\n"]);
    assert_read_as("0 1 2 / 0 1 / 2", 0, &["0 1 2\n0 1\n2\n"]);
    assert_read_as("00 01 / 01 00", 0, &["00 01\n01 00\n"]);
}

#[test]
fn faults_in_knuth_s_format_are_placed() {
    assert_refused(&[
        ("", "no items"),
        ("a b a\n", "line 1, column 5: item `a` is declared twice"),
        ("a | x | y\n", "column 7: the item line has a second `|`"),
        ("a | 2|x\n", "column 5: `2|x` is secondary"),
        ("a| x\n", "`a` is not a multiplicity"),
        ("3:2|a\n", "the lower bound 3 is above the upper bound 2"),
        ("0|a\n", "at least 1"),
        ("2| a\n", "no item name"),
        ("1:2 a\n", "holds a `:`"),
        ("99999999999|a\n", "at most 4294967295"),
        ("a b\na\nb zed\n", "line 3, column 3: unknown item `zed`"),
        ("a b\na b a\n", "line 2, column 5: item `a` is in the option twice"),
        ("a b\nb a:x\n", "line 2, column 3: item `a` is primary"),
        ("a | x\na x:\n", "column 3: no colour"),
        ("a\na |--1\n", "column 3: `|--1` is not a cost"),
        ("a\na |1,5\n", "is not a cost"),
        ("a\na|1\n", "a cost is a word of its own"),
        ("a\na |18446744073709551615 |1\n", "column 25: the cost overflows"),
        ("a b\na |18446744073709551615\nb |1\n", "costs can add up to more than"),
        ("# my problem\na b\na\n", "not with `#`"),
        ("101\n010\n", "a 0/1 matrix has a separator between its cells"),
        ("0 1 2\n0 1\n2 7\n", "line 3, column 3: unknown item `7`"),
    ]);
}

#[test]
fn matrices_without_a_header() {
    let outline = "1 2 3 / 1 / 2 3";
    let plain = [
        "1,0,0\n0,1,1\n",
        "1, 0, 0,\n\n0, 1, 1,\n,,\n",
        "1\t0\t0\t\n0\t1\t1\n",
        "1,\t0,\t0\n0,\t1,\t1\n",
        " 1  0 0\n\t0 1\t1 \n",
        "1.0 0.0 0.0\n-0.0 1e0 1.000e+00\n",
        "sep=;\n1,0;0,0;0,0\n0,0;1,0;1,0\n",
        "TRUE,FALSE,FALSE\nFalse,True,True\n",
        "\"1\",\"0\",\"0\"\n\"0\",\"1\",\"1\"\n",
        "1\t\t\n\t1\t1\n",
        ",,1,0,0\n,,0,1,1\n",
        "# made by numpy.savetxt today\n1 0 0\n0 1 1\n# the end\n",
        "```csv\n1,0,0\n0,1,1\n```\n",
        "first,1,0,0\nsecond,0,1,1\n",
        "#1,1,0,0\n#2,0,1,1\n",
        "1,2,3\n1,0,0\n0,1,1\n",
    ];
    assert_read_as(outline, 0, &plain);
    assert_read_as(outline, 1, &["My matrix,,\n1,0,0\n0,1,1\n", "1,0,\n0,1,1\n"]);
}

#[test]
fn matrices_with_a_header_and_row_labels() {
    let outline = "a b c / a / b c";
    let plain = [
        "a;b;c\n1;0;0\n0;1;1\n",
        "a b c\n1 0 0\n0 1 1\n",
        "# a,b,c\n1,0,0\n0,1,1\n",
        ",a,b,c\n0,1,0,0\n1,0,1,1\n",
        "Unnamed: 0,a,b,c\n0,1,0,0\n1,0,1,1\n",
        " a b c\n0 1 0 0\n1 0 1 1\n",
        "\ta\tb\tc\nx\t1\t0\t0\ny\t0\t1\t1\n",
        "who,a,b,c\n\"Lee, \"\"Al\"\"\",1,0,0\nMo,0,1,1\n",
        "\"a\" \"b\" \"c\"\n\"1\" 1 0 0\n\"2\" 0 1 1\n",
        ",,a,b,c\nx,0,1,0,0\nx,1,0,1,1\n",
        "id,a,b,c\n1,1,0,0\n2,0,1,1\n",
        "a,,b,c,\n1,,0,0,\n0,,1,1,\n",
    ];
    assert_read_as(outline, 0, &plain);
    assert_read_as(outline, 1, &["Rota\n\na,b,c\n1,0,0\n0,1,1\n"]);
    let numbered = [",0,1,2\n0,1,0,0\n1,0,1,1\n", "0,1,2\n1,0,0\n0,1,1\n"];
    assert_read_as("0 1 2 / 0 / 1 2", 0, &numbered);
    assert_read_as("0 1 / 0 / 1", 0, &[",0,1\n0,1,0\n1,0,1\n"]);
}

#[test]
fn a_damaged_matrix_is_never_taken_for_another() {
    assert_refused(&[
        ("1,0,0\n0,2,1\n", "line 2, column B: `2` is not 0 or 1"),
        ("1,0,2\n0,1,1\n", "line 1, column C: `2` is not 0 or 1"),
        ("1,0,2\n1,1,2\n", "`2` is not 0 or 1"),
        ("l,0,0\n0,1,1\n1,1,0\n", "line 1, column A: `l` is not 0 or 1"),
        ("1,0,0\n0,1,1\n2,1,0\n", "line 3, column A: `2` is not 0 or 1"),
        ("a,b,c\n1,x,0\n0,1,1\n", "line 2, column B: `x` is not 0 or 1"),
        ("1;0;0\n0,1,1\n", "line 2"),
        ("1,0,0\n0,1\n", "line 2, column C: the row has 2 cells, not 3"),
        ("1,0,0\n0,1,1,1\n", "line 2, column D: the row has more cells"),
        ("a,b\n1,0,0\n0,1,1\n1,1,0\n", "line 1: the header has 2 cells, but the rows 3"),
        ("a,b,c,d\n1,0,0\n", "line 2, column D: the row has 3 cells, not 4"),
        ("a,b,a\n1,0,0\n", "line 1, column C: two columns are named `a`"),
        ("a,,c\n1,1,0\n", "line 1: column B has no name"),
        ("1,0,0\n#0,1,1\n0,0,1\n", "line 2: the line may be a comment"),
    ]);
}

#[test]
fn a_file_valid_both_ways_needs_its_extension_or_a_flag() {
    const BOTH: &str = "0 1\n1 0\n";
    assert_refused(&[(BOTH, "choose with `Reader::format(Format::Knuth)` or")]);
    let by_name = |name| read(&mut Lines::new(name, BOTH.as_bytes()), &Reader::new());
    assert_eq!(outline(&by_name("x.dlx").unwrap().problem), "0 1 / 1 0");
    assert_eq!(outline(&by_name("x.TSV").unwrap().problem), "1 2 / 2 / 1");
    let forced = &Reader::new().format(Format::Knuth);
    assert_eq!(outline(&read_with(BOTH, forced).unwrap().problem), "0 1 / 1 0");
}

#[test]
fn an_extension_yields_to_the_only_format_that_fits() {
    let as_csv =
        |text: &'static str| read(&mut Lines::new("x.csv", text.as_bytes()), &Reader::new());
    let file = as_csv("a,b c\na,b\nc\n").unwrap();
    assert_eq!(outline(&file.problem), "a,b c / a,b / c");
    assert!(as_csv("a,b,c\n").unwrap_err().cause.starts_with("the matrix has no row"));
}

#[test]
fn the_search_for_a_first_row_is_bounded() {
    let matrix = &Reader::new().format(Format::Matrix);
    assert_eq!(read_with("some words\n".repeat(2000), matrix).unwrap_err().line, Some(11));
}

#[test]
fn too_many_items_are_refused_before_any_is_declared() {
    let knuth = &Reader::new().format(Format::Knuth);
    let error = read_with("a ".repeat(ITEM_LIMIT + 1), knuth).unwrap_err();
    assert_eq!(error.cause, format!("over the limit of {ITEM_LIMIT} items"));
}

#[test]
fn secondary_columns_go_by_name_number_or_range() {
    let items = |text: &str, value: &str| {
        let settings = &Reader::new().format(Format::Matrix).secondary(value);
        let file = read_with(text, settings).map_err(|error| error.cause)?;
        Ok::<_, String>(outline(&file.problem).split(" / ").next().unwrap().to_owned())
    };
    assert_eq!(items("a;b;c,d\n1;1;1", "c,d").unwrap(), "a b (c,d)");
    assert_eq!(items("a,b,c\n1,1,1", "a, 3").unwrap(), "(a) b (c)");
    assert_eq!(items("1,1,1,1", "2-4").unwrap(), "1 (2) (3) (4)");
    assert_eq!(items(",0,1,2\n0,1,1,1", "1").unwrap(), "0 (1) 2");
    assert!(items(",0,1,2\n0,1,1,1", "3").unwrap_err().contains("no column `3`"));
}
