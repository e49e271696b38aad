"""0/1 matrices. NumPy, SciPy and pandas are used only if the matrix is theirs."""

from __future__ import annotations

import itertools
import sys
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from ._by_label import Labels, pairs
from ._checks import hashable, in_order
from ._frames import Frame, column_of, model_of, name_of, with_costs
from ._model import ItemRules, Model, Weighted, build
from ._search import Deadline
from ._settings import settings
from ._values import is_frame


class Layout(NamedTuple):
    """The arguments of `from_matrix` that say what its rows and columns are."""

    rows: Any
    columns: Any
    weights: Any
    at_least: Any
    at_most: Any
    costs: Any


def read(matrix: Any, layout: Layout, rules: ItemRules, deadline: Deadline) -> Model:
    data = matrix if is_frame(matrix) else None
    bound_rows = [label for label in (layout.at_least, layout.at_most) if label is not None]
    for label in bound_rows:
        if data is None or list(data.index).count(label) != 1:
            raise ValueError(f"at_least and at_most: {label!r} is not one row of a pandas frame")
    if bound_rows and (layout.rows is not None or layout.columns is not None):
        raise ValueError("at_least and at_most go by the frame's labels; rename those instead")
    cost_column = layout.costs if isinstance(layout.costs, str) else None
    if cost_column is not None and (data is None or cost_column not in data.columns):
        raise ValueError(f"costs: {cost_column!r} is not a column of a pandas frame")

    priced = [] if data is None or cost_column is None else [data[cost_column]]
    if data is not None and priced:
        data = matrix = data.drop(columns=[cost_column])
    (height, width), columns = _columns(matrix)
    rows = _labels(layout.rows, None if data is None else data.index, height, "row")
    items = _labels(layout.columns, None if data is None else data.columns, width, "column")
    weighted = items.chosen(layout.weights, "weights")
    secondary = [items.keys[at] for at in items.chosen(rules.secondary, "secondary")]
    if columns is None or not height or not width:
        options = _sparse(matrix, rows, items, set(weighted)) if width and height else [[]] * height
        others = set(secondary)
        primary = [item for item in items.keys if item not in others]
        keys = None if isinstance(rows.keys, range) else list(rows.keys)
        rules = rules._replace(primary=primary, secondary=secondary)
        costs = priced[0].to_numpy() if priced else layout.costs
        return build(options, keys, rows.are_from_pandas, rules, costs, deadline)

    headings = [*items.keys, *(column.name for column in priced)]
    frame = Frame(rows.keys, headings, [*columns, *map(column_of, priced)])
    soft = _by_name(rules.soft, "soft")
    given = settings(
        _by_name(rules.times, "times"),
        soft,
        secondary=list(map(name_of, secondary)),
        weights=[name_of(items.keys[at]) for at in weighted],
        costs=None if cost_column is None else name_of(cost_column),
        at_least=None if layout.at_least is None else name_of(layout.at_least),
        at_most=None if layout.at_most is None else name_of(layout.at_most),
        # Only a frame has headings that could show a column to hold labels or notes.
        label_columns=["none"] if data is None else [],
    )
    found = frame.read(given, deadline)
    keys = None if isinstance(rows.keys, range) else [rows.keys[row] for row in found["rows"]]
    model = model_of(found, keys, (headings[at] for at in found["columns"]), rows.are_from_pandas)
    numbers = [side for _, pair in soft for side in pair] + (priced[0].tolist() if priced else [])
    with_costs(model, None if priced else layout.costs, numbers, deadline)
    return model


def _by_name(rule: Any, name: str) -> list[tuple[str, Any]]:
    if hasattr(rule, "keys"):
        return [(name_of(item), own) for item, own in pairs(rule, name)]
    return [] if rule is None else [("", rule)]


def _columns(matrix: Any) -> tuple[tuple[int, int], list[Any] | None]:
    """The matrix's shape, and its columns unless it is sparse."""
    if hasattr(matrix, "ndim") and matrix.ndim != 2:
        raise ValueError(f"a matrix has 2 dimensions, not {matrix.ndim}")
    if is_frame(matrix):
        return matrix.shape, [column_of(column) for _, column in matrix.items()]
    if hasattr(matrix, "tocsr"):
        return matrix.shape, None
    if hasattr(matrix, "__array__") and "numpy" in sys.modules:
        array = sys.modules["numpy"].asanyarray(matrix)
        return array.shape, [column_of(column) for column in _plain_array(array).T]
    if hasattr(matrix, "keys"):
        raise TypeError("a matrix is a list of rows, not a dict; give its keys as rows=")
    listed = [in_order(row, f"row {at}") for at, row in enumerate(in_order(matrix, "the matrix"))]
    width = len(listed[0]) if listed else 0
    for at, cells in enumerate(listed):
        if len(cells) != width:
            raise ValueError(f"row {at} has {len(cells)} cells, but row 0 has {width}")
    return (len(listed), width), [list(column) for column in zip(*listed, strict=True)]


def _plain_array(array: Any) -> Any:
    """The array with its columns together in memory. NumPy's `matrix` has no 1-d columns."""
    return array if hasattr(array, "mask") else sys.modules["numpy"].asarray(array, order="F")


def _sparse(
    matrix: Any, rows: Labels, items: Labels, weighted: set[int]
) -> Iterator[list[Hashable]]:
    """A sparse matrix already lists each row's items, and has no marks or labels to be read."""
    stored = matrix.tocsr(copy=True)
    stored.sum_duplicates()
    stored.eliminate_zeros()
    for row, (start, end) in zip(
        rows.keys, itertools.pairwise(stored.indptr.tolist()), strict=True
    ):
        option: list[Hashable] = []
        columns, cells = stored.indices[start:end].tolist(), stored.data[start:end].tolist()
        for at, cell in zip(columns, cells, strict=True):
            item = items.keys[at]
            if cell != 1 and at not in weighted:
                raise ValueError(f"row {row!r}, column {item!r}: `{cell}` is not 0 or 1")
            option.append(item if cell == 1 else Weighted(item, cell))
        yield option


def _labels(given: Any, own: Any, count: int, kind: str) -> Labels:
    """The labels that were given, or else a frame's `own`, or else positions."""
    if given is None and own is None:
        return Labels(kind, range(count))
    labels = hashable(in_order(own if given is None else given, f"{kind}s"), f"{kind}s")
    if len(labels) != count:
        raise ValueError(f"{len(labels)} labels for {count} {kind}s")
    if len(set(labels)) != count:
        [(repeated, _)] = Counter(labels).most_common(1)
        raise ValueError(f"two {kind}s have the label {repeated!r}")
    is_own = own is not None and (given is None or labels == list(own))
    if own is not None and not is_own and set(labels) == set(own):
        raise ValueError(
            f"{kind}s has the frame's own labels in another order; "
            "reorder the frame, or give its to_numpy() to rename them"
        )
    return Labels(kind, labels, is_own)
