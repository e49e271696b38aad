//! A continuous variable in only one constraint is that constraint's slack.
//!
//! Without a cost, it widens the limits. With one, it rests at its best end, and moves only as far
//! as the constraint needs, so its cost is the penalty of a soft rule.

use super::limits::Limits;
use super::model::{Constraint, Model, Term};
use super::number::Number;
use crate::format::text::{InputError, quoted};

pub const UNBOUNDED: &str =
    "is continuous, and improves the objective without end; bound it, or declare it binary";

/// A variable with its coefficient, as one quantity that is added to the constraint's sum.
#[derive(Clone, Copy)]
struct Slack {
    variable: usize,
    limits: Limits,
    /// The loss for each unit of it.
    rate: Number,
}

impl Slack {
    fn of(term: Term, model: &Model<'_>) -> Self {
        let variable = &model.variables[term.variable];
        Self {
            variable: term.variable,
            limits: variable.limits.times(term.coefficient),
            rate: model.oriented(variable.cost) / term.coefficient,
        }
    }

    /// Whether it costs to raise it, so that it makes up for a sum that is too low.
    fn is_shortfall(&self) -> bool {
        self.rate > Number::ZERO
    }

    fn best_end(&self) -> Number {
        if self.is_shortfall() { self.limits.least } else { self.limits.most }
    }

    fn room(&self) -> Number {
        self.limits.most - self.limits.least
    }
}

/// Takes the variables that are not kept out of this constraint, which is their only one.
pub fn absorb(model: &mut Model<'_>, row: usize, is_kept: &[bool]) -> Result<(), InputError> {
    let terms = model.constraints[row].terms.iter().filter(|term| !is_kept[term.variable]);
    let (free, priced): (Vec<_>, Vec<_>) =
        terms.map(|&term| Slack::of(term, model)).partition(|slack| slack.rate.is_zero());
    let constraint = &mut model.constraints[row];
    constraint.terms.retain(|term| is_kept[term.variable]);
    // If the lower limit is above the upper one, no slack can satisfy the constraint.
    if constraint.limits.is_empty() {
        return Ok(());
    }
    for slack in free {
        constraint.limits = constraint.limits.without(slack.limits);
    }
    match priced[..] {
        [] => Ok(()),
        [only] if !only.best_end().is_finite() => substitute(model, row, only),
        _ => soften(model, row, &priced),
    }
}

/// Nothing but the constraint stops this slack, so it is always the gap from the sum to a limit, as
/// in `total - 3 x - 2 y = 0`. Its cost passes to the other variables.
fn substitute(model: &mut Model<'_>, row: usize, slack: Slack) -> Result<(), InputError> {
    let limits = model.constraints[row].limits;
    let reached = if slack.is_shortfall() { limits.least } else { limits.most };
    if !reached.is_finite() {
        return Err(model.variable_error(slack.variable, UNBOUNDED));
    }
    let unit_cost = model.oriented(slack.rate);
    model.constant = model.constant + unit_cost * reached;
    for term in &model.constraints[row].terms {
        let variable = &mut model.variables[term.variable];
        variable.cost = variable.cost - unit_cost * term.coefficient;
    }
    model.constraints[row].limits = limits.without(slack.limits);
    Ok(())
}

fn soften(model: &mut Model<'_>, row: usize, slacks: &[Slack]) -> Result<(), InputError> {
    let mut limits = model.constraints[row].limits;
    let mut widest = limits;
    for slack in slacks {
        if !slack.best_end().is_finite() {
            let cause =
                "has no bound on the side where it gains, and is not the only one with a cost";
            return Err(refusal(model, row, slack, cause));
        }
        model.constant = model.constant + model.oriented(slack.rate * slack.best_end());
        limits = limits.without(Limits::exactly(slack.best_end()));
        widest = widest.without(slack.limits);
    }
    let reach = reach(&model.constraints[row].terms);
    let (shortfalls, excesses): (Vec<_>, Vec<_>) = slacks.iter().partition(|it| it.is_shortfall());
    let below = penalty(model, row, &shortfalls, limits.least - reach.least)?;
    let above = penalty(model, row, &excesses, -limits.most + reach.most)?;
    let constraint = &mut model.constraints[row];
    constraint.limits = limits;
    constraint.penalties = dlx::Penalties { below, above };
    let is_capped = below.is_some() && widest.least > reach.least
        || above.is_some() && widest.most < reach.most;
    if is_capped {
        // A soft rule may be broken by any amount, so the slack's own bound needs a second
        // constraint.
        let terms = constraint.terms.clone();
        let cap = Constraint::new(constraint.name, constraint.place, terms, widest);
        model.constraints.push(cap);
    }
    Ok(())
}

/// The least and the most that these terms can add up to.
fn reach(terms: &[Term]) -> Limits {
    let mut reach = Limits::exactly(Number::ZERO);
    for term in terms {
        let end = if term.coefficient < Number::ZERO { &mut reach.least } else { &mut reach.most };
        *end = *end + term.coefficient;
    }
    reach
}

/// What a unit costs on the side that these slacks serve, where a sum may miss by up to `need`.
fn penalty(
    model: &Model<'_>,
    row: usize,
    slacks: &[Slack],
    need: Number,
) -> Result<Option<Number>, InputError> {
    let cheapest = slacks.iter().map(|slack| slack.rate.abs()).reduce(Number::min);
    let Some(price) = cheapest.filter(|_| need > Number::ZERO) else { return Ok(None) };
    let (cheap, dear): (Vec<&Slack>, Vec<_>) = slacks.iter().partition(|it| it.rate.abs() == price);
    let room = cheap.iter().fold(Number::ZERO, |room, slack| room + slack.room());
    match dear.first() {
        Some(slack) if room < need => {
            let cause = "gives one side a second price, where a soft rule has only one";
            Err(refusal(model, row, slack, cause))
        }
        _ => Ok(Some(price)),
    }
}

fn refusal(model: &Model<'_>, row: usize, slack: &Slack, cause: &str) -> InputError {
    let title = quoted(&model.constraints[row].title(row));
    model.variable_error(slack.variable, &format!("is a slack of {title} that {cause}"))
}
