//! From an action to the code that is specialised for the instruction set and the table.

use super::super::{Handle, Journal, Verdict};
use super::Bits;
use super::node::Node;
use super::table::{Method, NARROW};
use fearless_simd::dispatch;

/// What to do to the top state. Each is one call of the code that is specialised for the table.
#[derive(Clone, Copy)]
pub(in crate::kernel) enum Action {
    Take(Handle),
    Examine,
    /// Push a level, take the option and examine.
    Descend(Handle),
}

impl<'a> Bits<'a> {
    /// The verdict means nothing after [`Action::Take`].
    #[inline]
    pub fn act(&mut self, action: Action, journal: &mut Journal) -> Verdict {
        let act = match (self.table.method, self.table.shape.width) {
            (Method::Columns, NARROW) => Self::act_at::<NARROW, false, false>,
            (Method::Columns, 8) => Self::act_at::<8, false, false>,
            (Method::Columns, 12) => Self::act_at::<12, false, false>,
            (Method::Columns, 16) => Self::act_at::<16, false, false>,
            (Method::Columns, _) => Self::act_at::<0, false, false>,
            (Method::Bounded, NARROW) => Self::act_at::<NARROW, true, false>,
            (Method::Bounded, _) => Self::act_at::<0, true, false>,
            (Method::Tallies, NARROW) => Self::act_at::<NARROW, false, true>,
            (Method::Tallies, 8) => Self::act_at::<8, false, true>,
            (Method::Tallies, 12) => Self::act_at::<12, false, true>,
            (Method::Tallies, 16) => Self::act_at::<16, false, true>,
            (Method::Tallies, 20) => Self::act_at::<20, false, true>,
            (Method::Tallies, 24) => Self::act_at::<24, false, true>,
            (Method::Tallies, _) => Self::act_at::<0, false, true>,
        };
        act(self, action, journal)
    }

    fn act_at<const WIDTH: usize, const BOUNDED: bool, const TALLIED: bool>(
        &mut self,
        action: Action,
        journal: &mut Journal,
    ) -> Verdict {
        let push = matches!(action, Action::Descend(_));
        dispatch!(self.simd, simd => {
            let mut node = self.node::<WIDTH, BOUNDED, TALLIED>(push, journal);
            if let Action::Take(handle) | Action::Descend(handle) = action {
                node.take(handle.0 as usize);
            }
            if let Action::Take(_) = action { Verdict::Open } else { node.examine(simd) }
        })
    }

    #[inline(always)]
    fn node<'n, const WIDTH: usize, const BOUNDED: bool, const TALLIED: bool>(
        &'n mut self,
        push: bool,
        journal: &'n mut Journal,
    ) -> Node<'n, 'a, WIDTH, BOUNDED, TALLIED> {
        let len = Node::<WIDTH, BOUNDED, TALLIED>::width(&self.table);
        let blocks = if BOUNDED || TALLIED { self.table.extra_blocks } else { 0 };
        if push {
            if self.states.len() < self.top + 2 * len || blocks > 0 {
                self.make_room();
            }
            let (parent, child) = self.states[self.top..self.top + 2 * len].split_at_mut(len);
            child.copy_from_slice(parent);
            if blocks > 0 {
                let (parent, child) =
                    self.extras[self.top_extra..][..2 * blocks].split_at_mut(blocks);
                child.copy_from_slice(parent);
            }
            (self.top, self.top_extra) = (self.top + len, self.top_extra + blocks);
        }
        Node {
            table: &self.table,
            state: &mut self.states[self.top..self.top + len],
            extra: if blocks > 0 { &mut self.extras[self.top_extra..][..blocks] } else { &mut [] },
            scratch: &mut self.scratch,
            journal,
        }
    }
}
