//! The trail of assigned literals, and unit propagation.
//!
//! A literal is propagated through the sums, then the binary clauses and at-most-one constraints,
//! and last the watched clauses. A sum explains its implications lazily, only when analysis asks.

use super::clauses::{Clauses, Watch};
use super::formula::Formula;
use super::literal::Literal;
use super::reason::Reason;
use crate::adjacency::Adjacency;

/// When and why a variable got its value. `place` is its index on the trail.
#[derive(Clone, Copy)]
struct Assignment {
    level: u32,
    place: u32,
    reason: Reason,
}

pub(super) struct Trail {
    formula: Formula,
    pub clauses: Clauses,
    /// By literal: what the problem's binary clauses make it imply, and the groups and sums that it
    /// is in.
    implied: Adjacency,
    groups_of: Adjacency,
    sums_of: Adjacency,
    /// By literal: 1 if it is true, -1 if it is false, and else 0.
    values: Vec<i8>,
    assignments: Vec<Assignment>,
    /// The true literals, in the order of their assignment.
    pub literals: Vec<Literal>,
    /// The place of each decision on the trail.
    decisions: Vec<u32>,
    /// The number of literals that have been propagated.
    propagated: usize,
    /// After a conflict, the clause whose literals are all false.
    pub conflict: Vec<Literal>,
    pub effort: u64,
}

impl Trail {
    pub fn new(formula: Formula) -> Self {
        let variables = formula.variables;
        let mut groups_of = Adjacency::default();
        let mut sums_of = Adjacency::default();
        groups_of.transpose(&formula.groups, 2 * variables);
        sums_of.transpose(&formula.sums, 2 * variables);
        Self {
            formula,
            clauses: Clauses::new(variables),
            implied: Adjacency::default(),
            groups_of,
            sums_of,
            values: vec![0; 2 * variables],
            assignments: vec![
                Assignment { level: 0, place: 0, reason: Reason::Decision };
                variables
            ],
            literals: Vec::new(),
            decisions: Vec::new(),
            propagated: 0,
            conflict: Vec::new(),
            effort: 0,
        }
    }

    /// Adds the problem's clauses. Returns false if that already gives a conflict.
    pub fn begin(&mut self, clauses: &Adjacency) -> bool {
        let lists = (0..clauses.len() as u32).map(|clause| clauses.of(clause));
        let pairs = lists.clone().filter(|it| it.len() == 2);
        let edges =
            pairs.flat_map(|it| [((!Literal(it[0])).0, it[1]), ((!Literal(it[1])).0, it[0])]);
        self.implied.rebuild(self.values.len(), edges);
        for clause in lists.filter(|it| it.len() != 2) {
            let clause: Vec<_> = clause.iter().map(|&it| Literal(it)).collect();
            match clause[..] {
                [] => return false,
                [only] if !self.force(only, Reason::Decision) => return false,
                [_] => {}
                _ => _ = self.clauses.add(&clause, 0),
            }
        }
        (0..self.formula.sums.len() as u32).all(|sum| self.check_sum(sum))
    }

    #[inline(always)]
    pub fn is_true(&self, literal: Literal) -> bool {
        self.values[literal.index()] > 0
    }

    #[inline(always)]
    pub fn is_unassigned(&self, literal: Literal) -> bool {
        self.values[literal.index()] == 0
    }

    pub fn level(&self) -> usize {
        self.decisions.len()
    }

    #[inline(always)]
    pub fn level_of(&self, literal: Literal) -> usize {
        self.assignments[literal.variable()].level as usize
    }

    #[inline(always)]
    pub fn place_of(&self, literal: Literal) -> usize {
        self.assignments[literal.variable()].place as usize
    }

    #[inline(always)]
    pub fn reason_of(&self, literal: Literal) -> Reason {
        self.assignments[literal.variable()].reason
    }

    pub fn decisions(&self) -> impl DoubleEndedIterator<Item = Literal> {
        self.decisions.iter().map(|&place| self.literals[place as usize])
    }

    /// Appends the false literals that forced this true one.
    #[inline(always)]
    pub fn causes_of(&self, literal: Literal, into: &mut Vec<Literal>) {
        match self.reason_of(literal) {
            Reason::Decision => {}
            Reason::Literal(other) => into.push(other),
            Reason::Clause(clause) => into.extend(&self.clauses.literals_of(clause)[1..]),
            Reason::Sum(sum) => into.extend(self.reason_in_sum(sum, self.place_of(literal))),
        }
    }

    /// The negations of the sum's literals that were true before this place on the trail.
    fn reason_in_sum(&self, sum: u32, place: usize) -> impl Iterator<Item = Literal> {
        let terms = self.formula.sums.of(sum).iter().map(|&it| Literal(it));
        terms.filter(move |&it| self.is_true(it) && self.place_of(it) < place).map(|it| !it)
    }

    pub fn decide(&mut self, literal: Literal) {
        self.decisions.push(self.literals.len() as u32);
        self.assign(literal, Reason::Decision);
    }

    #[inline(always)]
    pub fn assign(&mut self, literal: Literal, reason: Reason) {
        let assignment = Assignment {
            level: self.decisions.len() as u32,
            place: self.literals.len() as u32,
            reason,
        };
        write(&mut self.values, &mut self.assignments, &mut self.literals, literal, assignment);
    }

    /// Makes the literal true. Returns false if it is false already.
    #[inline(always)]
    fn force(&mut self, literal: Literal, reason: Reason) -> bool {
        if self.is_unassigned(literal) {
            self.assign(literal, reason);
        }
        self.is_true(literal)
    }

    /// Unassigns all literals above a level, and calls `undone` with each.
    pub fn backtrack_to(&mut self, level: usize, mut undone: impl FnMut(Literal)) {
        let Some(&place) = self.decisions.get(level) else { return };
        let place = place as usize;
        if !self.formula.rooms.is_empty() {
            for literal in &self.literals[place..self.propagated.max(place)] {
                for (sum, weight) in self.sums_of.edges(literal.0) {
                    self.formula.rooms[sum as usize] += i64::from(weight);
                }
            }
        }
        self.effort += 4 * (self.literals.len() - place) as u64;
        for literal in self.literals.drain(place..) {
            self.values[literal.index()] = 0;
            self.values[(!literal).index()] = 0;
            undone(literal);
        }
        self.decisions.truncate(level);
        self.propagated = self.propagated.min(place);
    }

    /// Reduces the clause database. The trail must be at level 0 and fully propagated.
    pub fn reduce(&mut self) {
        self.effort += 6 * (self.clauses.literals.len() + self.values.len()) as u64;
        self.clauses.reduce(|literal| self.values[literal.index()]);
    }

    /// Unit propagation to a fixed point. Returns false at a conflict.
    pub fn propagate(&mut self) -> bool {
        while let Some(&literal) = self.literals.get(self.propagated) {
            self.propagated += 1;
            let holds = (self.formula.rooms.is_empty() || self.add_to_sums(literal))
                && self.force_others(literal)
                && self.visit_watches(!literal);
            if !holds {
                return false;
            }
        }
        true
    }

    /// Propagates a true literal through the problem's binary clauses and at-most-one groups.
    #[inline(always)]
    fn force_others(&mut self, literal: Literal) -> bool {
        let Self {
            formula,
            implied,
            groups_of,
            values,
            assignments,
            literals,
            conflict,
            effort,
            ..
        } = self;
        let level = self.decisions.len() as u32;
        let reason = Reason::Literal(!literal);
        let mut force = |other: Literal| {
            match values[other.index()] {
                0 => write(
                    values,
                    assignments,
                    literals,
                    other,
                    Assignment { level, place: literals.len() as u32, reason },
                ),
                1.. => {}
                _ => {
                    *conflict = vec![!literal, other];
                    return false;
                }
            }
            true
        };
        *effort += 12 + implied.of(literal.0).len() as u64;
        implied.of(literal.0).iter().all(|&other| force(Literal(other)))
            && groups_of.of(literal.0).iter().all(|&group| {
                let members = formula.groups.of(group);
                *effort += 4 + members.len() as u64;
                members.iter().all(|&other| other == literal.0 || force(!Literal(other)))
            })
    }

    /// Takes a true literal's weights off the room of its sums, and propagates them. All rooms are
    /// updated before any is checked, so that backtracking can restore them alike.
    fn add_to_sums(&mut self, literal: Literal) -> bool {
        for (sum, weight) in self.sums_of.edges(literal.0) {
            self.formula.rooms[sum as usize] -= i64::from(weight);
        }
        (0..self.sums_of.of(literal.0).len())
            .all(|place| self.check_sum(self.sums_of.of(literal.0)[place]))
    }

    /// Makes false each literal that no longer fits in the sum. Returns false if the sum is
    /// exceeded.
    fn check_sum(&mut self, sum: u32) -> bool {
        let Self { formula, values, assignments, literals, effort, .. } = self;
        let room = formula.rooms[sum as usize];
        *effort += 6;
        if room < 0 {
            self.conflict = self.reason_in_sum(sum, usize::MAX).collect();
            return false;
        }
        for (term, _) in formula.sums.edges(sum).take_while(|&(_, weight)| i64::from(weight) > room)
        {
            *effort += 2;
            if values[term as usize] == 0 {
                let assignment = Assignment {
                    level: self.decisions.len() as u32,
                    place: literals.len() as u32,
                    reason: Reason::Sum(sum),
                };
                write(values, assignments, literals, !Literal(term), assignment);
            }
        }
        true
    }

    /// Visits the clauses that watch a literal which has become false. Each finds another literal
    /// to watch, or else implies its other watched one.
    #[inline(always)]
    fn visit_watches(&mut self, falsified: Literal) -> bool {
        if self.clauses.watches[falsified.index()].is_empty() {
            return true;
        }
        let mut watches = std::mem::take(&mut self.clauses.watches[falsified.index()]);
        let mut holds = true;
        self.effort += 6 + 2 * watches.len() as u64;
        watches.retain_mut(|watch| {
            if !holds || self.is_true(watch.blocker) {
                return true;
            } else if watch.clause == Watch::BINARY {
                holds = self.force(watch.blocker, Reason::Literal(falsified));
                if !holds {
                    self.conflict = vec![falsified, watch.blocker];
                }
                return true;
            }
            let clause = &mut self.clauses.list[watch.clause as usize];
            let literals =
                &mut self.clauses.literals[clause.start as usize..][..clause.len as usize];
            // The exclusive or picks the other watched literal without a jump.
            watch.blocker = Literal(literals[0].0 ^ literals[1].0 ^ falsified.0);
            self.effort += 14;
            if self.values[watch.blocker.index()] > 0 {
                return true;
            }
            literals[0] = watch.blocker;
            literals[1] = falsified;
            let resume = clause.resume as usize;
            let mut is_watchable = |place: &usize| {
                self.effort += 1;
                self.values[literals[*place].index()] >= 0
            };
            if let Some(place) = (resume..literals.len())
                .find(&mut is_watchable)
                .or_else(|| (2..resume).find(is_watchable))
            {
                literals.swap(1, place);
                clause.resume = place as u32;
                self.clauses.watches[literals[1].index()].push(*watch);
                return false;
            }
            holds = self.force(watch.blocker, Reason::Clause(watch.clause));
            if !holds {
                self.conflict = self.clauses.literals_of(watch.clause).to_vec();
            }
            true
        });
        self.clauses.watches[falsified.index()] = watches;
        holds
    }
}

#[inline(always)]
fn write(
    values: &mut [i8],
    assignments: &mut [Assignment],
    literals: &mut Vec<Literal>,
    literal: Literal,
    assignment: Assignment,
) {
    values[literal.index()] = 1;
    values[(!literal).index()] = -1;
    assignments[literal.variable()] = assignment;
    literals.push(literal);
}
