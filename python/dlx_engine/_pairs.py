"""Find the Pairs."""

from __future__ import annotations

from collections.abc import Iterable

from . import _native
from ._checks import square, whole
from ._hints import Unpack
from ._search import Settings, finished, limits


def find_the_pairs(
    board: Iterable[Iterable[int]], **settings: Unpack[Settings]
) -> list[list[int]] | None:
    """The board with each forgotten number on which all pairings agree; None if no pairing fits.

    The cells of a square board are paired. A scan goes down each column in turn, and at each
    unmarked cell it marks that cell's partner with the next number, from 1. As in the judge's
    files, -1 is an unmarked cell, and 0 is a mark whose number is forgotten.

    >>> find_the_pairs([[-1, -1], [0, 0]])
    [[-1, -1], [1, 2]]

    Raises:
        ValueError: If no encoding gives the board, as when a number is there twice.
    """
    checked, rows = limits(settings), square(board, "the board", _mark)
    return finished(*_native.deduce_pairs(rows, checked))


def _mark(value: object, name: str) -> int:
    return whole(value, name, -1, 2**31 - 1)
