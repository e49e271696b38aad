//! Costs, open bounds and labels.

use super::*;

/// Each option's label and cost, after the outline of the problem's items.
fn summary(text: &str, settings: &Reader) -> Result<String, String> {
    let file = read_with(text, settings).map_err(|it| it.to_string())?;
    let options = file
        .problem
        .options()
        .map(|option| format!(" / {}={}", file.label(option).unwrap_or(""), file.cost(option)));
    let items = outline(&file.problem).split(" / ").next().unwrap().to_owned();
    Ok(options.fold(items, |all, option| all + &option))
}

fn with_column(column: &str) -> Reader {
    Reader::new().cost_column(column)
}

#[test]
fn costs_are_exact_decimals() {
    for (typed, read) in [
        ("|-1", "-1"),
        ("|2.50", "2.50"),
        ("|.5", "0.5"),
        ("|+3", "3"),
        ("|−4", "-4"),
        ("|-0", "0"),
        ("|1e3", "1000"),
        ("|2.500000e-01", "0.25"),
        ("|0.1 |0.2", "0.3"),
        ("|-1.5 |2 |0", "0.5"),
        ("|1.2345678901234567e-15", "0.0000000000000012345678901235"),
        ("|-1.2345678901234321E-15", "-0.0000000000000012345678901234"),
        ("|0.1000000000000000055511151231257827", "0.1000000000000000055511151231"),
        ("|99.999999999999999999999999999999", "100"),
        ("|0.00000000000000000000000000000025e31", "2.5"),
        ("|6e-29", "0.0000000000000000000000000001"),
        ("|0.00000000000000000000000000001", "0"),
        ("|-1e-300", "0"),
        ("|1e-99999999999", "0"),
        ("|0e99", "0"),
        ("|0.0000000000000000000000000001 |1000", "1000.0000000000000000000000000"),
    ] {
        assert_eq!(
            summary(&format!("a\na {typed}"), &Reader::new()).unwrap(),
            format!("a / ={read}")
        );
    }
    assert_refused(&[
        ("a\na |1.2.3", "is not a cost"),
        ("a\na |1_000", "is not a cost"),
        ("a\na |.", "is not a cost"),
        ("a\na |1e", "is not a cost"),
        ("a\na |NaN", "is not a cost"),
        ("a\na |1e25", "overflows"),
        ("a\na |1e99999999999", "overflows"),
        ("a\na |1.7976931348623157e308", "overflows"),
        ("a\na |-18446744073709551616", "overflows"),
    ]);
}

#[test]
fn every_dialect_with_costs_or_labels_gives_them() {
    for text in [
        "1 2\n1 |-2.5 // first one\n2\n",
        "1 2\n| // first one\n1 |-2.5\n| no label\n2 //\n",
        "1 2\n1 \\\n|-2.5//first one\n2\n",
        "< 1 2 >\n1 $-2.5; // first one\n2;\n",
        "p xcc 2 0\n1 $-2.5 0 // first one\n2 0\n",
    ] {
        assert_eq!(summary(text, &Reader::new()).unwrap(), "1 2 / first one=-2.5 / =0", "{text}");
    }
    for (format, text) in [
        (Format::Sets, "x = {a}\nb // y\n"),
        (Format::Matrix, "who,a,b\nx,1,0\ny,0,1\n"),
        (Format::Matrix, ",who,a,b\n0,x,1,0\n1,y,0,1\n"),
        (Format::Matrix, "who,id,a,b\nx,7,1,0\ny,8,0,1\n"),
        (Format::Matrix, "a b\n\"x\" 1 0\n\"y\" 0 1\n"),
    ] {
        let settings = &Reader::new().format(format);
        assert_eq!(summary(text, settings).unwrap(), "a b / x=1 / y=1", "{text}");
    }
}

#[test]
fn times_gives_bounds_to_the_items_that_have_none() {
    let packing = &Reader { times: Some((0..=1).into()), ..Reader::new() };
    let items = |text| summary(text, packing).unwrap();
    assert_eq!(items("a 1|b 2:|c d[3:] | x"), "0:1|a b 2:4294967295|c 3:4294967295|d (x)");
    assert_eq!(items("< a b:1 > [ x ]"), "0:1|a b (x)");
    assert_eq!(items("a,b\n1,0"), "0:1|a 0:1|b / =1");
    assert_refused(&[(":|a\n", "is not a multiplicity")]);
}

#[test]
fn the_column_of_costs_may_stand_anywhere() {
    for (column, text) in [
        ("price", "set,a,b,price\nx,1,0,2.5\ny,0,1,1\n"),
        ("price", "set,price,a,b\nx,2.5,1,0\ny,1,0,1\n"),
        ("price", "price,set,a,b\n2.5,x,1,0\n1,y,0,1\n"),
        ("price", "price list,,,\nset,a,price,b\nx,1,$2.5,\ny,,$1,1\n"),
        ("price", "set;a;b;price\nx;1;0;2,5 €\ny;0;1;1 €\n"),
        ("price", "set,a,b,price\nx,1,0,\"2,5\"\ny,0,1,1\n"),
        ("price", ",set,a,b,price\n0,x,1,0,2.5\n1,y,0,1,1\n"),
        ("price", "\"a\" \"price\" \"b\"\n\"x\" 1 2.5 0\n\"y\" 0 1 1\n"),
        ("unit price", "set\ta\tb\tunit price\nx\t1\t0\t2.5\ny\t0\t1\t1\n"),
        ("x", "set,a,b,X\nx,1,0,2.5\ny,0,1,1\n"),
        ("price", "#,a,b,Price\nx,1,0,2.5\ny,0,1,1\n"),
        ("4", "set,a,b,price\nx,1,0,2.5\ny,0,1,1\n"),
    ] {
        assert_eq!(summary(text, &with_column(column)).unwrap(), "a b / x=2.5 / y=1", "{text}");
    }
    for (column, text, items) in [
        ("1", "3,0,1\n1,1,0\n", "1 2"),
        ("2", "1,3,1\n1,1,1\n", "1 2"),
        ("price", "# a b price\n1.0e+00 0.0e+00 3.0e+00\n0.0e+00 1.0e+00 1.0e+00\n", "a b"),
        ("2", "0,1,2\n1,0,3\n0,1,1\n", "0 1"),
    ] {
        assert_eq!(
            summary(text, &with_column(column)).unwrap(),
            format!("{items} / =3 / =1"),
            "{text}"
        );
    }
}

#[test]
fn a_cost_that_is_missing_or_in_doubt_is_refused() {
    for (text, expected) in [
        ("a,b,cost\n1,0,3\n", "no column `price`"),
        ("a,b\n1,0\n", "no column `price`"),
        ("a b\na\nb\n", "no column `price`"),
        ("# price list of the day\n1 0\n0 1\n", "no column `price`"),
        ("a,b,price\n1,0,3\n0,1,\n", "line 3, column C: the row has no cost"),
        ("a,b,price\n1,0,3\n0,1\n", "line 3, column C: the row has no cost"),
        ("a,b,price\n1,0,3\n0,1,n/a\n", "line 3, column C: `n/a` is not a cost"),
        ("a,b,price\n1,0,3\n0,1,2,5\n", "line 3"),
        ("a,b,price\n1,0,\"1,250\"\n", "write 1.250 or 1250"),
        ("a;b;price\n1;0;1.250\n", "write 1,250 or 1250"),
        ("a;b;price\n1;0;1,5\n0;1;1.250\n", "write 1,250 or 1250"),
    ] {
        let message = summary(text, &with_column("price")).expect_err(text);
        assert!(message.contains(expected), "{text:?} gave: {message}");
    }
    let numbered_or_a_row = summary("Ann,0,1,2,new\nBo,1,0,3,old\n", &with_column("4"));
    assert!(numbered_or_a_row.unwrap_err().contains("`Reader::header(false)`"));
    assert_refused(&[("a,b,price\n1,0,3\n", "`3` is not 0 or 1; if its column holds costs")]);
}
