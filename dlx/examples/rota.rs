//! A shift rota over your own types: multiplicities, costs, and which shifts are forced.
//!
//! An option puts one nurse on one shift. A shift needs some number of nurses, and a nurse works
//! some number of shifts: both are primary items with a multiplicity. Nobody works twice in a day,
//! which is a secondary item.
//!
//! `cargo run --example rota`

use dlx::{BuildError, Builder, Problem};
use std::ops::RangeInclusive;
use {Day::*, Time::*};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Day {
    Friday,
    Saturday,
    Sunday,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Time {
    Early,
    Late,
}

struct Nurse {
    name: &'static str,
    shifts: RangeInclusive<u32>,
    away: &'static [Day],
    early_pay: u64,
    /// `None` for a nurse who works no late shifts.
    late_pay: Option<u64>,
}

/// What an option stands for. Solutions give these back.
#[derive(Debug, PartialEq)]
struct Duty(Day, Time, &'static str);

const NURSES: [Nurse; 4] = [
    Nurse { name: "A", shifts: 2..=3, away: &[], early_pay: 10, late_pay: Some(16) },
    Nurse { name: "B", shifts: 1..=2, away: &[], early_pay: 11, late_pay: None },
    Nurse { name: "C", shifts: 1..=2, away: &[Sunday], early_pay: 12, late_pay: Some(13) },
    Nurse { name: "D", shifts: 0..=1, away: &[Friday, Sunday], early_pay: 20, late_pay: Some(25) },
];

fn rota(nurses: &[Nurse]) -> Result<Problem<Duty>, BuildError> {
    let mut builder = Builder::new();
    for day in [Friday, Saturday, Sunday] {
        for time in [Early, Late] {
            // Declared apart from its options: a shift that nobody can work must still be filled.
            let needed = if (day, time) == (Saturday, Early) { 2 } else { 1 };
            let shift = builder.primary_times(format!("{day:?} {time:?}"), needed..=needed);
            for nurse in nurses {
                let load = builder.primary_times(nurse.name, nurse.shifts.clone());
                let once = builder.secondary(format!("{} on {day:?}", nurse.name));
                let pay = if time == Early { Some(nurse.early_pay) } else { nurse.late_pay };
                if let Some(pay) = pay.filter(|_| !nurse.away.contains(&day)) {
                    let duty = Duty(day, time, nurse.name);
                    builder.option_for(duty).items([shift, load, once]).cost(pay).add()?;
                }
            }
        }
    }
    builder.build()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let problem = rota(&NURSES)?;
    let cheapest = problem.best().ok_or("no rota fills every shift")?;
    println!("The cheapest of {} rotas costs {}:", problem.count(), cheapest.cost());
    for Duty(day, time, nurse) in cheapest.values() {
        println!("  {day:?} {time:?}: {nurse}");
    }
    println!("In every rota:");
    for option in problem.forced().unwrap_or_default() {
        let Duty(day, time, nurse) = problem.value(option);
        println!("  {day:?} {time:?}: {nurse}");
    }
    Ok(())
}

#[test]
fn the_cheapest_rota_does_without_the_dear_nurse() {
    let cheapest = rota(&NURSES).unwrap().best().unwrap();
    let nurses: Vec<_> = cheapest.values().map(|duty| duty.2).collect();
    assert_eq!((cheapest.cost(), nurses), (84, vec!["A", "C", "A", "B", "C", "B", "A"]));
}

#[test]
fn only_sunday_is_forced() {
    let problem = rota(&NURSES).unwrap();
    let forced: Vec<_> = problem.forced().unwrap().into_iter().map(|o| problem.value(o)).collect();
    assert_eq!(forced, [&Duty(Sunday, Early, "B"), &Duty(Sunday, Late, "A")]);
    assert_eq!(rota(&NURSES[1..]).unwrap().forced(), None);
}
