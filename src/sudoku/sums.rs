//! The sums that a killer's cages state, and those that they imply.
//!
//! Whole houses have a known total. Taking away the cages inside them leaves the sum of the other
//! cells, the *innies*. A cage that sticks out can instead be taken away whole, and its *outies*
//! given back. These sums rule out no solution, but they save most of the search.

use super::Rules;
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct CageSums {
    /// The puzzle's own cages, and then the implied ones.
    pub cages: Vec<SummedCells>,
    pub pairs: Vec<Pair>,
}

/// Cells with different digits, and their sum. An implied sum may be one that no digits make.
pub(super) struct SummedCells {
    pub cells: Vec<usize>,
    pub sum: i32,
    /// Houses that hold these cells. The totals that name one house have no cell in common.
    pub houses: Vec<usize>,
}

/// Two cells whose digits, each times its sign, add up to `sum`.
#[derive(PartialEq, Eq)]
pub(super) struct Pair {
    pub terms: [(usize, i32); 2],
    pub sum: i32,
}

/// What an area leaves open of one cage.
struct Cut {
    sum: i32,
    inside: Vec<usize>,
    outside: Vec<usize>,
}

impl CageSums {
    pub fn of(rules: &Rules) -> Self {
        let mut sums = Self::default();
        if rules.cages().is_empty() {
            return sums;
        }
        for cage in rules.cages() {
            let houses = common_houses(rules, &cage.cells);
            sums.cages.push(SummedCells {
                cells: cage.cells.clone(),
                sum: cage.sum as i32,
                houses,
            });
        }
        let houses = rules.houses();
        for area in areas(rules, &houses) {
            let mut is_inside = vec![false; rules.shape().size().pow(2)];
            area.iter().flat_map(|&house| &houses[house]).for_each(|&cell| is_inside[cell] = true);
            sums.add_implied(rules, &area, is_inside);
        }
        sums
    }

    fn add_implied(&mut self, rules: &Rules, area: &[usize], mut is_free: Vec<bool>) {
        let size = rules.shape().size();
        let mut sum = (area.len() * size * (size + 1) / 2) as i32;
        let mut cuts = Vec::new();
        for cage in rules.cages() {
            let is_inside = |cell: &&usize| is_free[**cell];
            match cage.cells.iter().filter(is_inside).count() {
                0 => {}
                all if all == cage.cells.len() => sum -= cage.sum as i32,
                _ => {
                    let (inside, outside) = cage.cells.iter().partition(is_inside);
                    cuts.push(Cut { sum: cage.sum as i32, inside, outside });
                }
            }
            cage.cells.iter().for_each(|&cell| is_free[cell] = false);
        }
        let free: Vec<_> = (0..size * size).filter(|&cell| is_free[cell]).collect();
        // The cells and their signs, where `turns` picks the cages that count by their outies.
        let terms = |turns: fn(&Cut) -> bool| {
            let mut terms: BTreeMap<_, _> = free.iter().map(|&cell| (cell, 1)).collect();
            for cut in &cuts {
                let (cells, sign) = if turns(cut) { (&cut.outside, -1) } else { (&cut.inside, 1) };
                terms.extend(cells.iter().map(|&cell| (cell, sign)));
            }
            (terms, sum - cuts.iter().filter(|cut| turns(cut)).map(|cut| cut.sum).sum::<i32>())
        };
        self.add(rules, terms(|_| false), if area.len() == 1 { area } else { &[] });
        self.add(rules, terms(|_| true), &[]);
        self.add(rules, terms(|cut| cut.outside.len() < cut.inside.len()), &[]);
    }

    /// Keeps the sum if it is as simple as a cage, or has only two cells.
    fn add(&mut self, rules: &Rules, (terms, sum): (BTreeMap<usize, i32>, i32), own: &[usize]) {
        let cells: Vec<_> = terms.keys().copied().collect();
        let sign = terms.values().next().copied().unwrap_or(1);
        let size = rules.shape().size();
        let says_nothing = cells.len() == size || cells.is_empty() && sum == 0;
        let all_differ = || {
            let differ = |one: usize, other: usize| !common_houses(rules, &[one, other]).is_empty();
            cells.iter().all(|&one| cells.iter().all(|&other| differ(one, other)))
        };
        if says_nothing || cells.len() > size {
            return;
        }
        if terms.values().all(|&other| other == sign) && all_differ() {
            let sum = sign * sum;
            match self.cages.iter_mut().find(|known| known.sum == sum && known.cells == cells) {
                Some(known) => known.houses.extend(own),
                None => self.cages.push(SummedCells { cells, sum, houses: own.to_vec() }),
            }
        } else if let [one, other] = cells[..] {
            let terms = [(one, 1), (other, sign * terms[&other])];
            let pair = Pair { terms, sum: sign * sum };
            self.pairs.extend((!self.pairs.contains(&pair)).then_some(pair));
        }
    }
}

fn common_houses(rules: &Rules, cells: &[usize]) -> Vec<usize> {
    let holds = |house: usize, cell: usize| rules.houses_of(cell).any(|other| other == house);
    rules.houses_of(cells[0]).filter(|&house| cells.iter().all(|&it| holds(house, it))).collect()
}

/// The sets of houses that are worth adding up: each house, each run of rows or of columns, and
/// each two regions that touch.
fn areas(rules: &Rules, houses: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let size = rules.shape().size();
    let mut areas: Vec<_> = (0..houses.len()).map(|house| vec![house]).collect();
    for base in [0, size] {
        let runs = (0..size).flat_map(|first| (first + 1..size).map(move |last| first..=last));
        areas.extend(runs.map(|run| run.map(|line| base + line).collect()));
    }
    let touch = |one: usize, other: usize| {
        one.abs_diff(other) == size || one.abs_diff(other) == 1 && one / size == other / size
    };
    for one in 2 * size..3 * size {
        let touches = |other: &usize| {
            houses[one].iter().any(|&cell| houses[*other].iter().any(|&next| touch(cell, next)))
        };
        areas.extend((2 * size..one).filter(touches).map(|other| vec![other, one]));
    }
    areas
}
