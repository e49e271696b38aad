//! The literals that are true, in the order in which they became so, and what each of them forces.

use super::clauses::{Clauses, Watch};
use super::formula::Formula;
use super::literal::Literal;
use crate::adjacency::Adjacency;

/// Why a literal is true.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    /// It was chosen, or it holds for good.
    Choice,
    /// This literal is false.
    Literal(Literal),
    Clause(u32),
    Sum(u32),
}

#[derive(Clone, Copy)]
struct Origin {
    level: u32,
    place: u32,
    reason: Reason,
}

pub(super) struct Trail {
    formula: Formula,
    pub clauses: Clauses,
    /// By literal: what it forces by itself, and its groups and sums.
    implied: Adjacency,
    groups_of: Adjacency,
    sums_of: Adjacency,
    /// By literal: 1 if it is true, -1 if it is false, and else 0.
    values: Vec<i8>,
    origins: Vec<Origin>,
    pub literals: Vec<Literal>,
    /// The place of each choice, and of the first literal that has yet to force others.
    choices: Vec<u32>,
    propagated: usize,
    /// After a failure, literals that are all false, though one must be true.
    pub failure: Vec<Literal>,
    pub effort: u64,
}

impl Trail {
    pub fn new(formula: Formula) -> Self {
        let variables = formula.variables;
        let [implied, mut groups_of, mut sums_of] = std::array::from_fn(|_| Adjacency::default());
        groups_of.transpose(&formula.groups, 2 * variables);
        sums_of.transpose(&formula.sums, 2 * variables);
        Self {
            formula,
            clauses: Clauses::new(variables),
            implied,
            groups_of,
            sums_of,
            values: vec![0; 2 * variables],
            origins: vec![Origin { level: 0, place: 0, reason: Reason::Choice }; variables],
            literals: Vec::new(),
            choices: Vec::new(),
            propagated: 0,
            failure: Vec::new(),
            effort: 0,
        }
    }

    /// Takes in the problem's clauses. Returns false if they plainly cannot hold.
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
                [only] if !self.force(only, Reason::Choice) => return false,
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
    pub fn is_open(&self, literal: Literal) -> bool {
        self.values[literal.index()] == 0
    }

    pub fn level(&self) -> usize {
        self.choices.len()
    }

    #[inline(always)]
    pub fn level_of(&self, literal: Literal) -> usize {
        self.origins[literal.variable()].level as usize
    }

    #[inline(always)]
    pub fn place_of(&self, literal: Literal) -> usize {
        self.origins[literal.variable()].place as usize
    }

    #[inline(always)]
    pub fn reason_of(&self, literal: Literal) -> Reason {
        self.origins[literal.variable()].reason
    }

    pub fn choices(&self) -> impl DoubleEndedIterator<Item = Literal> {
        self.choices.iter().map(|&place| self.literals[place as usize])
    }

    /// Appends the false literals that forced this true one.
    #[inline(always)]
    pub fn causes_of(&self, literal: Literal, into: &mut Vec<Literal>) {
        match self.reason_of(literal) {
            Reason::Choice => {}
            Reason::Literal(other) => into.push(other),
            Reason::Clause(clause) => into.extend(&self.clauses.literals_of(clause)[1..]),
            Reason::Sum(sum) => into.extend(self.load_of(sum, self.place_of(literal))),
        }
    }

    /// The opposites of the sum's literals that were true before this place.
    fn load_of(&self, sum: u32, place: usize) -> impl Iterator<Item = Literal> {
        let terms = self.formula.sums.of(sum).iter().map(|&it| Literal(it));
        terms.filter(move |&it| self.is_true(it) && self.place_of(it) < place).map(|it| !it)
    }

    pub fn decide(&mut self, literal: Literal) {
        self.choices.push(self.literals.len() as u32);
        self.assign(literal, Reason::Choice);
    }

    #[inline(always)]
    pub fn assign(&mut self, literal: Literal, reason: Reason) {
        let origin =
            Origin { level: self.choices.len() as u32, place: self.literals.len() as u32, reason };
        write(&mut self.values, &mut self.origins, &mut self.literals, literal, origin);
    }

    /// Makes the literal true, unless it is false.
    #[inline(always)]
    fn force(&mut self, literal: Literal, reason: Reason) -> bool {
        if self.is_open(literal) {
            self.assign(literal, reason);
        }
        self.is_true(literal)
    }

    /// Undoes all above a level, and tells `undone` of each literal.
    pub fn go_back_to(&mut self, level: usize, mut undone: impl FnMut(Literal)) {
        let Some(&place) = self.choices.get(level) else { return };
        let place = place as usize;
        if !self.formula.rooms.is_empty() {
            for literal in &self.literals[place..self.propagated.max(place)] {
                self.sums_of.edges(literal.0).for_each(|(sum, weight)| {
                    self.formula.rooms[sum as usize] += i64::from(weight)
                });
            }
        }
        self.effort += 4 * (self.literals.len() - place) as u64;
        for literal in self.literals.drain(place..) {
            self.values[literal.index()] = 0;
            self.values[(!literal).index()] = 0;
            undone(literal);
        }
        self.choices.truncate(level);
        self.propagated = self.propagated.min(place);
    }

    /// No choice may stand, and nothing may be left to force.
    pub fn forget(&mut self) {
        self.effort += 6 * (self.clauses.literals.len() + self.values.len()) as u64;
        self.clauses.forget(|literal| self.values[literal.index()]);
    }

    /// Makes true all that is forced. Returns false at a failure.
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

    /// What the literal implies becomes true, and the rest of its groups false.
    #[inline(always)]
    fn force_others(&mut self, literal: Literal) -> bool {
        let Self {
            formula, implied, groups_of, values, origins, literals, failure, effort, ..
        } = self;
        let level = self.choices.len() as u32;
        let reason = Reason::Literal(!literal);
        let mut force = |other: Literal| {
            match values[other.index()] {
                0 => write(
                    values,
                    origins,
                    literals,
                    other,
                    Origin { level, place: literals.len() as u32, reason },
                ),
                1.. => {}
                _ => {
                    *failure = vec![!literal, other];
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

    fn add_to_sums(&mut self, literal: Literal) -> bool {
        self.sums_of
            .edges(literal.0)
            .for_each(|(sum, weight)| self.formula.rooms[sum as usize] -= i64::from(weight));
        (0..self.sums_of.of(literal.0).len())
            .all(|place| self.check_sum(self.sums_of.of(literal.0)[place]))
    }

    /// The literals that no longer fit the sum become false.
    fn check_sum(&mut self, sum: u32) -> bool {
        let Self { formula, values, origins, literals, effort, .. } = self;
        let room = formula.rooms[sum as usize];
        *effort += 6;
        if room < 0 {
            self.failure = self.load_of(sum, usize::MAX).collect();
            return false;
        }
        for (term, _) in formula.sums.edges(sum).take_while(|&(_, weight)| i64::from(weight) > room)
        {
            *effort += 2;
            if values[term as usize] == 0 {
                let origin = Origin {
                    level: self.choices.len() as u32,
                    place: literals.len() as u32,
                    reason: Reason::Sum(sum),
                };
                write(values, origins, literals, !Literal(term), origin);
            }
        }
        true
    }

    /// Each clause that watches this false literal finds another to watch, or else forces its last.
    #[inline(always)]
    fn visit_watches(&mut self, failed: Literal) -> bool {
        if self.clauses.watches[failed.index()].is_empty() {
            return true;
        }
        let mut watches = std::mem::take(&mut self.clauses.watches[failed.index()]);
        let mut holds = true;
        self.effort += 6 + 2 * watches.len() as u64;
        watches.retain_mut(|watch| {
            if !holds || self.is_true(watch.other) {
                return true;
            } else if watch.clause == Watch::PAIR {
                holds = self.force(watch.other, Reason::Literal(failed));
                if !holds {
                    self.failure = vec![failed, watch.other];
                }
                return true;
            }
            let clause = &mut self.clauses.list[watch.clause as usize];
            let literals =
                &mut self.clauses.literals[clause.start as usize..][..clause.len as usize];
            watch.other = Literal(literals[0].0 ^ literals[1].0 ^ failed.0);
            self.effort += 14;
            if self.values[watch.other.index()] > 0 {
                return true;
            }
            literals[0] = watch.other;
            literals[1] = failed;
            let resume = clause.resume as usize;
            let mut is_able = |place: &usize| {
                self.effort += 1;
                self.values[literals[*place].index()] >= 0
            };
            if let Some(place) =
                (resume..literals.len()).find(&mut is_able).or_else(|| (2..resume).find(is_able))
            {
                literals.swap(1, place);
                clause.resume = place as u32;
                self.clauses.watches[literals[1].index()].push(*watch);
                return false;
            }
            holds = self.force(watch.other, Reason::Clause(watch.clause));
            if !holds {
                self.failure = self.clauses.literals_of(watch.clause).to_vec();
            }
            true
        });
        self.clauses.watches[failed.index()] = watches;
        holds
    }
}

#[inline(always)]
fn write(
    values: &mut [i8],
    origins: &mut [Origin],
    literals: &mut Vec<Literal>,
    literal: Literal,
    origin: Origin,
) {
    values[literal.index()] = 1;
    values[(!literal).index()] = -1;
    origins[literal.variable()] = origin;
    literals.push(literal);
}
