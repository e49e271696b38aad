//! A problem being read, item by item and option by option.

use super::{CoverFile, ITEM_LIMIT, OPTION_LIMIT, OptionTexts, Warnings, number, over_limit};
use crate::format::text::{InputError, quoted};
use dlx::{BuildError, Builder, ColourId, ItemId};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// How often a primary item is covered; `None` for a secondary one.
pub type Times = Option<RangeInclusive<u32>>;

pub struct Draft {
    builder: Builder,
    is_primary: Vec<bool>,
    options: usize,
    /// The option that is being read.
    entries: Vec<(ItemId, Option<ColourId>)>,
    cost: Option<u64>,
    pub texts: OptionTexts,
    pub warnings: Warnings,
}

/// Why an option was refused.
#[derive(Debug, thiserror::Error)]
pub enum OptionFault {
    #[error("{}", over_limit(OPTION_LIMIT, "options"))]
    TooMany,
    #[error(transparent)]
    Unsound(#[from] BuildError),
}

impl Draft {
    pub fn new(keep_texts: bool) -> Self {
        Self {
            builder: Builder::new(),
            is_primary: Vec::new(),
            options: 0,
            entries: Vec::new(),
            cost: None,
            texts: OptionTexts::new(keep_texts),
            warnings: Warnings::default(),
        }
    }

    pub fn declare(&mut self, name: &str, times: Times) -> Result<ItemId, String> {
        if self.is_primary.len() == ITEM_LIMIT {
            return Err(over_limit(ITEM_LIMIT, "items"));
        }
        if self.find(name).is_some() {
            return Err(format!("item {} is declared twice", quoted(name)));
        }
        self.is_primary.push(times.is_some());
        Ok(match times {
            Some(times) => self.builder.primary_times(name, times),
            None => self.builder.secondary(name),
        })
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
        self.entries.push((item, colour.map(|colour| self.builder.colour(colour))));
    }

    #[inline]
    pub fn add_cost(&mut self, cost: u64) -> Result<(), String> {
        self.cost = Some(cost.checked_add(self.cost.unwrap_or(0)).ok_or_else(cost_overflow)?);
        Ok(())
    }

    /// Ends the option. `warning` places a message about it. Its text is the caller's to push.
    #[inline]
    pub fn end_option(
        &mut self,
        warning: impl FnOnce(String) -> InputError,
    ) -> Result<(), OptionFault> {
        if self.options == OPTION_LIMIT {
            return Err(OptionFault::TooMany);
        }
        let mut option = self.builder.option();
        for &(item, colour) in &self.entries {
            option = match colour {
                None => option.item(item),
                Some(colour) => option.coloured(item, colour),
            };
        }
        if let Some(cost) = self.cost.take() {
            option = option.cost(cost);
        }
        option.add()?;
        if !self.entries.iter().any(|(item, _)| self.is_primary[item.index()]) {
            let position = self.options;
            self.warnings.push(|| {
                warning(format!(
                    "the option has no primary item, so it is dropped; it keeps position {position}"
                ))
            });
        }
        self.entries.clear();
        self.options += 1;
        Ok(())
    }

    pub fn finish(self, file: &Arc<str>) -> Result<CoverFile, InputError> {
        let problem = self.builder.build().map_err(|why| InputError::new(Arc::clone(file), why))?;
        Ok(CoverFile { problem, texts: self.texts, warnings: self.warnings })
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

/// The cost that these digits give, after the `mark` of their dialect.
#[inline]
pub fn cost(mark: char, digits: &str) -> Result<u64, String> {
    let cost = number(digits).ok_or_else(|| {
        let word = quoted(&format!("{mark}{digits}"));
        format!("{word} is not a cost: a whole number, as in `{mark}7`")
    })?;
    cost.map_err(|_| cost_overflow())
}

fn cost_overflow() -> String {
    format!("the cost overflows: the limit is {}", u64::MAX)
}
