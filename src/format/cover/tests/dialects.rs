//! Each dialect gives the problem that its own program would read, or a fault that says where.

use super::*;

#[test]
fn slashes_start_a_comment_unless_an_option_needs_the_name() {
    let commented = [
        "a b // the items\na // first\na b\n",
        "a b //items: two | of them\na//first\na b\n",
        "a b // a b\na // a\na b // b\n",
        "a b// items\n// a\na\na b //\n",
        "// title\n// more\na b\n//\na\na b\n",
    ];
    assert_read_as("a b / a / a b", 0, &commented);
    assert_read_as("a / a |7", 0, &["a\na |7// dear\n"]);
    assert_read_as("a // / // / a / a //", 0, &["a //\n//\na\na //\n"]);
    let named = ["a //x\n//x\na\n", "// title\na //x // items\n// note\n//x // first\na\n"];
    for text in named {
        assert_refused(&[(text, "may start a comment, or be an item")]);
        let knuth = &Reader::new().format(Format::Knuth);
        assert_eq!(outline(&read_with(text, knuth).unwrap().problem), "a //x / //x / a");
    }
    assert_read_as("a//b c (x) / a//b x:c//d / c", 0, &["a//b c | x\na//b x:c//d\nc\n"]);
    assert_refused(&[("a // the jobs\na jobs\n", "line 2, column 3: unknown item `jobs`")]);
}

#[test]
fn other_spellings_of_bounds_and_long_lines() {
    let texts = [":2|a 1:3|b\na b\n", "a[0:2] b[1:3]\na b\n", "a[:2] \\\n b[1:3]\na \\ // on\nb\n"];
    assert_read_as("0:2|a 1:3|b / a b", 0, &texts);
    assert_read_as("a[2] \\ b / a[2] \\", 0, &["a[2] \\ b\na[2] \\\n"]);
    assert_refused(&[
        ("a[2:1]\n", "the lower bound 2 is above"),
        ("a | x[0:1]\n", "is secondary"),
        ("a b\na \\\n", "ends after a `\\`"),
    ]);
}

#[test]
fn brackets() {
    let texts = [
        "< a b:1;3 c:2 >\n[ x ]\na x:red $7;\nb c;\n",
        "<a b : 1 : 3 c:2>[x]a x : red $ 7;b\nc ;",
        "// note\n<\na\nb:1;3\nc:2\n> [ x ]\na x:red $7; // dear\nb c;\n",
    ];
    assert_read_as("a 1:3|b 2:2|c (x) / a x:red |7 / b c |0", 0, &texts);
    assert_refused(&[
        ("<a b>\na;\nb\n", "line 3: the last option has no `;`"),
        ("<a b>\na\nb\n", "the last option has no `;`"),
        ("< a b >\na;\nzed\nb;\n", "line 3: unknown item `zed`"),
        ("< a b\na;\n", "line 2"),
        ("< a:x >\na;\n", "not whole numbers"),
        ("< a >\na;;\n", "line 2, column 3: `;` is out of place"),
        ("< a >\na:red;\n", "is primary"),
        ("< a >\na $x;\n", "`$x` is not a cost"),
    ]);
}

#[test]
fn sizes_above_a_matrix_names_or_indices() {
    for sizes in ["3", "3 2", "2 3", "3 0", "# sizes\n3,2,"] {
        let above = |body| format!("{sizes}\n{body}");
        let numbered = [&*above("1 0 0\n0 1 1\n"), &above("1,0,0\n0,1,1\n"), &above("1\n2 3\n")];
        assert_read_as("1 2 3 / 1 / 2 3", 0, &numbered);
        assert_read_as("0 1 2 / 0 / 1 2", 0, &[&above("0\n1 2\n")]);
        assert_read_as("a b c / a / b c", 0, &[&above("a b c\na\nb c\n")]);
    }
    assert_read_as("1 2 3 / 2 3 / 1", 0, &["3 2\n0 1 1\n1 0 0\n"]);
    assert_read_as("0 1 2 / 0 1 / 2 1", 0, &["3\n0 1\n2 1\n"]);
    assert_read_as("a b (x) / a x / b", 0, &["2 1 2\na b | x\na x\nb\n"]);
    assert_read_as("10 / 10 / 10", 0, &["10\n1\n1\n"]);
    assert_read_as("2 3 / 2 / 3", 0, &["2 3\n2\n3\n"]);
    assert_refused(&[
        ("4\n1 2\n", "`Reader::format(Format::Indices)` or `Reader::format(Format::Sets)`"),
        ("3 1\n4 1\n5 1\n6 1\n", "`Reader::labels`"),
        ("3 5\n1 0 0\n0 1 1\n", "line 1: the sizes do not fit the 3 items and 2 options"),
        ("4 2\n1 0 0 1\n0 1 1 0\n1 1 0 0\n", "`Reader::secondary`"),
        ("4\na b c\na\n", "do not fit the 3 items"),
        ("3\n0 1\n2 3\n", "line 3, column 3: `3` is not an item's number, 0 to 2"),
        ("3\n0 1\n2\n2 7\n", "line 4, column 3: `7` is not an item's number"),
        (
            "3\n1 2 3\n1 2\n3\n",
            "`Reader::format(Format::Knuth)` or `Reader::format(Format::Indices)`",
        ),
        ("199999\n1 2\n3\n", "over the limit of 100000 items that are in no option"),
        ("2,0\n1,0\n0,1\n1,1\n", "`2` is not 0 or 1"),
    ]);
}

#[test]
fn p_lines() {
    let texts = [
        "c note\np ec 3\ns 1\ns 2 3\n",
        "p ec 3 2\n1\nc note\n2 3\n",
        "p ec 3 2\n1 0\n2 3 0\n",
        "p xc 3 0\n1 0 2\n3 0\n",
    ];
    assert_read_as("1 2 3 / 1 / 2 3", 0, &texts);
    assert_read_as("1 2 (3) / 2 3:1 |4 / 1 3 |0", 0, &["p xcc 2 1\n2 3 -1 $4 0\n1 3 0\n"]);
    assert_refused(&[
        ("p ec 3 3\n1\n2 3\n", "line 1: the sizes do not fit"),
        ("p ec 3\ns 1 4\n", "line 2, column 5: `4` is not an item's number"),
        ("p xcc 2 1\n1 0\n2 3\n", "does not end with `0`"),
        ("p xcc 2 1\n1 -1 0\n", "line 2: item `1` is primary"),
        ("p xcc 2 1\n1 3 -1 -2 0\n", "column 8: a colour must follow an item"),
        ("p ec 99999999999\n1\n", &format!("expected 1 to {ITEM_LIMIT} items")),
    ]);
}

#[test]
fn sets_have_to_be_asked_for() {
    let settings = &Reader::new().format(Format::Sets).secondary("c");
    let as_sets = |text| read_with(text, settings).map(|file| outline(&file.problem));
    for text in ["a\nb c\n", "a,\nb, c\n", "A = {a}\nB = {b, c}\n", "# x\nA: a\n['b','c'], // y\n"]
    {
        assert_eq!(as_sets(text).unwrap(), "a b (c) / a / b c");
    }
    for (text, cause) in
        [("c,0 c,1\n", "one name or several"), ("[[a],[c]]\n", "bracket"), ("c c\n", "twice")]
    {
        assert!(as_sets(text).unwrap_err().cause.contains(cause), "{text}");
    }
}

#[test]
fn a_label_may_look_like_a_comment() {
    let labelled = [
        ",a,b\n# 1,1,0\nx,0,1\n",
        "who,a,b\nx,1,0\n# 2,0,1\n",
        "who,a,b\n# 1,1,0\n# 2,0,1\n",
        ",a,b\n\"// 1\",1,0\n# a remark\nx,0,1\n",
    ];
    assert_read_as("a b / a / b", 0, &labelled);
    assert_read_as("1 2 / 1 / 2", 0, &["# 1,1,0\n# 2,0,1\n"]);
    assert_read_as("a b / a / b", 0, &["a,b\n# 1,1\n1,0\n# 0,0\n0,1\n"]);
    assert_read_as("a b / b", 0, &["a b\nx 0 1\n# 2 1 0\n"]);
    let many =
        read_with(String::from_iter((0..1500).map(|n| format!("# {n},1,0\n"))), &Reader::new())
            .unwrap();
    assert_eq!(many.problem.options().len(), 1500);
    assert_refused(&[(",a,b,c\nx,1,0,0\n# 2,0,7,1\n", "line 3, column C: `7` is not 0 or 1")]);
}

#[test]
fn an_index_of_bits_is_left_out_if_its_name_says_so() {
    let left_out = ["id,a,b\n0,1,0\n1,0,1\n", "who,index,a,b\nx,0,1,0\ny,1,0,1\n"];
    assert_read_as("a b / a / b", 0, &left_out);
    let plain = [",who,a,b\n0,x,1,0\n1,y,0,1\n", "id,who,a,b\n0,x,1,0\n1,y,0,1\n"];
    assert_read_as("a b / a / b", 0, &plain);
    assert_read_as("k a / a / k", 0, &["who,k,a\nx,0,1\ny,1,0\n"]);
    assert_read_as("k a / a / k /  / k a", 1, &["who,k,a\nx,0,1\nx,1,0\ny,0,0\ny,1,1\n"]);
    assert_refused(&[("row,a\n0,1\n1,0\n", "`Reader::labels(\"none\")`")]);
    assert_read_as("id a / id / a / id a", 0, &["id,a\n1,0\n0,1\n1,1\n"]);
}

#[test]
fn separators_decimal_commas_and_displays() {
    let texts = [
        "sep=|\n1|0|0\n||\n0|1|1\n",
        "\"sep=:\",,\n1:0:0\n0:1:1\n",
        "sep=,\n1;0;0\n0;1;1\n",
        "\"1,0\",\"0,0\",\"0,00\"\n\"0,0\",\"1,0\",1\n",
        "A =\n\n   1   0   0\n   0   1   1\n\n",
        ">> A\n\nans =\n\n  2×3 logical array\n\n   1   0   0\n   0   1   1\n\n>> ",
        "A =\n\n Columns 1 and 2:\n\n 1 0\n 0 1\n\n Column 3:\n\n 0\n 1\n",
        "  Columns 1 through 2\n 1.0000 0\n 0 1.0000\n  Column 3\n 0\n 1.0000\n",
    ];
    assert_read_as("1 2 3 / 1 / 2 3", 0, &texts);
    assert_read_as("a b / a", 0, &["sep=|\n|a|b\nx|1|0\n"]);
    assert_read_as("1 2 / 1 / 2", 0, &["I =\n\nDiagonal Matrix\n\n 1 0\n 0 1\n"]);
    assert_refused(&[("\"0,0\",\"1,0\"\n1,0\n", "`Reader::header(true)`")]);
    assert_refused(&[
        ("A =\n 1 0\n 0 2\n", "line 3, column 4: `2` is not 0 or 1"),
        ("A =\n 3×2 logical array\n 1 0\n 0 1\n", "line 2: the matrix below is 2×2"),
        ("Columns 1 and 2:\n1 0\n0 1\nColumn 3:\n1\n", "has 1 rows, not 2"),
        ("Columns 1 and 2:\n1 0\nColumn 4:\n1\n", "line 3: expected the columns from 3 on"),
        ("A =\n1 0\nB =\n0 1\n", "line 3: a second matrix"),
    ]);
}

#[test]
fn a_table_with_a_bad_cell_is_blamed_as_a_table() {
    assert_refused(&[
        ("a,b\n1,x\n", "line 2, column A: `1` is not `x` or empty"),
        ("a;b;c\n1;x;y\n0;1;1\n", "line 2, column B: `x` is not 0 or 1"),
        ("a,b\nyes,no\nno,maybe\n", "line 3, column B: `maybe` is not `yes` or `no`"),
        ("p1,2 q\np1,2 zed\n", "unknown item `zed`"),
    ]);
}
