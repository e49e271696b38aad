//! A problem being read, item by item and option by option.

use super::bounds::{Bounds, Steps};
use super::selection::Names;
use super::{CoverFile, ITEM_LIMIT, OPTION_LIMIT, OptionTexts, Reader, Sources, Warnings};
use super::{number, over_limit};
use crate::cost::{self, Costs, Prices};
use crate::format::text::{InputError, Line, Lines, Message, Setting, message, quoted};
use dlx::{BuildError, Builder, ColourId, Decimal, ItemId, OptionId};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub const TOO_FINE: &str = "the weights and bounds of an item must stay below 2³¹ when they are \
                            scaled to whole numbers; round them";

/// How often an item is covered.
#[derive(Clone, PartialEq, Eq)]
pub enum Times {
    /// It is primary, and has no bounds of its own.
    Usual,
    Between(RangeInclusive<u32>),
    /// In the units of its weights, if it has any.
    Amounts(Bounds),
    Secondary,
}

/// What an option does to an item.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Plain,
    Coloured(ColourId),
    Weighted(u32),
}

pub struct Draft {
    builder: Builder,
    usual_times: Bounds,
    /// The bounds that were given by name, and that no item has taken yet.
    pub named_times: BTreeMap<String, Bounds>,
    usual_prices: Option<Prices>,
    /// The penalties that were given by name, and that no column has taken.
    pub named_prices: BTreeMap<String, Prices>,
    pub prices: BTreeMap<ItemId, Prices>,
    /// Of the items whose weights or bounds are not whole.
    steps: BTreeMap<ItemId, Steps>,
    is_primary: Vec<bool>,
    options: usize,
    /// The option that is being read.
    entries: Vec<(ItemId, Use)>,
    cost: Option<Decimal>,
    /// The costs of the options that have one. They are kept aside until it is known whether all
    /// are whole numbers from 0.
    costs: Vec<(OptionId, Decimal)>,
    pub texts: OptionTexts,
    pub warnings: Warnings,
}

impl Draft {
    pub fn new(settings: &Reader) -> Self {
        let mut named_prices = BTreeMap::from_iter(settings.soft.iter().cloned());
        Self {
            builder: Builder::new(),
            usual_times: settings.times.unwrap_or(Bounds::ONCE),
            named_times: settings.named_times.iter().cloned().collect(),
            usual_prices: named_prices.remove(""),
            named_prices,
            prices: BTreeMap::new(),
            steps: BTreeMap::new(),
            is_primary: Vec::new(),
            options: 0,
            entries: Vec::new(),
            cost: None,
            costs: Vec::new(),
            texts: OptionTexts::new(!settings.drops_texts),
            warnings: Warnings::default(),
        }
    }

    pub fn declare(&mut self, name: &str, times: Times) -> Result<ItemId, Message> {
        self.declare_weighted(name, times, None)
    }

    /// An item that has weights comes with the steps that make those whole.
    pub fn declare_weighted(
        &mut self,
        name: &str,
        times: Times,
        weights: Option<Steps>,
    ) -> Result<ItemId, Message> {
        if self.is_primary.len() == ITEM_LIMIT {
            return Err(over_limit(ITEM_LIMIT, "items").into());
        }
        if self.find(name).is_some() {
            return Err(message!("item {} is declared twice", quoted(name)));
        }
        let times = match self.named_times.remove(name) {
            Some(_) if times == Times::Secondary => {
                return Err(Message::about(
                    Setting::Times,
                    format!("item {} is secondary", quoted(name)),
                ));
            }
            named => named.map_or(times, Times::Amounts),
        };
        self.is_primary.push(times != Times::Secondary);
        let bounds = match times {
            Times::Usual => self.usual_times,
            Times::Between(times) => times.into(),
            Times::Amounts(bounds) => bounds,
            Times::Secondary => return Ok(self.builder.secondary(name)),
        };
        let steps = bounds.sides().try_fold(weights.unwrap_or(Steps::WHOLE), Steps::holding);
        let steps = steps.ok_or(TOO_FINE)?;
        if weights.is_none() && steps != Steps::WHOLE {
            return Err(message!(
                "item {} has no column of weights, so its bounds must be whole",
                quoted(name)
            ));
        }
        let item = self.builder.primary_times(name, steps.range(bounds).ok_or(TOO_FINE)?);
        self.steps.extend((steps != Steps::WHOLE).then_some((item, steps)));
        self.prices.extend(self.usual_prices.map(|prices| (item, prices)));
        Ok(item)
    }

    /// An item that is no rule of the file's own.
    pub fn declare_unnamed(&mut self, times: RangeInclusive<u32>) -> ItemId {
        self.is_primary.push(true);
        self.builder.unnamed_primary_times(times)
    }

    /// Declares items without bounds. Those that the settings name are secondary, and so are all after
    /// the first `primary`.
    pub fn declare_all(
        &mut self,
        names: &[String],
        primary: usize,
        settings: &Reader,
    ) -> Result<Vec<ItemId>, Message> {
        let times = |at| if at < primary { Times::Usual } else { Times::Secondary };
        self.declare_each(names, &settings.secondary, |at| (times(at), None))
    }

    /// Declares items by the `rule` of their places, but for those that `secondary` selects.
    pub fn declare_each(
        &mut self,
        names: &[String],
        secondary: &[String],
        rule: impl Fn(usize) -> (Times, Option<Steps>),
    ) -> Result<Vec<ItemId>, Message> {
        let selected = Names::new(names).select(Setting::Secondary, secondary)?;
        let declare = |(at, name): (usize, &String)| match rule(at) {
            _ if selected[at] => self.declare(name, Times::Secondary),
            (times, weights) => self.declare_weighted(name, times, weights),
        };
        names.iter().enumerate().map(declare).collect()
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<ItemId> {
        self.builder.find_item(name)
    }

    /// The options that have been ended.
    pub fn options(&self) -> usize {
        self.options
    }

    /// Whether an option has been begun and not ended.
    #[inline]
    pub fn has_open_option(&self) -> bool {
        !self.entries.is_empty() || self.cost.is_some()
    }

    #[inline]
    pub fn push(&mut self, item: ItemId, colour: Option<&str>) {
        let usage = colour.map_or(Use::Plain, |colour| Use::Coloured(self.builder.colour(colour)));
        self.entries.push((item, usage));
    }

    pub fn push_weighted(&mut self, item: ItemId, weight: u32) {
        self.entries.push((item, Use::Weighted(weight)));
    }

    /// A weight in the user's units, which the item's steps make whole.
    pub fn push_amount(&mut self, item: ItemId, weight: Decimal) -> Result<(), &'static str> {
        let steps = self.steps.get(&item).unwrap_or(&Steps::WHOLE).count(weight);
        let fault = if self.is_primary[item.index()] {
            TOO_FINE
        } else {
            "a secondary item has no weights"
        };
        steps.map(|steps| self.push_weighted(item, steps)).ok_or(fault)
    }

    /// Takes back the item that was pushed last, if it has no colour.
    pub fn pop_uncoloured(&mut self) -> Option<ItemId> {
        self.entries.pop().filter(|(_, usage)| *usage == Use::Plain).map(|(item, _)| item)
    }

    #[inline]
    pub fn add_cost(&mut self, cost: Decimal) -> Result<(), String> {
        self.cost = Some(self.cost.map_or(Ok(cost), |earlier| cost::add(earlier, cost))?);
        Ok(())
    }

    /// Ends the option on this line, with the last of its text.
    #[inline]
    pub fn end_option(&mut self, line: Line<'_>, text: &str) -> Result<(), InputError> {
        self.end(text, |cause| line.error(cause), |error| place(error, line))
    }

    /// The same, where `fault` knows the option's place.
    pub fn end_option_with(
        &mut self,
        text: &str,
        fault: impl Fn(String) -> InputError,
    ) -> Result<(), InputError> {
        self.end(text, &fault, |error| fault(error.to_string()))
    }

    #[inline]
    fn end(
        &mut self,
        text: &str,
        fault: impl Fn(String) -> InputError,
        refusal: impl Fn(&BuildError) -> InputError,
    ) -> Result<(), InputError> {
        if self.options == OPTION_LIMIT {
            return Err(fault(over_limit(OPTION_LIMIT, "options")));
        }
        let mut option = self.builder.option();
        for &(item, usage) in &self.entries {
            option = match usage {
                Use::Plain => option.item(item),
                Use::Coloured(colour) => option.coloured(item, colour),
                Use::Weighted(weight) => option.weighted(item, weight),
            };
        }
        let option = option.add().map_err(|error| refusal(&error))?;
        self.costs.extend(self.cost.take().map(|cost| (option, cost)));
        if !self.entries.iter().any(|(item, _)| self.is_primary[item.index()]) {
            let position = self.options;
            self.warnings.push(|| {
                fault(format!(
                    "the option has no primary item, so it is dropped; it keeps position {position}"
                ))
            });
        }
        self.texts.push(text);
        self.entries.clear();
        self.options += 1;
        Ok(())
    }

    pub fn finish(self, lines: &Lines) -> Result<CoverFile, InputError> {
        self.finish_in(lines.file())
    }

    /// `file` is the name that messages use.
    pub fn finish_in(mut self, file: &Arc<str>) -> Result<CoverFile, InputError> {
        let fault = |cause: Message| InputError::new(Arc::clone(file), cause);
        let unknown = |setting, name: &str| {
            let cause =
                message!("no item or column of {} is named {}", Setting::Items, quoted(name));
            fault(Message::about(setting, cause))
        };
        if let Some(name) = self.named_times.keys().next() {
            return Err(unknown(Setting::Times, name));
        }
        for (name, &prices) in &self.named_prices {
            self.prices
                .insert(self.find(name).ok_or_else(|| unknown(Setting::Soft, name))?, prices);
        }
        self.prices.retain(|_, prices| *prices != Prices::default());
        for (item, steps) in &self.steps {
            let sides = self.prices.get_mut(item).map(|it| [&mut it.below, &mut it.above]);
            for price in sides.into_iter().flatten().flatten() {
                *price = (*price / Decimal::from(steps.0)).normalize();
            }
        }
        let costs = Costs::settle(&mut self.builder, self.options, &self.costs, self.prices);
        let problem = self.builder.build().map_err(|why| fault(why.into()))?;
        Ok(CoverFile {
            problem,
            costs,
            steps: self.steps,
            sources: Sources::default(),
            program: None,
            rows: None,
            layout: None,
            texts: self.texts,
            warnings: self.warnings,
        })
    }
}

/// Finds the word that the builder objects to.
#[cold]
fn place(error: &BuildError, line: Line<'_>) -> InputError {
    let words = line.text.split_ascii_whitespace();
    let naming = |name| words.filter(move |word| parts_of_entry(word).1 == name);
    let word = match error {
        BuildError::RepeatedItem(name) => naming(&**name).nth(1),
        BuildError::ColouredPrimary(name) => naming(name).find(|word| word.contains(':')),
        BuildError::ZeroWeight(name) | BuildError::WeightedSecondary(name) => naming(name).next(),
        _ => None,
    };
    word.map_or_else(|| line.error(error), |word| line.error_at(word, error))
}

/// The weight, the name and the colour of an option's word, as in `8|hours` or `wine:red`.
pub fn parts_of_entry(word: &str) -> (Option<&str>, &str, Option<&str>) {
    let (rest, colour) = split_colour(word);
    let weighted = rest.split_once('|').filter(|(weight, _)| !weight.is_empty());
    weighted.map_or((None, rest, colour), |(weight, name)| (Some(weight), name, colour))
}

#[inline]
pub fn split_colour(word: &str) -> (&str, Option<&str>) {
    // Words are short: a plain loop is quicker here than `split_once`.
    match word.bytes().position(|byte| byte == b':') {
        None => (word, None),
        Some(colon) => (&word[..colon], Some(&word[colon + 1..])),
    }
}

/// The bounds that two words give, or `None` if one of them is no number.
pub fn bounds(min: &str, max: &str) -> Option<Result<RangeInclusive<u32>, String>> {
    Some(match (number(min)?, number(max)?) {
        (Ok(_), Ok(0)) => Err("an upper bound must be at least 1".into()),
        (Ok(min), Ok(max)) if min <= max => Ok(min..=max),
        (Ok(min), Ok(max)) => Err(format!("the lower bound {min} is above the upper bound {max}")),
        _ => Err(format!("a multiplicity is at most {}", u32::MAX)),
    })
}

/// The bounds of `2`, `1:3`, `:3` or `2:`, or `None` if `text` is none of these.
pub fn range(text: &str) -> Option<Result<RangeInclusive<u32>, String>> {
    match text.split_once(':') {
        None => bounds(text, text),
        Some((min, "")) => bounds(min, &u32::MAX.to_string()),
        Some(("", max)) => bounds("0", max),
        Some((min, max)) => bounds(min, max),
    }
}
