"""The keywords that say which solutions count, and how to search for the best."""

from __future__ import annotations

import numbers
import warnings
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any, TypeAlias

from ._answers import Solution
from ._by_label import Labels
from ._checks import optional_seed
from ._search import Settings
from ._values import is_bool, scalar

Guidance: TypeAlias = tuple[list[int] | None, float | None, int | None, bool]
"""The start, the gap, the seed, and whether the native module is to keep improvements."""

_KEYS_NAMED = 5


class WhatIfs(Settings, total=False):
    """The keywords of every question about a `Problem`."""

    take: Iterable[Any] | None
    """Only the solutions that have all these options count. A mask of bools will do too."""
    without: Iterable[Any] | None
    """Only the solutions that have none of these options count."""


class Controls(WhatIfs, total=False):
    """The keywords of a search for the best."""

    start: Iterable[Any] | None
    """Options to begin from. They may be a part of a solution, break rules, or no longer exist."""
    seed: int | None
    """Each gives another run of the heuristics."""
    improving: Callable[[Solution[Any]], object] | None
    """Called with each better solution, on your thread. An exception from it ends the search."""


def guidance(controls: Controls, gap: Any, labels: Labels) -> Guidance:
    """Checks the start, the gap and the seed, and takes them out of the keywords."""
    start, improving = controls.pop("start", None), controls.get("improving")
    if improving is not None and not callable(improving):
        raise TypeError(f"improving must be callable, not {improving!r}")
    gone: list[Any] = []
    positions = None if start is None else labels.chosen(start, "start", gone)
    if gone:
        names = ", ".join(map(repr, gone[:_KEYS_NAMED])) + ", …" * (len(gone) > _KEYS_NAMED)
        warnings.warn(f"start: these are no options, so they are left out: {names}", stacklevel=4)
    seed = optional_seed(controls.pop("seed", None))
    return positions, None if gap is None else _share(gap), seed, improving is not None


def _share(gap: Any) -> float:
    gap = scalar(gap)
    if is_bool(gap) or not isinstance(gap, numbers.Real | Decimal):
        raise TypeError(f"gap must be a number, such as 0.01 for 1%, not {gap!r}")
    if not 0 <= float(gap) < 1:
        raise ValueError(f"gap must be from 0 and below 1, such as 0.01 for 1%, not {gap!r}")
    return float(gap)
