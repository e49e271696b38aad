//! Any problem as a 0/1 program in the LP format.
//!
//! The options come first. They decide every other variable, so the solutions are one to one.

use super::tokens::section;
use crate::format::cover_file::{WhatIf, Writer, rules};

use dlx::{Decimal, ItemId, ItemKind, Sense};
use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::io::{self, Write};

const LONGEST_NAME: usize = 64;
/// Words that some solver takes for keywords, besides the headings that are read here.
const KEYWORDS: [&str; 12] = [
    "free",
    "subject",
    "such",
    "lazy",
    "user",
    "int",
    "ints",
    "sos1",
    "sos2",
    "pwlobj",
    "scenario",
    "subjectto",
];
const TERMS_IN_A_LINE: usize = 6;

/// Coefficients, with the positions of their variables.
type LinearSum = Vec<(i64, usize)>;

pub fn write<V>(out: &mut impl Write, file: &Writer<'_, V>, what_if: &WhatIf) -> io::Result<()> {
    let problem = file.problem;
    let mut program = LpFile::default();
    let (mut sums, mut colours) =
        (vec![LinearSum::new(); problem.items().len()], BTreeMap::<_, LinearSum>::new());
    let mut fixed = Vec::from_iter(what_if.taken.iter().map(|&option| (option, 1)));
    fixed.extend(what_if.ruled_out.iter().map(|&option| (option, 0)));
    for option in problem.options() {
        let name = file.label(option).unwrap_or_else(|| format!("x{}", option.index()));
        let variable = program.variable(&name, file.cost(option));
        for ((item, colour), weight) in problem.entries(option).zip(problem.weights(option)) {
            let sum =
                colour.map_or(&mut sums[item.index()], |it| colours.entry((item, it)).or_default());
            sum.push((weight.into(), variable));
        }
        if problem.entries(option).all(|(item, _)| problem.item_kind(item) == ItemKind::Secondary) {
            fixed.push((option, 0));
        }
    }
    for ((item, colour), options) in colours {
        let name = format!("{}_is_{}", problem.item_name(item), problem.colour_name(colour));
        let shown = program.any_of(&name, &options);
        sums[item.index()].push((1, shown));
    }
    problem.items().zip(sums).for_each(|(item, sum)| program.add_item(item, sum, file));
    for (option, value) in fixed {
        program.constrain(
            &format!("fix_{}", option.index()),
            vec![(1, option.index())],
            "=",
            value,
        );
    }
    if program.variables.is_empty() {
        // The format has no sum without a variable.
        let nothing = program.variable("nothing", Decimal::ZERO);
        program.constrain("nothing", vec![(1, nothing)], "=", 0);
    }
    if program.constraints.is_empty() {
        // GLPK refuses a program without a constraint.
        program.constrain("always", LinearSum::new(), ">=", 0);
    }
    program.write(out, file.sense)
}

#[derive(Default)]
struct LpFile {
    /// Each with its cost.
    variables: Vec<(String, Decimal)>,
    constraints: Vec<(String, LinearSum, &'static str, i64)>,
    names: [HashSet<String>; 2],
}

impl LpFile {
    fn variable(&mut self, name: &str, cost: Decimal) -> usize {
        self.variables.push((safe_name(name, &mut self.names[0]), cost));
        self.variables.len() - 1
    }

    fn constrain(&mut self, name: &str, terms: LinearSum, relation: &'static str, limit: i64) {
        self.constraints.push((safe_name(name, &mut self.names[1]), terms, relation, limit));
    }

    /// A variable that is 1 exactly when any of these is.
    fn any_of(&mut self, name: &str, terms: &[(i64, usize)]) -> usize {
        if let [(_, only)] = *terms {
            return only;
        }
        let any = self.variable(name, Decimal::ZERO);
        terms.iter().for_each(|&(_, one)| self.constrain(name, vec![(1, one), (-1, any)], "<=", 0));
        self.constrain(
            name,
            terms.iter().map(|&(_, one)| (1, one)).chain([(-1, any)]).collect(),
            ">=",
            0,
        );
        any
    }

    fn add_item<V>(&mut self, item: ItemId, sum: LinearSum, file: &Writer<'_, V>) {
        let name = file.problem.item_name(item);
        let prices = file.prices(item);
        match rules::hard_bounds(file.problem, item) {
            (min, max) if min == max => self.constrain(name, sum.clone(), "=", min.into()),
            (0, u32::MAX) => {}
            (0, max) => self.constrain(name, sum.clone(), "<=", max.into()),
            (min, u32::MAX) => self.constrain(name, sum.clone(), ">=", min.into()),
            (min, max) => {
                self.constrain(&format!("{name}_min"), sum.clone(), ">=", min.into());
                self.constrain(&format!("{name}_max"), sum.clone(), "<=", max.into());
            }
        }
        let (min, max) = rules::bounds(file.problem, item);
        let cost = |price: Decimal| if file.sense == Sense::Maximise { -price } else { price };
        if let Some(price) = prices.below {
            self.pay_shortfall(&format!("{name}_short"), sum.clone(), min.into(), cost(price));
        }
        if let Some(price) = prices.above {
            let negated = sum.iter().map(|&(weight, variable)| (-weight, variable)).collect();
            self.pay_shortfall(&format!("{name}_over"), negated, -i64::from(max), cost(price));
        }
    }

    /// Adds the binary digits of how far the sum is below `least`, each with its cost.
    fn pay_shortfall(&mut self, name: &str, mut sum: LinearSum, least: i64, price: Decimal) {
        let lowest: i64 = sum.iter().map(|&(weight, _)| weight.min(0)).sum();
        let highest: i64 = sum.iter().map(|&(weight, _)| weight.max(0)).sum();
        let digit = |units: i64| {
            (units, self.variable(&format!("{name}_{units}"), price.saturating_mul(units.into())))
        };
        let powers = (0..32).map(|bit| 1 << bit).take_while(|&units| units <= least - lowest);
        let digits: LinearSum = powers.map(digit).collect();
        if !digits.is_empty() {
            sum.extend(&digits);
            self.constrain(name, sum.clone(), ">=", least);
            // Keep the penalty from exceeding the true shortfall.
            let room = (highest - least).max(0);
            let is_paid = self.any_of(name, &digits);
            match sum.last_mut() {
                Some((weight, last)) if *last == is_paid => *weight += room,
                _ => sum.push((room, is_paid)),
            }
            self.constrain(name, sum, "<=", least + room);
        }
    }

    fn write(&self, out: &mut impl Write, sense: Sense) -> io::Result<()> {
        write!(
            out,
            "{}\n _total:",
            if sense == Sense::Maximise { "Maximize" } else { "Minimize" }
        )?;
        let costs =
            self.variables.iter().map(|(name, cost)| (cost.is_sign_negative(), cost.abs(), name));
        write_sum(out, costs)?;
        writeln!(out, "\nSubject To")?;
        for (name, terms, relation, limit) in &self.constraints {
            write!(out, " {name}:")?;
            let terms = if terms.is_empty() { &[(0, 0)] } else { &terms[..] };
            write_sum(
                out,
                terms.iter().map(|&(by, at)| (by < 0, by.abs(), &self.variables[at].0)),
            )?;
            writeln!(out, " {relation} {limit}")?;
        }
        writeln!(out, "Binaries")?;
        self.variables.iter().try_for_each(|(name, _)| writeln!(out, " {name}"))?;
        writeln!(out, "End")
    }
}

/// Each term is whether it is negative, its size, and its variable.
fn write_sum<'a>(
    out: &mut impl Write,
    terms: impl Iterator<Item = (bool, impl Display, &'a String)>,
) -> io::Result<()> {
    terms.enumerate().try_for_each(|(place, (is_negative, size, name))| {
        let gap = if place > 0 && place % TERMS_IN_A_LINE == 0 { "\n  " } else { " " };
        write!(out, "{gap}{} {size} {name}", if is_negative { '-' } else { '+' })
    })
}

/// The name in letters, digits and `_`. It gets a number if it is taken, or if some solver would
/// read it as a keyword or as part of a number.
fn safe_name(name: &str, taken: &mut HashSet<String>) -> String {
    let letters = name.chars().take(LONGEST_NAME);
    let name: String =
        letters.map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
    let lower = name.to_ascii_lowercase();
    let is_safe = name.starts_with(|it: char| it.is_ascii_alphabetic())
        && section(&name).is_none()
        && !KEYWORDS.contains(&&*lower)
        && !["inf", "nan"].iter().any(|start| lower.starts_with(start))
        && lower.trim_end_matches(|it: char| it.is_ascii_digit()) != "e"
        && !taken.contains(&name);
    let name = if is_safe { name } else { format!("_{}_{name}", taken.len()) };
    taken.insert(name.clone());
    name
}
