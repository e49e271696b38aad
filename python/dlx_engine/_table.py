"""A data frame whose cells name items."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple

from ._by_label import pairs
from ._checks import hashable
from ._frames import Frame, by_name, model_of, name_of, with_costs
from ._model import ItemRules, Model
from ._search import Deadline
from ._settings import settings
from ._values import is_frame


class Layout(NamedTuple):
    """The arguments of `from_table` that say what its columns are."""

    items: Any
    options: Any
    split: Any
    weights: Any
    costs: Any
    exact_names: bool


def read(data: Any, layout: Layout, rules: ItemRules, deadline: Deadline) -> Model:
    if not is_frame(data):
        raise TypeError(f"expected a pandas frame, not a {type(data).__name__}")
    frame = Frame.of_pandas(data)
    naming = _listed(layout.items, "items")
    if layout.split is None:
        _refuse_tuples(data, naming)
    names = _Names(frame.headings, has_several=len(naming) > 1)
    soft = list(names.rules(rules.soft, "soft"))
    given = settings(
        names.rules(rules.times, "times"),
        soft,
        items=[names.column(column) for column in naming],
        options=None if layout.options is None else names.column(layout.options),
        costs=None if layout.costs is None else names.column(layout.costs),
        split="none" if layout.split is False else layout.split,
        weights=names.weighings(layout.weights),
        secondary=[names.item(key) for key in _listed(rules.secondary, "secondary")],
        exact_names=layout.exact_names,
    )
    found = frame.read(given, deadline)
    keys = frame.rows if layout.options is None else data[layout.options].tolist()
    keys = [keys[row] for row in found["rows"]]
    if len(set(keys)) < len(keys):
        [(key, _)] = Counter(keys).most_common(1)
        raise ValueError(f"two rows have the label {key!r}; reset the index, or give options=")
    model = model_of(found, keys, _items(found, data, naming), is_pandas=True)
    costs = [] if layout.costs is None else data[layout.costs].tolist()
    with_costs(model, None, [*costs, *(side for _, pair in soft for side in pair)], deadline)
    return model


class _Names(NamedTuple):
    """The reader's names for what the arguments name."""

    headings: Any
    has_several: bool
    """With several columns of items, each item's name starts with its column's."""

    def column(self, label: Hashable) -> str:
        if self.headings.count(label) != 1:
            raise ValueError(f"the frame must have one column {label!r}")
        return name_of(label)

    def item(self, key: Any) -> str:
        if (
            self.has_several
            and isinstance(key, tuple)
            and len(key) == 2
            and key not in self.headings
        ):
            return f"{name_of(key[0])}={name_of(key[1])}"
        return name_of(key)

    def weighings(self, weights: Any) -> list[str]:
        if isinstance(weights, Mapping):
            return [f"{self.column(items)}={self.column(it)}" for items, it in weights.items()]
        return [self.column(column) for column in _listed(weights, "weights")]

    def rules(self, rule: Any, name: str) -> Iterator[tuple[str, Any]]:
        """A rule by item or by column. A column's rule may itself be by its values."""
        if not hasattr(rule, "keys"):
            yield from [] if rule is None else [("", rule)]
            return
        for key, own in pairs(rule, name):
            if not hasattr(own, "keys"):
                yield self.item(key), own
                continue
            prefix = f"{self.column(key)}=" if self.has_several else ""
            yield from ((prefix + name_of(value), it) for value, it in pairs(own, name))


def _items(found: dict[str, Any], data: Any, naming: list[Hashable]) -> Iterator[Hashable]:
    """Each item as the frame has it: a number stays a number, and a date a date."""
    values = {column: by_name(data[column].tolist()) for column in naming}
    headings = data.columns.tolist()
    for name, at in zip(found["items"], found["columns"], strict=True):
        column = headings[at]
        if column not in values:
            yield column
        elif len(naming) == 1:
            yield values[column].get(name, name)
        else:
            text = name[len(name_of(column)) + 1 :]
            yield column, values[column].get(text, text)


def _refuse_tuples(data: Any, naming: list[Hashable]) -> None:
    for column in (column for column in naming if list(data.columns).count(column) == 1):
        if tuple in set(map(type, data[column].tolist())):
            raise ValueError(
                f"column {column!r}: a tuple may be one item or several; "
                "give a list, or split=False"
            )


def _listed(columns: Any, name: str) -> list[Hashable]:
    if columns is None:
        return []
    return [columns] if isinstance(columns, str | int) else hashable(columns, name)
