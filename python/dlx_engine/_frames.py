"""Frames and arrays on their way to the native table reader, and its answers on their way back.

The reader knows cells by their text. Here the caller's own values are put back in its place.
"""

from __future__ import annotations

import datetime
import numbers
import warnings
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from . import _native
from ._checks import hashable
from ._model import Model
from ._search import Deadline
from ._values import is_a, is_array, is_bool, is_missing, scalar


@dataclass
class Frame:
    """Columns of cells, with the caller's keys for the rows and the columns."""

    rows: Sequence[Hashable]
    headings: Sequence[Hashable]
    columns: list[Any]

    @classmethod
    def of_pandas(cls, data: Any) -> Frame:
        columns = [column_of(column, are_marks=False) for _, column in data.items()]
        return cls(data.index.tolist(), data.columns.tolist(), columns)

    def parts(self, *, has_labels: bool) -> _native._FrameParts:
        """What the native module takes."""
        labels = list(self.rows) if has_labels else [None] * len(self.rows)
        return (list(self.rows), list(self.headings)), labels, self.columns

    def has_named_rows(self) -> bool:
        """Mere numbers of rows are no labels, and must not tell two equal rows apart."""
        return any(type(key) is not int for key in self.rows)

    def read(self, settings: dict[str, Any], deadline: Deadline) -> dict[str, Any]:
        """What the reader finds, with its rows and columns as positions here."""
        is_asked = settings.get("at_least") is not None or settings.get("at_most") is not None
        parts = self.parts(has_labels=is_asked or self.has_named_rows())
        found, messages = _native.read_frame(parts, plain_cell, settings, deadline)
        for message in messages:
            warnings.warn(message, stacklevel=4)
        found["rows"] = [line - 2 for line in found["rows"]]
        found["columns"] = [column - 1 for column in found["columns"]]
        return found


def name_of(value: Any) -> str:
    """What the reader calls an item, a row or a column that this value names."""
    return _native.cell_name(value, plain_cell)


def by_name(cells: Iterable[Any]) -> dict[str, Hashable]:
    """The values that are not text, by the reader's names for them."""
    others = (cell for cell in cells if type(cell) is not str)
    values = (it for cell in others for it in (members(cell) or [cell]) if members(it) is None)
    return {name_of(value): value for value in dict.fromkeys(hashable(values, "items"))}


def members(cell: Any) -> list[Any] | None:
    """The items in a cell that is a list of them."""
    if isinstance(cell, list | set | frozenset):
        return list(cell)
    is_listed = hasattr(cell, "tolist") and getattr(cell, "ndim", 0) > 0
    return list(cell.tolist()) if is_listed else None


def column_of(values: Any, *, are_marks: bool = True) -> Any:
    """A series or an array as the native module takes it."""
    if is_a(values, "pandas", "Series") and is_a(values.dtype, "numpy", "dtype"):
        values = values.to_numpy() if values.dtype.kind in "biuf" else values
    is_numeric = is_array(values) and values.dtype.kind in "biuf" and not hasattr(values, "mask")
    if is_numeric and are_marks and ((values == 0) | (values == 1)).all():
        return values.astype("uint8").tobytes()
    if str(values.dtype).lower() in ("float16", "float32"):
        # As Python's floats, these would gain false digits.
        return list(values.array if hasattr(values, "array") else values)
    return values.tolist()


def plain_cell(value: Any) -> tuple[str, Any]:
    """The kind and the content of a cell that is no plain text, bool, int or float."""
    value = scalar(value)
    if (listed := members(value)) is not None:
        return "list", listed
    if is_missing(value) or is_bool(value):
        return "plain", None if is_missing(value) else bool(value)
    if isinstance(value, numbers.Integral | Decimal):
        return "digits", str(value)
    if is_a(value, "numpy", "floating"):
        return "plain", float(str(value))  # A narrow float has its own shortest digits.
    if isinstance(value, datetime.date | datetime.time):
        return "time", value.isoformat()
    return "plain", str(value)


def model_of(
    found: dict[str, Any], keys: list[Any] | None, items: Iterable[Hashable], is_pandas: bool
) -> Model:
    positions = {item: at for at, item in enumerate(items)}
    if len(positions) < len(found["items"]):
        raise ValueError("two items are equal in Python, as 1 and True are; write them alike")
    return Model(found["cover"], keys, positions, [], is_pandas)


def with_costs(model: Model, costs: Any, given: Iterable[Any], deadline: Deadline) -> None:
    """Gives the model these costs, or keeps its own. Totals get the type of the `given` numbers."""
    kinds = set(map(type, given))
    has_floats = any(hasattr(it, "is_integer") and not hasattr(it, "__index__") for it in kinds)

    def typed(number: Any) -> Any:
        if number is None:
            return None
        if Decimal in kinds:
            return Decimal(number)
        return float(number) if has_floats or isinstance(number, Decimal) else number

    own = model.cover.costs()
    if costs is not None or own is not None:
        listed = list(map(typed, own or [])) if costs is None else model.labels.costs(costs)
        soft = [(at, typed(below), typed(above)) for at, below, above in model.cover.soft_rules()]
        model.cover = model.cover.with_costs(listed, soft, model.keys, deadline)
