"""Sudoku, with its variants against a list of all 4x4 grids."""

from __future__ import annotations

import itertools
import pickle
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pytest

import dlx_engine as dlx

SAMPLES = Path(__file__).parents[2] / "tests/data/sudoku"
SOLVED = "892135647471629385653487912365971428948256731127843596216794853584362179739518264"
EMPTY = [[0] * 4] * 4
CELLS = list(itertools.product(range(4), repeat=2))


def keeps(rows: Any, rules: dlx.Rules) -> bool:
    regions: Any = rules.get("regions") or ["aabb", "aabb", "ccdd", "ccdd"]
    houses = [[(r, c) for r, c in CELLS if regions[r][c] == label] for label in "abcd"]
    if rules.get("diagonal"):
        houses += [[(r, r) for r in range(4)], [(r, 3 - r) for r in range(4)]]
    cages = [(total, [rows[r][c] for r, c in cells]) for total, cells in rules.get("cages") or []]
    return (
        all(len({rows[r][c] for r, c in house}) == 4 for house in houses)
        and all(total == sum(digits) == sum(set(digits)) for total, digits in cages)
        and all(rows[r][c] in it for (r, c), it in (rules.get("candidates") or {}).items())
    )


@pytest.fixture(scope="module")
def latin_squares() -> list[list[list[int]]]:
    squares = itertools.permutations(itertools.permutations(range(1, 5)), 4)
    latin = (it for it in squares if all(len(set(column)) == 4 for column in zip(*it, strict=True)))
    return [list(map(list, square)) for square in latin]


@pytest.mark.parametrize(
    "rules",
    [
        dlx.Rules(),
        dlx.Rules(diagonal=True),
        dlx.Rules(regions=["aaab", "cabb", "ccdb", "cddd"]),
        dlx.Rules(cages=[(5, [(0, 1), (1, 2)]), (8, [(3, 0), (3, 1), (2, 1)])]),
        dlx.Rules(candidates={(0, 3): [1, 2], (2, 1): [4]}, diagonal=True),
    ],
)
def test_variants(rules: dlx.Rules, latin_squares: list[list[list[int]]]) -> None:
    expected = [square for square in latin_squares if keeps(square, rules)]
    puzzle = dlx.Sudoku(EMPTY, **rules)
    assert puzzle == dlx.Sudoku("." * 16, **rules) == pickle.loads(pickle.dumps(puzzle))
    assert sorted(solution.rows for solution in puzzle.solutions()) == expected
    assert (puzzle.count(), puzzle.count(limit=2)) == (len(expected), 2)


def test_text_arrays_and_files_give_the_same_grid() -> None:
    [puzzle] = dlx.read_sudokus(SAMPLES / "drawn.txt")
    forms: list[Any] = [puzzle.line, str(puzzle), puzzle.rows, np.array(puzzle.rows, dtype=float)]
    forms.append(str(puzzle).splitlines())
    assert {dlx.Sudoku(form) for form in forms} == {puzzle}
    solution = puzzle.solve(unique=True)
    assert solution is not None
    assert (solution.line, puzzle.deduce()) == (SOLVED, solution)
    for grid, digits in [(puzzle, 81 - puzzle.line.count(".")), (solution, 81)]:
        assert len(ElementTree.fromstring(grid._repr_svg_()).findall(".//{*}text")) == digits


@pytest.mark.parametrize("name", ["hexadoku.txt", "numbers-12x12.txt", "tall-boxes.txt"])
def test_symbols_and_boxes_survive_a_pickle(name: str) -> None:
    solution = dlx.read_sudokus(SAMPLES / name)[0].solve()
    assert solution is not None
    twin = pickle.loads(pickle.dumps(solution))
    assert (twin, str(twin), twin.svg()) == (solution, str(solution), solution.svg())


def test_clashing_givens_are_named_and_repaired() -> None:
    puzzle = dlx.Sudoku("9" + SOLVED[1:])
    assert (puzzle.solve(), puzzle.clash) == (None, "row 1 has 9 twice, in columns 1 and 2")
    assert (puzzle.repair(), puzzle.repair(0)) == (dlx.Sudoku(SOLVED), None)


@pytest.mark.parametrize("threads", [1, 3])
def test_many_are_solved_in_order(threads: int) -> None:
    puzzles = dlx.generate_sudokus(40, seed=1, threads=threads)
    assert puzzles == dlx.generate_sudokus(40, seed=1, threads=2)
    lines = [puzzle.line for puzzle in puzzles] + ["." * 81, "9" + SOLVED[1:]]
    expected = [puzzle.solve() for puzzle in puzzles] + [None, None]
    assert len(set(expected)) == 41
    assert dlx.solve_sudokus(lines * 30, unique=True, threads=threads) == expected * 30
    assert dlx.solve_sudokus([puzzles[0], lines[1], puzzles[2].rows]) == expected[:3]
    assert dlx.solve_sudokus([]) == []
    with pytest.raises(ValueError, match="puzzle 1: "):
        dlx.solve_sudokus([lines[0], "?!" + lines[1][2:-1] + "#", lines[2][1:]])


def test_a_generated_puzzle_has_the_rules_pattern_and_difficulty() -> None:
    like = dlx.Sudoku([[0] * 9] * 9, diagonal=True)
    [puzzle] = dlx.generate_sudokus(like=like, seed=3, symmetry="half-turn", difficulty="forced")
    blanks = [symbol == "." for symbol in puzzle.line]
    assert (puzzle.count(), puzzle.rate(), blanks) == (1, "forced", blanks[::-1])
    assert puzzle == dlx.Sudoku(puzzle.rows, diagonal=True)
    with pytest.raises(ValueError, match="no grid keeps these rules"):
        dlx.generate_sudokus(like=dlx.Sudoku(EMPTY, candidates={(0, 0): [1], (0, 1): [1]}))


@pytest.mark.parametrize(
    ("digits", "rules", "message"),
    [
        ([[0] * 4] * 3, {}, "the grid has 3 rows, but row 0 has 4 cells"),
        ([[0] * 5] * 5, {}, "no boxes divide a grid of 5 rows"),
        ([], {}, "not 0"),
        ([[5] * 4] * 4, {}, "too large for the grid"),
        ([[-1] * 4] * 4, {}, "cell (0, 0) must be from 0"),
        (EMPTY, {"box": (2, 3)}, "do not fit a grid of 4 rows"),
        (EMPTY, {"regions": "aaaa abbb cccc dddd"}, "region a has 5 cells, not 4"),
        (EMPTY, {"cages": [(9, [(0, 0), (0, 1)])]}, "between 3 and 7, not 9"),
        (EMPTY, {"candidates": {(4, 0): [1]}}, "the grid has no row 5"),
        (f"{SOLVED}\n{SOLVED}", {}, "the text has 2 puzzles"),
        (SOLVED[1:], {}, "80"),
    ],
)
def test_a_bad_grid_is_named(digits: Any, rules: dlx.Rules, message: str) -> None:
    with pytest.raises(ValueError, match=re.escape(message)):
        dlx.Sudoku(digits, **rules)


def test_a_jigsaw_of_five_from_rows_from_text_and_from_a_file_with_its_map() -> None:
    regions = "aaabb\naabbb\nccccc\ndddee\nddeee"
    puzzle = dlx.Sudoku([[1, 2, 3, 4, 5], *[[0] * 5] * 4], regions=regions)
    assert puzzle == dlx.Sudoku(puzzle.line, regions=regions) == pickle.loads(pickle.dumps(puzzle))
    assert puzzle == dlx.Sudoku("12345\n" + ".....\n" * 4 + "\n" + regions)


@pytest.mark.parametrize(
    ("title", "rules"),
    [
        ("Sudoku X", dlx.Rules(diagonal=True)),
        ("Jigsaw Sudoku", dlx.Rules(regions=["aaab", "cabb", "ccdb", "cddd"])),
        ("Killer Sudoku", dlx.Rules(cages=[(3, [(0, 0), (0, 1)])])),
    ],
)
def test_a_title_may_name_a_rule_that_a_keyword_gives(title: str, rules: dlx.Rules) -> None:
    line = "1" + "." * 15
    assert dlx.Sudoku(f"{title}\n{line}", **rules) == dlx.Sudoku(line, **rules)
    with pytest.raises(ValueError, match="names a"):
        dlx.Sudoku(f"{title}\n{line}")


@pytest.mark.parametrize(
    ("line", "rules"),
    [
        ("1.....2..3.....4", dlx.Rules()),
        ("..43...1.2......", dlx.Rules(regions=["aaab", "abbb", "ccdd", "ccdd"])),
    ],
)
def test_a_title_does_not_matter_with_exactly_one_solution(line: str, rules: dlx.Rules) -> None:
    title = "Greater Manchester Evening News"
    assert dlx.Sudoku(f"{title}\n{line}", **rules) == dlx.Sudoku(line, **rules)
    with pytest.raises(ValueError, match="names a variant"):
        dlx.Sudoku(f"{title}\n1{'.' * 15}", **rules)
