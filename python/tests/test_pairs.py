"""Find the Pairs, against the judge's sample."""

from __future__ import annotations

import itertools
from pathlib import Path

import pytest

import dlx_engine as dlx

SAMPLES = Path(__file__).parents[2] / "tests/data/judge"


def test_the_sample() -> None:
    numbers, answers = map(int, (SAMPLES / "pairs.in").read_text().split()), list[int]()
    while size := next(numbers):
        board = [list(itertools.islice(numbers, size)) for _ in range(size)]
        answers += itertools.chain.from_iterable(dlx.find_the_pairs(board) or [[-1]])
    assert answers == list(map(int, (SAMPLES / "pairs.out").read_text().split()))


def test_a_board_that_no_pairing_fits_and_boards_that_no_encoding_gives() -> None:
    assert dlx.find_the_pairs([[0, -1], [0, -1]]) is None
    with pytest.raises(ValueError, match="1 appears twice"):
        dlx.find_the_pairs([[-1, 1], [-1, 1]])
    with pytest.raises(ValueError, match="the size must be an even number"):
        dlx.find_the_pairs([[0]])
