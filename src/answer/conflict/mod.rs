//! Why there is no solution, in words for someone who knows the problem but not the solver.

mod of_rules;
mod runs;

use crate::format::cover_file::bounds::Steps;
use crate::format::cover_file::rules;
use dlx::{ItemId, ItemKind, OptionId, Parity, Problem, Shortage};
use std::collections::HashMap;
use std::hash::Hash;
use std::io::{self, Write};

/// The most lines in one list of rules.
const MOST_GROUPS: usize = 30;

/// A conflict in the words of `dlx why`.
pub struct Explanation<'a> {
    /// The problem that has no solution.
    pub problem: &'a Problem,
    /// What to call an item.
    pub item_name: &'a dyn Fn(ItemId) -> String,
    /// What to call an option, as in `option 3: north`.
    pub option_name: &'a dyn Fn(OptionId) -> String,
    /// How to word an item's rule, if not by its bounds.
    pub rule_text: &'a dyn Fn(ItemId) -> Option<String>,
    /// How many of the problem's steps make one of the user's units of an item.
    pub steps: &'a dyn Fn(ItemId) -> u32,
    /// The options that the solver was told to take.
    pub taken: &'a [OptionId],
    /// The options that it was told to do without.
    pub ruled_out: &'a [OptionId],
    /// The items of the conflict that [`dlx::Solver::why`] gave.
    pub items: &'a [ItemId],
    /// Its counting argument.
    pub shortage: Option<&'a Shortage>,
    /// Its argument by parity.
    pub parity: Option<&'a Parity>,
    /// Whether that search finished.
    pub is_minimal: bool,
}

/// An item's part in a counting argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CountedItem {
    /// Its bound, less what the taken options use.
    left: u32,
    /// What each step counts for.
    points: u64,
    steps: u32,
}

impl Explanation<'_> {
    /// Writes the conflict's items as a line of JSON.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let items = serde_json::to_string(&self.names(self.items))?;
        writeln!(out, r#"{{"items":{items},"minimal":{}}}"#, self.is_minimal)
    }

    /// Writes the rules that clash, in sentences.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        self.write_opening(out)?;
        let items = self.items;
        let rules = items
            .iter()
            .map(|&item| (item, (self.rule_text)(item).unwrap_or_else(|| self.rule(item))));
        self.write_groups(out, rules, |rule, items| match items {
            1 => rule.clone(),
            _ => format!("{rule} each"),
        })?;
        self.shortage.map_or(Ok(()), |shortage| self.write_shortage(out, shortage))?;
        self.parity.map_or(Ok(()), |parity| self.write_parity(out, parity))
    }

    fn write_opening(&self, out: &mut impl Write) -> io::Result<()> {
        for (word, options) in [("With", self.taken), ("Without", self.ruled_out)] {
            options
                .iter()
                .try_for_each(|&it| writeln!(out, "{word} {}", (self.option_name)(it)))?;
        }
        match (self.items.len(), self.is_minimal) {
            (0, _) => self.write_clash_of_what_ifs(out),
            (1, _) => writeln!(out, "This rule cannot hold:"),
            (rules, true) => writeln!(
                out,
                "These {rules} rules cannot all hold, though any {} of them can:",
                rules - 1
            ),
            (rules, false) => writeln!(
                out,
                "These {rules} rules cannot all hold. The search was stopped, so fewer may clash:"
            ),
        }
    }

    fn write_parity(&self, out: &mut impl Write, parity: &Parity) -> io::Result<()> {
        let Parity { modulus, points, needed, .. } = parity;
        let after = self.after_taken();
        let points = points.iter().copied();
        if *modulus == 2 {
            writeln!(out, "\nThese items are needed an odd number of times{after}:")?;
            self.write_groups(out, points, |_, _| format!("{needed} in all"))?;
            return writeln!(out, "But every option covers them an even number of times.");
        }
        writeln!(out, "\nWith these points for each use, the items need {needed}{after}:")?;
        self.write_groups(out, points, |points, _| points.to_string())?;
        writeln!(out, "But every option gives a multiple of {modulus}, and {needed} is none.")
    }

    fn after_taken(&self) -> &'static str {
        if self.taken.is_empty() { "" } else { " in what is left after the options taken" }
    }

    fn write_clash_of_what_ifs(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { taken, ruled_out, problem, .. } = *self;
        let is_secondary = |(item, _)| problem.item_kind(item) == ItemKind::Secondary;
        taken.iter().try_for_each(|option| {
            let position = option.index();
            if ruled_out.contains(option) {
                writeln!(out, "Option {position} is both taken and ruled out.")
            } else if problem.entries(*option).all(is_secondary) {
                writeln!(out, "Option {position} has no primary item, so it is in no solution.")
            } else {
                Ok(())
            }
        })
    }

    fn write_shortage(&self, out: &mut impl Write, shortage: &Shortage) -> io::Result<()> {
        let Shortage { needs, gives, needed, given, .. } = shortage;
        let used = rules::sums(self.problem, self.taken.iter().copied());
        let term = |item: ItemId, bound: u32, points: u64| {
            let left = bound.saturating_sub(used[item.index()]);
            (item, CountedItem { left, points, steps: (self.steps)(item) })
        };
        let needs = needs.iter().map(|&(it, points)| term(it, self.bounds(it).0, points));
        let gives = gives.iter().map(|&(it, points)| term(it, self.bounds(it).1, points));
        let mut terms = needs.clone().chain(gives.clone());
        let in_points = terms.any(|(_, term)| term.points > 1 || term.steps > 1);
        let sum = |&CountedItem { left, points, steps }: &CountedItem, items: usize| {
            let total = u128::from(left) * u128::from(points) * items as u128;
            let amount = Steps(steps).amount(left);
            let uses = if items == 1 { amount.to_string() } else { format!("{items} × {amount}") };
            match (in_points, u128::from(points) * u128::from(steps), items) {
                (false, _, 1) => uses,
                (false, ..) => format!("{uses} = {total}"),
                (true, 1, _) => format!("{uses} at 1 point = {total}"),
                (true, points, _) => format!("{uses} at {points} points = {total}"),
            }
        };

        let after = self.after_taken();
        let unit = if in_points { " points" } else { "" };
        writeln!(out, "\nThe numbers do not add up{after}. These need at least {needed}{unit}:")?;
        self.write_groups(out, needs, sum)?;
        if gives.len() == 0 {
            writeln!(out, "But all their options together give at most {given}.")?;
        } else {
            writeln!(out, "But their options also use up these, and so give at most {given}:")?;
            let limits =
                gives.clone().map(|(_, term)| term.points.saturating_mul(term.left.into()));
            let besides = given.saturating_sub(limits.fold(0, u64::saturating_add));
            self.write_groups(out, gives, sum)?;
            if besides > 0 {
                writeln!(out, "  options that give more than they use up: {besides}")?;
            }
        }
        writeln!(out, "That is {} too few.", needed - given)
    }

    /// A line for each set of items with the same key, which `say` puts in words, given their number.
    fn write_groups<K: Clone + Eq + Hash>(
        &self,
        out: &mut impl Write,
        items: impl Iterator<Item = (ItemId, K)>,
        say: impl Fn(&K, usize) -> String,
    ) -> io::Result<()> {
        let mut groups = Vec::<(K, Vec<ItemId>)>::new();
        let mut places = HashMap::new();
        for (item, key) in items {
            let place = *places.entry(key.clone()).or_insert(groups.len());
            if place == groups.len() {
                groups.push((key, Vec::new()));
            }
            groups[place].1.push(item);
        }
        for (key, items) in groups.iter().take(MOST_GROUPS) {
            writeln!(out, "  {}: {}", runs::shorten(&self.names(items)), say(key, items.len()))?;
        }
        match groups.iter().skip(MOST_GROUPS).map(|(_, items)| items.len()).sum::<usize>() {
            0 => Ok(()),
            left => writeln!(out, "  and {left} more"),
        }
    }

    fn rule(&self, item: ItemId) -> String {
        let problem = self.problem;
        let is_coloured = || {
            let mut entries = problem.options_of(item).flat_map(|option| problem.entries(option));
            entries.any(|(other, colour)| other == item && colour.is_some())
        };
        let is_weighted = || {
            let uses = |option| problem.entries(option).zip(problem.weights(option));
            problem
                .options_of(item)
                .flat_map(uses)
                .any(|((it, _), weight)| it == item && weight > 1)
        };
        let steps = Steps((self.steps)(item));
        let is_weighted = steps != Steps::WHOLE || problem.has_weights() && is_weighted();
        let (total, unit) = if is_weighted { ("a total of ", "") } else { ("", " times") };
        let times = |times| match times {
            1 if !is_weighted => "once".to_owned(),
            2 if !is_weighted => "twice".to_owned(),
            _ => format!("{}{unit}", steps.amount(times)),
        };
        match self.bounds(item) {
            _ if problem.item_kind(item) == ItemKind::Secondary && is_coloured() => {
                "in one colour at most".to_owned()
            }
            (min, max) if min == max => format!("{total}exactly {}", times(min)),
            (0, max) => format!("{total}at most {}", times(max)),
            (min, u32::MAX) => format!("{total}at least {}", times(min)),
            (min, max) => format!("{total}{} to {}{unit}", steps.amount(min), steps.amount(max)),
        }
    }

    fn bounds(&self, item: ItemId) -> (u32, u32) {
        rules::hard_bounds(self.problem, item)
    }

    fn names(&self, items: &[ItemId]) -> Vec<String> {
        items.iter().map(|&item| (self.item_name)(item)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cover::Reader;
    use crate::format::text::Lines;

    /// The text and the JSON for a problem that has no solution.
    fn explain(text: &str, is_minimal: bool) -> [String; 2] {
        let problem = &Reader::new().read_lines(&mut Lines::of(text)).unwrap().problem;
        let conflict = problem.solver().why().unwrap().finished().flatten().unwrap();
        let explanation = Explanation {
            rule_text: &|_| None,
            steps: &|_| 1,
            problem,
            item_name: &|item| problem.item_name(item).to_owned(),
            option_name: &|option| option.index().to_string(),
            taken: &[],
            ruled_out: &[],
            items: conflict.items(),
            shortage: conflict.shortage(),
            parity: conflict.parity(),
            is_minimal,
        };
        let [mut text, mut json] = [Vec::new(), Vec::new()];
        explanation.write_text(&mut text).and(explanation.write_json(&mut json)).unwrap();
        [text, json].map(|bytes| String::from_utf8(bytes).unwrap())
    }

    #[test]
    fn a_conflict_that_may_not_be_minimal_says_so() {
        let [text, json] = explain("a b | x\na x:red\nb x:blue", false);
        assert!(
            text.contains("was stopped") && text.contains("x: in one colour at most"),
            "{text}"
        );
        assert_eq!(json, "{\"items\":[\"a\",\"b\",\"x\"],\"minimal\":false}\n");
    }

    #[test]
    fn parity_is_put_in_words() {
        let [text, _] = explain("a b c\na b\nb c\na c", true);
        assert!(text.contains("odd number of times:\n  a, b, c: 3 in all\nBut every"), "{text}");
        let [text, _] = explain("a b c d\na b c\nb c d\na c d\na b d", true);
        assert!(text.contains("a multiple of 3"), "{text}");
    }

    #[test]
    fn items_that_count_differently_get_points() {
        let [text, _] =
            explain("2:|a 2:|b 2:|c | x y\na b x\nb c x\na c x\na b y\nb c y\na c y", true);
        for line in ["a, b, c: 3 × 2 at 1 point = 6", "x, y: 2 × 1 at 2 points = 4"] {
            assert!(text.contains(line), "{text}");
        }
    }
}
