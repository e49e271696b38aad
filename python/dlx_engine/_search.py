"""What every search shares: its keywords, its reports of progress, and how it ends."""

import atexit
import numbers
import os
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeAlias, TypedDict, TypeVar

from . import _native
from ._checks import whole
from ._values import is_a, scalar

T = TypeVar("T")

atexit.register(_native.prepare_for_exit)

Cost: TypeAlias = int | float | Decimal

Deadline: TypeAlias = float | None
"""When the time is up, by the clock of `time.monotonic`."""

Limits: TypeAlias = tuple[int | None, Deadline, int | None, Callable[..., object] | None]
"""The threads, deadline, bytes and receiver of progress, as the native module takes them."""


@dataclass(frozen=True)
class Progress:
    """How far a running search has come."""

    solutions: int
    """The solutions found so far. Among many Sudokus, the puzzles that are done."""
    nodes: int
    """The nodes of the search tree that have been visited."""
    share_done: float
    """An estimate from 0 to 1."""
    best_cost: Cost | None
    """In a search for the best, the cost of the best solution so far."""
    bound: Cost | None
    """In a search for the best, a cost that no solution is better than."""


class Settings(TypedDict, total=False):
    """The keywords of every search."""

    threads: int | None
    """The most threads. The default is all cores, but 1 for finding or listing solutions."""
    time_limit: float | None
    """The seconds from the call after which `TimeLimitError` is raised."""
    memory: int | None
    """The bytes that the engine may take. A search that cannot fit raises `MemoryError`."""
    progress: Callable[[Progress], object] | None
    """Called about ten times a second, on your thread. An exception from it ends the search."""


class TimeLimitError(TimeoutError):
    """The time was up before the answer was known."""

    __module__ = "dlx_engine"  # Tracebacks then show the name to catch it by.

    so_far: Any = None
    """What was found until then, in the form of the answer, or None. It is not the answer."""
    bound: Cost | None = None
    """After a search for the best, a cost that no solution is better than."""


def stopped(so_far: object = None, bound: Cost | None = None) -> TimeLimitError:
    error = TimeLimitError("the time limit ended the search")
    error.so_far, error.bound = so_far, bound
    return error


def finished(is_finished: bool, value: T) -> T:
    """The value, if it is the answer."""
    if not is_finished:
        raise stopped(value)
    return value


def best_found(
    search: Callable[[], tuple[bool, tuple[Any, Cost | None, BaseException | None]]],
    form: Callable[[Any, Cost | None], T],
) -> T:
    """The answer of a search for the best. A stop carries what was found, and the bound."""
    found, bound = None, None
    try:
        is_finished, (found, bound, raised) = search()
        if raised is not None:
            raise raised
    except KeyboardInterrupt as interrupt:
        vars(interrupt).update(so_far=form(found, bound), bound=bound)
        raise
    if not is_finished:
        raise stopped(form(found, bound), bound)
    return form(found, bound)


def limits(
    settings: Mapping[str, Any], threads: int | None = None, total: Callable[[int], Cost] = int
) -> Limits:
    """Checks the keywords. `total` turns a cost of the search into one of the caller's."""
    if not settings:
        return threads, None, None, None
    for keyword in settings.keys() - Settings.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {keyword!r}")
    if settings.get("threads") is not None:
        threads = whole(settings["threads"], "threads", 1, 1024)
    memory = settings.get("memory")
    return (
        threads,
        deadline_after(settings.get("time_limit")),
        None if memory is None else whole(memory, "memory", 1),
        _receiver(settings.get("progress"), total),
    )


def check_time(deadline: Deadline) -> None:
    if deadline is not None and time.monotonic() >= deadline:
        raise TimeLimitError("the time limit ended the set-up")


def deadline_after(limit: Any) -> Deadline:
    """The deadline for a `time_limit` that begins now."""
    if limit is None:
        return None
    limit = scalar(limit)
    if is_a(limit, "numpy", "timedelta64"):
        limit = limit / type(limit)(1, "s")
    elif hasattr(limit, "total_seconds"):
        limit = limit.total_seconds()
    if not isinstance(limit, numbers.Real | Decimal):
        raise TypeError(f"time_limit must be a number of seconds, not {limit!r}")
    if not float(limit) >= 0:
        raise ValueError(f"time_limit must be 0 or more, not {limit!r}")
    return time.monotonic() + float(limit)


def _receiver(progress: Any, total: Callable[[int], Cost]) -> Callable[..., object] | None:
    if progress is None:
        return None
    if not callable(progress):
        raise TypeError(f"progress must be callable, not {progress!r}")

    def receive(solutions: int, nodes: int, share_done: float, *costs: int | None) -> None:
        best_cost, bound = (None if cost is None else total(cost) for cost in costs)
        progress(Progress(solutions, nodes, share_done, best_cost, bound))

    return receive


class Listing(Iterator[T]):
    """Solutions one by one, from a source of batches.

    It is no generator, because a generator that has raised an exception then says that it has
    ended, and a stop would pass for the last solution.
    """

    __slots__ = ("_convert", "_is_last", "_limits", "_more", "_process", "_waiting")

    def __init__(
        self,
        more: Callable[[Limits], tuple[bool, list[Any]]],
        limits: Limits,
        convert: Callable[[Any], T] | None = None,
        *,
        has_thread: bool = False,
    ) -> None:
        self._more = more
        self._convert = convert
        self._limits = limits
        self._process = os.getpid() if has_thread else None
        """The process that has the search's threads, once it may have any."""
        self._is_last = False
        self._waiting: list[Any] = []

    def __next__(self) -> T:
        if not self._waiting:
            if not self._is_last:
                self._is_last, self._waiting = self._next_batch()
                self._waiting.reverse()
            if not self._waiting:
                raise StopIteration if self._is_last else stopped()
        found: T = self._waiting.pop()
        return found if self._convert is None else self._convert(found)

    def _next_batch(self) -> tuple[bool, list[Any]]:
        threads, deadline, _, _ = self._limits
        if deadline is not None and time.monotonic() >= deadline:
            raise stopped()
        if self._process is None and threads != 1:
            self._process = os.getpid()
        if self._process is not None and self._process != os.getpid():
            raise RuntimeError(
                "this iterator's threads were left behind by a fork; start a new one here"
            )
        return self._more(self._limits)
