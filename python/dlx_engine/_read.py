"""Cover files."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Literal

from . import _native
from ._by_label import pairs
from ._checks import Penalties, Times, flag, several, whole
from ._files import File, opened, pass_on
from ._model import Model
from ._problem import Problem
from ._search import deadline_after
from ._settings import settings
from ._values import is_bool


def read(
    file: File,
    *,
    format: Literal["knuth", "matrix", "indices", "sets", "scp", "spp"] | None = None,
    secondary: str | Iterable[str | int] = (),
    costs: str | int | None = None,
    header: bool | None = None,
    label_columns: str | Iterable[str | int] | None = None,
    times: Times | Mapping[str, Times] | None = None,
    soft: Penalties | Mapping[str, Penalties] | None = None,
    items: str | Iterable[str | int] = (),
    options: str | int | None = None,
    split: str | None = None,
    weights: str | Iterable[str | int] = (),
    at_least: str | None = None,
    at_most: str | None = None,
    transpose: bool = False,
    exact_names: bool = False,
    sheet: str | None = None,
    labels: bool = False,
    encoding: str | None = None,
    time_limit: float | None = None,
) -> Problem[Any]:
    """The problem in a cover file of any format but LP and MPS. Its items are str.

    Args:
        file: A path, or an open file such as `io.StringIO(text)`.
        format: Read only this format. A bare list of `sets` needs it.
        secondary: The secondary items of a matrix or of lists: names, numbers from 1, or ranges
            such as `"5-9"`.
        costs: A matrix's column of costs: its name, or its cell's number from 1.
        header: Whether the first line of a matrix or of sets names the items. By default, as the
            file shows.
        label_columns: All the columns of a matrix that hold labels or notes, named as for
            `secondary`; `[]` if there are none. It is the command's `--labels`.
        times: How often each primary item without bounds of its own is covered. A dict gives it
            by item, or by column of `items`.
        soft: The penalties below and above those bounds, given in the same two ways.
        items: A table's columns whose cells name items.
        options: With `items`, the column whose equal values make one option.
        split: With `items`, what divides a cell; or `"space"`, `"line"` or `"none"`.
        weights: The columns whose cells are weights. With `items`, `"van=kg"` weighs a column.
        at_least: The label of a matrix's row of lower bounds.
        at_most: The label of its row of upper bounds.
        transpose: Whether the matrix's columns are the options.
        exact_names: Whether names such as `Weld` and `weld` are different, in a table or in sets.
        sheet: The sheet to read, of a workbook that has several.
        labels: Name options by their labels, which all must have, and not by their positions.
        encoding: That of a file with no byte-order mark, such as `"windows-1252"`, if not UTF-8.
        time_limit: The seconds after which reading it raises `TimeLimitError`.

    Raises:
        ValueError: With the line, the column and the cause. Doubtful things are warnings.
    """
    deadline = deadline_after(time_limit)
    labels = flag(labels, "labels  (columns of labels are label_columns)")
    # To pandas, a header of 0 means that there is one.
    if header is not None and not is_bool(header):
        raise TypeError(f"header must be True or False, not {header!r}")
    given = settings(
        _by_name(times, "times"),
        _by_name(soft, "soft"),
        format=format,
        secondary=_columns(secondary, "secondary"),
        costs=None if costs is None else _column(costs, "costs"),
        header=None if header is None else bool(header),
        label_columns=(
            [] if label_columns is None else _columns(label_columns, "label_columns") or ["none"]
        ),
        items=_columns(items, "items"),
        options=None if options is None else _column(options, "options"),
        split=split,
        weights=_columns(weights, "weights"),
        at_least=at_least,
        at_most=at_most,
        transpose=flag(transpose, "transpose"),
        exact_names=flag(exact_names, "exact_names"),
        sheet=sheet,
        encoding=encoding,
    )
    with opened(file, encoding) as (name, next_chunk):
        found = _native.read_cover(name, next_chunk, given, labels, deadline)
    if found["is_program"]:
        raise ValueError(f"{name}: a 0/1 program is read by the dlx command, and not in Python")
    pass_on(found["warnings"])
    _check_labels(name, found["labels"])
    positions: dict[Hashable, int] = {item: at for at, item in enumerate(found["items"])}
    keys = found["labels"] if labels else None
    problem: Problem[Any] = Problem.__new__(Problem)
    problem._model = Model(found["cover"], keys, positions, found["colours"])
    return problem


def _by_name(rule: Any, name: str) -> list[tuple[str, Any]]:
    """A rule for each name, which is empty if the rule is for all items."""
    if hasattr(rule, "keys"):
        return [(str(key), value) for key, value in pairs(rule, name)]
    return [] if rule is None else [("", rule)]


def _columns(columns: str | Iterable[str | int], name: str) -> list[str]:
    listed = [columns] if isinstance(columns, str) else several(columns, name)
    return [_column(column, name) for column in listed]


def _column(column: str | int, name: str) -> str:
    return column if isinstance(column, str) else str(whole(column, name))


def _check_labels(name: str, labels: list[str | None]) -> None:
    first: dict[str, int] = {}
    for position, label in enumerate(labels):
        if label is None:
            raise ValueError(f"{name}: option {position} has no label")
        if first.setdefault(label, position) != position:
            raise ValueError(f"{name}: options {first[label]} and {position} are both {label!r}")
