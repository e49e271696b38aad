//! The clauses, each of which watches two of its literals, and is visited only when one of them fails.

use super::literal::Literal;
use super::trail::Reason;

/// Clauses with no more glue than this are kept for good. Those of the problem itself have none.
const LASTING_GLUE: u32 = 2;

#[derive(Clone, Copy)]
pub(super) struct Watch {
    /// Another of the clause's literals. If it is true, the clause need not be read.
    pub other: Literal,
    /// The clause's number, or [`Self::PAIR`].
    pub clause: u32,
}

impl Watch {
    /// A clause of two literals is stored nowhere else.
    pub const PAIR: u32 = u32::MAX;
}

#[derive(Clone, Copy)]
pub(super) struct Clause {
    pub start: u32,
    pub len: u32,
    /// Where the last search for a literal to watch ended.
    pub resume: u32,
    /// The number of levels that its literals were on. The fewer, the more it is worth.
    pub glue: u16,
    /// Whether it has explained a failure since nogoods were last forgotten.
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
        let clause = if literals.len() == 2 { Watch::PAIR } else { self.list.len() as u32 };
        self.watches[literals[0].index()].push(Watch { other: literals[1], clause });
        self.watches[literals[1].index()].push(Watch { other: literals[0], clause });
        if clause == Watch::PAIR {
            return Reason::Literal(literals[1]);
        }
        let start = self.literals.len() as u32;
        let len = literals.len() as u32;
        let glue = glue.min(u16::MAX.into()) as u16;
        self.list.push(Clause { start, len, resume: 2, glue, is_used: false });
        self.literals.extend_from_slice(literals);
        Reason::Clause(clause)
    }

    /// A vector may be copied as it grows.
    pub fn bytes(&self) -> usize {
        2 * size_of_val(&self.literals[..]) + 64 * self.list.len()
    }

    /// Drops the worse half of the nogoods, and what is known for good: `value` is positive for a literal that
    /// is true, and negative for one that is false. No clause may be a reason that is still needed.
    pub fn forget(&mut self, value: impl Fn(Literal) -> i8) {
        let list = std::mem::take(&mut self.list);
        let literals = std::mem::take(&mut self.literals);
        let (mut kept, mut nogoods): (Vec<_>, Vec<_>) =
            list.into_iter().partition(|it| u32::from(it.glue) <= LASTING_GLUE);
        nogoods.sort_by_key(|it| (!it.is_used, it.glue, it.len));
        kept.extend(&nogoods[..nogoods.len() / 2]);
        self.watches.iter_mut().for_each(|watches| watches.retain(|it| it.clause == Watch::PAIR));
        let mut open = Vec::new();
        for Clause { start, len, glue, .. } in kept {
            let all = literals[start as usize..][..len as usize].iter().copied();
            if all.clone().all(|literal| value(literal) <= 0) {
                open.clear();
                open.extend(all.filter(|&literal| value(literal) == 0));
                self.add(&open, glue.into());
            }
        }
    }
}
