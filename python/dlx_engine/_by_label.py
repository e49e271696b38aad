"""Arguments that say something of each option or column: costs, choices and masks."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from ._checks import in_order, several
from ._values import amount, is_array, is_bool, is_series, scalar


@dataclass(frozen=True)
class Labels:
    """What the options, or the columns of a matrix, are called."""

    kind: str
    """The word for one of them."""
    keys: Sequence[Any]
    """A range if they go by their positions."""
    are_from_pandas: bool = False

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        return {key: position for position, key in enumerate(self.keys)}

    @cached_property
    def _has_bools(self) -> bool:
        return not isinstance(self.keys, range) and any(map(is_bool, self.keys))

    def position(self, key: Any, name: str) -> int:
        """The position of the one that the argument `name` asks for."""
        key = scalar(key)
        try:
            if type(key) is int or not is_bool(key) or self._has_bools:
                if isinstance(self.keys, range):
                    return self.keys.index(operator.index(key))
                return self._positions[key]
        except (KeyError, TypeError, ValueError):
            pass
        raise ValueError(f"{name}: there is no {self.kind} {key!r}")

    def chosen(self, choice: Any, name: str, gone: list[Any] | None = None) -> list[int]:
        """The positions of some keys, or of the true places of a mask.

        A key that is unknown is an error, unless it can be added to `gone`.
        """
        if choice is None:
            return []
        if isinstance(choice, Mapping) and all(map(is_bool, choice.values())):
            if gone is not None:
                return self._known([key for key, mark in choice.items() if mark], name, gone)
            marks = {self.position(key, name): mark for key, mark in choice.items()}
            return [position for position, mark in marks.items() if mark]
        listed = several(choice, name)
        has_dtype = hasattr(choice, "dtype")
        if listed and all(map(is_bool, listed)) and (has_dtype or not self._has_bools):
            mask = self._aligned(choice if has_dtype else listed, name)
            if len(mask) != len(self.keys):
                raise ValueError(f"{name}: a mask of {len(mask)} for {len(self.keys)} {self.kind}s")
            return [position for position, mark in enumerate(mask) if mark]
        positions = self._known(listed, name, gone)
        if len(positions) == len(self.keys) > len(set(positions)) and set(listed) <= {0, 1}:
            raise ValueError(
                f"{name} may be a mask of 0s and 1s, or may name 0 and 1; "
                f"give a mask as bools, or name each {self.kind} once"
            )
        return positions

    def _known(self, keys: list[Any], name: str, gone: list[Any] | None) -> list[int]:
        positions = []
        for key in keys:
            try:
                positions.append(self.position(key, name))
            except ValueError:
                if gone is None:
                    raise
                gone.append(key)
        return positions

    def costs(self, costs: Any) -> list[Any]:
        """A cost for each, in their order."""
        if hasattr(costs, "keys") and not is_series(costs) and not hasattr(costs, "columns"):
            listed: list[Any] = [0] * len(self.keys)
            for key, cost in pairs(costs, "costs"):
                listed[self.position(key, "costs")] = cost
        else:
            listed = self._aligned(costs, "costs")
        is_plain = set(map(type, listed)) <= {int, float, Decimal}
        return listed if is_plain else list(map(amount, listed))

    def _aligned(self, values: Any, name: str) -> list[Any]:
        """Values by position, or those of a series by label."""
        if not is_series(values):
            return _elements(values, name)
        listed, labels = _elements(values.to_numpy(), name), values.index.tolist()
        if len(labels) != len(self.keys):
            raise ValueError(
                f"{name}: a series of {len(labels)} for {len(self.keys)} {self.kind}s; "
                "it needs a value for each"
            )
        try:
            positions = [self.position(label, name) for label in labels]
        except ValueError as error:
            raise ValueError(
                f"{error}; to pair a series by position, give its to_numpy()"
            ) from None
        if positions == list(range(len(positions))):
            return listed
        if len(set(positions)) < len(positions):
            raise ValueError(f"{name}: the series has a label twice")
        # Numbers that are left over from sorting a frame need not be the caller's keys.
        may_be_left_over = all(type(label) is int for label in labels) and (
            isinstance(self.keys, range) or values.index.name is None
        )
        if may_be_left_over and not self.are_from_pandas:
            raise ValueError(
                f"{name}: the series' labels are in another order than the {self.kind}s; "
                "give its to_numpy() to pair them by position, or its to_dict() by label"
            )
        by_position = dict(zip(positions, listed, strict=True))
        return [by_position[position] for position in range(len(listed))]


def pairs(mapping: Any, name: str) -> Iterator[tuple[Any, Any]]:
    """The keys and values of a dict, or of a pandas series, whose labels may repeat."""
    if hasattr(mapping, "columns") or not hasattr(mapping, "items"):
        raise TypeError(f"{name} must be a dict or a series, not a {type(mapping).__name__}")
    seen = set()
    for key, value in mapping.items():
        if key in seen:
            raise ValueError(f"{name} has {key!r} twice")
        seen.add(key)
        yield key, value


def _elements(values: Iterable[Any], name: str) -> list[Any]:
    """A list in which a float32 is still one: as a Python float, it would gain false digits."""
    array: Any = values
    if hasattr(array, "to_numpy") and not hasattr(array, "columns"):
        array = array.to_numpy()
    if is_array(array) and array.ndim == 1 and (array.dtype.kind in "biu" or array.dtype == float):
        array = array.tolist()
    return in_order(array, name)
