//! Each fault has its place and its cause.

use super::read;

const RULES: &str = "cost = 'pay'
[choices]
file = 'can'
[[facts]]
file = 'staff'
by = ['who']
[[rule]]
name = 'load'
per = ['who']
where = { day = 'Mon' }
at_most = 'most'
";
const CAN: &str = "who,day,pay\nAnn,Mon,3\nBo,Mon,4\nBo,Tue,5\n";
const STAFF: &str = "who,most\nAnn,1\nBo,2\n";

#[test]
fn a_slip_in_any_file_is_named() {
    read(RULES, &[("can", CAN), ("staff", STAFF)]).unwrap();
    for (right, wrong, fault) in [
        (
            "at_most",
            "at_mots",
            "rules.toml: line 11, column 1: there is no key `at_mots`; the nearest is `at_most`",
        ),
        (
            "per = ['who']",
            "per = ['woh']",
            "line 9, column 7: there is no column `woh`; the nearest is `who`",
        ),
        ("'Mon' }", "'Mun' }", "line 10, column 17: no day matches `Mun`; the nearest is `Mon`"),
        ("'Mon' }", "['Mon', 'tue'] }", "`Tue` and `tue` may be one name"),
        ("'Mon' }", "{ until = 'Mon' } }", "there is no key `until`"),
        ("at_most = 'most'", "at_most = 'pay'", "`pay` may differ within a group"),
        ("at_most = 'most'", "at_most = -1", "a bound is a number from 0"),
        ("at_most = 'most'", "at_most = 1\nshort = 2", "rule `load`: `short` needs"),
        (
            "at_most = 'most'",
            "at_most = 1\nat_least = 2",
            "load, for who Ann: the lower bound 2 is above",
        ),
        ("file = 'staff'", "file = 'stuff'", "line 5, column 8: cannot open \"stuff\""),
        ("Bo,Tue", "Bob,Tue", "can: line 4, column A: staff has no who `Bob`; the nearest is `Bo`"),
        ("Bo,Tue", ",Tue", "can: line 4, column A: column `who` is empty"),
        ("Bo,Tue,5", "Bo,Mon,4", "can: line 4: the choice repeats that of line 3"),
        ("Bo,Tue,5", "Bo,Tue,", "can: line 4, column C: column `pay` is empty"),
        ("Bo,Tue,5", "Bo,Tue,five", "can: line 4, column C: `five` is not a cost"),
        ("Bo,Tue,5", "Total,,7", "can: line 4: the row may give totals"),
        ("Bo,2", "Bo,2\nAnn,3", "staff: line 4: who Ann has a row already, at line 2"),
        ("Bo,2", "Bo,", "staff: line 3, column B: column `most` is empty"),
        ("who,most", "who,pay", "line 5, column 8: column `pay` is in two tables"),
    ] {
        let [rules, can, staff] = [RULES, CAN, STAFF].map(|text| text.replace(right, wrong));
        let error = read(&rules, &[("can", &can), ("staff", &staff)]).unwrap_err().to_string();
        assert!(error.contains(fault), "{wrong}: {error}");
    }
}

#[test]
fn a_date_that_may_be_in_either_order_is_not_ordered() {
    let rules = "[choices]\nfile = 'can'\n[[rule]]\nalong = 'day'\nwindow = 2\nat_most = 1";
    let error = read(rules, &[("can", "day\n3/2/2027\n3/1/2027\n3/3/2027")]).unwrap_err();
    assert!(
        error.to_string().contains("line 2, column A: `3/2/2027` has no clear place"),
        "{error}"
    );
}

#[test]
fn too_many_combinations_are_refused_unbuilt() {
    let values = String::from_iter((0..1000).map(|value| format!("\n{value}")));
    let names = ["a", "b", "c", "d"];
    let texts = names.map(|name| format!("{name}{values}"));
    let facts =
        String::from_iter(names.map(|name| format!("\n[[facts]]\nfile = '{name}'\nby = '{name}'")));
    let tables = Vec::from_iter(names.into_iter().zip(texts.iter().map(String::as_str)));
    let error = read(&format!("[choices]\nevery = {names:?}{facts}"), &tables).unwrap_err();
    assert!(error.cause.starts_with("1000 × 1000 × 1000 × 1000 is over the limit"), "{error}");
}

#[test]
fn a_grid_that_may_say_no_is_refused_until_the_rules_say_how() {
    let rules = "[choices]\nfile = 'can'\ngrid = { keep = 'who', columns = 'day', cells = 'mark' }\n\
                 SKIP\n[[rule]]\nper = 'day'\nexactly = 1";
    let count = |skip: &str, can: &str| {
        let file = read(&rules.replace("SKIP", skip), &[("can", can)]);
        file.map(|file| super::count(&file)).map_err(|error| error.to_string())
    };
    for cells in ["✓ ✗", "TRUE FALSE", "1 0", "yes no", "Y N", "✓ x", "x leave"] {
        let (yes, no) = cells.split_once(' ').unwrap();
        let can = format!("who,Fri\nAnn,{yes}\nBo,{no}");
        assert!(count("", &can).unwrap_err().contains("line 3, column B: each filled"), "{no}");
        assert_eq!(count(&format!("skip = {{ mark = '{no}' }}"), &can), Ok(1));
    }
    assert_eq!(count("", "who,Fri\nAnn,D\nBo,N"), Ok(2));
    assert_eq!(count("", "who,Fri\nAnn,7\nBo,0"), Ok(2));
    assert!(count("", "who,Fri\n,AM\nAnn,✓").unwrap_err().contains("line 2: the row has no name"));
}

#[test]
fn weekdays_that_are_listed_out_of_order_are_refused() {
    let rules = "[choices]\nfile = 'can'\n[[rule]]\nalong = 'day'\nwindow = 2\nat_most = 1";
    read(rules, &[("can", "day\nSat\nSun\nMon")]).unwrap();
    let error = read(rules, &[("can", "day\nSat\nFri\nSun")]).unwrap_err();
    assert!(error.cause.contains("first listed as Sat, Fri, Sun"), "{error}");
}
