//! Dual fixing and dominated columns (Achterberg, Bixby, Gu, Rothberg and Weninger, 2020).
//!
//! If some change to a solution never breaks a rule and never costs more, then a cheapest solution
//! can be taken to have had it. We try two: flipping one variable, and swapping two of one choice.

use super::model::{SignedModel, State};

/// A member of a choice is compared with at most so many cheaper ones.
const MOST_RIVALS: usize = 16;

/// A variable's weight in a rule, and whether that rule binds a low sum and a high one.
struct ColumnEntry {
    rule: usize,
    weight: i64,
    binds: [bool; 2],
}

impl ColumnEntry {
    fn allows(&self, change: i64) -> bool {
        change == 0 || !self.binds[usize::from(change > 0)]
    }
}

/// Returns its effort.
pub(super) fn fix_dominated(model: &mut SignedModel) -> u64 {
    let mut columns: Vec<Vec<ColumnEntry>> = model.states.iter().map(|_| Vec::new()).collect();
    for (rule, constraint) in model.rules().enumerate() {
        let binds = constraint.binds();
        for term in constraint.terms {
            columns[term.variable].push(ColumnEntry { rule, weight: term.weight, binds });
        }
    }
    for (variable, column) in columns.iter().enumerate() {
        let cost = model.costs[variable];
        if cost >= 0 && may_swap(column, &[]) {
            model.fix(variable, false);
        } else if cost <= 0 && may_swap(&[], column) {
            model.fix(variable, true);
        }
    }

    let mut effort = 0;
    for choice in 0..model.choices.len() {
        let mut members = model.choices[choice].members.clone();
        members.retain(|&member| model.states[member] == State::Free);
        members.sort_by_key(|&member| model.costs[member]);
        let mut kept: Vec<usize> = Vec::new();
        for member in members {
            let mut rivals = kept.iter().rev().take(MOST_RIVALS);
            effort += 4 * (rivals.len() * columns[member].len()) as u64;
            if rivals.any(|&rival| may_swap(&columns[member], &columns[rival])) {
                model.fix(member, false);
            } else {
                kept.push(member);
            }
        }
    }
    effort
}

/// Whether every rule is sure to allow one column in the place of another, at no greater penalty.
fn may_swap(leaving: &[ColumnEntry], entering: &[ColumnEntry]) -> bool {
    let weight_in = |column: &[ColumnEntry], rule| {
        let place = column.binary_search_by_key(&rule, |entry| entry.rule);
        place.map_or(0, |place| column[place].weight)
    };
    leaving.iter().all(|old| old.allows(weight_in(entering, old.rule) - old.weight))
        && entering.iter().all(|new| new.allows(new.weight - weight_in(leaving, new.rule)))
}
