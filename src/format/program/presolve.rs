//! Takes out of a model every variable that is not 0 or 1, or says why it cannot.
//!
//! These are the singleton rows, fixed columns, empty columns and singleton columns of a MIP
//! solver's presolve. A singleton column is a slack, which `slack` takes out.

use super::limits::Limits;
use super::model::{Model, Term, largest_size};
use super::number::Number;
use super::slack;
use crate::format::text::{InputError, quoted};

/// Leaves only variables whose limits are 0 or 1, in their order. Each constraint keeps its place.
pub fn to_binary(model: &mut Model<'_>) -> Result<(), InputError> {
    model.constraints.iter_mut().for_each(|constraint| constraint.tidy());
    let dearest = largest_size(model.variables.iter().map(|variable| variable.cost));
    model.constant = model.constant.without_noise(dearest);
    for variable in &mut model.variables {
        variable.cost = variable.cost.without_noise(dearest);
    }
    let is_choice = (0..model.variables.len()).map(|position| settle_limits(model, position));
    let is_choice = is_choice.collect::<Vec<_>>();
    if is_choice.iter().all(|it| matches!(it, Ok(true))) {
        return Ok(());
    }
    // Report faults only later, so that the message names the first faulty variable in the file.
    let is_kept = Vec::from_iter(is_choice.iter().map(|it| !matches!(it, Ok(false))));
    substitute_fixed(model, &is_kept);
    bound_by_singleton_rows(model, &is_kept);
    substitute_fixed(model, &is_kept);
    join_ranges(model, &is_kept);
    let rows = rows_of_each(model, &is_kept);
    let others =
        Vec::from_iter((0..is_choice.len()).filter(|&at| !matches!(is_choice[at], Ok(true))));
    for (position, is_choice) in is_choice.into_iter().enumerate() {
        if !is_choice.map_err(|fault| with_extent(fault, model, &others))? {
            match rows[position][..] {
                [] => settle_unused(model, position)?,
                [_] => {}
                [first, second, ..] => {
                    let fault = not_a_slack(model, position, [first, second]);
                    return Err(with_extent(fault, model, &others));
                }
            }
        }
    }
    for row in 0..model.constraints.len() {
        slack::absorb(model, row, &is_kept)?;
    }
    keep_only(model, &is_kept);
    Ok(())
}

/// Narrows the variable's limits to the values that it can take, and says whether it is 0 or 1.
/// Otherwise it is continuous or fixed.
fn settle_limits(model: &mut Model<'_>, position: usize) -> Result<bool, InputError> {
    let variable = &mut model.variables[position];
    let mut limits = variable.limits.without_noise(1.0);
    if variable.is_binary {
        limits = limits.intersection(Limits::BINARY);
    }
    if variable.is_integer {
        let floor = |it: Number| if it.is_finite() { Number::whole(it.floor()) } else { it };
        limits = Limits { least: -floor(-limits.least), most: floor(limits.most) };
    }
    variable.limits = limits;
    let is_bit = |number: Number| matches!(number.as_whole(), Some(0 | 1));
    let cause = match limits.only_value() {
        Some(value) => return Ok(is_bit(value)),
        None if limits.is_empty() => "has no value within its bounds".into(),
        None if !variable.is_integer => return Ok(false),
        None if limits == Limits::BINARY => return Ok(true),
        None => {
            format!("is {limits}, and every variable must be 0 or 1, or else a continuous slack")
        }
    };
    Err(model.variable_error(position, &cause))
}

fn substitute_fixed(model: &mut Model<'_>, is_kept: &[bool]) {
    for constraint in &mut model.constraints {
        constraint.terms.retain(|&Term { variable, coefficient }| {
            let value = model.variables[variable].limits.only_value();
            let Some(value) = value.filter(|_| !is_kept[variable]) else { return true };
            constraint.limits = constraint.limits.without(Limits::exactly(coefficient * value));
            false
        });
    }
}

/// A constraint on one continuous variable alone, such as PuLP's `__dummy = 0`, is a bound on it.
fn bound_by_singleton_rows(model: &mut Model<'_>, is_kept: &[bool]) {
    for constraint in &mut model.constraints {
        let [Term { variable, coefficient }] = constraint.terms[..] else { continue };
        if is_kept[variable] {
            continue;
        }
        let own = &mut model.variables[variable].limits;
        let narrowed = own.intersection(constraint.limits.times(Number::ONE / coefficient));
        constraint.terms.clear();
        if narrowed.is_empty() {
            constraint.limits = constraint.limits.without(own.times(coefficient));
        } else {
            constraint.limits = Limits::ANY;
            *own = narrowed;
        }
    }
}

/// HiGHS and Pyomo write a range as two constraints, which would put its slack in both.
fn join_ranges(model: &mut Model<'_>, is_kept: &[bool]) {
    for row in 1..model.constraints.len() {
        if let [first, second] = &mut model.constraints[row - 1..=row]
            && first.terms.iter().any(|term| !is_kept[term.variable])
            && first.terms == second.terms
        {
            first.limits = first.limits.intersection(second.limits);
            second.limits = Limits::ANY;
            second.terms.clear();
        }
    }
}

/// For each variable that is to go, the constraints that it is in.
fn rows_of_each(model: &Model<'_>, is_kept: &[bool]) -> Vec<Vec<usize>> {
    let mut rows = vec![Vec::new(); is_kept.len()];
    for (row, constraint) in model.constraints.iter().enumerate() {
        for term in constraint.terms.iter().filter(|term| !is_kept[term.variable]) {
            rows[term.variable].push(row);
        }
    }
    rows
}

/// A variable in no constraint takes its best value.
fn settle_unused(model: &mut Model<'_>, position: usize) -> Result<(), InputError> {
    let variable = &model.variables[position];
    let is_gain = model.oriented(variable.cost) < Number::ZERO;
    let cost = variable.cost * if is_gain { variable.limits.most } else { variable.limits.least };
    if !cost.is_finite() {
        return Err(model.variable_error(position, slack::UNBOUNDED));
    }
    model.constant = model.constant + cost;
    Ok(())
}

fn not_a_slack(model: &Model<'_>, position: usize, rows: [usize; 2]) -> InputError {
    let [first, second] = rows.map(|row| quoted(&model.constraints[row].title(row)));
    let cause = format!(
        "is continuous, and is in both {first} and {second}; every variable must be 0 or 1, \
         or else the slack of one constraint"
    );
    model.variable_error(position, &cause)
}

/// Says how far the model is from a 0/1 program, since to mend one variable may not be enough.
fn with_extent(fault: InputError, model: &Model<'_>, others: &[usize]) -> InputError {
    let &[first, _, ..] = others else { return fault };
    let first = quoted(model.variables[first].name);
    fault.and(format!("in all, {} variables are not 0 or 1, starting with {first}", others.len()))
}

fn keep_only(model: &mut Model<'_>, is_kept: &[bool]) {
    let mut new_positions = Vec::with_capacity(is_kept.len());
    for (variable, &is_kept) in std::mem::take(&mut model.variables).into_iter().zip(is_kept) {
        new_positions.push(model.variables.len());
        model.variables.extend(is_kept.then_some(variable));
    }
    for term in model.constraints.iter_mut().flat_map(|constraint| &mut constraint.terms) {
        term.variable = new_positions[term.variable];
    }
}
