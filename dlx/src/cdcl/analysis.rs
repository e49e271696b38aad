//! From a failure to a nogood: a short clause that would have prevented it.
//!
//! Literals of the last level are replaced by their causes until one is left. Then the literals that the
//! others imply are dropped.

use super::literal::Literal;
use super::order::Order;
use super::trail::{Reason, Trail};

/// A literal is taken to be needed if its causes go back further than this.
const DEEPEST: u32 = 40;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    None,
    /// The clause has it, or implies it.
    Implied,
    Needed,
}

pub(super) struct Analysis {
    /// The nogood. Its first literal is the one of the last level, and its second is of the next highest.
    pub clause: Vec<Literal>,
    /// By variable.
    marks: Vec<Mark>,
    marked: Vec<Literal>,
    /// By level: whether the clause has a literal of it.
    has_level: Vec<bool>,
    causes: Vec<Literal>,
    pub effort: u64,
}

impl Analysis {
    pub fn new(variables: usize) -> Self {
        let marks = vec![Mark::None; variables];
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

    /// Makes the nogood for the trail's failure, and returns its glue.
    pub fn explain(&mut self, trail: &mut Trail, order: &mut Order) -> u32 {
        let last = self.resolve(trail);
        self.marked.iter().for_each(|&literal| order.blame(literal));
        order.end_failure();
        let mut clause = std::mem::take(&mut self.clause);
        clause.iter().for_each(|&it| self.has_level[trail.level_of(it)] = true);
        clause.retain(|&literal| !self.follows(trail, literal, 0));
        // The first literal of each level stays, so this clears them all.
        let glue = clause
            .iter()
            .filter(|&&it| std::mem::take(&mut self.has_level[trail.level_of(it)]))
            .count();
        if let Some(highest) = (0..clause.len()).max_by_key(|&it| trail.level_of(clause[it])) {
            clause.swap(0, highest);
        }
        clause.insert(0, last);
        self.effort += 100 + 10 * self.marked.len() as u64;
        self.marked.drain(..).for_each(|literal| self.marks[literal.variable()] = Mark::None);
        self.clause = clause;
        glue as u32 + 1
    }

    /// Lists the nogood's literals of earlier levels, and returns the one of the last.
    fn resolve(&mut self, trail: &mut Trail) -> Literal {
        let mut place = trail.literals.len();
        let mut open = 0;
        self.clause.clear();
        self.causes.clone_from(&trail.failure);
        loop {
            self.effort += 10 + 3 * self.causes.len() as u64;
            for literal in self.causes.drain(..) {
                if self.marks[literal.variable()] == Mark::None && trail.level_of(literal) > 0 {
                    self.marks[literal.variable()] = Mark::Implied;
                    self.marked.push(literal);
                    match trail.level_of(literal) == trail.level() {
                        true => open += 1,
                        false => self.clause.push(literal),
                    }
                }
            }
            let is_marked = |it: &Literal| self.marks[it.variable()] != Mark::None;
            place = trail.literals[..place]
                .iter()
                .rposition(is_marked)
                .expect("a failure is of the last level");
            let literal = trail.literals[place];
            open -= 1;
            if open == 0 {
                return !literal;
            } else if let Reason::Clause(clause) = trail.reason_of(literal) {
                trail.clauses.list[clause as usize].is_used = true;
            }
            trail.causes_of(literal, &mut self.causes);
        }
    }

    /// Whether the causes of this false literal are all implied by the clause.
    fn follows(&mut self, trail: &Trail, literal: Literal, depth: u32) -> bool {
        if matches!(trail.reason_of(literal), Reason::Choice) || depth > DEEPEST {
            return false;
        }
        let first = self.causes.len();
        trail.causes_of(!literal, &mut self.causes);
        self.effort += 10 + (self.causes.len() - first) as u64;
        let follows = (first..self.causes.len()).all(|place| {
            let cause = self.causes[place];
            if self.marks[cause.variable()] == Mark::None {
                let level = trail.level_of(cause);
                let is_implied =
                    level == 0 || self.has_level[level] && self.follows(trail, cause, depth + 1);
                self.marks[cause.variable()] =
                    if is_implied { Mark::Implied } else { Mark::Needed };
                self.marked.push(cause);
            }
            self.marks[cause.variable()] == Mark::Implied
        });
        self.causes.truncate(first);
        follows
    }
}
