//! Weights and soft rules, in Knuth's format, in matrices and in tables.

use super::doubts::under;
use super::*;

#[test]
fn knuth_s_format_has_both() {
    assert_read_as(
        "5:5|a|100:1 0:0|b|:7 (x) / 8|a b x:red |0 / 2|b |3",
        0,
        &[
            "5|a|100:1 0|b|:7 | x\n8|a 1|b x:red\n2|b |3\n",
            "5|a|100:1 0:0|b|:7 | x // items\n8|a b x:red // 2|a\n|3 is a comment\n2|b \\\n|3//two\n",
        ],
    );
    assert_refused(&[
        ("a\n0|a\n", "line 2, column 1: item `a` has a weight of 0"),
        ("a | x\na 1|x\n", "line 2, column 3: item `x` is secondary"),
        ("a | x\na 2|x:red\n", "line 2, column 3: `2|x:red` has both a weight and a colour"),
        ("a\n2.5|a\n", "line 2, column 1: `2.5|a` has no weight: a whole number"),
        ("a\n-2|a\n", "has no weight"),
        ("a\n99999999999|a\n", "has no weight"),
        ("a\n2|b\n", "line 2, column 1: unknown item `b`"),
        ("a\n2|a 3|a\n", "line 2, column 5: item `a` is in the option twice"),
        ("a\n2000000000|a\n2000000000|a\n", "the weights of item `a` add up to more than"),
        ("b 2|a|100\n", "line 1, column 3: `100` is not a pair of penalties"),
        ("2|a|-1:\n", "`-1:` is not a pair of penalties"),
        ("2|a|1:2|3\n", "is not a pair of penalties"),
        ("a|100:1\n", "starts with its bounds: `1|a|100:1`"),
        ("a | 1|x|1:\n", "column 5: `1|x|1:` is secondary"),
        ("3|a|18446744073709551615:\na\n", "costs can add up to more than"),
    ]);
}

#[test]
fn a_matrix_has_weights_only_in_the_columns_that_are_named() {
    for text in [
        "who,mon,hours\nAnn,1,8\nBo,0,1\nCy,1,0\n",
        "Rota\nid;mon;Hours\n1;x;8,0\n2;;1\n3;x;\n",
        ",mon,hours\n0,1,8.0\n1,0,1.0\n2,1,0.0\n",
    ] {
        let read = under("weights=hours", text).to_lowercase();
        assert_eq!(read, "mon hours / mon 8|hours / hours / mon", "{text:?}");
    }
    let bag = "thing;kg;worth\ntent;12;4,0\nrope;3;2,0\nlimit;14;\n";
    assert_eq!(under("weights=kg cost=worth at-most=limit", bag), "0:14|kg / 12|kg / 3|kg");
    assert_eq!(under("weights=1-2 soft=2=:5", "4 7\n0 2\n"), "1 2|:5 / 4|1 7|2 |0 / 2|2 |0");
}

#[test]
fn a_table_s_column_weighs_another_s_items_or_is_an_item() {
    let text = "job,van,kg,fee\na,1,6,2\nb,1,0,3\n";
    assert_eq!(
        under("items=job,van weights=van=kg,fee times=van=0:9 times=fee=0:4 soft=job=7:", text),
        "job=a|7: job=b|7: 0:9|van=1 0:4|fee / job=a 6|van=1 2|fee |0 / job=b 3|fee |0"
    );
}

#[test]
fn a_number_that_may_be_no_weight_is_refused() {
    for (flags, text, expected) in [
        ("", "who,a,b\nAnn,1,2\nBo,1,0\n", "`2` is not 0 or 1; if its column holds costs"),
        ("weights=a", "who,a,b\nAnn,3,2\nBo,1,0\n", "with `Reader::weights`"),
        ("weights=a", "who,a\nAnn,-2\n", "line 2, column B: `-2` is not a weight"),
        ("weights=a", "who,a\nAnn,\"1,000\"\n", "write 1.000 or 1000"),
        ("weights=a", "who,a\nAnn,2\nBo,3\nTotal,5\n", "line 4: the row may be an option"),
        ("weights=a", "who,a\nAnn,2\nCapacity,5\n", "`Reader::at_most`"),
        ("weights=a", "who,a\nAnn,2\n#Bo,5\n", "line 3: the line may be a comment"),
        ("weights=1-3", "1,2,3\n4,0,2\n", "say `Reader::header(true)` or `false`"),
        ("weights=z", "who,a\nAnn,2\n", "`Reader::weights`: no column `z`"),
        ("items=v weights=v=kg", "v,kg\na,\n", "`a` has no weight"),
        ("items=v weights=v", "v,kg\na,1\n", "ITEMS=COLUMN"),
        ("items=v options=w weights=kg", "w,v,kg\nA,a,2\nA,b,2\n", "line 3, column C: `kg` has a"),
        ("soft=z=1:", "a\na\n", "`Reader::soft`: no item"),
        ("soft=x=1:", "a | x\na\n", "item `x` is secondary"),
    ] {
        let message = under(flags, text);
        assert!(message.contains(expected), "{text:?} gave: {message}");
    }
}
