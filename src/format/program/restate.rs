//! A 0/1 program as a cover: a constraint is an item, and a variable an option with weights.
//!
//! A weight is positive, so `-3 x` becomes `3 (1 - x) - 3`. The opposite `1 - x` is a further
//! option, which shares an item with `x` so that every solution has one of the two.

use super::model::{Constraint, INFINITY, Limits, Model, Variable};
use crate::format::cover_file::draft::{Draft, Times};
use crate::format::cover_file::{CoverFile, Program, Rule, Settings};
use crate::format::text::{InputError, Lines, quoted};
use dlx::Decimal;
use num_integer::Integer;

pub fn as_cover(
    mut model: Model<'_>,
    lines: &Lines,
    settings: Settings<'_>,
) -> Result<CoverFile, InputError> {
    let (whole, mut constraints) = (model.whole, std::mem::take(&mut model.constraints));
    for (at, variable) in model.variables.iter().enumerate() {
        let [least, most] = values(variable).map_err(|it| whole.error_at(variable.name, it))?;
        let (name, terms) = (variable.name, vec![(at, Decimal::ONE)]);
        let fixing = Constraint { name: Some(name), place: name, terms, limits: [least, most] };
        constraints.extend((least == most).then_some(fixing));
    }
    let (mut draft, mut rules) = (Draft::new(settings), Vec::new());
    // For each variable, its own entries and those of its opposite.
    let mut entries = vec![[Vec::new(), Vec::new()]; model.variables.len()];
    for (constraint, number) in constraints.into_iter().zip(1..) {
        let Constraint { name, place, limits, .. } = constraint;
        let mut name = name.map_or_else(|| format!("constraint {number}"), str::to_owned);
        if draft.find(&name).is_some() {
            name = format!("{name} (constraint {number})");
        }
        let row = Row::of(constraint, &model)?.ok_or_else(|| {
            let cause = "has coefficients that add up to 2³¹ or more as whole numbers; round them";
            whole.error_at(place, format!("{} {cause}", quoted(&name)))
        })?;
        let item = draft.declare(&name, row.times).map_err(|cause| whole.error_at(place, cause))?;
        for (at, weight) in row.weights {
            entries[at][usize::from(weight < 0)].push((item, weight.unsigned_abs() as u32));
        }
        rules.push(Rule { text: in_words(limits), is_restated: row.is_restated });
    }

    let mut options = Vec::new();
    let (mut helpers, mut opposites) = (Vec::new(), Vec::new());
    for (at, (variable, [mut own, mut opposite])) in model.variables.iter().zip(entries).enumerate()
    {
        if !opposite.is_empty() {
            let link = (draft.declare_unnamed(1..=1), 1);
            own.push(link);
            opposite.push(link);
            opposites.push((variable.name, Decimal::ZERO, opposite));
            helpers.push(Some(at));
        } else if own.is_empty() {
            own.push((draft.declare_unnamed(0..=1), 1));
        }
        options.push((variable.name, variable.cost, own));
    }
    if !model.constant.is_zero() {
        opposites.push(("", model.constant, vec![(draft.declare_unnamed(1..=1), 1)]));
        helpers.push(None);
    }
    let variables = options.len();
    for (at, (name, cost, entries)) in options.into_iter().chain(opposites).enumerate() {
        let fault = |cause| whole.error_at(name, cause);
        entries.into_iter().for_each(|(item, weight)| draft.push_weighted(item, weight));
        draft.add_cost(cost).map_err(fault)?;
        draft.end_option_with(name, fault)?;
        draft.texts.label_last(if at < variables { name } else { "" });
    }
    let program = Some(Program { sense: model.sense, variables, helpers, rules });
    Ok(CoverFile { program, ..draft.finish(lines)? })
}

/// The least and the most that the variable can be, if it can be nothing but 0 or 1.
fn values(variable: &Variable<'_>) -> Result<Limits, String> {
    let [mut least, mut most] = variable.limits;
    if variable.is_binary {
        (least, most) = (least.max(Decimal::ZERO), most.min(Decimal::ONE));
    }
    if variable.is_integer {
        (least, most) = (least.ceil(), most.floor());
    }
    let fault = if least > most {
        "has no value within its bounds".into()
    } else if !variable.is_integer && least < most {
        "is continuous".into()
    } else if [least, most].iter().all(|it| [Decimal::ZERO, Decimal::ONE].contains(it)) {
        return Ok([least, most]);
    } else {
        format!("is {}", in_words([least, most]))
    };
    Err(format!("variable {} {fault}, and every variable must be 0 or 1", quoted(variable.name)))
}

fn in_words(limits: Limits) -> String {
    let [least, most] = limits.map(|limit| limit.normalize());
    match (least == -INFINITY, most == INFINITY) {
        _ if least == most => format!("exactly {least}"),
        (true, true) => "any number".into(),
        (true, false) => format!("at most {most}"),
        (false, true) => format!("at least {least}"),
        (false, false) => format!("from {least} to {most}"),
    }
}

/// A constraint in the least whole numbers. A negative weight is that of the variable's opposite.
struct Row {
    weights: Vec<(usize, i128)>,
    times: Times,
    is_restated: bool,
}

impl Row {
    /// `None` if the weights are too large for an item.
    fn of(mut constraint: Constraint<'_>, model: &Model<'_>) -> Result<Option<Self>, InputError> {
        constraint.terms.sort_by_key(|&(at, _)| at);
        let mut terms = Vec::new();
        for alike in constraint.terms.chunk_by(|one, next| one.0 == next.0) {
            let add =
                |sum, &(_, number): &(usize, Decimal)| model.add(sum, number, constraint.place);
            let sum = alike.iter().try_fold(Decimal::ZERO, add)?;
            terms.extend((!sum.is_zero()).then(|| (alike[0].0, sum.normalize())));
        }
        Ok(Self::scaled(&terms, constraint.limits))
    }

    fn scaled(terms: &[(usize, Decimal)], limits: Limits) -> Option<Self> {
        let places = terms.iter().map(|(_, number)| number.scale()).max().unwrap_or(0);
        let whole = |&(at, it): &(usize, Decimal)| {
            Some((at, it.mantissa().checked_mul(10i128.pow(places - it.scale()))?))
        };
        let mut weights = terms.iter().map(whole).collect::<Option<Vec<_>>>()?;
        // The sign that needs the fewest opposites is taken, or else the one that gives a packing.
        let balance: i128 = weights.iter().map(|(_, weight)| weight.signum()).sum();
        let is_negated = balance < 0 || balance == 0 && limits[1] == INFINITY;
        let [least, most] = if is_negated { [-limits[1], -limits[0]] } else { limits };
        let unit = weights.iter().fold(0, |unit, (_, weight)| weight.gcd(&unit)).max(1);
        weights.iter_mut().for_each(|(_, weight)| *weight /= if is_negated { -unit } else { unit });
        let supply = weights
            .iter()
            .try_fold(0i32, |sum, it| sum.checked_add(it.1.abs().try_into().ok()?))?;
        let shift: i128 = weights.iter().map(|&(_, weight)| -weight.min(0)).sum();
        let floor = |limit: Decimal| match limit.abs() == INFINITY {
            true => Some(limit.mantissa()),
            false => Some(Integer::div_floor(
                &limit.mantissa().checked_mul(10i128.pow(places))?,
                &unit.checked_mul(10i128.pow(limit.scale()))?,
            )),
        };
        let (min, max) =
            (shift.checked_sub(floor(-least)?)?.max(0), shift.checked_add(floor(most)?)?);
        let is_impossible = min > max.min(supply.into());
        let times = match is_impossible {
            true => supply as u32 + 1..=u32::MAX,
            false => min as u32..=max.try_into().unwrap_or(u32::MAX),
        };
        let is_restated = is_impossible || is_negated || (places, unit, shift) != (0, 1, 0);
        Some(Self { weights, times: Times::Between(times), is_restated })
    }
}
