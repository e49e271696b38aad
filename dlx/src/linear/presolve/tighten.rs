//! Bound and coefficient tightening, which knows that a choice adds at most one of its weights.

use super::model::{Inequality, SignedModel, Term, take_fixed};

/// The terms of one choice in an inequality, or else a single term.
struct Group<'t> {
    terms: &'t mut [Term],
    /// Whether one of these terms must count. Otherwise the group can add 0.
    is_exact: bool,
    least: i64,
    most: i64,
}

/// Goes through the inequalities once, and says whether any weight has changed.
pub(super) fn tighten(model: &mut SignedModel) -> bool {
    let mut has_changed = false;
    let mut inequalities = std::mem::take(&mut model.inequalities);
    inequalities.retain_mut(|inequality| {
        let result = tighten_one(model, inequality);
        has_changed |= result == Some(true);
        result.is_some()
    });
    model.inequalities = inequalities;
    has_changed
}

/// Says whether it has made the inequality tighter. `None` means that it can never be broken.
fn tighten_one(model: &mut SignedModel, inequality: &mut Inequality) -> Option<bool> {
    inequality.most -= take_fixed(&mut inequality.terms, &model.states);
    let groups = groups(model, &mut inequality.terms);
    let slack = inequality.most - groups.iter().map(|group| group.least).sum::<i64>();
    let excess = groups.iter().map(|group| group.most).sum::<i64>() - inequality.most;
    if excess <= 0 {
        return None;
    }
    let mut is_tighter = false;
    for Group { terms, is_exact, least, most } in groups {
        for term in terms.iter().filter(|term| term.weight - least > slack) {
            model.fix(term.variable, false);
        }
        if let [only] = terms
            && !is_exact
            && -least > slack
        {
            model.fix(only.variable, true);
        }
        // If the group adds this little, the inequality holds whatever the others add. So any less
        // may as well count as this much.
        let harmless = most - excess;
        is_tighter |= least < harmless;
        // Every solution adds at least the base, so that moves to the other side.
        let base = harmless.max(if is_exact { least } else { 0 });
        terms.iter_mut().for_each(|term| term.weight = term.weight.max(harmless) - base);
        inequality.most -= base;
    }
    inequality.terms.retain(|term| term.weight != 0);
    Some(is_tighter)
}

fn groups<'t>(model: &SignedModel, terms: &'t mut [Term]) -> Vec<Group<'t>> {
    let choice_of = |term: &Term| model.choice_of[term.variable];
    terms.sort_by_key(choice_of);
    let is_same =
        |one: &Term, other: &Term| choice_of(one).is_some() && choice_of(one) == choice_of(other);
    let group = |terms: &'t mut [Term]| {
        let choice = choice_of(&terms[0]).map(|choice| &model.choices[choice]);
        let is_exact = choice.is_some_and(|it| it.is_exact && it.free_members == terms.len());
        let first = if is_exact { terms[0].weight } else { 0 };
        let [least, most] =
            [i64::min, i64::max].map(|side| terms.iter().map(|it| it.weight).fold(first, side));
        Group { terms, is_exact, least, most }
    };
    terms.chunk_by_mut(is_same).map(group).collect()
}
