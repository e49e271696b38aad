"""A data frame whose cells name items."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from ._by_label import pairs
from ._checks import hashable, whole
from ._model import MOST_WEIGHT, ItemRules, Weighted
from ._search import Deadline, check_time
from ._values import is_array, is_empty, is_frame


class Layout(NamedTuple):
    """The arguments of `from_table` that say what its columns are."""

    items: Any
    options: Any
    split: Any
    weights: Any


class Table:
    """The frame's options, each with its rows and its items."""

    def __init__(self, frame: Any, layout: Layout, deadline: Deadline) -> None:
        if not is_frame(frame):
            raise TypeError(f"expected a pandas frame, not a {type(frame).__name__}")
        self.frame, self.split, self.deadline = frame, layout.split, deadline
        self.rows = self._groups(layout.options)
        self.naming = _listed(layout.items, "items")
        self.weights = layout.weights
        if not isinstance(self.weights, Mapping):
            self.weights = {column: column for column in _listed(self.weights, "weights")}
        for column, weights in self.weights.items():
            if (column in self.naming) == (column == weights):
                raise ValueError(f"weights: give {{column of items: its weights}}, not {column!r}")
        self.items: dict[Hashable, dict[Hashable, None]] = {}
        """The items of each column, in their order."""
        self.options: list[dict[Hashable, Hashable]] = [{} for _ in self.rows]
        for column in dict.fromkeys([*self.naming, *self.weights]):
            self._add_items(column)

    def _cells(self, column: Hashable) -> Any:
        if list(self.frame.columns).count(column) != 1:
            raise ValueError(f"the frame must have one column {column!r}")
        return self.frame[column]

    def _fault(self, row: int, column: Hashable, cause: str) -> ValueError:
        return ValueError(f"row {self.frame.index.tolist()[row]!r}, column {column!r}: {cause}")

    def _groups(self, column: Hashable) -> dict[Hashable, list[int]]:
        groups: dict[Hashable, list[int]] = {}
        keys = self.frame.index if column is None else self._cells(column)
        for row, key in enumerate(keys.tolist()):
            if column is not None and is_empty(key):
                raise self._fault(row, column, _EMPTY)
            if column is None and key in groups:
                raise ValueError(
                    f"two rows have the label {key!r}; reset the index, or give options="
                )
            groups.setdefault(key, []).append(row)
        return groups

    def _names(self, column: Hashable) -> list[list[Hashable]]:
        """The items that each cell of a column names."""
        if column not in self.naming:
            return [[column]] * len(self.frame)
        cells = self._cells(column).tolist()
        names: list[list[Hashable]] = []
        are_words_items = self.split is None and _words_move_about(cells)
        for row, cell in enumerate(cells):
            is_text = isinstance(cell, str)
            if isinstance(cell, list | set | frozenset) or is_array(cell):
                values = hashable(cell.tolist() if is_array(cell) else cell, f"column {column!r}")
            elif is_empty(cell) and len(self.naming) > 1:
                raise self._fault(row, column, _EMPTY)
            elif self.split is None and (
                isinstance(cell, tuple)
                or (is_text and (set(cell) & set(",;|\n[") or (are_words_items and " " in cell)))
            ):
                advice = "give a list, split= with its divider, or split=False"
                raise self._fault(row, column, f"{cell!r} may be one item or several; {advice}")
            else:
                parts = cell.split(self.split) if is_text and self.split else [cell]
                values = [it.strip() if is_text else it for it in parts if not is_empty(it)]
                values = [it for it in values if not is_text or it != "-"]
            names.append(values if len(self.naming) == 1 else [(column, it) for it in values])
        return names

    def _add_items(self, column: Hashable) -> None:
        names = self._names(column)
        self.items[column] = dict.fromkeys(item for named in names for item in named)
        weighing = self.weights.get(column)
        weights = None if weighing is None else self._cells(weighing).tolist()
        for option, rows in zip(self.options, self.rows.values(), strict=True):
            check_time(self.deadline)
            for row, item in [(at, it) for at in rows for it in names[at]]:
                if weights is None:
                    option[item] = item
                elif weighing == column and is_empty(weights[row]):
                    continue
                elif weight := whole(weights[row], f"the weight of {item!r}", most=MOST_WEIGHT):
                    if item in option:
                        raise self._fault(row, weighing, f"its option has a weight for {item!r}")
                    option[item] = Weighted(item, weight)

    def check_spelling(self, options: Hashable) -> None:
        """Refuses names that differ only in letter case, Unicode form, spacing or a final stop."""
        columns: list[Iterable[Any]] = [] if options is None else [self.rows]
        for column in self.naming:
            items: Iterable[Any] = self.items[column]
            columns.append(items if len(self.naming) == 1 else [name for _, name in items])
        for names in columns:
            spellings: dict[str, str] = {}
            for name in (it for it in names if isinstance(it, str)):
                key = " ".join(unicodedata.normalize("NFKC", name.rstrip(".")).lower().split())
                if len(key) > 1 and spellings.setdefault(key, name) != name:
                    raise ValueError(
                        f"{spellings[key]!r} and {name!r} may be one name, or two; "
                        "spell them alike, or give exact_names=True"
                    )

    def costs(self, column: Hashable) -> list[Any]:
        """Each option's one cost, which its other rows repeat or leave empty."""
        cells, costs = self._cells(column).to_numpy(), []
        for rows in self.rows.values():
            given = [row for row in rows if not is_empty(cells[row])] or rows[:1]
            for row in given[1:]:
                if cells[row] != cells[given[0]]:
                    raise self._fault(row, column, "an earlier row gives its option another cost")
            costs.append(cells[given[0]])
        return costs

    def rules(self, secondary: Any, times: Any, soft: Any) -> ItemRules:
        """The rules by item, where a column's name stands for all its items."""
        others = self._by_item(dict.fromkeys(_listed(secondary, "secondary")), "secondary")
        known = {item: None for items in self.items.values() for item in items}
        for item in others.keys() - known.keys():
            raise ValueError(f"secondary: there is no item or column {item!r}")
        primary = [item for item in known if item not in others]
        return ItemRules(
            primary, list(others), self._by_item(times, "times"), self._by_item(soft, "soft")
        )

    def _by_item(self, rule: Any, name: str) -> Any:
        if not hasattr(rule, "keys"):
            return rule
        given = dict(pairs(rule, name))
        by_column = {it: given[key] for key in given for it in self.items.get(key, ())}
        return by_column | {key: value for key, value in given.items() if key not in self.items}


_EMPTY = "it is empty, which may mean the same as above; fill it in, as ffill() does"


def _listed(columns: Any, name: str) -> list[Hashable]:
    if columns is None:
        return []
    return [columns] if isinstance(columns, str | int) else hashable(columns, name)


def _words_move_about(cells: list[Any]) -> bool:
    """Whether spaces may divide items. The parts of a name, as in `Monday early`, stay put."""
    places = defaultdict(set)
    for words in (cell.split() for cell in cells if isinstance(cell, str)):
        for place, word in enumerate(words):
            places[word].add("alone" if len(words) == 1 else "later" if place else "first")
    return 10 * sum(len(it) > 1 for it in places.values()) >= len(places)
