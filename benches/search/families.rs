//! Families of cover problems, each of which stresses another part of the engine.

use dlx::{Builder, Problem};
use fastrand::Rng;

fn squares(rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}

/// A problem whose items are all primary, and each in some option.
fn plain<O: IntoIterator<Item = String>>(options: impl IntoIterator<Item = O>) -> Problem {
    let mut builder = Problem::builder();
    for option in options {
        let items: Vec<_> = option.into_iter().map(|name| builder.primary(name)).collect();
        builder.option().items(items).add().unwrap();
    }
    builder.build().unwrap()
}

/// The row, the column and the two diagonals through a square.
fn lines_through(n: usize, (row, column): (usize, usize)) -> ([String; 2], [String; 2]) {
    let diagonals = [format!("a{}", row + column), format!("b{}", row + n - column)];
    ([format!("r{row}"), format!("c{column}")], diagonals)
}

/// Secondary items. With a seed, each square has a random cost.
pub fn queens(n: usize, cost_seed: Option<u64>) -> Problem {
    let mut costs = cost_seed.map(Rng::with_seed);
    let mut builder = Problem::builder();
    for square in squares(n, n) {
        let (straight, diagonal) = lines_through(n, square);
        let straight = straight.map(|name| builder.primary(name));
        let diagonal = diagonal.map(|name| builder.secondary(name));
        let option = builder.option().items(straight).items(diagonal);
        match &mut costs {
            Some(rng) => option.cost(rng.u64(..1000)).add().unwrap(),
            None => option.add().unwrap(),
        };
    }
    builder.build().unwrap()
}

/// Few items and short options. Mirror images count apart.
pub fn langford(n: usize) -> Problem {
    plain((1..=n).flat_map(|digit| {
        (0..2 * n - digit - 1).map(move |slot| {
            [format!("d{digit}"), format!("s{slot}"), format!("s{}", slot + digit + 1)]
        })
    }))
}

/// Transversals of the cyclic Latin square: many solutions for each node.
pub fn transversals(n: usize) -> Problem {
    plain(
        squares(n, n).map(|(r, c)| [format!("r{r}"), format!("c{c}"), format!("s{}", (r + c) % n)]),
    )
}

/// Equal subproblems recur, so the memo does the work.
pub fn dominoes(rows: usize, columns: usize) -> Problem {
    let across = squares(rows, columns - 1).map(|(r, c)| [(r, c), (r, c + 1)]);
    let down = squares(rows - 1, columns).map(|(r, c)| [(r, c), (r + 1, c)]);
    plain(across.chain(down).map(|cells| cells.map(|(r, c)| format!("{r}.{c}"))))
}

/// Random holes in a cyclic Latin square: many items, and long chains of forced options.
pub fn latin(n: usize, holes: usize, seed: u64) -> Problem {
    let mut cells: Vec<_> = squares(n, n).collect();
    Rng::with_seed(seed).shuffle(&mut cells);
    cells.truncate(holes);
    cells.sort_unstable();
    let mut open_in_row = vec![vec![false; n]; n];
    let mut open_in_column = open_in_row.clone();
    for &(r, c) in &cells {
        open_in_row[r][(r + c) % n] = true;
        open_in_column[c][(r + c) % n] = true;
    }
    let choices = cells.iter().flat_map(|&(r, c)| (0..n).map(move |symbol| (r, c, symbol)));
    let open = choices.filter(|&(r, c, s)| open_in_row[r][s] && open_in_column[c][s]);
    plain(open.map(|(r, c, s)| [format!("p{r}.{c}"), format!("r{r}.{s}"), format!("c{c}.{s}")]))
}

/// Colours: word squares from a random dictionary over twelve letters.
pub fn word_square(n: usize, words: usize, seed: u64) -> Problem {
    let mut rng = Rng::with_seed(seed);
    let mut builder = Problem::builder();
    for across in [true, false] {
        let mut dictionary: Vec<Vec<char>> =
            (0..words).map(|_| (0..n).map(|_| rng.char('a'..='l')).collect()).collect();
        dictionary.sort_unstable();
        dictionary.dedup();
        for (line, word) in squares(n, dictionary.len()) {
            let cell = |at| if across { (line, at) } else { (at, line) };
            let letters =
                dictionary[word].iter().enumerate().map(|(at, &letter)| (cell(at), letter));
            add_word(&mut builder, format!("{across}{line}"), letters);
        }
    }
    builder.build().unwrap()
}

fn add_word(
    builder: &mut Builder,
    slot: String,
    letters: impl Iterator<Item = ((usize, usize), char)>,
) {
    let slot = builder.primary(slot);
    let letters: Vec<_> = letters
        .map(|((r, c), x)| (builder.secondary(format!("{r}.{c}")), builder.colour(x.to_string())))
        .collect();
    builder.option().item(slot).colours(letters).add().unwrap();
}

/// Multiplicities: two points in each row and column, and at most two on a diagonal.
pub fn two_on_a_line(n: usize) -> Problem {
    let mut builder = Problem::builder();
    for square in squares(n, n) {
        let (straight, diagonal) = lines_through(n, square);
        let straight = straight.map(|name| builder.primary_times(name, 2..=2));
        let diagonal = diagonal.map(|name| builder.primary_times(name, 0..=2));
        builder.option().items(straight).items(diagonal).add().unwrap();
    }
    builder.build().unwrap()
}

/// Multiplicities with long options: `count` queens that attack or occupy every square.
pub fn domination(n: usize, count: u32) -> Problem {
    let mut builder = Problem::builder();
    let queens = builder.primary_times("queens", count..=count);
    for (row, column) in squares(n, n) {
        let attacked: Vec<_> = squares(n, n)
            .filter(|&(r, c)| r == row || c == column || r.abs_diff(row) == c.abs_diff(column))
            .map(|(r, c)| builder.primary_times(format!("{r}.{c}"), 1..=count))
            .collect();
        builder.option().item(queens).items(attacked).add().unwrap();
    }
    builder.build().unwrap()
}
