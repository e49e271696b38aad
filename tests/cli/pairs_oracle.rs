//! Find the Pairs without a search: seeded boards, and their answers by a closed form.

use fastrand::Rng;

/// The numbers of a board in the order of the scan, which goes down each column.
#[derive(Clone)]
pub struct Scan(pub Vec<i32>);

impl Scan {
    /// A true encoding, with every number remembered. A scan that keeps at most `most_open` cells
    /// waiting for their partners leaves many numbers deducible.
    pub fn encoded(size: usize, most_open: usize, rng: &mut Rng) -> Self {
        let mut open = Vec::new();
        let mut unmarked = 0;
        let cells = (0..size * size).map(|_| {
            let may_open = (unmarked as usize) < size * size / 2 && open.len() < most_open;
            if open.is_empty() || (may_open && rng.bool()) {
                unmarked += 1;
                open.push(unmarked);
                -1
            } else {
                open.swap_remove(rng.usize(..open.len()))
            }
        });
        Self(cells.collect())
    }

    /// `crowd` unmarked cells, then `crowd + excess` forgotten ones, then the rest. With an excess
    /// of 1, plain Algorithm X takes factorial time to refute it; with 0, to prove the next pair.
    pub fn trap(size: usize, crowd: usize, excess: usize) -> Self {
        let rest = size * size / 2 - crowd - 1;
        let runs =
            [(-1, crowd), (0, crowd + excess), (-1, 1), (0, 1 - excess), (-1, rest), (0, rest)];
        Self(runs.into_iter().flat_map(|(cell, count)| vec![cell; count]).collect())
    }

    pub fn forget(mut self, percent: u32, rng: &mut Rng) -> Self {
        for cell in self.0.iter_mut().filter(|cell| **cell > 0) {
            if rng.u32(..100) < percent {
                *cell = 0;
            }
        }
        self
    }

    pub fn swap_two(mut self, rng: &mut Rng) -> Self {
        let cells = self.0.len();
        self.0.swap(rng.usize(..cells), rng.usize(..cells));
        self
    }

    /// The case as the judge gives it.
    pub fn input(&self) -> String {
        format!("{}\n{}", self.0.len().isqrt(), self.rows())
    }

    /// The answer as the judge expects it.
    pub fn output(&self) -> String {
        self.deduce().map_or("-1\n".to_owned(), |scan| scan.rows()) + "\n"
    }

    /// A forgotten cell's room is how many unused numbers it could hold. The i-th needs room for
    /// i, and is deduced exactly when both it and the one before have no room to spare.
    fn deduce(&self) -> Option<Self> {
        let unused: Vec<_> =
            (1..=self.0.len() as i32 / 2).filter(|n| !self.0.contains(n)).collect();
        let mut answer = self.clone();
        let mut unmarked = 0;
        let mut forgotten = 0;
        let mut was_tight = true;
        for cell in &mut answer.0 {
            match *cell {
                -1 => unmarked += 1,
                0 => {
                    forgotten += 1;
                    let room = unused.partition_point(|&number| number <= unmarked);
                    let is_tight = room.checked_sub(forgotten)? == 0;
                    if is_tight && was_tight {
                        *cell = unused[forgotten - 1];
                    }
                    was_tight = is_tight;
                }
                number if number > unmarked => return None,
                _ => {}
            }
        }
        Some(answer)
    }

    fn rows(&self) -> String {
        let size = self.0.len().isqrt();
        let row = |row| {
            let cells: Vec<_> = self.0[row..].iter().step_by(size).map(i32::to_string).collect();
            cells.join(" ") + "\n"
        };
        (0..size).map(row).collect()
    }
}
