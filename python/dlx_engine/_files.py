"""Files, by their paths or already open, as the native readers take them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeAlias


class _Readable(Protocol):
    def read(self, size: int, /) -> str | bytes: ...


File: TypeAlias = str | os.PathLike[str] | _Readable


@contextmanager
def opened(file: File, encoding: str | None = None) -> Iterator[tuple[str, Callable[[int], bytes]]]:
    """The file's name for messages, and a function that reads its next bytes."""
    if isinstance(file, str | os.PathLike):
        with open(file, "rb") as stream:
            yield _name(stream), stream.read
    elif hasattr(file, "read"):
        yield _name(file), lambda size: _encoded(file.read(size), encoding)
    else:
        raise TypeError(f"expected a path or an open file, not {file!r}")


def pass_on(messages: list[str], depth: int = 1) -> None:
    """Issues a reader's warnings, at the line that is `depth` calls above the caller."""
    for message in messages:
        warnings.warn(message, stacklevel=depth + 2)


def _name(stream: Any) -> str:
    name = getattr(stream, "name", None)
    return os.fsencode(name).decode(errors="replace") if isinstance(name, str) else "the text"


def _encoded(chunk: str | bytes, encoding: str | None) -> bytes:
    if isinstance(chunk, str) and encoding is not None:
        raise ValueError("encoding is for a path or a binary file; this file gives text already")
    return chunk.encode(errors="surrogateescape") if isinstance(chunk, str) else chunk
