"""Checks of the arguments that several modules take."""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Callable, Hashable, Iterable
from decimal import Decimal
from typing import Any, TypeAlias, TypeVar

from ._values import amount, is_array, is_bool, is_frame, is_missing, scalar, unfloated

T = TypeVar("T")

Times: TypeAlias = int | tuple[int, int | None] | range
"""How often: exactly, from the least to the most (None for no most), or as a range."""

Penalties: TypeAlias = tuple[int | float | Decimal | None, int | float | Decimal | None]
"""What each unit below an item's bounds costs, and each unit above. None is a hard side."""

MOST_TIMES = 2**32 - 1
"""As an upper bound, it means none."""


def whole(value: Any, name: str, least: int = 0, most: int = 2**64 - 1) -> int:
    """The value as an int within the bounds."""
    try:
        number = value if type(value) is int else _integer(unfloated(scalar(value)))
    except TypeError:
        raise TypeError(f"{name} must be an int, not {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def _integer(value: Any) -> int:
    if is_bool(value):
        raise TypeError
    return operator.index(value)


def flag(value: Any, name: str) -> bool:
    """The value as a bool. Text and NaN are refused, since "no" and NaN are both true."""
    value = scalar(value)
    if value is not None and not is_bool(value) and not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def optional_seed(seed: int | None) -> int | None:
    return None if seed is None else whole(seed, "seed")


def several(values: Iterable[T], name: str) -> list[T]:
    """The values in a list. Text and frames are refused: they give their letters and headings."""
    if type(values) is list or type(values) is tuple:
        return list(values)
    if is_frame(values):
        raise TypeError(f"{name} must be a list or one column, not a whole frame")
    values = scalar(values)
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list, tuple or set, not {values!r}")
    return list(values)


def in_order(values: Iterable[T], name: str) -> list[T]:
    """The values in a list, where their positions matter."""
    if isinstance(values, set | frozenset):
        raise TypeError(f"{name} must be a list, since a set has no order")
    if isinstance(values, dict):
        raise TypeError(f"{name} must be a list, not a dict")
    return several(values, name)


def rows_of(table: Any, name: str) -> list[Any]:
    """The rows of a frame, of an array, of a sparse matrix or of a list."""
    if is_frame(table):
        table = table.to_numpy()
    elif hasattr(table, "toarray"):
        table = table.toarray()
    return several(table.tolist() if is_array(table) else table, name)


def hashable(values: Iterable[Hashable], name: str) -> list[Hashable]:
    """The values in a list, all of which can be keys of a dict."""
    listed = several(values, name)
    for value in listed:
        try:
            hash(value)
        except TypeError:
            raise TypeError(f"{name}: {value!r} is not hashable") from None
    return listed


def bounds(times: Any, name: str) -> tuple[int, int]:
    """The least and the most of a `Times`."""
    times = unfloated(scalar(times))
    if is_array(times):
        times = times.tolist()
    if isinstance(times, range) and times.step == 1:
        least, most = times.start, times.stop - 1
    elif isinstance(times, tuple | list) and len(times) == 2:
        least, most = times
    elif hasattr(times, "__index__"):
        least = most = times
    else:
        raise TypeError(f"{name} must be an int, (least, most) or a range, not {times!r}")
    least = whole(least, name, most=MOST_TIMES)
    is_open = most is None or (isinstance(most, numbers.Real) and float(most) == math.inf)
    most = MOST_TIMES if is_open else whole(most, name, most=MOST_TIMES)
    if least > most:
        raise ValueError(f"{name}: the least, {least}, is above the most, {most}")
    return least, most


def penalties(pair: Any, name: str) -> Penalties:
    """A pair of numbers from 0, or of None."""
    if not isinstance(pair, tuple) or len(pair) != 2:
        raise TypeError(f"{name} must be (below, above), with None for a hard side, not {pair!r}")
    for side in pair:
        if side is not None and (is_bool(side) or not isinstance(side, numbers.Real | Decimal)):
            raise TypeError(f"{name}: a penalty is a number or None, not {side!r}")
        if side is not None and (is_missing(side) or side < 0):
            raise ValueError(f"{name}: a penalty is a number from 0, not {side!r}")
    return amount(pair[0]), amount(pair[1])


def square(rows: Any, name: str, check: Callable[[Any, str], T]) -> list[list[T]]:
    """The rows of a square, with each cell passed through `check` along with a name for it."""
    rows = rows_of(rows, name)
    checked = []
    for at, row in enumerate(rows):
        cells = in_order(row, f"row {at} of {name}")
        if len(cells) != len(rows):
            raise ValueError(f"{name} has {len(rows)} rows, but row {at} has {len(cells)} cells")
        checked.append([check(cell, f"cell {(at, column)}") for column, cell in enumerate(cells)])
    return checked


def cells_of(
    cells: Any, name: str, lengths: tuple[int, ...] = (2,), least: int = 0
) -> list[tuple[int, ...]]:
    """The coordinates of each cell."""
    refuse_axes(cells, name)
    return [coordinates(cell, f"a cell of {name}", lengths, least) for cell in rows_of(cells, name)]


def refuse_axes(cells: Any, name: str) -> None:
    if (
        isinstance(cells, tuple)
        and len(cells) in (2, 3)
        and all(is_array(scalar(it)) for it in cells)
    ):
        raise ValueError(
            f"{name}: a tuple of arrays may be rows, or the axes from np.where; "
            "give each cell as a tuple, as zip(*axes) does"
        )


def coordinates(
    cell: Any, name: str, lengths: tuple[int, ...] = (2,), least: int = 0
) -> tuple[int, ...]:
    """A tuple of whole numbers, of one of these lengths."""
    place = tuple(whole(it, f"{name} {cell!r}", least, 2**31) for it in in_order(cell, name))
    if len(place) not in lengths:
        expected = " or ".join(map(str, lengths))
        raise ValueError(f"{name} must have {expected} numbers, not {cell!r}")
    return place
