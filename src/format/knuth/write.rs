//! Writing a problem so that Knuth's programs read it.
//!
//! They take names of up to 8 bytes, colours of one, and bounds of 7 digits but not an upper
//! bound of 0. Whatever does not fit is restated so that the solutions stay the same.

use super::limits::Demands;
use dlx::{ColourId, ItemId, ItemKind, OptionId, Problem};
use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

const LONGEST_NAME: usize = 8;
const LARGEST_BOUND: u32 = 9_999_999;
const COLOUR_DIGITS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Which costs are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Costs {
    /// Those that the problem has.
    Given,
    /// Also the 1 that each option costs in a problem without any: DLX5 would take it for free.
    Always,
}

/// Writes `problem`, with its options in their order. Each option in `taken` gets a primary item
/// of its own, which puts it in every solution.
///
/// Gives the reason, if none of Knuth's programs can read the result rightly.
pub fn write<V>(
    out: &mut impl Write,
    problem: &Problem<V>,
    taken: &[OptionId],
    costs: Costs,
) -> io::Result<Option<String>> {
    let spelling = Spelling::new(problem, taken, problem.has_costs() || costs == Costs::Always);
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
        out.write_all(&line)?;
    }
    spelling.stand_in_primary.iter().try_for_each(|name| writeln!(out, "{name}"))?;
    Ok(demands.unmet())
}

/// A number of options that every solution reaches: each covers no more than its own share.
fn fewest_options<V>(problem: &Problem<V>) -> usize {
    let needs = |item| match problem.item_kind(item) {
        ItemKind::Primary { min, .. } => min as usize,
        _ => 0,
    };
    let mut widest = vec![1; problem.items().len()];
    for option in problem.options() {
        let needed = || problem.entries(option).filter(|&(item, _)| needs(item) > 0);
        let width = needed().count();
        needed().for_each(|(item, _)| widest[item.index()] = width.max(widest[item.index()]));
    }
    let shares = problem.items().map(|item| needs(item) as f64 / widest[item.index()] as f64);
    problem.items().map(needs).fold(shares.sum::<f64>().round() as usize, usize::max)
}

struct Spelling<'p, V> {
    problem: &'p Problem<V>,
    /// The names of each item. A coloured item has one for each digit of a renumbered colour:
    /// two options agree on the colour exactly when they agree on every digit.
    names: Vec<Vec<String>>,
    renumber_colours: bool,
    with_costs: bool,
    givens: BTreeMap<OptionId, String>,
    /// An item line must start with a primary item; this one has a single option.
    stand_in_primary: Option<String>,
    /// The secondary item that keeps an empty option from being a blank line.
    filler: Option<String>,
}

impl<'p, V> Spelling<'p, V> {
    fn new(problem: &'p Problem<V>, taken: &[OptionId], with_costs: bool) -> Self {
        let mut coloured = vec![false; problem.items().len()];
        let (mut renumber_colours, mut last_colour) = (false, 0);
        for (item, colour) in problem.options().flat_map(|option| problem.entries(option)) {
            let Some(colour) = colour else { continue };
            coloured[item.index()] = true;
            last_colour = last_colour.max(colour.index());
            renumber_colours |= !matches!(problem.colour_name(colour).as_bytes(), [b'!'..=b'~']);
        }
        let digits = last_colour.max(1).ilog(COLOUR_DIGITS.len()) as usize + 1;

        let in_use: HashSet<_> = problem.items().map(|item| problem.item_name(item)).collect();
        let mut unused = (1u64..).map(|n| format!("_{n:x}")).filter(|new| !in_use.contains(&**new));
        let mut fresh = || unused.next().expect("the range is endless");
        let names = problem.items().map(|item| {
            let name = problem.item_name(item);
            let mut names = vec![if fits(name) { name.to_owned() } else { fresh() }];
            if renumber_colours && coloured[item.index()] {
                names.resize_with(digits, &mut fresh);
            }
            names
        });
        let no_primary = problem.items().all(|item| problem.item_kind(item) == ItemKind::Secondary);
        let any_empty = problem.options().any(|option| problem.entries(option).len() == 0);
        Self {
            problem,
            names: names.collect(),
            renumber_colours,
            with_costs,
            givens: taken.iter().map(|&option| (option, fresh())).collect(),
            stand_in_primary: no_primary.then(&mut fresh),
            filler: any_empty.then(&mut fresh),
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
            items: words.clone().count(),
            nodes: words.count(),
            levels: fewest_options(self.problem),
            longest_line: lines.map(<[u8]>::len).max().unwrap_or(0),
        }
    }

    fn write_legend(&self, out: &mut impl Write) -> io::Result<()> {
        for (item, names) in self.problem.items().zip(&self.names) {
            let name = self.problem.item_name(item);
            if names[0] != name {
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
                ItemKind::Primary { min, max } => primary.push(self.bounds(min, max) + &names[0]),
                _ => secondary.extend(names.iter().cloned()),
            }
        }
        secondary.extend(self.filler.clone());
        let divider = if secondary.is_empty() { "" } else { " | " };
        writeln!(out, "{}{divider}{}", primary.join(" "), secondary.join(" "))
    }

    fn bounds(&self, min: u32, max: u32) -> String {
        // No item is covered more often than there are options.
        let beyond_reach = self.problem.options().len() as u32 + 1;
        let shorten = |bound: u32| bound.min(beyond_reach.max(LARGEST_BOUND));
        match (shorten(min), shorten(max).max(1)) {
            (1, 1) => String::new(),
            (min, max) if min == max => format!("{max}|"),
            (min, max) => format!("{min}:{max}|"),
        }
    }

    fn write_option(&self, out: &mut impl Write, option: OptionId) -> io::Result<()> {
        let problem = self.problem;
        let barred = |item| matches!(problem.item_kind(item), ItemKind::Primary { max: 0, .. });
        if problem.entries(option).any(|(item, _)| barred(item)) {
            return writeln!(out, "| Option {} has an item with a bound of 0.", option.index());
        }
        let mut separator = "";
        for (item, colour) in problem.entries(option) {
            out.write_all(std::mem::replace(&mut separator, " ").as_bytes())?;
            self.write_entry(out, item, colour)?;
        }
        if let Some(filler) = self.filler.as_ref().filter(|_| separator.is_empty()) {
            write!(out, "{filler}")?;
        }
        if let Some(given) = self.givens.get(&option) {
            write!(out, " {given}")?;
        }
        if self.with_costs {
            write!(out, " |{}", problem.cost(option))?;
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

fn fits(name: &str) -> bool {
    (1..=LONGEST_NAME).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_graphic() && byte != b':' && byte != b'|')
        && !name.starts_with("//")
}
