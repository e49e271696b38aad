//! How far to round costs that the search cannot add exactly.

use dlx::{BuildError, Decimal, Objective, OptionId, Problem, Sense};

/// The most digits of a [`Decimal`], on either side of its point.
const DIGITS: i32 = 28;

/// The message for an `error` from making an [`Objective`] of these costs. If they span too many
/// digits, it says how far to round them so that both senses can be searched.
pub fn explain_costs<V>(
    error: &BuildError,
    problem: &Problem<V>,
    cost: impl Fn(OptionId) -> Decimal,
) -> String {
    if !matches!(error, BuildError::CostRange) {
        return error.to_string();
    } else if problem.has_soft_rules() {
        return "the costs and penalties span too many digits to be added exactly in 64 bits; \
                round them"
            .into();
    }
    let fits = |&places: &i32| {
        [Sense::Minimise, Sense::Maximise].into_iter().all(|sense| {
            Objective::with_costs(problem, sense, |option| rounded(cost(option), places)).is_ok()
        })
    };
    let choices = Vec::from_iter(-DIGITS..DIGITS);
    let advice = match choices[choices.partition_point(fits).saturating_sub(1)] {
        0 => "whole numbers".to_owned(),
        1 => "1 decimal place".to_owned(),
        places @ 2.. => format!("{places} decimal places or fewer"),
        places => format!("multiples of {}", unit(places)),
    };
    format!("the costs span too many digits to be added exactly in 64 bits; round them to {advice}")
}

/// Negative `places` round to tens, hundreds and so on.
fn rounded(cost: Decimal, places: i32) -> Decimal {
    match u32::try_from(places) {
        Ok(places) => cost.round_dp(places),
        Err(_) => (cost / unit(places)).round().saturating_mul(unit(places)),
    }
}

fn unit(negative_places: i32) -> Decimal {
    Decimal::from_i128_with_scale(10i128.pow(negative_places.unsigned_abs()), 0)
}
