"""A problem's options and items, between the caller's values and the engine's positions."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias, final

from . import _native
from ._answers import Solution
from ._by_label import Labels, pairs
from ._checks import bounds, hashable, penalties, whole
from ._search import Deadline, check_time
from ._values import has_missing, is_array, is_bool, is_series

Declared: TypeAlias = dict[Hashable, tuple[int, int] | None]
"""Items with the least and most times that they are covered; None for a secondary item."""

ONCE = (1, 1)
MOST_WEIGHT = 2**31 - 1


@final
@dataclass(frozen=True, slots=True)
class Coloured:
    """A secondary item in a colour. Options that agree on the colour may share the item."""

    item: Hashable
    colour: Hashable


@final
@dataclass(frozen=True, slots=True)
class Weighted:
    """So many units of a primary item, whose `times` are then bounds on the sum."""

    item: Hashable
    weight: int

    def __post_init__(self) -> None:
        if type(self.weight) is not int or not 1 <= self.weight <= MOST_WEIGHT:
            weight = whole(self.weight, f"the weight of item {self.item!r}", 1, MOST_WEIGHT)
            object.__setattr__(self, "weight", weight)


_CLASSES = Coloured, Weighted


class Model:
    """The engine's cover, with the caller's values for its options, items and colours."""

    def __init__(
        self,
        cover: _native.Cover,
        keys: list[Any] | None,
        items: dict[Hashable, int],
        colours: Iterable[Hashable],
        are_from_pandas: bool = False,
    ) -> None:
        self.cover = cover
        self.keys = keys
        """None if the options go by their positions."""
        self.labels = Labels("option", self.all_keys(), are_from_pandas)
        self.items = items
        self.colours = colours
        self.naming = keys, list(items), Solution
        """What the native module needs to make solutions."""

    def __reduce__(self) -> tuple[Any, ...]:
        costs, are_from_pandas = self.cover.costs(), self.labels.are_from_pandas
        parts = self.options, self.keys, self.declared(), costs, are_from_pandas
        return _rebuild, (*parts, self.cover.soft_rules(), self.cover.steps())

    @cached_property
    def options(self) -> list[tuple[Hashable, ...]]:
        return self.cover.options(list(self.items), list(self.colours), _CLASSES)

    def declared(self) -> Declared:
        return dict(zip(self.items, self.cover.times(), strict=True))

    def all_keys(self) -> list[Any] | range:
        return range(len(self.cover)) if self.keys is None else self.keys

    def check_gains(self, maximise: bool, without: list[int]) -> None:
        """Refuses to rank solutions if a gain is lost, since that was hardly meant."""
        gain, ruled_out = 1 if maximise else -1, set(without)
        for position, sign in self.cover.useless_options():
            if sign == gain and position not in ruled_out:
                raise ValueError(
                    f"option {self.all_keys()[position]!r} would improve the total, but has no "
                    "primary item, and so is in no solution; give it an item whose times are "
                    "(0, 1), or drop it with without="
                )


class ItemRules(NamedTuple):
    """The arguments of `Problem` that are about its items."""

    primary: Any
    secondary: Any
    times: Any
    soft: Any


def of_options(options: Any, rules: ItemRules, costs: Any, deadline: Deadline) -> Model:
    """The model of `Problem`'s arguments."""
    keys, listed = (None, options) if type(options) is list else _keys_and_options(options)
    return build(listed, keys, is_series(options), rules, costs, deadline)


def build(
    options: Iterable[Any],
    keys: list[Any] | None,
    are_from_pandas: bool,
    rules: ItemRules,
    costs: Any,
    deadline: Deadline,
) -> Model:
    declared, others = _declare(rules, deadline)
    cover, items, colours = _native.build(options, keys, declared, others, _CLASSES, deadline)
    model = Model(cover, keys, items, colours, are_from_pandas)
    _check_missing(model)
    if declared and rules.primary is None:
        _check_spelling(model, declared)
    if isinstance(rules.times, list) and len(items) - list(declared.values()).count(None) == 2:
        raise ValueError(
            "times may be one for each of the two items, or the least and the most; "
            "give a dict or a tuple"
        )
    check_time(deadline)
    soft_rules = _soft_rules(rules.soft, model)
    if costs is not None or soft_rules:
        listed = model.labels.costs({} if costs is None else costs)
        model.cover = cover.with_costs(listed, soft_rules, keys, deadline)
    for position, _ in cover.useless_options()[:1]:
        key = model.all_keys()[position]
        warnings.warn(f"option {key!r} has no primary item, so it is in no solution", stacklevel=4)
    return model


def _soft_rules(soft: Any, model: Model) -> list[Any]:
    """Each soft item's position, with its penalties."""
    if soft is None:
        return []
    declared = model.declared()
    if not hasattr(soft, "keys"):
        soft = dict.fromkeys((it for it in declared if declared[it]), penalties(soft, "soft"))
    rules = []
    for item, pair in pairs(soft, "soft"):
        if declared.get(item) is None:
            raise ValueError(f"soft: {item!r} is not a primary item")
        rules.append((model.items[item], *penalties(pair, f"soft of item {item!r}")))
    return [rule for rule in rules if rule[1:] != (None, None)]


def _rebuild(
    options: Any,
    keys: list[Any] | None,
    declared: Declared,
    costs: Any,
    are_from_pandas: bool = False,
    soft_rules: Iterable[Any] = (),
    steps: Iterable[tuple[int, int]] = (),
) -> Model:
    """Pickles name this function, so its name must stay, and a new argument needs a default."""
    cover, items, colours = _native.build(options, keys, declared, None, _CLASSES, None)
    if costs is not None:
        cover = cover.with_costs(costs, list(soft_rules), keys, None)
    return Model(cover.with_steps(list(steps)), keys, items, colours, are_from_pandas)


def _keys_and_options(options: Any) -> tuple[list[Any] | None, Iterable[Any]]:
    if hasattr(options, "columns") or hasattr(options, "tocsr"):
        raise TypeError("options must be a list or a dict; for a 0/1 matrix, use from_matrix")
    if hasattr(options, "keys"):
        keyed = options if isinstance(options, dict) else dict(pairs(options, "options"))
        return list(keyed), list(keyed.values())
    if isinstance(options, set | frozenset):
        raise TypeError("options must be a list or a dict, since a set has no positions")
    if isinstance(options, str | bytes) or not isinstance(options, Iterable):
        raise TypeError(f"options must be a list or a dict, not {options!r}")
    if _may_be_matrix(options):
        raise ValueError(
            "an array of 0s and 1s may be a matrix, or lists of items; "
            "for a 0/1 matrix, use from_matrix, and for items, give its tolist()"
        )
    return None, options


def _may_be_matrix(array: Any) -> bool:
    is_table = is_array(array) and array.ndim == 2 and array.size and array.dtype.kind in "biuf"
    return bool(is_table and ((array == 0) | (array == 1)).all())


def _declare(rules: ItemRules, deadline: Deadline) -> tuple[Declared, tuple[int, int] | None]:
    """The items that the arguments name, and the times of any other; None if there may be none."""
    primary, secondary, times, _ = rules
    if is_array(times) and times.ndim:
        raise TypeError("times must be a dict or a series by item, or one value for all items")
    is_by_item = hasattr(times, "keys")
    usual = ONCE if times is None or is_by_item else bounds(times, "times")
    declared: Declared = dict.fromkeys(_items(primary, "primary"), usual)
    if is_by_item:
        for item, own in pairs(times, "times"):
            check_time(deadline)
            if primary is not None and item not in declared:
                raise ValueError(f"times: item {item!r} is not primary")
            declared[item] = bounds(own, f"times of item {item!r}")
    for item in _items(secondary, "secondary"):
        if declared.setdefault(item, None) is not None:
            clash = "primary" if primary is not None else "times"
            raise ValueError(f"item {item!r} is in both {clash} and secondary")
    return declared, usual if primary is None else None


def _items(items: Any, name: str) -> list[Hashable]:
    if items is None:
        return []
    listed = hashable(items, name)
    may_be_mask = hasattr(items, "dtype") or (name == "secondary" and len(listed) > 1)
    if listed and may_be_mask and all(map(is_bool, listed)):
        raise TypeError(f"{name} must list items, and cannot be a mask")
    return listed


def _check_missing(model: Model) -> None:
    """Refuses NaN and its like, which stand for an empty cell and equal nothing."""
    if not has_missing(model.items) and not has_missing(list(model.colours)):
        return
    for key, option in zip(model.all_keys(), model.options, strict=True):
        for entry in option:
            inner = entry.item if isinstance(entry, _CLASSES) else entry
            if has_missing([inner, entry.colour] if type(entry) is Coloured else [inner]):
                raise ValueError(f"option {key!r}: {entry!r} has a missing value; drop it")
    item = next(item for item in model.items if has_missing([item]))
    raise ValueError(f"item {item!r} has a missing value; drop it")


def _check_spelling(model: Model, declared: Declared) -> None:
    """Refuses what looks like a slip, when there is no list of primary items to tell by."""
    items = list(model.items)
    others, unused = items[len(declared) :], [items[at] for at in model.cover.unused_items()]
    for item in unused:
        if declared[item] is not None:
            raise ValueError(f"times: item {item!r} is in no option; if so meant, give primary=")
    if spellings := {_spelling(item): item for item in unused if not isinstance(item, tuple)}:
        for item in others:
            if not isinstance(item, tuple) and (spelling := _spelling(item)) in spellings:
                raise ValueError(
                    f"secondary: item {spellings[spelling]!r} is in no option, but {item!r} is; "
                    "if they are two items, give primary="
                )
    if with_colons := [item for item in others if isinstance(item, str) and ":" in item]:
        secondary = {str(item): item for item, times in declared.items() if times is None}
        for item in with_colons:
            for name, _, colour in (item.partition(":"), item.rpartition(":")):
                if name in secondary:
                    raise ValueError(
                        f"item {item!r} may be a secondary item in a colour; write "
                        f"Coloured({secondary[name]!r}, {colour!r}), or else give primary="
                    )


def _spelling(item: Hashable) -> str:
    return str(item).strip().casefold()
