"""The rows of 0/1 matrices. NumPy, SciPy and pandas are used only if the matrix is theirs."""

from __future__ import annotations

import itertools
import sys
import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ._by_label import Labels, pairs
from ._checks import bounds, hashable, in_order, whole
from ._model import MOST_WEIGHT, Weighted
from ._search import Deadline, check_time
from ._values import is_empty, is_frame, scalar

_BITS = "0 or 1"
_MARKS = {
    word: (kind, is_one)
    for kind, zeros, ones in [
        (_BITS, "0 0.0 0,0 false", "1 1.0 1,0 true"),
        ("'x' or empty", "-", "x \N{MULTIPLICATION SIGN} ✓ ✔"),
        ("'yes' or 'no'", "no", "yes"),
        ("'y' or 'n'", "n", "y"),
    ]
    for is_one, words in [(False, zeros), (True, ones)]
    for word in words.split()
}
"""The marks that the command line reads, each with its kind. A matrix keeps to one kind."""


class Table(NamedTuple):
    """A matrix as options over its columns' labels."""

    rows: Labels
    options: Iterable[Sequence[Hashable]]
    primary: list[Hashable]
    secondary: list[Hashable]


class Layout(NamedTuple):
    """The arguments of `from_matrix` that say what its rows and columns are."""

    rows: Any
    columns: Any
    secondary: Any
    weights: Any


def read_table(matrix: Any, layout: Layout, deadline: Deadline) -> Table:
    rows, columns, secondary, weights = layout
    frame = matrix if is_frame(matrix) else None
    if frame is not None:
        matrix = frame.to_numpy()
    if hasattr(matrix, "ndim") and matrix.ndim != 2:
        raise ValueError(f"a matrix has 2 dimensions, not {matrix.ndim}")
    if hasattr(matrix, "tocsr"):
        (height, width), lines = matrix.shape, _sparse(matrix)
    elif hasattr(matrix, "__array__") and "numpy" in sys.modules:
        array = sys.modules["numpy"].asanyarray(matrix)
        (height, width), lines = array.shape, _dense(array)
    elif hasattr(matrix, "keys"):
        raise TypeError("a matrix is a list of rows, not a dict; give its keys as rows=")
    else:
        listed = [
            row if type(row) is list else in_order(row, f"row {at}")
            for at, row in enumerate(in_order(matrix, "the matrix"))
        ]
        height, width = len(listed), len(listed[0]) if listed else 0
        lines = _nested(listed, width)

    keys = _labels(rows, None if frame is None else frame.index, height, "row")
    items = _labels(columns, None if frame is None else frame.columns, width, "column")
    sheet = _Sheet(keys.keys, items.keys, set(items.chosen(weights, "weights")))
    for line in lines:
        check_time(deadline)
        sheet.add(*line)
    chosen = dict.fromkeys(items.chosen(secondary, "secondary"))
    primary = [items.keys[at] for at in range(width) if at not in chosen and sheet.is_item(at)]
    if sheet.writes_zeros and any(0 < it < height for it in sheet.empty_cells.values()):
        warnings.warn("empty cells are read as 0", stacklevel=3)  # They may be lost data.
    options = (
        [items.keys[at] for at in ones] + sheet.weights.get(row, [])
        for row, ones in enumerate(sheet.ones)
    )
    rows = Labels("option", keys.keys, keys.are_from_pandas)
    return Table(rows, options, primary, [items.keys[at] for at in chosen])


def split_off(frame: Any, column: Hashable) -> tuple[Any, Any]:
    """The frame without a column, and that column."""
    if not is_frame(frame) or column not in frame.columns:
        raise ValueError(f"costs: {column!r} is not a column of a pandas frame")
    return frame.drop(columns=[column]), frame[column].to_numpy()


def split_bounds(frame: Any, labels: tuple[Any, Any]) -> tuple[Any, list[Any]]:
    """The frame without its rows of lower and upper bounds, and the cells of those."""
    given = [label for label in labels if label is not None]
    for label in given:
        if not is_frame(frame) or list(frame.index).count(label) != 1:
            raise ValueError(f"at_least and at_most: {label!r} is not one row of a pandas frame")
    sides = [None if label is None else frame.loc[label] for label in labels]
    return frame.drop(index=given) if given else frame, sides


def times_of(sides: list[Any], items: Iterable[Hashable], times: Any) -> dict[Hashable, Any]:
    """The items' bounds by those rows. `times` gives a side without one, or some items' own."""
    is_by_item = hasattr(times, "keys")
    usual = (0, None) if times is None or is_by_item else bounds(times, "times")

    def bound(side: int, item: Hashable) -> Any:
        cell = usual[side] if sides[side] is None else sides[side][item]
        if isinstance(cell, str) and cell.strip().isdecimal():
            return int(cell)  # A column of marks such as "x" holds text.
        return 0 if side == 0 and is_empty(cell) else cell

    by_rows = {item: (bound(0, item), bound(1, item)) for item in items}
    return by_rows | (dict(pairs(times, "times")) if is_by_item else {})


class _Sheet:
    """The ones of a matrix, with what it takes to tell its items from its margins."""

    def __init__(
        self, rows: Sequence[Hashable], columns: Sequence[Hashable], weighted: set[int]
    ) -> None:
        self.rows, self.columns, self.weighted = rows, columns, weighted
        self.weights: dict[int, list[Weighted]] = {}
        self.ones: list[list[int]] = []
        self.empty_cells: Counter[int] = Counter()
        self.kind: str | None = None
        self.writes_zeros = False

    def add(self, columns: list[int], cells: list[Any], empty: list[int]) -> None:
        """Takes a row: the `cells` in some `columns`, and `empty` ones. The rest have 0."""
        if self.weighted:
            columns, cells, empty = self._weigh(columns, cells, empty)
        if len(columns) + len(empty) < len(self.columns) - len(self.weighted):
            self.writes_zeros = True
            self.kind = self.kind or _BITS
        if empty:
            self.empty_cells.update(empty)
        if self.kind != _BITS or not _are_ones(cells):
            columns = [
                at for at, cell in zip(columns, cells, strict=True) if self._is_one(at, cell)
            ]
        self.ones.append(columns)

    def _weigh(self, columns: list[int], cells: list[Any], empty: list[int]) -> _Line:
        """Takes a row's weights, and leaves the rest of it."""
        row, rest = len(self.ones), {}
        for at, cell in zip(columns, cells, strict=True):
            if at not in self.weighted:
                rest[at] = cell
            elif not is_empty(scalar(cell)):
                place = f"row {self.rows[row]!r}, column {self.columns[at]!r}: a weight"
                if weight := whole(cell, place, most=MOST_WEIGHT):
                    self.weights.setdefault(row, []).append(Weighted(self.columns[at], weight))
        return list(rest), list(rest.values()), [at for at in empty if at not in self.weighted]

    def _is_one(self, column: int, cell: Any) -> bool:
        cell = scalar(cell)
        if is_empty(cell):
            self.empty_cells[column] += 1
            return False
        mark = _MARKS.get(cell.strip().lower()) if isinstance(cell, str) else _bit(cell)
        if mark is None or mark[0] != (self.kind or mark[0]):
            place = f"row {self.rows[len(self.ones)]!r}, column {self.columns[column]!r}"
            hint = "; labels belong in the index or in rows=" if isinstance(cell, str) else ""
            if not hint and mark is None:
                hint = "; a column of weights belongs in weights="
            raise ValueError(f"{place}: expected {self.kind or _BITS}, not {cell!r}{hint}")
        self.kind, is_one = mark
        self.writes_zeros |= not is_one
        return is_one

    def is_item(self, column: int) -> bool:
        """Whether a column is an item or a margin. It raises where the command line would."""
        label = self.columns[column]
        name = label.lower() if isinstance(label, str) else ""
        is_unnamed = name.startswith("unnamed: ")  # pandas' word for an empty heading.
        if self.empty_cells[column] == len(self.rows) > 0:
            is_numbered = self.columns[0] == 0 and label == column
            if is_unnamed or (is_numbered and self.writes_zeros):
                return False
            if self.writes_zeros or not self._is_between_marks(column):
                raise ValueError(
                    f"column {label!r} is empty, so it may be an item or a margin; "
                    "drop it, or fill it with 0"
                )
        elif is_unnamed or (name in ("id", "index", "idx") and self._counts_rows(column)):
            raise ValueError(
                f"column {label!r} may be an item or the rows' labels; "
                "rename it, or make it the index"
            )
        return True

    def _is_between_marks(self, column: int) -> bool:
        sides = range(column), range(column + 1, len(self.columns))
        return all(any(self.empty_cells[at] < len(self.rows) for at in side) for side in sides)

    def _counts_rows(self, column: int) -> bool:
        return len(self.ones) <= 2 and [column in it for it in self.ones] in ([0], [1], [0, 1])


_Line = tuple[list[int], list[Any], list[int]]
"""The arguments of `_Sheet.add`."""


def _sparse(matrix: Any) -> Iterator[_Line]:
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    for start, end in itertools.pairwise(rows.indptr.tolist()):
        yield rows.indices[start:end].tolist(), rows.data[start:end].tolist(), []


def _dense(array: Any) -> Iterator[_Line]:
    if array.dtype.kind not in "biuf" or hasattr(array, "mask"):
        yield from _nested((row.ravel().tolist() for row in array), array.shape[1])
        return
    for row in sys.modules["numpy"].asarray(array):
        [columns], empty = row.nonzero(), []
        if array.dtype.kind == "f":
            is_nan = row[columns] != row[columns]
            columns, empty = columns[~is_nan], columns[is_nan].tolist()
        yield columns.tolist(), row[columns].tolist(), empty


def _nested(rows: Iterable[list[Any]], width: int) -> Iterator[_Line]:
    for at, cells in enumerate(rows):
        if len(cells) != width:
            raise ValueError(f"row {at} has {len(cells)} cells, but row 0 has {width}")
        columns = [it for it, cell in enumerate(cells) if type(cell) not in _PLAIN or cell]
        yield columns, [cells[column] for column in columns], []


_PLAIN = {int, float, bool}


def _bit(cell: Any) -> tuple[str, bool] | None:
    try:
        return {0: (_BITS, False), 1: (_BITS, True)}.get(cell)
    except TypeError:
        return None


def _are_ones(cells: list[Any]) -> bool:
    return set(map(type, cells)) <= _PLAIN and cells.count(1) == len(cells)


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
