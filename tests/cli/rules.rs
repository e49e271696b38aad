//! Rules files, from the sheets to a written plan and back.

use crate::support::{Dlx, data, dlx, read_data};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

/// A copy of the sample jobs, which a test may change.
fn jobs() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(data("rules")).unwrap().map(Result::unwrap) {
        fs::write(folder.path().join(file.file_name()), fs::read(file.path()).unwrap()).unwrap();
    }
    folder
}

fn dlx_in(folder: &TempDir, args: &str) -> Dlx {
    let mut run = dlx(args);
    run.command.current_dir(folder.path());
    run
}

fn append(path: &Path, text: &str) {
    fs::write(path, fs::read_to_string(path).unwrap() + text).unwrap();
}

#[test]
fn each_job_has_its_least_cost_and_its_written_plan_passes_the_check() {
    let folder = jobs();
    for (job, cost) in [
        ("rota", 1979),
        ("ward", 1979),
        ("mend", 2179),
        ("workshops", 47),
        ("reviews", 258),
        ("talks", 154),
        ("seating", 100),
    ] {
        let cost = format!("cost {cost}\n");
        for plan in ["plan.csv", "plan.xlsx"] {
            let best = dlx_in(&folder, &format!("best {job}.toml --output {plan}")).run().code(0);
            let check = dlx_in(&folder, &format!("check plan {job}.toml {plan}")).run().code(0);
            assert!(best.stdout.starts_with(&cost) && check.stdout.starts_with(&cost), "{check:?}");
        }
    }
    dlx_in(&folder, "count small.toml").run().code(0).stdout("195\n");
}

#[test]
fn a_grid_takes_other_bounds_and_is_written_as_a_clean_table() {
    let folder = jobs();
    dlx_in(&folder, "best --grid cost-grid.csv --times rows=0:2 --output plan.csv").run().code(0);
    let plan = fs::read_to_string(folder.path().join("plan.csv")).unwrap();
    assert_eq!(plan, "mechanic,column,cost\nM2,brakes,11\nM2,wiring,12\nM3,tyres,8\n");
}

#[test]
fn an_edited_plan_is_told_what_it_breaks() {
    let plan = fs::read_to_string(data("../../docs/ward/plan.csv")).unwrap();
    let check = |plan: String| dlx("check plan docs/ward/rota.toml -").stdin(plan).run().code(1);
    check(plan.replace("Bo,Sun,D", "Dev,Sun,D")).stdout(
        "cost 304\n\
         broken: one shift a day, for nurse Dev, day Sun is 1 over\n\
         broken: hours, for nurse Dev is 7.5 over\n",
    );
    let stray = check(plan + "Ann,Thu,D\n").stdout;
    assert!(stray.contains("line 16: nurse Ann, day Thu, shift D is not among the choices"));
}

#[test]
fn a_mended_plan_keeps_the_past_and_lists_its_changes() {
    let mended = dlx("best tests/data/rules/mend.toml").run().code(0);
    let past = |plan: &str| {
        let is_past = |row: &&str| (1..=7).any(|day| row.contains(&format!(",2027-03-0{day},")));
        let mut rows = Vec::from_iter(plan.lines().filter(is_past).map(str::to_owned));
        rows.sort();
        rows
    };
    assert!(!past(&mended.stdout).is_empty());
    assert_eq!(past(&mended.stdout), past(&read_data("rules/rota-march.csv")));
    mended.stderr_has(&["dropped: nurse N03, date 2027-03-", "added: nurse "]);
}

#[test]
fn a_file_that_the_run_reads_is_never_overwritten() {
    let folder = jobs();
    for (args, file) in [
        ("best ward.toml", "ward.xlsx"),
        ("best mend.toml", "rota-march.csv"),
        ("solve --grid cost-grid.csv", "./cost-grid.csv"),
    ] {
        let ran = dlx_in(&folder, args).arg("--output").arg(file).run();
        ran.code(2).stderr_has(&["this run reads that file"]);
        let [now, before] = [folder.path(), &data("rules")].map(|it| fs::read(it.join(file)));
        assert_eq!(now.unwrap(), before.unwrap());
    }
}

#[test]
fn a_run_without_a_plan_leaves_the_old_file() {
    let folder = jobs();
    let plan = folder.path().join("plan.csv");
    fs::write(&plan, "old").unwrap();
    append(&folder.path().join("seating.toml"), "[[rule]]\nat_most = 1\n");
    dlx_in(&folder, "best seating.toml --output plan.csv").run().code(1);
    assert_eq!(fs::read_to_string(plan).unwrap(), "old");
}

#[test]
fn a_stopped_run_writes_its_best() {
    // A cover of many random triples has a plan at once, and no proof in sight.
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let sites = String::from_iter((0..600).map(|site| format!("{site},{}\n", random.u32(50..60))));
    let towns = (0..9000).map(|row| format!("{},{}\n", random.u32(..600), row / 3));
    let rules = "cost = 'rent'\n[choices]\nfile = 'sites.csv'\n\
                 [[facts]]\nfile = 'towns.csv'\nby = 'site'\nmany = true\n\
                 [[rule]]\nper = 'town'\nat_least = 1";
    for (name, text) in [
        ("sites.csv", format!("site,rent\n{sites}")),
        ("towns.csv", format!("site,town\n{}", String::from_iter(towns))),
        ("rules.toml", rules.into()),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let best = dlx_in(&folder, "best rules.toml --time-limit 3 --output plan.csv").run().code(3);
    let check = dlx_in(&folder, "check plan rules.toml plan.csv").run().code(0);
    assert!(best.stdout.starts_with(&format!("{} ", check.stdout.trim())), "{best:?} {check:?}");
}

#[test]
fn text_that_looks_like_a_formula_or_a_number_comes_back_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("can.csv"), "who\n=1+1\n007\n\"a, \"\"b\"\"\"\n").unwrap();
    let rules = "[choices]\nfile = 'can.csv'\n[[rule]]\nper = 'who'\nexactly = 1";
    fs::write(folder.path().join("rules.toml"), rules).unwrap();
    for plan in ["plan.csv", "plan.xlsx"] {
        dlx_in(&folder, "solve rules.toml --output").arg(plan).run().code(0);
        dlx_in(&folder, "check plan rules.toml").arg(plan).run().code(0);
    }
    let plan = fs::read_to_string(folder.path().join("plan.csv")).unwrap();
    assert_eq!(plan, "who\n'=1+1\n007\n\"a, \"\"b\"\"\"\n");
}

#[test]
fn json_has_the_rows() {
    let ran = dlx("best --json --grid tests/data/rules/cost-grid.csv").run().code(0);
    let answer: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    let first = serde_json::json!({"mechanic": "M1", "column": "tyres", "cost": 9});
    assert_eq!(answer["rows"][0], first);
}
