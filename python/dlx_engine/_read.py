"""Cover files."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any, Literal

from . import _native
from ._checks import Times, bounds, flag, several, whole
from ._files import File, opened, pass_on
from ._model import Model
from ._problem import Problem
from ._search import deadline_after
from ._values import is_bool


def read(
    file: File,
    *,
    format: Literal["knuth", "matrix", "indices", "sets"] | None = None,
    secondary: str | Iterable[str | int] = (),
    costs: str | int | None = None,
    header: bool | None = None,
    label_columns: str | Iterable[str | int] | None = None,
    times: Times | None = None,
    labels: bool = False,
    encoding: str | None = None,
    time_limit: float | None = None,
) -> Problem[Any]:
    """The problem in a cover file of any format that the `dlx` command reads. Its items are str.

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
        times: How often each primary item without bounds of its own is covered.
        labels: Name options by their labels, which all must have, and not by their positions.
        encoding: That of a file with no byte-order mark, such as `"windows-1252"`, if not UTF-8.
        time_limit: The seconds after which reading it raises `TimeLimitError`.

    Raises:
        ValueError: With the line, the column and the cause. Doubtful things are warnings.
    """
    deadline = deadline_after(time_limit)
    labels = flag(labels, "labels (the command's --labels is label_columns)")
    # To pandas, a header of 0 means that there is one.
    if header is not None and not is_bool(header):
        raise TypeError(f"header must be True or False, not {header!r}")
    settings = {
        "format": format,
        "secondary": _columns(secondary, "secondary"),
        "costs": None if costs is None else _column(costs, "costs"),
        "header": None if header is None else bool(header),
        "label_columns": (
            [] if label_columns is None else _columns(label_columns, "label_columns") or ["none"]
        ),
        "times": None if times is None else bounds(times, "times"),
        "encoding": encoding,
    }
    with opened(file, encoding) as (name, next_chunk):
        found = _native.read_cover(name, next_chunk, settings, labels, deadline)
    pass_on(found["warnings"])
    _check_labels(name, found["labels"])
    positions: dict[Hashable, int] = {item: at for at, item in enumerate(found["items"])}
    keys = found["labels"] if labels else None
    problem: Problem[Any] = Problem.__new__(Problem)
    problem._model = Model(found["cover"], keys, positions, found["colours"])
    return problem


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
