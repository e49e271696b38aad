"""Bounds and penalties as the native reader takes them: by name, and as exact digits."""

from __future__ import annotations

import math
import numbers
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from ._checks import MOST_TIMES, bounds, penalties
from ._values import is_array, is_bool, scalar


def settings(
    times: Iterable[tuple[str, Any]], soft: Iterable[tuple[str, Any]], **given: Any
) -> dict[str, Any]:
    """The keywords for the native reader. A rule with an empty name is for every item."""
    return {
        "times": [(name, *_amounts(it)) for name, it in times],
        "soft": [(name, *map(_digits, penalties(pair, "soft"))) for name, pair in soft],
        **given,
    }


def _digits(number: Any) -> str | None:
    return None if number is None else str(number)


def _amounts(times: Any) -> tuple[str, str | None]:
    """The least and the most. Unlike those of `Problem`, they may be decimal."""
    times = scalar(times)
    sides = list(times) if isinstance(times, tuple | list) or is_array(times) else [times] * 2
    if len(sides) != 2 or not any(map(_is_fraction, sides)):
        least, most = bounds(times, "times")
        return str(least), None if most == MOST_TIMES else str(most)
    if not 0 <= sides[0] <= (math.inf if sides[1] is None else sides[1]):
        raise ValueError(f"times must rise from 0 or more, and {times!r} does not")
    return str(sides[0]), None if sides[1] == math.inf else _digits(sides[1])


def _is_fraction(side: Any) -> bool:
    is_number = isinstance(side, numbers.Real | Decimal) and not is_bool(side)
    return is_number and math.isfinite(side) and side != int(side)
