//! A 0/1 program as a cover: a constraint is an item, and a variable an option with weights.
//!
//! A weight is positive, so `-3 x` becomes `3 (1 - x) - 3`. The opposite `1 - x` is a further
//! option, which shares an item with `x` so that every solution has one of the two.

use super::model::{Constraint, Model, Term};
use super::number::Number;
use super::row::WholeRow;
use crate::cost::CommonUnit;
use crate::cost::Prices;
use crate::format::cover_file::draft::{Draft, Times};
use crate::format::cover_file::{ConstraintNote, CoverFile, Program, Reader};
use crate::format::text::{InputError, Lines, quoted};
use dlx::{ItemId, Penalties};

/// Items, with their weights.
type WeightedItems = Vec<(ItemId, u32)>;

#[derive(Clone, Default)]
struct VariableEntries {
    own: WeightedItems,
    opposite: WeightedItems,
}

struct SoftRule<'a> {
    item: ItemId,
    place: &'a str,
    penalties: Penalties<Number>,
}

/// Each of the model's variables must be 0 or 1.
pub fn as_cover(
    mut model: Model<'_>,
    lines: &Lines,
    settings: &Reader,
) -> Result<CoverFile, InputError> {
    let mut constraints = std::mem::take(&mut model.constraints);
    constraints.extend(fixings(&model));
    let columns = vec![VariableEntries::default(); model.variables.len()];
    let mut cover = Cover { model, draft: Draft::new(settings), columns, soft_rules: Vec::new() };
    let rules = constraints.into_iter().enumerate().map(|(at, it)| cover.add_item(&it, at));
    let rules = rules.collect::<Result<_, _>>()?;
    let unit = cover.common_unit();
    cover.add_prices(&unit)?;
    let helpers = cover.add_options(&unit)?;
    let Cover { model, draft, .. } = cover;
    let program = Program { sense: model.sense, variables: model.variables.len(), helpers, rules };
    Ok(CoverFile { program: Some(program), ..draft.finish(lines)? })
}

/// A constraint for each variable that has only one value.
fn fixings<'a>(model: &Model<'a>) -> impl Iterator<Item = Constraint<'a>> {
    let variables = model.variables.iter().enumerate();
    variables.filter(|(_, variable)| variable.limits.only_value().is_some()).map(
        |(at, variable)| {
            let terms = vec![Term { variable: at, coefficient: Number::ONE }];
            Constraint::new(Some(variable.name), variable.name, terms, variable.limits)
        },
    )
}

struct Cover<'a> {
    model: Model<'a>,
    draft: Draft,
    /// One for each variable.
    columns: Vec<VariableEntries>,
    soft_rules: Vec<SoftRule<'a>>,
}

impl<'a> Cover<'a> {
    fn add_item(
        &mut self,
        constraint: &Constraint<'a>,
        at: usize,
    ) -> Result<ConstraintNote, InputError> {
        let mut name = constraint.title(at);
        if self.draft.find(&name).is_some() {
            name = format!("{name} (constraint {})", at + 1);
        }
        let whole = self.model.whole;
        let fault = |cause: String| whole.error_at(constraint.place, cause);
        let row =
            WholeRow::of(constraint).map_err(|it| fault(format!("{} {it}", quoted(&name))))?;
        if row.has_near_miss {
            let remark = "is read exactly, so it rules out a sum that misses its limit by less than \
                          a MIP solver's tolerance; write a fraction with 12 digits";
            self.draft.warnings.push(|| fault(format!("{} {remark}", quoted(&name))));
        }
        let declared = self.draft.declare(&name, Times::Between(row.times));
        let item = declared.map_err(|it| whole.error_at(constraint.place, it))?;
        for (term, weight) in constraint.terms.iter().zip(row.weights) {
            let column = &mut self.columns[term.variable];
            let entries = if weight < 0 { &mut column.opposite } else { &mut column.own };
            entries.push((item, weight.unsigned_abs() as u32));
        }
        if row.penalties != Penalties::default() {
            self.soft_rules.push(SoftRule {
                item,
                place: constraint.place,
                penalties: row.penalties,
            });
        }
        self.model.constant = self.model.constant + self.model.oriented(row.fixed_penalty);
        Ok(ConstraintNote {
            text: constraint.hard_limits().to_string(),
            is_restated: row.is_restated,
        })
    }

    fn common_unit(&self) -> CommonUnit {
        let own = self.model.variables.iter().map(|variable| variable.cost);
        let sides = self.soft_rules.iter().flat_map(|it| [it.penalties.below, it.penalties.above]);
        CommonUnit::of(
            own.chain(sides.flatten()).chain([self.model.constant]).map(Number::as_fraction),
        )
    }

    fn add_prices(&mut self, unit: &CommonUnit) -> Result<(), InputError> {
        for SoftRule { item, place, penalties } in &self.soft_rules {
            let fault = |cause| self.model.whole.error_at(place, cause);
            let price = |side: Option<Number>| {
                side.map(|it| unit.decimal(it.as_fraction(), it.to_decimal()).map_err(fault))
            };
            let below = price(penalties.below).transpose()?;
            let above = price(penalties.above).transpose()?;
            self.draft.prices.insert(*item, Prices { below, above });
        }
        Ok(())
    }

    /// Adds the variables and then their helpers, which it returns as a [`Program`] lists them.
    fn add_options(&mut self, unit: &CommonUnit) -> Result<Vec<Option<usize>>, InputError> {
        let mut columns = std::mem::take(&mut self.columns);
        for column in &mut columns {
            if !column.opposite.is_empty() {
                let link = (self.draft.declare_unnamed(1..=1), 1);
                column.own.push(link);
                column.opposite.push(link);
            } else if column.own.is_empty() {
                column.own.push((self.draft.declare_unnamed(0..=1), 1));
            }
        }
        let has_constant = !self.model.constant.is_zero();
        let always = has_constant.then(|| self.draft.declare_unnamed(1..=1));

        let mut add = |name: &str, label: &str, cost: Number, entries: &[(ItemId, u32)]| {
            let fault = |cause| self.model.whole.error_at(name, cause);
            entries.iter().for_each(|&(item, weight)| self.draft.push_weighted(item, weight));
            unit.decimal(cost.as_fraction(), cost.to_decimal())
                .and_then(|cost| self.draft.add_cost(cost))
                .map_err(fault)?;
            self.draft.end_option_with(name, fault)?;
            self.draft.texts.label_last(label);
            Ok::<(), InputError>(())
        };
        let variables = || self.model.variables.iter().zip(&columns);
        for (variable, column) in variables() {
            add(variable.name, variable.name, variable.cost, &column.own)?;
        }
        let mut helpers = Vec::new();
        for (at, (variable, column)) in variables().enumerate() {
            if !column.opposite.is_empty() {
                add(variable.name, "", Number::ZERO, &column.opposite)?;
                helpers.push(Some(at));
            }
        }
        if let Some(item) = always {
            add("", "", self.model.constant, &[(item, 1)])?;
            helpers.push(None);
        }
        Ok(helpers)
    }
}
