//! A shift rota over your own types: hours, soft staffing, costs, and which shifts are forced.
//!
//! An option puts one nurse on one shift. A shift needs some number of nurses, and each one short
//! has a price, so that is a soft rule. A nurse works some number of hours, and a shift weighs as
//! many as it lasts. Nobody works twice in a day, which is a secondary item.
//!
//! `cargo run --example rota`

use dlx::{BuildError, Builder, Penalties, Problem};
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
    hours: RangeInclusive<u32>,
    away: &'static [Day],
    early_pay: u64,
    /// `None` for a nurse who works no late shifts.
    late_pay: Option<u64>,
}

/// What an option stands for. Solutions give these back.
#[derive(Debug, PartialEq)]
struct Duty(Day, Time, &'static str);

const NURSES: [Nurse; 4] = [
    Nurse { name: "A", hours: 36..=40, away: &[], early_pay: 10, late_pay: Some(16) },
    Nurse { name: "B", hours: 8..=12, away: &[], early_pay: 11, late_pay: None },
    Nurse { name: "C", hours: 8..=12, away: &[Sunday], early_pay: 12, late_pay: Some(13) },
    Nurse { name: "D", hours: 0..=8, away: &[Friday, Sunday], early_pay: 20, late_pay: Some(25) },
];

/// What it costs to be one nurse short on a shift.
const SHORTFALL: u64 = 100;

fn rota(nurses: &[Nurse]) -> Result<Problem<Duty>, BuildError> {
    let mut builder = Builder::new();
    for day in [Friday, Saturday, Sunday] {
        for (time, length) in [(Early, 8), (Late, 12)] {
            // Declared apart from its options: a shift that nobody can work must still be paid for.
            let needed = if (day, time) == (Saturday, Early) { 2 } else { 1 };
            let shift = builder.primary_times(format!("{day:?} {time:?}"), needed..=needed);
            builder.soften(shift, Penalties { below: Some(SHORTFALL), above: None });
            for nurse in nurses {
                let hours = builder.primary_times(nurse.name, nurse.hours.clone());
                let once = builder.secondary(format!("{} on {day:?}", nurse.name));
                let pay = if time == Early { Some(nurse.early_pay) } else { nurse.late_pay };
                if let Some(pay) = pay.filter(|_| !nurse.away.contains(&day)) {
                    let duty = Duty(day, time, nurse.name);
                    let option = builder.option_for(duty).items([shift, once]);
                    option.weighted(hours, length).cost(pay).add()?;
                }
            }
        }
    }
    builder.build()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let problem = rota(&NURSES)?;
    let cheapest = problem.best().ok_or("no rota gives every nurse their hours")?;
    println!("The cheapest of {} rotas costs {}:", problem.count(), cheapest.cost());
    for Duty(day, time, nurse) in cheapest.values() {
        println!("  {day:?} {time:?}: {nurse}");
    }
    for breach in cheapest.breaches() {
        println!("  {}: {} short", problem.item_name(breach.item), breach.units);
    }
    println!("In every rota:");
    for option in problem.forced().unwrap_or_default() {
        let Duty(day, time, nurse) = problem.value(option);
        println!("  {day:?} {time:?}: {nurse}");
    }
    Ok(())
}

#[test]
fn the_cheapest_rota_keeps_the_hours_and_leaves_one_place_open() {
    let cheapest = rota(&NURSES).unwrap().best().unwrap();
    let short: u32 = cheapest.breaches().iter().map(|breach| breach.units).sum();
    assert_eq!((cheapest.cost(), short), (3 * 16 + 11 + 12 + 20 + SHORTFALL, 1));
}

#[test]
fn only_the_longest_hours_force_their_shifts() {
    let problem = rota(&NURSES).unwrap();
    let forced: Vec<_> = problem.forced().unwrap().into_iter().map(|o| problem.value(o)).collect();
    assert_eq!(
        forced,
        [&Duty(Friday, Late, "A"), &Duty(Saturday, Late, "A"), &Duty(Sunday, Late, "A")]
    );
}
