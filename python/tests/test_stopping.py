"""Time limits, Ctrl-C, progress and the GIL, on searches that would take years."""

from __future__ import annotations

import io
import itertools
import pickle
import random
import signal
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

import pytest

import dlx_engine as dlx


def queens(n: int) -> dlx.Problem[int]:
    squares = list(itertools.product(range(n), repeat=2))
    options = [[("row", r), ("column", c), ("up", r + c), ("down", r - c)] for r, c in squares]
    return dlx.Problem(options, secondary=[item for option in options for item in option[2:]])


def haystack() -> dlx.Problem[int]:
    """Random options, so few that no search will find a solution, and too many to rule one out."""
    draw = random.Random(1)
    options = [draw.sample(range(400), 10) for _ in range(9000)]
    return dlx.Problem(options, costs=[draw.randrange(100) for _ in options])


QUEENS, HAYSTACK = queens(30), haystack()
BLANK = dlx.Sudoku([[0] * 16] * 16)
TILING = dlx.Tiling((12, 12), "pentominoes any, trominoes any")

ENDLESS: dict[str, Callable[..., object]] = {
    "solutions": lambda **limits: deque(QUEENS.solutions(**limits), 0),
    "solve": HAYSTACK.solve,
    "count": QUEENS.count,
    "count_by_option": QUEENS.count_by_option,
    "count_by_cost": QUEENS.count_by_cost,
    "sample": QUEENS.sample,
    "best": HAYSTACK.best,
    "all_best": HAYSTACK.all_best,
    "forced": HAYSTACK.forced,
    "impossible": HAYSTACK.impossible,
    "why": HAYSTACK.why,
    "sudoku count": BLANK.count,
    "sudoku solutions": lambda **limits: deque(BLANK.solutions(**limits), 0),
    "generate": lambda **limits: dlx.generate_sudokus(100, size=25, **limits),
    "tiling count": TILING.count,
    "fullest": dlx.Tiling(
        (23, 23), [dlx.Piece("X", ".#.\n###\n.#.", (0, None))], gaps=True
    ).fullest,
    "distinct tilings": lambda **limits: deque(TILING.solutions(distinct=True, **limits), 0),
}


@pytest.mark.parametrize("name", ENDLESS)
@pytest.mark.parametrize("seconds", [0, 0.05])
def test_a_time_limit_raises(name: str, seconds: float) -> None:
    with pytest.raises(dlx.TimeLimitError):
        ENDLESS[name](time_limit=seconds)


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_raises(name: str) -> None:
    # The timer's thread gets to run only if the search has released the GIL.
    timer = threading.Timer(0.1, signal.raise_signal, [signal.SIGINT])
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        timer.start()
        with pytest.raises(KeyboardInterrupt) as caught:
            ENDLESS[name](time_limit=20)
        assert not isinstance(caught.value.__context__, dlx.TimeLimitError)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, earlier)


def test_a_stopped_listing_never_says_that_it_has_ended() -> None:
    solutions = QUEENS.solutions(time_limit=0)
    for _ in range(2):
        with pytest.raises(dlx.TimeLimitError):
            next(solutions)


def test_a_stop_carries_what_was_found() -> None:
    with pytest.raises(TimeoutError) as caught:
        queens(18).count(time_limit=0.3)
    assert 0 <= pickle.loads(pickle.dumps(caught.value)).so_far < 666_090_624


class EnoughError(Exception):
    pass


def enough(progress: dlx.Progress) -> None:
    raise EnoughError(progress, threading.current_thread())


@pytest.mark.parametrize("name", ["solutions", "solve", "count", "best", "generate"])
def test_progress_comes_on_the_callers_thread_and_can_end_the_search(name: str) -> None:
    with pytest.raises(EnoughError) as caught:
        ENDLESS[name](progress=enough, time_limit=20)
    progress, thread = caught.value.args
    assert 0 <= progress.share_done < 1
    assert thread is threading.current_thread()


@pytest.mark.parametrize("threads", [1, 2])
def test_a_listing_goes_on_whole_after_an_exception(threads: int) -> None:
    solutions, found = queens(11).solutions(progress=enough, threads=threads), list[Any]()
    while True:
        try:
            found.append(next(solutions))
        except EnoughError:
            continue
        except StopIteration:
            break
    assert len(found) == len(set(found)) == 2680


def test_seeded_draws_do_not_depend_on_where_the_search_changes_thread() -> None:
    problem = queens(10)
    assert problem.sample(3000, seed=5) == problem.sample(3000, seed=5)


def test_a_search_that_cannot_fit_raises_memory_error() -> None:
    with pytest.raises(MemoryError):
        QUEENS.count_by_option(memory=3 << 20, time_limit=20)


def test_ctrl_c_keeps_the_best_so_far() -> None:
    def interrupt(progress: dlx.Progress) -> None:
        if progress.best_cost is not None:
            raise KeyboardInterrupt

    draw = random.Random(1)
    options = [draw.sample(range(400), 10) for _ in range(3000)]
    problem = dlx.Problem(options, times=(1, None), costs=[draw.randint(50, 60) for _ in options])
    with pytest.raises(KeyboardInterrupt) as caught:
        problem.best(progress=interrupt, time_limit=60)
    stop: Any = caught.value
    assert {item for option in stop.so_far for item in options[option]} == set(range(400))
    assert stop.bound < stop.so_far.cost


class EndlessFile:
    def read(self, size: int) -> str:
        return "a\n" * 1000


def test_the_set_up_keeps_to_a_time_limit() -> None:
    for set_up in (
        lambda: dlx.Problem(itertools.repeat(["a"]), time_limit=0.05),
        lambda: dlx.Problem([itertools.count()], time_limit=0.05),
        lambda: dlx.Problem.from_matrix([[1]], time_limit=0),
        lambda: dlx.read(EndlessFile(), time_limit=0.05),
        lambda: dlx.Tiling((6, 10), "pentominoes", time_limit=0),
        lambda: dlx.read_tiling(io.StringIO("board 1x2\npieces dominoes"), time_limit=0),
        lambda: dlx.solve_sudokus(["not read"], time_limit=0),
        lambda: dlx.Problem([["a"]]).sample(10**12, time_limit=0.05),
    ):
        with pytest.raises(dlx.TimeLimitError):
            set_up()


def test_a_large_problem_is_set_up_whole() -> None:
    problem = dlx.Problem([[at // 2] for at in range(12_000)], costs=[-1, 2] * 6000)
    assert problem.top(1, maximise=True)[0].cost == 12_000
    text = "a b\n" + f"a // {'x' * 1000}\n" * 3000 + "b\n"
    assert dlx.read(io.StringIO(text)).count() == 3000
