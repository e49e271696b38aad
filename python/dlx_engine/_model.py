"""A problem's options and items, between the caller's values and the engine's positions."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Iterable, Iterator
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias, final

from . import _native
from ._answers import Solution
from ._checks import bounds, hashable, several

Declared: TypeAlias = dict[Hashable, tuple[int, int] | None]
"""Items with the least and most times that they are covered; None for a secondary item."""

ONCE = (1, 1)


@final
@dataclass(frozen=True, slots=True)
class Coloured:
    """A secondary item in a colour. Options that agree on the colour may share the item."""

    item: Hashable
    colour: Hashable


class Model:
    """The engine's cover, with the caller's values for its options, items and colours."""

    def __init__(
        self,
        cover: _native.Cover,
        keys: list[Any] | None,
        items: dict[Hashable, int],
        colours: Iterable[Hashable],
    ) -> None:
        self.cover = cover
        self.keys = keys
        """None if the options go by their positions."""
        self.items = items
        self.colours = colours
        self.naming = keys, Solution
        """What the native module needs to make solutions."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (self.options, self.keys, self.declared(), self.cover.costs())

    @cached_property
    def options(self) -> list[tuple[Hashable, ...]]:
        return self.cover.options(list(self.items), list(self.colours), Coloured)

    @cached_property
    def _positions(self) -> dict[Hashable, int]:
        return {key: position for position, key in enumerate(self.all_keys())}

    def declared(self) -> Declared:
        return dict(zip(self.items, self.cover.times(), strict=True))

    def all_keys(self) -> list[Any] | range:
        return range(len(self.cover)) if self.keys is None else self.keys

    def position(self, key: Any, name: str) -> int:
        """The position of the option that the argument `name` asks for."""
        try:
            if self.keys is not None:
                return self._positions[key]
            return range(len(self.cover)).index(operator.index(key))
        except (KeyError, TypeError, ValueError):
            raise ValueError(f"{name}: there is no option {key!r}") from None

    def positions(self, keys: Iterable[Any] | None, name: str) -> list[int]:
        return [] if keys is None else [self.position(key, name) for key in several(keys, name)]

    def set_costs(self, costs: Any) -> None:
        if hasattr(costs, "keys"):
            listed: list[Any] = [0] * len(self.cover)
            for key, cost in _pairs(costs, "costs"):
                listed[self.position(key, "costs")] = cost
        elif isinstance(costs, AbstractSet) and not hasattr(costs, "mapping"):
            raise TypeError("costs must be a list or a dict, since a set has no order")
        else:
            listed = several(costs, "costs")
        self.cover = self.cover.with_costs(listed, self.keys)


def build(
    options: Any, primary: Any, secondary: Any, times: Any, costs: Any
) -> tuple[Model, int | None]:
    """The model of `Problem`'s arguments, and the first option that has no primary item."""
    keys = None
    if type(options) is not list:
        keys, options = _keys_and_options(options)
    if primary is None and secondary is None and times is None:
        declared: Declared = {}
        others: tuple[int, int] | None = ONCE
    else:
        declared, others = _declare(primary, secondary, times)
    cover, items, colours, useless = _native.build(options, keys, declared, others, Coloured)
    model = Model(cover, keys, items, colours)
    if costs is not None:
        model.set_costs(costs)
    return model, useless


def _rebuild(options: Any, keys: list[Any] | None, declared: Declared, costs: Any) -> Model:
    """Pickles name this function, so its name and arguments must stay as they are."""
    cover, items, colours, _ = _native.build(options, keys, declared, None, Coloured)
    return Model(cover if costs is None else cover.with_costs(costs, keys), keys, items, colours)


def _keys_and_options(options: Any) -> tuple[list[Any] | None, Iterable[Any]]:
    if hasattr(options, "columns") or hasattr(options, "tocsr"):
        raise TypeError("options must be a list or a dict; for a 0/1 matrix, use from_matrix")
    if hasattr(options, "keys"):
        keyed = options if isinstance(options, dict) else dict(_pairs(options, "options"))
        return list(keyed), list(keyed.values())
    if isinstance(options, set | frozenset):
        raise TypeError("options must be a list or a dict, since a set has no positions")
    if isinstance(options, str | bytes) or not isinstance(options, Iterable):
        raise TypeError(f"options must be a list or a dict, not {options!r}")
    return None, options


def _pairs(mapping: Any, name: str) -> Iterator[tuple[Any, Any]]:
    """The keys and values of a dict, or of a pandas series, whose labels may repeat."""
    seen = set()
    for key, value in mapping.items():
        if key in seen:
            raise ValueError(f"{name} has {key!r} twice")
        seen.add(key)
        yield key, value


def _declare(primary: Any, secondary: Any, times: Any) -> tuple[Declared, tuple[int, int] | None]:
    """The items that the arguments name, and the times of any other; None if there may be none."""
    is_by_item = hasattr(times, "keys")
    usual = ONCE if times is None or is_by_item else bounds(times, "times")
    declared: Declared = {}
    if primary is not None:
        declared = dict.fromkeys(hashable(primary, "primary"), usual)
    if is_by_item:
        for item, own in _pairs(times, "times"):
            if primary is not None and item not in declared:
                raise ValueError(f"times: item {item!r} is not primary")
            declared[item] = bounds(own, f"times of item {item!r}")
    for item in [] if secondary is None else hashable(secondary, "secondary"):
        if declared.setdefault(item, None) is not None:
            clash = "primary" if primary is not None else "times"
            raise ValueError(f"item {item!r} is in both {clash} and secondary")
    return declared, usual if primary is None else None
