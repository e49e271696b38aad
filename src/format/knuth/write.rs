//! Writing a problem in Knuth's format, for his programs or for the reader here.
//!
//! His take names of up to 8 bytes, colours of one, and bounds of 7 digits but not an upper
//! bound of 0. Whatever does not fit is restated so that the solutions stay the same.

use super::audience::Audience;
use super::limits::{Demands, fewest_levels};
use crate::cost::{self, Prices};
use crate::format::cover_file::{WhatIf, Writer, rules};
use dlx::{ColourId, ItemId, ItemKind, OptionId, Problem};
use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

const LARGEST_BOUND: u32 = 9_999_999;
const COLOUR_DIGITS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Which costs are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrittenCosts {
    /// Those that the problem has.
    Given,
    /// Also the 1 that each option costs in a problem without any: DLX5 would take it for free.
    Always,
}

/// Writes the problem, with its options in their order. Each taken option gets a primary item of
/// its own, which puts it in every solution, and each that is ruled out loses its primary items.
///
/// Gives the reason, if none of Knuth's programs can read the result rightly.
pub fn write<V>(
    out: &mut impl Write,
    file: &Writer<'_, V>,
    what_if: &WhatIf,
    costs: WrittenCosts,
) -> io::Result<Option<String>> {
    let with_costs = file.has_costs() || costs == WrittenCosts::Always;
    if file.problem.has_weights() || file.problem.has_soft_rules() {
        write_spelt(out, &Naming::new(file, what_if, with_costs, Audience::Own))?;
        return Ok(Some("they take no weights and no soft rules".into()));
    }
    write_spelt(out, &Naming::new(file, what_if, with_costs, Audience::Knuth)).map(|it| it.unmet())
}

/// Writes the problem for the reader here, restating only what that cannot take.
pub fn write_whole<V>(out: &mut impl Write, file: &Writer<'_, V>) -> io::Result<()> {
    let spelling = Naming::new(file, &WhatIf::default(), file.has_costs(), Audience::Own);
    write_spelt(out, &spelling).map(drop)
}

fn write_spelt<V>(out: &mut impl Write, spelling: &Naming<'_, '_, V>) -> io::Result<Demands> {
    let problem = spelling.problem;
    writeln!(out, "| {} items, {} options", problem.items().len(), problem.options().len())?;
    let mut line = Vec::new();
    spelling.write_legend(&mut line)?;
    spelling.write_items(&mut line)?;
    let mut demands = spelling.demands(&line);
    out.write_all(&line)?;
    for option in problem.options() {
        line.clear();
        spelling.write_option(&mut line, option)?;
        demands.longest_line = demands.longest_line.max(line.len());
        demands.nodes += memchr::memchr_iter(b' ', &line).count() + 2 - usize::from(demands.costs);
        demands.colours |= line.contains(&b':');
        match (spelling.file.label(option), spelling.audience) {
            (Some(label), Audience::Own) => {
                line.pop();
                writeln!(line, " // {label}")?;
            }
            // His programs take no trailing comment. A row's number is not worth a line.
            (Some(label), Audience::Knuth) if label != option.index().to_string() => {
                writeln!(out, "| // {label}")?;
            }
            _ => {}
        }
        out.write_all(&line)?;
    }
    spelling.stand_in_primary.iter().try_for_each(|name| writeln!(out, "{name}"))?;
    Ok(demands)
}

struct Naming<'p, 'f, V> {
    problem: &'p Problem<V>,
    file: &'p Writer<'f, V>,
    audience: Audience,
    /// The names of each item. A coloured item has one for each digit of a renumbered colour:
    /// two options agree on the colour exactly when they agree on every digit.
    names: Vec<Vec<String>>,
    renumber_colours: bool,
    with_costs: bool,
    givens: BTreeMap<OptionId, String>,
    ruled_out: HashSet<OptionId>,
    /// An item line must start with a primary item; this one has a single option.
    stand_in_primary: Option<String>,
    /// The secondary item that holds the place of an option that is empty or ruled out.
    filler: Option<String>,
}

impl<'p, 'f, V> Naming<'p, 'f, V> {
    fn new(
        file: &'p Writer<'f, V>,
        what_if: &WhatIf,
        with_costs: bool,
        audience: Audience,
    ) -> Self {
        let problem = file.problem;
        let barred = |item| rules::hard_bounds(problem, item).1 == 0;
        let ruled_out: HashSet<_> = (problem.options())
            .filter(|&option| problem.entries(option).any(|(item, _)| barred(item)))
            .chain(what_if.ruled_out.iter().copied())
            .collect();
        let mut coloured = vec![false; problem.items().len()];
        let mut renumber_colours = false;
        let mut last_colour = 0;
        for (item, colour) in problem.options().flat_map(|option| problem.entries(option)) {
            let Some(colour) = colour else { continue };
            coloured[item.index()] = true;
            last_colour = last_colour.max(colour.index());
            renumber_colours |= !audience.takes_colour(problem.colour_name(colour));
        }
        let digits = last_colour.max(1).ilog(COLOUR_DIGITS.len()) as usize + 1;

        let in_use: HashSet<_> = problem.items().map(|item| problem.item_name(item)).collect();
        let mut unused = (1u64..).map(|n| format!("_{n:x}")).filter(|new| !in_use.contains(&**new));
        let mut fresh = || unused.next().expect("the range is endless");
        let names = problem.items().map(|item| {
            let name = problem.item_name(item);
            let mut names = vec![if audience.takes_name(name) { name.to_owned() } else { fresh() }];
            if renumber_colours && coloured[item.index()] {
                names.resize_with(digits, &mut fresh);
            }
            names
        });
        let no_primary = problem.items().all(|item| problem.item_kind(item) == ItemKind::Secondary);
        let any_empty = problem.options().any(|option| problem.entries(option).len() == 0);
        Self {
            problem,
            file,
            audience,
            names: names.collect(),
            renumber_colours,
            with_costs,
            givens: what_if.taken.iter().map(|&option| (option, fresh())).collect(),
            stand_in_primary: no_primary.then(&mut fresh),
            filler: (any_empty || !ruled_out.is_empty()).then(&mut fresh),
            ruled_out,
        }
    }

    /// What the legend and the item line, which are `head`, ask of a program.
    fn demands(&self, head: &[u8]) -> Demands {
        let lines = head.split_inclusive(|&byte| byte == b'\n');
        let item_line = lines.clone().next_back().unwrap_or_default();
        let words = item_line.split(|&byte| byte == b' ').filter(|word| *word != b"|");
        Demands {
            colours: false,
            bounds: words.clone().any(|word| word.contains(&b'|')),
            costs: self.with_costs,
            other_costs: self
                .file
                .costs
                .values()
                .into_iter()
                .flatten()
                .any(|&it| cost::plain(it).is_none()),
            items: words.clone().count(),
            nodes: words.count(),
            levels: fewest_levels(self.problem),
            longest_line: lines.map(<[u8]>::len).max().unwrap_or(0),
        }
    }

    fn write_legend(&self, out: &mut impl Write) -> io::Result<()> {
        for (item, names) in self.problem.items().zip(&self.names) {
            let name = self.problem.item_name(item);
            if names[0] != name && !name.is_empty() {
                writeln!(out, "| {} is {}", names[0], name.replace(char::is_control, " "))?;
            }
        }
        if !self.givens.is_empty() {
            let count = self.givens.len();
            writeln!(out, "| Each of the first {count} items forces one given option.")?;
        }
        Ok(())
    }

    fn write_items(&self, out: &mut impl Write) -> io::Result<()> {
        let mut primary: Vec<_> =
            self.givens.values().chain(&self.stand_in_primary).cloned().collect();
        let mut secondary = Vec::new();
        for (item, names) in self.problem.items().zip(&self.names) {
            match self.problem.item_kind(item) {
                ItemKind::Primary { min, max } => {
                    primary.push(self.rule(min, max, &names[0], self.file.prices(item)))
                }
                _ => secondary.extend(names.iter().cloned()),
            }
        }
        secondary.extend(self.filler.clone());
        let divider = if secondary.is_empty() { "" } else { " | " };
        writeln!(out, "{}{divider}{}", primary.join(" "), secondary.join(" "))
    }

    fn rule(&self, min: u32, max: u32, name: &str, prices: Prices) -> String {
        // No item is covered more often than there are options.
        let beyond_reach = self.problem.options().len() as u32 + 1;
        let largest = if self.audience == Audience::Own { u32::MAX } else { LARGEST_BOUND };
        let shorten = |bound: u32| bound.min(beyond_reach.max(largest));
        let is_soft = prices != Prices::default();
        let hard = match (shorten(min), shorten(max).max(u32::from(!is_soft))) {
            (1, 1) if !is_soft => name.to_owned(),
            (min, u32::MAX) => format!("{min}:|{name}"),
            (min, max) if min == max => format!("{max}|{name}"),
            (min, max) => format!("{min}:{max}|{name}"),
        };
        let [below, above] =
            [prices.below, prices.above].map(|it| it.map_or_else(String::new, |it| it.to_string()));
        if is_soft { format!("{hard}|{below}:{above}") } else { hard }
    }

    fn write_option(&self, out: &mut impl Write, option: OptionId) -> io::Result<()> {
        if let Some(filler) = self.filler.as_ref().filter(|_| self.ruled_out.contains(&option)) {
            return writeln!(out, "{filler}");
        }
        let problem = self.problem;
        let mut separator = "";
        for ((item, colour), weight) in problem.entries(option).zip(problem.weights(option)) {
            out.write_all(std::mem::replace(&mut separator, " ").as_bytes())?;
            if weight > 1 {
                write!(out, "{weight}|")?;
            }
            self.write_entry(out, item, colour)?;
        }
        if let Some(filler) = self.filler.as_ref().filter(|_| separator.is_empty()) {
            write!(out, "{filler}")?;
        }
        if let Some(given) = self.givens.get(&option) {
            write!(out, " {given}")?;
        }
        if self.with_costs {
            write!(out, " |{}", self.file.cost(option))?;
        }
        writeln!(out)
    }

    fn write_entry(
        &self,
        out: &mut impl Write,
        item: ItemId,
        colour: Option<ColourId>,
    ) -> io::Result<()> {
        let names = &self.names[item.index()];
        let Some(colour) = colour else { return out.write_all(names[0].as_bytes()) };
        if !self.renumber_colours {
            return write!(out, "{}:{}", names[0], self.problem.colour_name(colour));
        }
        let mut number = colour.index();
        for (place, name) in names.iter().enumerate() {
            let digit = char::from(COLOUR_DIGITS[number % COLOUR_DIGITS.len()]);
            write!(out, "{}{name}:{digit}", if place == 0 { "" } else { " " })?;
            number /= COLOUR_DIGITS.len();
        }
        Ok(())
    }
}
