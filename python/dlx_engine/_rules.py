"""Rules files, and the same rules as a dict with data frames for the files."""

from __future__ import annotations

import datetime
import json
import numbers
import os
from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from . import _native
from ._checks import flag
from ._files import pass_on
from ._frames import Frame, by_name, plain_cell
from ._model import Model
from ._problem import Problem
from ._search import deadline_after
from ._values import is_bool, is_frame, scalar


class Planning(Problem[int]):
    """The problem of some rules. An option is a choice, and goes by its row in `choices`."""

    _columns: dict[str, list[Any]]

    @property
    def choices(self) -> Any:
        """A pandas frame of all the rows that a plan may hold."""
        return self.frame(range(len(self._model.cover)))

    def frame(self, solution: Iterable[int]) -> Any:
        """A solution's rows of `choices`, as a pandas frame."""
        import pandas

        rows = self._model.labels.chosen(solution, "solution")
        columns = {name: [cells[row] for row in rows] for name, cells in self._columns.items()}
        return pandas.DataFrame(columns, index=rows)


def read_rules(
    rules: str | os.PathLike[str] | Mapping[str, Any],
    *,
    exact_names: bool = False,
    encoding: str | None = None,
    time_limit: float | None = None,
) -> Planning:
    """The problem of a rules file. Its items are the groups, as in `hours, for nurse N03`.

    Args:
        rules: A path, or a dict with the same keys, in which a `file` may be a pandas frame.
        exact_names: Whether names such as `Weld` and `weld` are different, and no slip.
        encoding: That of the CSV files, if it is not UTF-8.
        time_limit: The seconds after which reading it raises `TimeLimitError`.

    Raises:
        ValueError: With the place in the rules or in a table. Doubtful things are warnings.
    """
    deadline = deadline_after(time_limit)
    writer = _TomlWriter()
    if isinstance(rules, Mapping):
        path, text = None, "\n".join(writer.pairs(rules, "")).encode()
    else:
        path, text = os.fspath(rules), Path(rules).read_bytes()
    settings = {"exact_names": flag(exact_names, "exact_names"), "encoding": encoding}
    parts = {
        name: frame.parts(has_labels=frame.has_named_rows())
        for name, frame in writer.frames.items()
    }
    found, warnings, headings, rows = _native.read_rules(
        path, text, parts, plain_cell, settings, deadline
    )
    pass_on(warnings)
    problem = Planning.__new__(Planning)
    items = {item: at for at, item in enumerate(found["items"])}
    problem._model = Model(found["cover"], None, items, found["colours"])
    given = writer.values()
    problem._columns = {
        heading: _typed([row[at] for row in rows], given) for at, heading in enumerate(headings)
    }
    return problem


class _TomlWriter:
    """Writes a dict as a rules file, with a name in the place of each frame."""

    def __init__(self) -> None:
        self.frames: dict[str, Frame] = {}

    def pairs(self, table: Mapping[Any, Any], place: str) -> list[str]:
        return [
            f"{_quoted(str(key))} = {self.value(value, f'{place}[{key!r}]')}"
            for key, value in table.items()
            if value is not None
        ]

    def value(self, value: Any, place: str) -> str:
        value = scalar(value)
        if is_frame(value):
            has_named_index = any(name is not None for name in value.index.names)
            is_copy = any(name in value.columns for name in value.index.names)
            table = value.reset_index(drop=is_copy) if has_named_index else value
            self.frames[f"rules{place}"] = Frame.of_pandas(table)
            return _quoted(f"rules{place}")
        if is_bool(value):
            return "true" if value else "false"
        if isinstance(value, numbers.Real | Decimal):
            return str(value)
        if isinstance(value, datetime.date | datetime.time):
            return _quoted(_native.cell_name(value, plain_cell))
        if isinstance(value, str | os.PathLike):
            return _quoted(os.fspath(value))
        if isinstance(value, Mapping):
            return "{" + ", ".join(self.pairs(value, place)) + "}"
        if isinstance(value, Iterable):
            listed = (self.value(it, f"{place}[{at}]") for at, it in enumerate(value))
            return "[" + ", ".join(listed) + "]"
        raise TypeError(f"rules{place}: a {type(value).__name__} has no place in rules")

    def values(self) -> dict[str, Any]:
        """The frames' numbers and dates, by the reader's names for them."""
        lists = (it for f in self.frames.values() for it in (f.rows, f.headings, *f.columns))
        return by_name(cell for cells in lists for cell in cells)


def _quoted(text: str) -> str:
    # TOML's strings are JSON's, but that they escape one more character.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _typed(texts: list[str], given: dict[str, Any]) -> list[Any]:
    """A column as numbers or as the caller's own values, unless it has other text too."""
    values = {text: given.get(text, _native.plain_number(text)) for text in set(texts) - {""}}
    return texts if None in values.values() else [values.get(text) for text in texts]
