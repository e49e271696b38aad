"""The rows of 0/1 matrices. NumPy, SciPy and pandas are used only if the matrix is theirs."""

from __future__ import annotations

import itertools
import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ._checks import hashable, several


class Table(NamedTuple):
    """A matrix as options over its columns' labels."""

    options: Iterable[Sequence[Hashable]] | dict[Hashable, Sequence[Hashable]]
    columns: Sequence[Hashable]


class _Cells(NamedTuple):
    """The cells that are not 0, row by row."""

    height: int
    width: int
    row_starts: list[int]
    columns: list[int]
    values: list[Any]


def read_table(
    matrix: Any, rows: Iterable[Hashable] | None, columns: Iterable[Hashable] | None
) -> Table:
    if _is_frame(matrix):
        rows = matrix.index if rows is None else rows
        columns = matrix.columns if columns is None else columns
        matrix = matrix.to_numpy()
    if hasattr(matrix, "ndim") and matrix.ndim != 2:
        raise ValueError(f"a matrix has 2 dimensions, not {matrix.ndim}")
    if hasattr(matrix, "tocsr"):
        cells = _sparse(matrix)
    elif hasattr(matrix, "__array__") and "numpy" in sys.modules:
        cells = _dense(matrix)
    else:
        cells = _nested(matrix)

    keys = _labels(rows, cells.height, "row")
    items = _labels(columns, cells.width, "column")
    named: Sequence[Hashable] = cells.columns
    if columns is not None:
        named = [items[column] for column in cells.columns]
    if not _are_ones(cells.values):
        raise ValueError(next(_faults(cells, keys, items)))
    options = (named[start:end] for start, end in itertools.pairwise(cells.row_starts))
    return Table(options if rows is None else dict(zip(keys, options, strict=True)), items)


def split_off(frame: Any, column: Hashable) -> tuple[Any, list[Any]]:
    """The frame without a column, and that column."""
    if not _is_frame(frame) or column not in frame.columns:
        raise ValueError(f"costs: {column!r} is not a column of a pandas frame")
    return frame.drop(columns=[column]), list(frame[column].to_numpy())


def split_columns(
    columns: Sequence[Hashable], secondary: Iterable[Hashable] | None
) -> tuple[Sequence[Hashable], list[Hashable]]:
    """The primary columns and the secondary ones."""
    if secondary is None:
        return columns, []
    chosen, known = dict.fromkeys(hashable(secondary, "secondary")), set(columns)
    for column in chosen:
        if column not in known:
            raise ValueError(f"secondary: there is no column {column!r}")
    return [column for column in columns if column not in chosen], list(chosen)


def _is_frame(matrix: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(matrix, pandas.DataFrame)


def _sparse(matrix: Any) -> _Cells:
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    height, width = rows.shape
    return _Cells(height, width, rows.indptr.tolist(), rows.indices.tolist(), rows.data.tolist())


def _dense(matrix: Any) -> _Cells:
    numpy = sys.modules["numpy"]
    array = numpy.asarray(matrix)
    if array.dtype.kind not in "biuf":
        return _nested(array.tolist())
    rows, columns = array.nonzero()
    height, width = array.shape
    starts = rows.searchsorted(numpy.arange(height + 1))
    return _Cells(height, width, starts.tolist(), columns.tolist(), array[rows, columns].tolist())


def _nested(matrix: Any) -> _Cells:
    if hasattr(matrix, "keys"):
        raise TypeError("a matrix is a list of rows, not a dict; give its keys as rows=")
    rows = [several(row, f"row {at}") for at, row in enumerate(several(matrix, "the matrix"))]
    cells = _Cells(len(rows), len(rows[0]) if rows else 0, [0], [], [])
    for at, row in enumerate(rows):
        if len(row) != cells.width:
            raise ValueError(f"row {at} has {len(row)} cells, but row 0 has {cells.width}")
        for column, value in enumerate(row):
            if not _is(value, 0):
                cells.columns.append(column)
                cells.values.append(value)
        cells.row_starts.append(len(cells.columns))
    return cells


def _is(value: Any, number: int) -> bool:
    try:
        return bool(value == number)
    except (TypeError, ValueError):  # pandas' NA, or an array, is neither equal nor unequal.
        return False


def _are_ones(values: list[Any]) -> bool:
    try:
        return values.count(1) == len(values)
    except (TypeError, ValueError):
        return False


def _faults(cells: _Cells, keys: Sequence[Hashable], items: Sequence[Hashable]) -> Iterator[str]:
    for key, (start, end) in zip(keys, itertools.pairwise(cells.row_starts), strict=True):
        for column, value in zip(cells.columns[start:end], cells.values[start:end], strict=True):
            if not _is(value, 1):
                yield f"row {key!r}, column {items[column]!r}: expected 0 or 1, not {value!r}"


def _labels(given: Iterable[Hashable] | None, count: int, kind: str) -> Sequence[Hashable]:
    if given is None:
        return range(count)
    labels = hashable(given, f"{kind}s")
    if len(labels) != count:
        raise ValueError(f"{len(labels)} labels for {count} {kind}s")
    if len(set(labels)) != count:
        [(repeated, _)] = Counter(labels).most_common(1)
        raise ValueError(f"two {kind}s have the label {repeated!r}")
    return labels
