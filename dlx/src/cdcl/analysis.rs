//! Conflict analysis: learning the first-UIP clause (Zhang, Madigan, Moskewicz and Malik, 2001).
//!
//! Literals of the conflict's level are resolved with their reasons until only one is left, the
//! first unique implication point (UIP). Recursive minimisation (Sörensson and Biere, 2009) then
//! drops the literals that the others imply.

use super::literal::Literal;
use super::reason::Reason;
use super::trail::Trail;
use super::vsids::Vsids;

/// Minimisation keeps a literal if its reasons go back further than this, which bounds the
/// recursion.
const DEEPEST: u32 = 40;

/// What the analysis of the current conflict knows of a variable.
#[derive(Clone, Copy, PartialEq)]
enum Seen {
    None,
    /// The clause has it, or implies it.
    Implied,
    /// Minimisation has failed to show that the clause implies it.
    Needed,
}

pub(super) struct Analysis {
    /// The learnt clause. Its first literal is the negated UIP, and its second is of the next
    /// highest level.
    pub clause: Vec<Literal>,
    /// By variable.
    marks: Vec<Seen>,
    marked: Vec<Literal>,
    /// By level: whether the clause has a literal of it.
    has_level: Vec<bool>,
    causes: Vec<Literal>,
    pub effort: u64,
}

impl Analysis {
    pub fn new(variables: usize) -> Self {
        let marks = vec![Seen::None; variables];
        let has_level = vec![false; variables + 1];
        Self {
            clause: Vec::new(),
            marks,
            marked: Vec::new(),
            has_level,
            causes: Vec::new(),
            effort: 0,
        }
    }

    /// Learns a clause from the trail's conflict, and bumps the variables that took part. Returns
    /// the clause's glue.
    pub fn analyse(&mut self, trail: &mut Trail, vsids: &mut Vsids) -> u32 {
        let uip = self.resolve(trail);
        self.marked.iter().for_each(|&literal| vsids.bump(literal));
        vsids.decay();
        let mut clause = std::mem::take(&mut self.clause);
        clause.iter().for_each(|&it| self.has_level[trail.level_of(it)] = true);
        clause.retain(|&literal| !self.is_redundant(trail, literal, 0));
        // Count the levels and clear `has_level` in one pass. Minimisation keeps the earliest
        // literal of each level, so no level is missed.
        let glue = clause
            .iter()
            .filter(|&&it| std::mem::take(&mut self.has_level[trail.level_of(it)]))
            .count();
        if let Some(highest) = (0..clause.len()).max_by_key(|&it| trail.level_of(clause[it])) {
            clause.swap(0, highest);
        }
        clause.insert(0, uip);
        self.effort += 100 + 10 * self.marked.len() as u64;
        self.marked.drain(..).for_each(|literal| self.marks[literal.variable()] = Seen::None);
        self.clause = clause;
        glue as u32 + 1
    }

    /// Resolves back to the first UIP, and returns its negation. The literals of earlier levels go
    /// into `clause`.
    fn resolve(&mut self, trail: &mut Trail) -> Literal {
        let mut place = trail.literals.len();
        let mut unresolved = 0;
        self.clause.clear();
        self.causes.clone_from(&trail.conflict);
        loop {
            self.effort += 10 + 3 * self.causes.len() as u64;
            for literal in self.causes.drain(..) {
                if self.marks[literal.variable()] == Seen::None && trail.level_of(literal) > 0 {
                    self.marks[literal.variable()] = Seen::Implied;
                    self.marked.push(literal);
                    match trail.level_of(literal) == trail.level() {
                        true => unresolved += 1,
                        false => self.clause.push(literal),
                    }
                }
            }
            let is_marked = |it: &Literal| self.marks[it.variable()] != Seen::None;
            place = trail.literals[..place]
                .iter()
                .rposition(is_marked)
                .expect("a conflict has a literal of the last level");
            let literal = trail.literals[place];
            unresolved -= 1;
            if unresolved == 0 {
                return !literal;
            } else if let Reason::Clause(clause) = trail.reason_of(literal) {
                trail.clauses.list[clause as usize].is_used = true;
            }
            trail.causes_of(literal, &mut self.causes);
        }
    }

    /// Whether this false literal is redundant, because the clause implies all its causes.
    fn is_redundant(&mut self, trail: &Trail, literal: Literal, depth: u32) -> bool {
        if matches!(trail.reason_of(literal), Reason::Decision) || depth > DEEPEST {
            return false;
        }
        let first = self.causes.len();
        trail.causes_of(!literal, &mut self.causes);
        self.effort += 10 + (self.causes.len() - first) as u64;
        let is_redundant = (first..self.causes.len()).all(|place| {
            let cause = self.causes[place];
            if self.marks[cause.variable()] == Seen::None {
                let level = trail.level_of(cause);
                let is_implied = level == 0
                    || self.has_level[level] && self.is_redundant(trail, cause, depth + 1);
                self.marks[cause.variable()] =
                    if is_implied { Seen::Implied } else { Seen::Needed };
                self.marked.push(cause);
            }
            self.marks[cause.variable()] == Seen::Implied
        });
        self.causes.truncate(first);
        is_redundant
    }
}
