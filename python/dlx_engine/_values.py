"""Single values as NumPy and pandas hand them out. Neither package is imported here."""

from __future__ import annotations

import itertools
import numbers
import sys
from collections.abc import Collection
from decimal import Decimal
from typing import Any


def is_a(value: object, package: str, name: str) -> bool:
    """Whether the value is of a package's class. If so, the caller has imported that."""
    return isinstance(value, getattr(sys.modules.get(package), name, ()))


def is_frame(value: object) -> bool:
    return is_a(value, "pandas", "DataFrame")


def is_series(value: object) -> bool:
    return is_a(value, "pandas", "Series")


def is_array(value: object) -> bool:
    return is_a(value, "numpy", "ndarray")


def is_bool(value: object) -> bool:
    return isinstance(value, bool) or is_a(value, "numpy", "bool_")


def scalar(value: Any) -> Any:
    """The value, or the one in a 0-d array."""
    return value[()] if getattr(value, "ndim", None) == 0 and is_array(value) else value


def is_missing(value: Any) -> bool:
    """Whether it is NaN, NaT, pandas' NA or a masked element."""
    if isinstance(value, Decimal):
        return value.is_nan()
    if isinstance(value, numbers.Number) or is_a(value, "numpy", "generic"):
        return bool(value != value)  # noqa: PLR0124
    homes = [("pandas", "NA"), ("pandas", "NaT"), ("numpy.ma", "masked")]
    return any(value is getattr(sys.modules.get(home), name, homes) for home, name in homes)


def is_empty(cell: Any) -> bool:
    """Whether a table's cell has nothing in it."""
    return not cell.strip() if isinstance(cell, str) else cell is None or is_missing(cell)


def has_missing(values: Collection[Any]) -> bool:
    """Whether any value is missing, or is a tuple with a missing part."""
    kinds = set(map(type, values))
    if kinds <= {str, int}:
        return False
    if all(issubclass(kind, tuple | frozenset) for kind in kinds):
        return has_missing(list(itertools.chain.from_iterable(values)))
    return any(
        has_missing(value) if isinstance(value, tuple | frozenset) else is_missing(value)
        for value in values
        if not isinstance(value, str | int)
    )


def unfloated(value: Any) -> Any:
    """The int for a float such as 2.0, which is what a column of ints with a gap turns into."""
    is_float = isinstance(value, float) or is_a(value, "numpy", "floating")
    return int(value) if is_float and value.is_integer() else value


def amount(value: Any) -> Any:
    """The int for any kind of integer. A narrow float stays one, since it has its own digits."""
    value = scalar(value)
    is_whole = is_bool(value) or (hasattr(value, "__index__") and not is_array(value))
    return int(value) if is_whole else value
