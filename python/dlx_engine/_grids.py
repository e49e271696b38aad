"""From the caller's digits, text and rules to the native Sudoku grid."""

from __future__ import annotations

import io
import itertools
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias, TypedDict

from . import _native
from ._checks import coordinates, several, square, whole
from ._files import opened, pass_on

Cell: TypeAlias = tuple[int, int]
"""A row and a column, from 0."""

LARGEST = 25


class Rules(TypedDict, total=False):
    """The keywords that say what kind of Sudoku a grid is."""

    size: int | None
    """The rows of a grid, where a text leaves that open."""
    box: tuple[int, int] | None
    """The rows and columns of a box. By default as drawn, or else 2x3, 2x4, 3x4 or square."""
    symbols: str | None
    """The symbols of the digits in text, such as `"A-P"`, `"0-F"` or `"1-16"`."""
    diagonal: bool
    """Whether each of the two long diagonals holds each digit once too."""
    regions: str | Iterable[Iterable[Hashable]] | None
    """A jigsaw's regions in the place of the boxes: rows of labels, or text of one a cell."""
    cages: Iterable[tuple[int, Iterable[Cell]]] | None
    """Killer cages, each as its sum and its cells."""
    candidates: Mapping[Cell, Iterable[int]] | None
    """Pencilmarks: the digits that some cells may hold."""


def from_digits(digits: Any, rules: Rules) -> _native.Grid:
    """The grid of a text, or of rows of numbers or of text."""
    if isinstance(digits, list | tuple) and digits and all(isinstance(it, str) for it in digits):
        digits = "\n".join(digits)
    if isinstance(digits, str):
        return _from_text(digits, rules)
    rows = square(digits, "the grid", _digit)
    size, box, symbols = _layout(rules)
    flat = bytes(itertools.chain.from_iterable(rows))
    return _native.Grid(flat, (size or len(rows), box, symbols), _variant(rules))


def from_file(
    file: Any, rules: Rules, depth: int, encoding: str | None = None
) -> list[_native.Grid]:
    """The grids of a file, with `rules` added to their own. Warnings point `depth` calls up."""
    (size, box, symbols), variant = _layout(rules), _variant(rules)
    if size is None and variant[1] and len(variant[1]) >= 4:
        size = round(len(variant[1]) ** 0.5)  # A jigsaw may have a size that is not looked for.
    layout = size, box, symbols
    with opened(file, encoding) as (name, next_chunk):
        grids, doubts = _native.read_grids(name, next_chunk, layout, encoding)
    pass_on(doubts, depth)
    return [grid.with_variant(variant) for grid in grids] if any(variant) else grids


def _from_text(text: str, rules: Rules) -> _native.Grid:
    """The one grid in a text."""
    grids = from_file(io.StringIO(text), rules, depth=4)
    if len(grids) != 1:
        raise ValueError(f"the text has {len(grids)} puzzles; for many, use read_sudokus")
    return grids[0]


def from_lines(puzzles: list[Any]) -> list[_native.Grid] | None:
    """The grids, if each puzzle is a sound line of text. One reading of them all is far faster."""
    if not all(isinstance(puzzle, str) for puzzle in puzzles):
        return None
    lines = [puzzle.strip() for puzzle in puzzles]
    text = "\n".join(lines)
    if text.count("\n") >= len(lines) or len(set(map(len, lines))) != 1:
        return None
    try:
        with opened(io.StringIO(text)) as (name, next_chunk):
            grids, doubts = _native.read_grids(name, next_chunk, (None, None, None), None)
    except ValueError:
        return None
    return grids if len(grids) == len(lines) and not doubts else None


def _digit(value: Any, name: str) -> int:
    if isinstance(value, float) and value.is_integer():  # NumPy's loadtxt gives floats.
        value = int(value)
    return 0 if value is None else whole(value, name, most=LARGEST)


def _layout(rules: Rules) -> tuple[int | None, Any, str | None]:
    for keyword in rules.keys() - Rules.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {keyword!r}")
    size, box = rules.get("size"), rules.get("box")
    return (
        None if size is None else whole(size, "size", 2, LARGEST),
        None if box is None else coordinates(box, "box"),
        rules.get("symbols"),
    )


def _variant(rules: Rules) -> tuple[bool, list[str] | None, list[Any], list[Any]]:
    regions, cages = rules.get("regions"), rules.get("cages")
    return (
        bool(rules.get("diagonal")),
        None if regions is None else _labels(regions),
        [] if cages is None else [_cage(cage) for cage in several(cages, "cages")],
        [_pencilmark(*marked) for marked in dict(rules.get("candidates") or {}).items()],
    )


def _labels(regions: Any) -> list[str]:
    rows = [regions] if isinstance(regions, str) else several(regions, "regions")
    cells = ("".join(row.split()) if isinstance(row, str) else row for row in rows)
    return [str(label) for row in cells for label in row]


def _cage(cage: Any) -> tuple[int, list[tuple[int, ...]]]:
    if not isinstance(cage, tuple | list) or len(cage) != 2:
        raise TypeError(f"a cage is (sum, cells), not {cage!r}")
    cells = [coordinates(cell, "a cage's cell") for cell in several(cage[1], "a cage's cells")]
    return whole(cage[0], "a cage's sum", most=2**32 - 1), cells


def _pencilmark(cell: Any, digits: Any) -> tuple[tuple[int, ...], bytes]:
    name = f"the candidates of {cell!r}"
    allowed = bytes(whole(digit, name, 1, LARGEST) for digit in several(digits, name))
    return coordinates(cell, "a cell of candidates"), allowed
