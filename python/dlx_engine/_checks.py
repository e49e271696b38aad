"""Checks of the arguments that several modules take."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")

Times: TypeAlias = int | tuple[int, int | None] | range
"""How often: exactly, from the least to the most (None for no most), or as a range."""

MOST_TIMES = 2**32 - 1
"""As an upper bound, it means none."""


def whole(value: Any, name: str, least: int = 0, most: int = 2**64 - 1) -> int:
    """The value as an int within the bounds."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an int, not {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def optional_seed(seed: int | None) -> int | None:
    return None if seed is None else whole(seed, "seed")


def several(values: Iterable[T], name: str) -> list[T]:
    """The values in a list. Text is refused, since its letters are seldom what was meant."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list, tuple or set, not {values!r}")
    return list(values)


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
    if isinstance(times, range) and times.step == 1:
        least, most = times.start, times.stop - 1
    elif isinstance(times, tuple | list) and len(times) == 2:
        least, most = times
    elif hasattr(times, "__index__"):
        least = most = times
    else:
        raise TypeError(f"{name} must be an int, (least, most) or a range, not {times!r}")
    least = whole(least, name, most=MOST_TIMES)
    most = MOST_TIMES if most is None else whole(most, name, most=MOST_TIMES)
    if least > most:
        raise ValueError(f"{name}: the least, {least}, is above the most, {most}")
    return least, most


def square(rows: Any, name: str, check: Callable[[Any, str], T]) -> list[list[T]]:
    """The rows of a square, with each cell passed through `check` along with a name for it."""
    rows = several(rows.to_numpy() if hasattr(rows, "to_numpy") else rows, name)
    checked = []
    for at, row in enumerate(rows):
        cells = several(row, f"row {at} of {name}")
        if len(cells) != len(rows):
            raise ValueError(f"{name} has {len(rows)} rows, but row {at} has {len(cells)} cells")
        checked.append([check(cell, f"cell {(at, column)}") for column, cell in enumerate(cells)])
    return checked


def coordinates(cell: Any, name: str, lengths: tuple[int, ...] = (2,)) -> tuple[int, ...]:
    """A tuple of whole numbers, of one of these lengths."""
    numbers = tuple(whole(it, f"{name} {cell!r}", most=2**31) for it in several(cell, name))
    if len(numbers) not in lengths:
        expected = " or ".join(map(str, lengths))
        raise ValueError(f"{name} must have {expected} numbers, not {cell!r}")
    return numbers
