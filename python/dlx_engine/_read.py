"""Cover files."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any, Literal

from . import _native
from ._checks import Times, bounds, several
from ._files import File, opened, pass_on
from ._model import Model
from ._problem import Problem


def read(
    file: File,
    *,
    format: Literal["knuth", "matrix", "indices", "sets"] | None = None,
    secondary: str | Iterable[str | int] = (),
    costs: str | None = None,
    times: Times | None = None,
    labels: bool = False,
    encoding: str | None = None,
) -> Problem[Any]:
    """The problem in a cover file of any format that the `dlx` command reads. Its items are str.

    Args:
        file: A path, or an open file such as `io.StringIO(text)`.
        format: Read only this format. A bare list of `sets` needs it.
        secondary: The secondary items of a matrix or of lists: names, numbers from 1, or ranges
            such as `"5-9"`.
        costs: The name of a matrix's column of costs.
        times: How often each primary item without bounds of its own is covered.
        labels: Name options by their labels, which all must have, and not by their positions.
        encoding: That of a file with no byte-order mark, such as `"windows-1252"`, if not UTF-8.

    Raises:
        ValueError: With the line, the column and the cause. Doubtful things are warnings.
    """
    listed = [secondary] if isinstance(secondary, str) else several(secondary, "secondary")
    usual = None if times is None else bounds(times, "times")
    settings = (format, [str(item) for item in listed], costs, usual)
    with opened(file, encoding) as (name, next_chunk):
        cover, items, colours, keys, doubts = _native.read_cover(
            name, next_chunk, settings, labels, encoding
        )
    pass_on(doubts)
    _check_labels(name, keys)
    positions: dict[Hashable, int] = {item: position for position, item in enumerate(items)}
    problem: Problem[Any] = Problem.__new__(Problem)
    problem._model = Model(cover, keys if labels else None, positions, colours)
    return problem


def _check_labels(name: str, labels: list[str | None]) -> None:
    first: dict[str, int] = {}
    for position, label in enumerate(labels):
        if label is None:
            raise ValueError(f"{name}: option {position} has no label")
        if first.setdefault(label, position) != position:
            raise ValueError(f"{name}: options {first[label]} and {position} are both {label!r}")
