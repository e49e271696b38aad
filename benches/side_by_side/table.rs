//! The results as Markdown.

use crate::process::Usage;
use crate::race::{Entrant, Race, Standing};
use std::time::Duration;

pub fn print(title: &str, races: &[Race]) {
    let mut rivals: Vec<&str> = Vec::new();
    for rival in races.iter().flat_map(|race| &race.rivals) {
        if !rivals.contains(&rival.runner.name.as_str()) {
            rivals.push(&rival.runner.name);
        }
    }
    println!("### {title}\n");
    print_summary(races, !rivals.is_empty());
    print_mean(races);
    if rivals.len() > 1 {
        print_rivals(races, &rivals);
    }
}

fn print_summary(races: &[Race], with_rivals: bool) {
    let Some(first) = races.first() else { return };
    let mut header = vec!["instance", "answer", &first.dlx.runner.name, "peak memory"];
    if with_rivals {
        header.extend(["fastest rival", "its time", "its peak memory", "ratio"]);
    }
    let rows = races.iter().map(|race| {
        let mut row = vec![
            race.instance.name.clone(),
            race.answer.as_ref().map(ToString::to_string).unwrap_or_default(),
            outcome(&race.dlx),
            race.dlx.usage().map(memory).unwrap_or_default(),
        ];
        if let Some((rival, usage)) = race.fastest_rival() {
            row.extend([rival.runner.name.clone(), outcome(rival), memory(usage)]);
            row.extend(ratio(race, usage).map(|ratio| format!("{ratio:.2}")));
        }
        row
    });
    print_table(&header, rows);
}

fn print_mean(races: &[Race]) {
    let ratios: Vec<f64> =
        races.iter().filter_map(|race| ratio(race, race.fastest_rival()?.1)).collect();
    let Some(lowest) = ratios.iter().copied().reduce(f64::min) else { return };
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!(
        "Geometric mean of the ratios: {mean:.2}, over {} of {} instances. Lowest: {lowest:.2}.\n",
        ratios.len(),
        races.len()
    );
}

fn print_rivals(races: &[Race], names: &[&str]) {
    let cell = |race: &Race, name: &str| {
        let rival = race.rivals.iter().find(|rival| rival.runner.name == name)?;
        Some(match rival.usage().and_then(|usage| ratio(race, usage)) {
            Some(ratio) => format!("{} ({ratio:.2})", outcome(rival)),
            None => outcome(rival),
        })
    };
    let rows = races.iter().map(|race| {
        let cells = names.iter().map(|name| cell(race, name).unwrap_or_default());
        [race.instance.name.clone()].into_iter().chain(cells).collect()
    });
    print_table(&[&["time (ratio)"], names].concat(), rows);
}

fn print_table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) {
    println!("| {} |\n|{}", header.join(" | "), " --- |".repeat(header.len()));
    for mut row in rows {
        row.resize(header.len(), String::new());
        println!("| {} |", row.join(" | "));
    }
    println!();
}

/// How many times as fast as a rival `dlx` was.
fn ratio(race: &Race, rival: Usage) -> Option<f64> {
    Some(rival.time.div_duration_f64(race.dlx.usage()?.time))
}

fn outcome(entrant: &Entrant) -> String {
    match (entrant.usage(), entrant.standing) {
        (Some(usage), _) if entrant.wrapped => format!("{}, wrapped", seconds(usage.time)),
        (Some(usage), _) => seconds(usage.time),
        (None, Standing::OutOfTime(limit)) => format!("over {}", seconds(limit)),
        (None, Standing::Disagrees) => "**disagrees**".to_owned(),
        (None, _) => "unable".to_owned(),
    }
}

/// Three figures, down to a tenth of a millisecond.
fn seconds(time: Duration) -> String {
    let seconds = time.as_secs_f64();
    let decimals = (2.0 - seconds.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{seconds:.decimals$} s")
}

fn memory(usage: Usage) -> String {
    format!("{:.1} MB", usage.peak_bytes as f64 / 1e6)
}
