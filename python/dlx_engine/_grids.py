"""From the caller's digits, text and rules to the native Sudoku grid."""

from __future__ import annotations

import io
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias, TypedDict

from . import _native
from ._by_label import pairs
from ._checks import cells_of, coordinates, flag, in_order, rows_of, several, square, whole
from ._files import opened, pass_on
from ._search import Deadline
from ._values import is_empty, scalar, unfloated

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
    if isinstance(digits, str):
        return _from_text(digits, rules)
    listed = rows_of(digits, "the grid")
    if listed and all(isinstance(row, str) for row in listed):
        return _from_text("\n".join(listed), rules)
    rows = square(listed, "the grid", _digit)
    if any(isinstance(cell, str) for row in rows for cell in row):
        # The reader knows what each symbol means. A 0 may be one, so an empty cell is a dot.
        lines = (",".join("." if cell is None else str(cell) for cell in row) for row in rows)
        return _from_text("\n".join(lines), {**rules, "size": rules.get("size") or len(rows)})
    size, box, symbols = _layout(rules)
    flat = bytes(digit or 0 for row in rows for digit in row)
    return _native.Grid(flat, (size or len(rows), box, symbols), _variant(rules))


def from_file(
    file: Any, rules: Rules, depth: int, encoding: str | None = None
) -> list[_native.Grid]:
    """The grids of a file, with `rules` added to their own. Warnings point `depth` calls up."""
    layout, variant = _layout(rules), _variant(rules)
    with opened(file, encoding) as (name, next_chunk):
        grids, doubts = _native.read_grids(name, next_chunk, layout, variant, encoding, None)
    pass_on(doubts, depth)
    return [grid.with_variant(variant) for grid in grids] if any(variant) else grids


def _from_text(text: str, rules: Rules) -> _native.Grid:
    """The one grid in a text."""
    grids = from_file(io.StringIO(text), rules, depth=4)
    if len(grids) != 1:
        raise ValueError(f"the text has {len(grids)} puzzles; for many, use read_sudokus")
    return grids[0]


def from_lines(puzzles: list[Any], deadline: Deadline) -> list[_native.Grid] | None:
    """The grids, if each puzzle is a sound line of text. One reading of them all is far faster."""
    if not all(isinstance(puzzle, str) for puzzle in puzzles):
        return None
    lines = [puzzle.strip() for puzzle in puzzles]
    text = "\n".join(lines)
    if text.count("\n") >= len(lines) or len(set(map(len, lines))) != 1:
        return None
    try:
        with opened(io.StringIO(text)) as (name, next_chunk):
            layout, variant = _layout({}), _variant({})
            grids, doubts = _native.read_grids(name, next_chunk, layout, variant, None, deadline)
    except ValueError:
        return None
    return grids if len(grids) == len(lines) and not doubts else None


def _digit(value: Any, name: str) -> Any:
    """A number, a symbol, or None for an empty cell."""
    if type(value) is not int and is_empty(value := scalar(value)):
        return None
    return value.strip() if isinstance(value, str) else whole(value, name, most=LARGEST)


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
    regions, cages, marks = rules.get("regions"), rules.get("cages"), rules.get("candidates")
    return (
        flag(rules.get("diagonal"), "diagonal"),
        None if regions is None else _labels(regions),
        [] if cages is None else [_cage(cage) for cage in several(cages, "cages")],
        [] if marks is None else [_pencilmark(*marked) for marked in pairs(marks, "candidates")],
    )


def _labels(regions: Any) -> list[str]:
    rows = [regions] if isinstance(regions, str) else rows_of(regions, "regions")
    labels: list[Any] = []
    for row in rows:
        labels += (
            "".join(row.split()) if isinstance(row, str) else in_order(row, "a row of regions")
        )
    if any(map(is_empty, labels)):
        raise ValueError("regions has an empty cell")
    return [str(unfloated(label)) for label in labels]


def _cage(cage: Any) -> tuple[int, list[tuple[int, ...]]]:
    if not isinstance(cage, tuple | list) or len(cage) != 2:
        raise TypeError(f"a cage is (sum, cells), not {cage!r}")
    cells = cells_of(cage[1], "a cage")
    return whole(cage[0], "a cage's sum", most=2**32 - 1), cells


def _pencilmark(cell: Any, digits: Any) -> tuple[tuple[int, ...], bytes]:
    name = f"the candidates of {cell!r}"
    allowed = bytes(whole(digit, name, 1, LARGEST) for digit in several(digits, name))
    return coordinates(cell, "a cell of candidates"), allowed
