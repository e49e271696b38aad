//! A board as an exact-cover problem, and the way back.

use super::{Board, Cell, Content};
use dlx::{Builder, ItemId, Problem};
use std::fmt::Arguments;

/// What an option of [`Board::cover`] says: this forgotten cell has this number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pairing {
    // Narrow fields, since the largest board has four million options.
    row: u8,
    column: u8,
    number: u16,
}

impl Pairing {
    /// The forgotten cell.
    pub fn cell(self) -> Cell {
        Cell { row: self.row.into(), column: self.column.into() }
    }

    /// Its number, which is its partner's position among the unmarked cells, from 1.
    pub fn number(self) -> u32 {
        self.number.into()
    }
}

impl Board {
    /// The board with every forgotten number on which all fitting pairings agree, or `None` if no
    /// pairing fits. To set limits or reuse a solver, go by [`Board::cover`].
    pub fn deduce(&self) -> Option<Board> {
        // Nobody sees these items, and naming them would take a tenth of the time.
        let cover = self.cover_with(|builder, _| builder.unnamed_primary());
        Some(self.with(cover.forced()?.into_iter().map(|option| *cover.value(option))))
    }

    /// The problem whose solutions are the pairings that fit the board.
    ///
    /// Its items are the unmarked cells (`u1`, `u2` … in scan order) and the forgotten cells
    /// (`r2c1` …). An option pairs an unmarked cell with a later forgotten one. Remembered cells
    /// and their partners are left out.
    pub fn cover(&self) -> Problem<Pairing> {
        self.cover_with(|builder, name| builder.primary(name.to_string()))
    }

    fn cover_with(
        &self,
        declare: impl Fn(&mut Builder<Pairing>, Arguments<'_>) -> ItemId,
    ) -> Problem<Pairing> {
        let mut builder = Builder::new();
        let unmarked: Vec<(u32, ItemId)> = (self.unused_numbers())
            .map(|number| (number, declare(&mut builder, format_args!("u{number}"))))
            .collect();
        for mark in self.marks().filter(|mark| mark.number.is_none()) {
            let Cell { row, column } = mark.cell;
            let forgotten = declare(&mut builder, format_args!("r{}c{}", row + 1, column + 1));
            let earlier = unmarked.iter().take_while(|&&(number, _)| number <= mark.highest);
            for &(number, partner) in earlier {
                let pairing =
                    Pairing { row: row as u8, column: column as u8, number: number as u16 };
                let option = builder.option_for(pairing).items([partner, forgotten]);
                option.add().expect("an option has two different items");
            }
        }
        builder.build().expect("the largest board is within the engine's limits")
    }

    /// The board with these numbers written into its forgotten cells.
    ///
    /// # Panics
    /// If the pairings clash with the board or with each other. Those of one solution of
    /// [`Board::cover`] never do.
    #[must_use]
    pub fn with(&self, pairings: impl IntoIterator<Item = Pairing>) -> Board {
        let mut board = self.clone();
        for pairing in pairings {
            let content = board.content_mut(pairing.cell());
            assert!(*content == Content::Forgotten, "{} is not a forgotten cell", pairing.cell());
            *content = Content::Number(pairing.number());
        }
        board.check_numbers().expect("the pairings fit the board");
        board
    }

    /// The numbers that no cell remembers, rising.
    fn unused_numbers(&self) -> impl Iterator<Item = u32> {
        let mut unused = vec![true; self.pair_count()];
        for number in self.marks().filter_map(|mark| mark.number) {
            unused[number as usize - 1] = false;
        }
        (1..).zip(unused).filter_map(|(number, unused)| unused.then_some(number))
    }
}
