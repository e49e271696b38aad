//! The clause database, with two watched literals for each clause (Moskewicz, Madigan, Zhao, Zhang
//! and Malik, 2001). A clause is visited only when one of those two becomes false.
//!
//! Learnt clauses are ranked by their *glue*, or literal block distance (Audemard and Simon, 2009):
//! the number of decision levels among their literals.

use super::literal::Literal;
use super::reason::Reason;

/// Clauses with at most this glue are never deleted. The problem's own clauses have a glue of 0.
const LASTING_GLUE: u32 = 2;

#[derive(Clone, Copy)]
pub(super) struct Watch {
    /// Another of the clause's literals. If it is true, the clause need not be read.
    pub blocker: Literal,
    /// The clause's number, or [`Self::BINARY`].
    pub clause: u32,
}

impl Watch {
    /// Marks a binary clause, which is stored only in its two watches.
    pub const BINARY: u32 = u32::MAX;
}

#[derive(Clone, Copy)]
pub(super) struct Clause {
    pub start: u32,
    pub len: u32,
    /// Where the last search for a literal to watch ended, and so where the next starts (Gent,
    /// 2013).
    pub resume: u32,
    /// The glue when it was learnt. The lower, the more useful the clause tends to be.
    pub glue: u16,
    /// Whether it has taken part in a conflict since the last reduction.
    pub is_used: bool,
}

#[derive(Default)]
pub(super) struct Clauses {
    pub list: Vec<Clause>,
    /// Each clause's watched literals are its first two.
    pub literals: Vec<Literal>,
    /// By literal.
    pub watches: Vec<Vec<Watch>>,
}

impl Clauses {
    pub fn new(variables: usize) -> Self {
        Self { watches: vec![Vec::new(); 2 * variables], ..Self::default() }
    }

    #[inline(always)]
    pub fn literals_of(&self, clause: u32) -> &[Literal] {
        let Clause { start, len, .. } = self.list[clause as usize];
        &self.literals[start as usize..][..len as usize]
    }

    /// Adds a clause of two literals or more, and returns it as the reason for its first.
    pub fn add(&mut self, literals: &[Literal], glue: u32) -> Reason {
        let clause = if literals.len() == 2 { Watch::BINARY } else { self.list.len() as u32 };
        self.watches[literals[0].index()].push(Watch { blocker: literals[1], clause });
        self.watches[literals[1].index()].push(Watch { blocker: literals[0], clause });
        if clause == Watch::BINARY {
            return Reason::Literal(literals[1]);
        }
        let start = self.literals.len() as u32;
        let len = literals.len() as u32;
        let glue = glue.min(u16::MAX.into()) as u16;
        self.list.push(Clause { start, len, resume: 2, glue, is_used: false });
        self.literals.extend_from_slice(literals);
        Reason::Clause(clause)
    }

    /// About the memory in use. It allows for twice the literals, since a vector is copied as it
    /// grows.
    pub fn bytes(&self) -> usize {
        2 * size_of_val(&self.literals[..]) + 64 * self.list.len()
    }

    /// Deletes the worse half of the learnt clauses, and simplifies the rest by the assignment at
    /// level 0. `value` is positive for a true literal and negative for a false one. Clauses are
    /// renumbered, so none may be a reason that is still needed.
    pub fn reduce(&mut self, value: impl Fn(Literal) -> i8) {
        let list = std::mem::take(&mut self.list);
        let literals = std::mem::take(&mut self.literals);
        let (mut kept, mut learnt): (Vec<_>, Vec<_>) =
            list.into_iter().partition(|it| u32::from(it.glue) <= LASTING_GLUE);
        learnt.sort_by_key(|it| (!it.is_used, it.glue, it.len));
        kept.extend(&learnt[..learnt.len() / 2]);
        self.watches.iter_mut().for_each(|watches| watches.retain(|it| it.clause == Watch::BINARY));
        let mut unassigned = Vec::new();
        for Clause { start, len, glue, .. } in kept {
            let all = literals[start as usize..][..len as usize].iter().copied();
            if all.clone().all(|literal| value(literal) <= 0) {
                unassigned.clear();
                unassigned.extend(all.filter(|&literal| value(literal) == 0));
                self.add(&unassigned, glue.into());
            }
        }
    }
}
