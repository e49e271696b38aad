//! `dlx generate pairs`: boards on which to test a program for Find the Pairs.

use super::BatchFlags;
use crate::cli::error::{Error, Status};
use crate::cli::output::Output;
use crate::cli::stop::Stop;
use dlx_puzzles::judge::pairs;
use dlx_puzzles::pairs::{Board, BoardError, Content};
use fastrand::Rng;

const DEFAULT_COUNT: u32 = 30;
/// The largest size that the judge's statement allows.
const JUDGE_SIZE: u32 = 20;

const AFTER_HELP: &str = "\
Without -n there are 30 boards. Without --size their sizes vary, up to the judge's limit of 20.
The first four are the hard cases, at the largest size.

Example:
  dlx generate pairs --seed 1 > boards.in
  ./my-solver < boards.in | dlx check pairs boards.in -";

/// An input file for Find the Pairs, with its hard cases
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    batch: BatchFlags,
}

#[derive(Clone, Copy)]
enum BoardKind {
    /// Any encoding, with every number forgotten.
    AllForgotten,
    /// One cell too many competes for the numbers of a crowd. A plain search tries every order.
    Overcrowded,
    /// A pair between two crowds. To deduce it is to refute an overcrowded board.
    BetweenCrowds,
    /// The most pairings that a board can have.
    OneCrowd,
    /// Any encoding, with some numbers forgotten.
    Ordinary,
    /// Like an ordinary one, but no pairing fits.
    Spoilt,
}

const HARD: [BoardKind; 4] = [
    BoardKind::AllForgotten,
    BoardKind::Overcrowded,
    BoardKind::BetweenCrowds,
    BoardKind::OneCrowd,
];
/// What follows the hard cases, over and over.
const MIXED: [BoardKind; 10] = {
    use BoardKind::*;
    [
        Ordinary,
        Spoilt,
        Ordinary,
        AllForgotten,
        Ordinary,
        Overcrowded,
        Ordinary,
        BetweenCrowds,
        Ordinary,
        Ordinary,
    ]
};

pub fn run(Args { batch }: &Args, out: &mut Output) -> Result<Status, Error> {
    if let Some(size) = batch.size
        && let Err(error @ BoardError::Size(_)) = Board::new(size, [])
    {
        return Err(Error::message(format_args!("--size: {error}")));
    }
    let seed = batch.seed();
    for case in 0..batch.count.unwrap_or(DEFAULT_COUNT) {
        Stop::due(None).map_or(Ok(()), Err)?;
        let mut rng = seed.rng(case);
        let (kind, size) = match (case as usize).checked_sub(HARD.len()) {
            None => (HARD[case as usize], JUDGE_SIZE),
            Some(later) => (MIXED[later % MIXED.len()], 2 * rng.u32(1..=JUDGE_SIZE / 2)),
        };
        pairs::write_case(out, &board(kind, batch.size.unwrap_or(size as usize), rng))?;
    }
    pairs::write_end(out)?;
    Ok(Status::Answered)
}

fn board(kind: BoardKind, size: usize, mut rng: Rng) -> Board {
    let pairs = (size * size / 2) as u32;
    let percent_forgotten = match kind {
        BoardKind::Ordinary | BoardKind::Spoilt => rng.u32(10..=90),
        _ => 100,
    };
    let before = rng.u32(pairs / 2..pairs);
    let after = pairs - before - 1;
    let mut scan = Scan { cells: Vec::new(), unmarked: 0, percent_forgotten, rng };
    match kind {
        BoardKind::AllForgotten | BoardKind::Ordinary => scan.pairs(pairs),
        BoardKind::Overcrowded => scan.crowd(before).backward_pair().pairs(after),
        BoardKind::BetweenCrowds => scan.crowd(before).pairs(1).crowd(after),
        BoardKind::OneCrowd => scan.crowd(pairs),
        BoardKind::Spoilt => scan.pairs(before).backward_pair().pairs(after),
    };
    let by_rows = (0..size * size).map(|at| scan.cells[at % size * size + at / size]);
    Board::new(size, by_rows).expect("each number is used once, after its partner")
}

/// A board's cells in the order of the scan. It grows by stretches that are paired among themselves.
struct Scan {
    cells: Vec<Content>,
    unmarked: u32,
    percent_forgotten: u32,
    rng: Rng,
}

impl Scan {
    /// Pairs at random. The fewer cells wait for their partners at a time, the more can be deduced.
    fn pairs(&mut self, count: u32) -> &mut Self {
        let most_waiting = [2, 3, 5, count][self.rng.u32(..4) as usize];
        self.stretch(count, |waiting, rng| waiting < most_waiting && rng.bool())
    }

    /// Unmarked cells, and then all their partners.
    fn crowd(&mut self, count: u32) -> &mut Self {
        self.stretch(count, |_, _| true)
    }

    /// A forgotten cell and then an unmarked one. No earlier cell is left for it, so no pairing fits.
    fn backward_pair(&mut self) -> &mut Self {
        self.cells.extend([Content::Forgotten, Content::Unmarked]);
        self.unmarked += 1;
        self
    }

    /// Adds `count` pairs. Where either could come next, `opens` chooses an unmarked cell over a mark.
    fn stretch(&mut self, count: u32, opens: impl Fn(u32, &mut Rng) -> bool) -> &mut Self {
        let last = self.unmarked + count;
        let mut waiting = Vec::new();
        for _ in 0..2 * count {
            let open = waiting.len() as u32;
            let cell = if open == 0 || (self.unmarked < last && opens(open, &mut self.rng)) {
                self.unmarked += 1;
                waiting.push(self.unmarked);
                Content::Unmarked
            } else {
                let number = waiting.swap_remove(self.rng.u32(..open) as usize);
                let is_forgotten = self.rng.u32(..100) < self.percent_forgotten;
                if is_forgotten { Content::Forgotten } else { Content::Number(number) }
            };
            self.cells.push(cell);
        }
        self
    }
}
