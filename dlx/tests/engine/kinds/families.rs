//! The problems, in a form that can be shuffled.

use dlx::Problem;
use fastrand::Rng;
use std::collections::HashSet;
use std::ops::RangeInclusive;

/// An item that is not declared is secondary, and `item:colour` gives it a colour.
#[derive(Clone, Default)]
pub struct Draft {
    primary: Vec<(String, RangeInclusive<u32>)>,
    pub options: Vec<(Vec<String>, Option<u64>)>,
}

impl Draft {
    pub fn with(items: impl IntoIterator<Item = String>) -> Self {
        let mut draft = Self::default();
        draft.declare(items, 1..=1);
        draft
    }

    pub fn declare(&mut self, items: impl IntoIterator<Item = String>, times: RangeInclusive<u32>) {
        self.primary.extend(items.into_iter().map(|item| (item, times.clone())));
    }

    pub fn add(&mut self, items: impl IntoIterator<Item = String>, cost: Option<u64>) {
        self.options.push((items.into_iter().collect(), cost));
    }

    pub fn shuffled(&self) -> Self {
        let mut draft = self.clone();
        let mut random = Rng::with_seed(1);
        random.shuffle(&mut draft.primary);
        random.shuffle(&mut draft.options);
        draft
    }

    pub fn build(&self) -> Problem {
        let mut builder = Problem::builder();
        self.primary
            .iter()
            .for_each(|(item, times)| _ = builder.primary_times(item, times.clone()));
        for (words, cost) in &self.options {
            let mut plain = Vec::new();
            let mut coloured = Vec::new();
            for word in words {
                match word.split_once(':') {
                    Some((item, colour)) => {
                        coloured.push((builder.secondary(item), builder.colour(colour)))
                    }
                    None => plain
                        .push(builder.find_item(word).unwrap_or_else(|| builder.secondary(word))),
                }
            }
            let option = builder.option().items(plain).colours(coloured);
            cost.iter().fold(option, |option, &cost| option.cost(cost)).add().unwrap();
        }
        builder.build().unwrap()
    }
}

pub fn named(kind: &str, count: usize) -> impl Iterator<Item = String> {
    (0..count).map(move |number| format!("{kind}{number}"))
}

pub fn grid(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}

/// Separate triangles. An edge costs 20 and a corner 25, so each triangle costs at least 45.
pub fn triangles(count: usize) -> Draft {
    let mut draft =
        Draft::with(["a", "b", "c"].into_iter().flat_map(|corner| named(corner, count)));
    for (number, part) in
        (0..count).flat_map(|it| ["ab", "bc", "ac", "a", "b", "c"].map(|part| (it, part)))
    {
        draft.add(
            part.chars().map(|corner| format!("{corner}{number}")),
            Some(30 - 5 * part.len() as u64),
        );
    }
    draft
}

/// Separate items, each with two options that cost the same.
pub fn pairs_of_twins(count: usize) -> Draft {
    let mut draft = Draft::with(named("a", count));
    named("a", count).chain(named("a", count)).for_each(|item| draft.add([item], Some(1)));
    draft
}

/// A path of items, covered by priced singles and pairs. Its search is as deep as it is long.
pub fn path(length: usize) -> Draft {
    let mut draft = Draft::with(named("v", length));
    let mut random = Rng::with_seed(1);
    for (start, size) in grid(length, 2).filter(|(start, more)| start + more < length) {
        draft.add((start..=start + size).map(|it| format!("v{it}")), Some(random.u64(1..10)));
    }
    draft
}

/// Items that each may or may not use a shared one, which needs so many of them.
pub fn star(count: usize, times: RangeInclusive<u32>) -> Draft {
    let mut draft = Draft::with(named("v", count));
    let mut random = Rng::with_seed(1);
    draft.declare(["hub".to_owned()], times);
    for item in named("v", count) {
        draft.add([item.clone(), "hub".to_owned()], Some(random.u64(..10)));
        draft.add([item], Some(random.u64(..10)));
    }
    draft
}

/// One item, which takes so many of its options.
pub fn subsets(options: usize, times: RangeInclusive<u32>) -> Draft {
    let mut draft = Draft::default();
    draft.declare(["a".to_owned()], times);
    (0..options).for_each(|_| draft.add(["a".to_owned()], None));
    draft
}

/// Free choices beside a clique to be paired off, of which the first few corners may go alone.
pub fn odd_clique(choices: usize, size: usize, spares: usize) -> Draft {
    let mut draft = Draft::with(named("a", choices).chain(named("k", size)));
    named("a", choices)
        .chain(named("a", choices))
        .chain(named("k", spares))
        .for_each(|it| draft.add([it], None));
    grid(size, size)
        .filter(|(i, j)| i < j)
        .for_each(|(i, j)| draft.add([format!("k{i}"), format!("k{j}")], None));
    draft
}

/// The matchings of a random graph of that treewidth, which no narrow sweep crosses. Each vertex
/// costs 10, and 1 to 9 more unless its edge is one of a hidden perfect matching.
pub fn tree_like(vertices: usize, width: usize) -> Draft {
    let mut draft = Draft::with(named("v", vertices));
    let mut random = Rng::with_seed(7);
    let mut cliques = vec![(0..width).collect::<Vec<_>>()];
    for vertex in 0..vertices {
        let name = |vertex| format!("v{vertex}");
        draft.add([name(vertex)], Some(random.u64(11..20)));
        let is_second = vertex % 2 == 1;
        if is_second {
            draft.add([name(vertex - 1), name(vertex)], Some(20));
        }
        if vertex >= width {
            let mut clique = cliques
                [if is_second { cliques.len() - 1 } else { random.usize(..cliques.len()) }]
            .clone();
            for &other in clique.iter().filter(|_| random.u8(..5) < 3).collect::<Vec<_>>() {
                draft.add([name(other), name(vertex)], Some(21 + (other + vertex) as u64 % 9));
            }
            clique[random.usize(..width)] = vertex;
            cliques.push(clique);
        }
    }
    draft
}

/// Pairs of cells that are one of these steps apart.
pub fn board(rows: usize, columns: usize, steps: &[(usize, isize)]) -> Draft {
    let name = |(row, column)| format!("{row},{column}");
    let mut draft = Draft::with(grid(rows, columns).map(name));
    for ((row, column), &(down, across)) in
        grid(rows, columns).flat_map(|cell| steps.iter().map(move |it| (cell, it)))
    {
        let other = (row + down, column.wrapping_add_signed(across));
        if other.0 < rows && other.1 < columns {
            draft.add([name((row, column)), name(other)], None);
        }
    }
    draft
}

/// So many dominoes on a square, where the other cells stay empty.
pub fn sparse_dominoes(side: usize, count: u32) -> Draft {
    let mut draft = board(side, side, &[(0, 1), (1, 0)]);
    draft.options.iter_mut().for_each(|(items, _)| items.push("dominoes".to_owned()));
    for (cell, _) in draft.primary.clone() {
        draft.add([cell, "gaps".to_owned()], None);
    }
    let gaps = (side * side) as u32 - 2 * count;
    draft.declare(["dominoes".to_owned()], count..=count);
    draft.declare(["gaps".to_owned()], gaps..=gaps);
    draft
}

/// A Sudoku, as the options that its givens leave in their cells.
pub fn sudoku(cells: &str) -> Draft {
    let mut draft = Draft::with(["p", "r", "c", "b"].into_iter().flat_map(|kind| named(kind, 81)));
    for ((row, column), given) in grid(9, 9).zip(cells.bytes()) {
        for digit in (0..9).filter(|&digit| given == b'.' || usize::from(given - b'1') == digit) {
            let houses = [("r", row), ("c", column), ("b", row / 3 * 3 + column / 3)];
            let items = houses.map(|(kind, house)| format!("{kind}{}", 9 * house + digit));
            draft.add(items.into_iter().chain([format!("p{}", 9 * row + column)]), None);
        }
    }
    draft
}

pub fn queens(n: usize) -> Draft {
    let mut draft = Draft::with(named("r", n).chain(named("c", n)));
    for (r, c) in grid(n, n) {
        draft.add(
            [format!("r{r}"), format!("c{c}"), format!("a{}", r + c), format!("b{}", n + r - c)],
            None,
        );
    }
    draft
}

/// So many of the options, which cost 0, 1, 2 and so on.
pub fn choose(options: u64, times: u32) -> Draft {
    let mut draft = Draft::default();
    draft.declare(["a".to_owned()], times..=times);
    (0..options).rev().for_each(|cost| draft.add(["a".to_owned()], Some(cost)));
    draft
}

/// Two choices that must agree on a colour.
pub fn agree(colours: usize) -> Draft {
    let mut draft = Draft::with(named("a", 2));
    grid(2, colours)
        .for_each(|(item, colour)| draft.add([format!("a{item}"), format!("x:{colour}")], None));
    draft
}

/// The partitions of a set, into this number of blocks.
pub fn partitions(things: usize, blocks: RangeInclusive<u32>) -> Draft {
    let mut draft = Draft::with(named("x", things));
    draft.declare(["size".to_owned()], blocks);
    for set in 1..1 << things {
        let members = named("x", things).enumerate().filter(|(place, _)| set >> place & 1 == 1);
        draft.add(members.map(|(_, name)| name).chain(["size".to_owned()]), None);
    }
    draft
}

/// Pigeons in holes that each have this room. With a room of 0, a hole has its pigeon's colour.
pub fn pigeons(count: usize, holes: usize, room: u32) -> Draft {
    let mut draft = Draft::with(named("p", count));
    draft.declare(named("h", holes).filter(|_| room > 1), 0..=room);
    for (pigeon, hole) in grid(count, holes) {
        let colour = if room == 0 { format!(":{pigeon}") } else { String::new() };
        draft.add([format!("p{pigeon}"), format!("h{hole}{colour}")], None);
    }
    draft
}

/// A cube of this side, filled with bricks of 1 by 2 by 4.
pub fn bricks(side: usize) -> Draft {
    let cells = |size: [usize; 3]| {
        grid(size[0], size[1]).flat_map(move |(x, y)| (0..size[2]).map(move |z| [x, y, z]))
    };
    let mut draft = Draft::with(cells([side; 3]).map(|cell| format!("{cell:?}")));
    for size in [[1, 2, 4], [1, 4, 2], [2, 1, 4], [2, 4, 1], [4, 1, 2], [4, 2, 1]] {
        for corner in cells(size.map(|length| side + 1 - length)) {
            draft.add(
                cells(size).map(|cell| format!("{:?}", [0, 1, 2].map(|it| corner[it] + cell[it]))),
                None,
            );
        }
    }
    draft
}

/// People and jobs. A hidden price for each makes `offset + n * (n - 1)` the least total, with ties.
pub fn assignment(n: usize, offset: u64) -> Draft {
    let mut draft = Draft::with(named("p", n).chain(named("j", n)));
    let mut random = Rng::with_seed(3);
    for (person, job) in grid(n, n) {
        let surcharge = if (person + 1) % n == job { 0 } else { random.u64(..10) };
        draft.add(
            [format!("p{person}"), format!("j{job}")],
            Some(offset + (person + job) as u64 + surcharge),
        );
    }
    draft
}

/// A rota in which each day needs three fifths of the nurses, and nobody works early after a night.
/// Every shift costs 1, and 2 more if the nurse does not like it.
pub fn ward(nurses: usize, days: usize, most_shifts: u32) -> Draft {
    let mut draft = Draft::default();
    ["E", "L", "N"]
        .iter()
        .for_each(|shift| draft.declare(named(shift, days), nurses as u32 / 5..=nurses as u32));
    draft.declare(named("nurse", nurses), 0..=most_shifts);
    for ((nurse, day), (place, shift)) in grid(nurses, days)
        .flat_map(|it| ["E", "L", "N"].into_iter().enumerate().map(move |shift| (it, shift)))
    {
        let rest =
            (shift != "L").then(|| format!("rest{nurse},{}", day + usize::from(shift == "N")));
        let items = [format!("{shift}{day}"), format!("nurse{nurse}"), format!("day{nurse},{day}")];
        draft.add(items.into_iter().chain(rest), Some(if nurse % 3 == place { 1 } else { 3 }));
    }
    draft
}

/// Exams in slots with so many rooms. Each clashes with the next few, and slot `k` costs `k`.
pub fn exams(count: usize, slots: usize, rooms: u32, clashes: usize) -> Draft {
    let mut draft = Draft::with(named("e", count));
    draft.declare(named("t", slots), 0..=rooms);
    for (exam, slot) in grid(count, slots) {
        let others =
            (exam.saturating_sub(clashes)..count.min(exam + clashes + 1)).filter(|&it| it != exam);
        let pairs = others.map(|other| format!("x{},{},{slot}", exam.min(other), exam.max(other)));
        draft.add(
            [format!("e{exam}"), format!("t{slot}")].into_iter().chain(pairs),
            Some(slot as u64),
        );
    }
    draft
}

/// Completions of a Latin square of which so many cells in a hundred have been blanked.
pub fn latin(n: usize, blank: u8, seed: u64) -> Draft {
    let mut random = Rng::with_seed(seed);
    let blanks: Vec<_> = grid(n, n).filter(|_| random.u8(..100) < blank).collect();
    let items = |(row, column), symbol| {
        [format!("{row},{column}"), format!("r{row},{symbol}"), format!("c{column},{symbol}")]
    };
    let needed: Vec<_> = blanks.iter().flat_map(|&it| items(it, (it.0 + it.1) % n)).collect();
    let mut draft = Draft::with(needed.clone());
    let needed = HashSet::<_>::from_iter(needed);
    for option in blanks.iter().flat_map(|&cell| (0..n).map(move |symbol| items(cell, symbol))) {
        if option.iter().all(|item| needed.contains(item)) {
            draft.add(option, None);
        }
    }
    draft
}

/// The sets of cells that hold or touch every cell of a square.
pub fn dominating_sets(side: usize) -> Draft {
    let name = |(row, column)| format!("{row},{column}");
    let mut draft = Draft::default();
    draft.declare(grid(side, side).map(name), 1..=u32::MAX);
    for (row, column) in grid(side, side) {
        let is_near = |&(r, c): &(usize, usize)| row.abs_diff(r) + column.abs_diff(c) <= 1;
        draft.add(grid(side, side).filter(is_near).map(name), None);
    }
    draft
}

/// Features on a random tree, where no two neighbours are both on. The long rule wants some feature on.
pub fn features(count: usize, has_long_rule: bool) -> Draft {
    let mut draft = Draft::with(named("f", count));
    draft.declare(named("edge", count).skip(1), 1..=u32::MAX);
    draft.declare(has_long_rule.then(|| "some".to_owned()), 1..=u32::MAX);
    let mut random = Rng::with_seed(2);
    let parents: Vec<_> = (0..count).map(|feature| random.usize(..feature.max(1))).collect();
    for feature in 0..count {
        let own = format!("f{feature}");
        let edges = (1..count).filter(|&other| other == feature || parents[other] == feature);
        draft.add(edges.map(|edge| format!("edge{edge}")).chain([own.clone()]), None);
        draft.add([own].into_iter().chain(has_long_rule.then(|| "some".to_owned())), None);
    }
    draft
}
