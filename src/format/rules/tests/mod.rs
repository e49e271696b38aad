//! Rules files whose tables are in memory.

mod brute_force;
mod faults;

use super::{RulesFile, TableSource};
use crate::cover::{CoverFile, InputError, Reader};
use crate::text::Lines;
use dlx::Sense;
use std::io::{self, Cursor};

fn read(rules: &str, tables: &[(&str, &str)]) -> Result<CoverFile, InputError> {
    let lines = |name: &str, text: &str| Lines::new(name, Cursor::new(text.to_owned()));
    RulesFile::parse(&mut lines("rules.toml", rules))?.read(&Reader::new(), &mut |name| {
        let (_, text) =
            tables.iter().find(|(own, _)| *own == name).ok_or(io::ErrorKind::NotFound)?;
        Ok(TableSource::File(lines(name, text).into()))
    })
}

fn count(file: &CoverFile) -> usize {
    file.problem().solutions().count()
}

fn least_cost(file: &CoverFile) -> Option<dlx::Decimal> {
    Some(file.objective(Sense::Minimise).unwrap().best()?.0)
}

const ONE_A_DAY: &str = "
[choices]
file = 'can'
grid = { keep = 'who', columns = 'date', cells = 'mark' }
[[facts]]
file = 'days'
by = 'date'
[[rule]]
per = 'date'
exactly = 'need'
[[rule]]
per = 'who'
along = 'date'
window = 2
at_most = 1
[[rule]]
where = { who = 'Ann', date = { to = 2027-03-09 } }
at_most = 0
";

#[test]
fn a_date_is_one_value_however_it_is_written() {
    let days = "date,need\n2027-03-10,1\n2027-03-09,1\n2027-03-11,1";
    for can in [
        "who,2027-03-09,2027-03-11,2027-03-10\nAnn,x,x,x\nBo,x,x,x",
        "Week 10\n;9.3.2027;11.03.2027;10.3.2027\nAnn;x;x;x\n\nBo;x;x;x",
        "Who\t2027/3/9\t2027-03-11 00:00:00\t2027-03-10\nAnn\tx\tx\tx\nBo\tx\tx\tx",
    ] {
        let file = read(ONE_A_DAY, &[("can", can), ("days", days)]).unwrap();
        let plans = Vec::from_iter(file.problem().solutions());
        let [plan] = &plans[..] else { panic!("{can}: {plans:?}") };
        let names = plan.options().iter().map(|&option| &file.label(option).unwrap()[..2]);
        assert_eq!(Vec::from_iter(names), ["An", "Bo", "Bo"], "{can}");
    }
}

#[test]
fn an_accent_is_one_letter_however_it_is_saved() {
    let rules = "cost = 'pay'\n[choices]\nfile = 'can'\n[[facts]]\nfile = 'staff'\nby = 'who'\n\
                 [[rule]]\nexactly = 1";
    let file = read(rules, &[("can", "who\nZoe\u{308}"), ("staff", "who,pay\nZo\u{eb},4")]);
    assert_eq!(least_cost(&file.unwrap()), Some(4.into()));
}

#[test]
fn a_cell_of_facts_may_list_several_values() {
    let rules = "cost = 'pay'\n[choices]\nevery = 'who'\n[[facts]]\nfile = 'staff'\nby = 'who'\n\
                 SPLIT\n[[rule]]\nwhere = { skills = 'bar' }\nat_least = 1";
    let staff = [("staff", "who,skills,pay\nAnn,\"gate, bar\",2\nBo,bar,3\nCy,,1")];
    let split = read(&rules.replace("SPLIT", "split = { skills = ',' }"), &staff).unwrap();
    assert_eq!((count(&split), least_cost(&split), split.warnings().len()), (6, Some(2.into()), 0));
    let whole = read(&rules.replace("SPLIT", ""), &staff).unwrap();
    assert!(whole.warnings()[0].cause.contains("takes `gate, bar` as one name"));
}

#[test]
fn a_group_without_choices_keeps_its_bounds() {
    let rules = "[choices]\nfile = 'can'\ngrid = { keep = 'who', columns = 'day', cells = 'mark' }\n\
                 [[rule]]\nper = 'day'\nexactly = 1\nshort = 7";
    let file = read(rules, &[("can", "who,Mon,Tue\nAnn,x,-")]).unwrap();
    assert_eq!(least_cost(&file), Some(7.into()));
}

#[test]
fn facts_may_be_looked_up_by_other_facts() {
    let rules = "cost = 'pay'\n[choices]\nevery = 'who'\n[[facts]]\nfile = 'staff'\nby = 'who'\n\
                 [[facts]]\nfile = 'grades'\nby = 'grade'\n[[rule]]\nexactly = 2";
    let tables = [("staff", "who,grade\nAnn,A\nBo,B\nCy,A"), ("grades", "grade;pay\nA;1,5\nB;9")];
    assert_eq!(least_cost(&read(rules, &tables).unwrap()), Some(3.into()));
}

#[test]
fn a_kept_plan_changes_least_and_not_where_it_is_fixed() {
    let rules = "cost = 'pay'\n[choices]\nfile = 'can'\n[[rule]]\nper = 'day'\nexactly = 1\n\
                 [keep]\nfile = 'old'\ncost = 3\nfixed = { day = 1 }";
    let can = "who,day,pay\nAnn,1,9\nBo,1,1\nAnn,2,3\nBo,2,1\nAnn,3,9\nBo,3,1\nBo,4,1";
    let old = "day,who,pay\n1,Ann,8\n2,Ann,3\n3,Ann,9\n4,Ann,1";
    let file = read(rules, &[("can", can), ("old", old)]).unwrap();
    let (cost, best) = file.objective(Sense::Minimise).unwrap().best().unwrap();
    assert_eq!(cost, (9 + 3 + (1 + 3) + (1 + 3)).into());
    let plan = crate::answer::Plan::new(&file, best.options()).unwrap();
    assert_eq!((plan.cost, plan.changes.len()), (cost, 4));
    assert_eq!(plan.changes[1].to_string(), "dropped: day 4, who Ann");
}
