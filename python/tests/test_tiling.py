"""Tilings, by counts that are known."""

from __future__ import annotations

import pickle
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest

import dlx_engine as dlx

SAMPLES = Path(__file__).parents[2] / "tests/data/tile"


@pytest.mark.parametrize(
    ("board", "pieces", "solutions", "distinct"),
    [
        ((4, 4), "dominoes", 36, 9),
        ("3x20", "pentominoes", 8, 2),
        ((2, 2, 2), [dlx.Piece("D", (1, 2), times=4)], 9, 2),
        ("###\n#.#\n###", [dlx.Piece("D", [(0, 0), (0, 1)], times=(0, None))], 2, 1),
        ([(5, 5), (5, 6), (6, 5), (6, 6)], [dlx.Piece("D", "##", 2, turn=False)], 1, 1),
        ((2, 4), [dlx.Piece("L", "#..\n###", 2, flip=False)], 1, 1),
    ],
)
def test_counts_and_listings(board: Any, pieces: Any, solutions: int, distinct: int) -> None:
    tiling = pickle.loads(pickle.dumps(dlx.Tiling(board, pieces)))
    every, classes = list(tiling.solutions()), list(tiling.solutions(distinct=True))
    assert tiling.count() == len(every) == len(set(every)) == solutions
    assert tiling.count(distinct=True) == len(classes) == len(set(classes) & set(every)) == distinct
    for packing in every:
        assert sorted(cell for tile in packing.tiles for cell in tile.cells) == sorted(tiling.cells)


def test_gaps_and_placed_pieces() -> None:
    dominoes = [dlx.Piece("D", "##", times=2)]
    drawn = dlx.Tiling("DD###", dominoes, gaps=True)
    for tiling in (
        drawn,
        dlx.Tiling((1, 5), dominoes, gaps=True, placed=[("D", [(0, 0), (0, 1)])]),
    ):
        assert sorted(packing.gaps for packing in tiling.solutions()) == [((0, 2),), ((0, 4),)]
        assert list(tiling.count_by_cell().values()) == [0, 0, 1, 0, 1]
    assert "5" in str(dlx.Tiling((1, 5), dominoes).obstacle)


@pytest.mark.parametrize(
    ("board", "name", "message"),
    [
        ((1, 4), "Q", "`Q`"),
        ("####", "D", "`D`"),
        ([(0, 0), (0, 1)], "D", "`D`"),
        ("##DD", "D", "not in both ways"),
    ],
)
def test_a_misplaced_piece_is_named(board: Any, name: str, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        dlx.Tiling(board, "dominoes", placed=[(name, [(0, 0)])])


def test_a_file_and_its_pictures() -> None:
    tiling = dlx.read_tiling(SAMPLES / "started.txt")
    packing = pickle.loads(pickle.dumps(tiling.solve()))
    assert packing.tiles[0] == ("V", ((0, 0), (0, 1), (1, 0)))
    assert str(packing).startswith("V V ")
    assert sorted("".join(ElementTree.fromstring(packing._repr_svg_()).itertext()).split()) == [
        *"ILPV"
    ]
    assert ElementTree.fromstring(tiling._repr_svg_()).tag.endswith("svg")


def test_each_seed_has_its_packing() -> None:
    tiling = dlx.Tiling((6, 6), "dominoes")
    packings = [tiling.solve(seed=seed % 10) for seed in range(20)]
    assert packings[:10] == packings[10:]
    assert len(set(packings)) > 5


@pytest.mark.parametrize(
    ("board", "pieces", "message"),
    [
        ((4,), "dominoes", "the size of the board must have 2 or 3 numbers"),
        ((10**6, 10**6), "dominoes", "the board: "),
        ([(0, 2**40)], "dominoes", "a cell of the board (0, 1099511627776) must be from"),
        ([], "dominoes", "the board: "),
        ([(1, 1), (1, 1)], "dominoes", "the board has a cell twice"),
        ("##\n#?", "dominoes", "the board: line 2, column 2"),
        ((4, 4), "octominoes", "there is no set `octominoes`"),
        ((4, 4), [], "there are no pieces"),
        ((4, 4), [dlx.Piece("A", "")], "piece `A`: "),
        ((4, 4), [dlx.Piece("A", "#"), dlx.Piece("A", "##")], "`A`"),
    ],
)
def test_a_bad_puzzle_is_named(board: Any, pieces: Any, message: str) -> None:
    with pytest.raises(ValueError, match=re.escape(message)):
        dlx.Tiling(board, pieces)
