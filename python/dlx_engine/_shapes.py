"""Boards and pieces, from a size, a drawing, a mask or cells to what the native module takes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from ._checks import cells_of, coordinates, in_order, refuse_axes, rows_of
from ._values import is_bool, is_empty, scalar

Cell: TypeAlias = tuple[int, ...]
"""A row and a column, and in three dimensions a layer."""

ORIGIN: Cell = (0, 0, 0)


def outline(shape: Any, name: str) -> str | list[Cell]:
    """The text of a size or a drawing, or else the cells."""
    if isinstance(shape, str):
        return shape
    refuse_axes(shape, name)
    rows = rows_of(shape, name)
    if rows and not isinstance(scalar(rows[0]), Iterable):
        size = in_order(shape if isinstance(shape, set | frozenset) else rows, name)
        return "x".join(map(str, coordinates(size, f"the size of {name}", (2, 3))))
    rows = [row if isinstance(row, tuple) else in_order(row, f"a row of {name}") for row in rows]
    if _is_mask(rows, name):
        return [(*cell, 0)[:3] for cell, mark in _marks(rows) if not is_empty(mark) and mark]
    return places(rows, name)


def places(cells: Any, name: str) -> list[Cell]:
    """Cells with three coordinates each."""
    padded = [(*cell, 0)[:3] for cell in cells_of(cells, name, (2, 3), least=-(2**31))]
    if len(set(padded)) < len(padded):
        raise ValueError(f"{name} has a cell twice; for a mask, give bools")
    return padded


def origin(shape: str | list[Cell]) -> Cell:
    """The cell to count from, so that no coordinate is negative."""
    return ORIGIN if isinstance(shape, str) else tuple(map(min, zip(ORIGIN, *shape, strict=True)))


def moved(shape: Any, start: Cell) -> Any:
    """The shape with its cells counted from `start`."""
    if isinstance(shape, str):
        return shape
    return [tuple(at - first for at, first in zip(cell, start, strict=True)) for cell in shape]


def _marks(rows: Any, start: Cell = ()) -> Iterator[tuple[Cell, Any]]:
    """The values in rows, or in rows of layers, each with its place."""
    for at, value in enumerate(map(scalar, rows)):
        is_nested = isinstance(value, Iterable) and not isinstance(value, str) and len(start) < 2
        if is_nested and not is_empty(value):
            yield from _marks(value, (*start, at))
        else:
            yield (*start, at), value


def _is_mask(rows: list[Any], name: str) -> bool:
    """Whether the rows are a mask, and not cells. It raises if they could be either."""
    marks = [mark for _, mark in _marks(rows)]
    if not marks or not all(is_empty(mark) or mark in (0, 1) for mark in marks):
        return False
    widths = set(map(len, rows))
    are_numbers = len(marks) == sum(map(len, rows)) and not any(
        is_bool(mark) or is_empty(mark) for mark in marks
    )
    if are_numbers and widths <= {2, 3}:
        if all(isinstance(row, tuple) for row in rows):
            return False
        if len(widths) > 1 or len({tuple(row) for row in rows}) == len(rows):
            raise ValueError(
                f"{name} may be a mask of 0s and 1s, or cells; "
                "give a mask as bools, or each cell as a tuple"
            )
    return True
