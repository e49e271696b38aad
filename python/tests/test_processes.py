"""Searches in a process that exits or forks."""

from __future__ import annotations

import os
import subprocess
import sys

import pytest

PRELUDE = """
import itertools, os, threading, time
import dlx_engine as dlx
squares = itertools.product(range(30), repeat=2)
options = [[("row", r), ("column", c), ("up", r + c), ("down", r - c)] for r, c in squares]
queens = dlx.Problem(options, secondary=[item for option in options for item in option[2:]])
tiling = dlx.Tiling((6, 6), "dominoes")
"""

EXIT = """
began = threading.Event()

def nap(*_):
    began.set()
    time.sleep(0.05)
    return ["a"]

class EndlessFile:
    def read(self, size):
        return nap()[0] + "\\n"

class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.4)

threading.Thread(target=lambda: {work}, daemon=True).start()
began.wait()
time.sleep(0.03)
# This keeps the interpreter in its last stage for long enough that the thread wakes in it.
os.slow_exit = SlowExit()
"""


def run(script: str) -> tuple[int, str, str]:
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", PRELUDE + script]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    return ran.returncode, ran.stdout, ran.stderr


@pytest.mark.parametrize(
    "work",
    [
        "(began.set(), queens.count())",
        "(began.set(), all(queens.solutions()))",
        "queens.count(progress=nap)",
        "dlx.read(EndlessFile())",
        "dlx.Problem(map(nap, itertools.count()))",
    ],
)
def test_the_interpreter_exits_while_a_daemon_thread_works(work: str) -> None:
    assert run(EXIT.format(work=work)) == (0, "", "")


FORK = """
solutions = {listing}
next(solutions)
if os.fork() == 0:
    try:
        print(sum(1 for _ in solutions), flush=True)
    except RuntimeError as error:
        print("fork" in str(error), flush=True)
    del solutions
    os._exit(0)
os.wait()
print(sum(1 for _ in solutions))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.parametrize(
    ("listing", "output"),
    [
        ("tiling.solutions()", "6727\n6727\n"),
        ("tiling.solutions(threads=2)", "True\n6727\n"),
        ("tiling.solutions(distinct=True)", "True\n929\n"),
    ],
)
def test_an_iterator_goes_on_or_raises_after_a_fork(listing: str, output: str) -> None:
    assert run(FORK.format(listing=listing)) == (0, output, "")


STALLED = """
os.environ["DLX_TUNING"] = "stalls=true"
costs = [square * square % 1009 for square in range(900)]
secondary = [item for option in options for item in option[2:]]
try:
    dlx.Problem(options, secondary=secondary, costs=costs).best({limit})
except (dlx.TimeLimitError, KeyboardInterrupt) as stop:
    print(type(stop).__name__, len(stop.so_far), stop.bound <= stop.so_far.cost)
"""


def test_a_stop_has_the_best_solution_though_a_method_never_returns() -> None:
    assert run(STALLED.format(limit="time_limit=2")) == (0, "TimeLimitError 30 True\n", "")
    ctrl_c = "import signal; threading.Timer(2, signal.raise_signal, [signal.SIGINT]).start()"
    assert run(ctrl_c + STALLED.format(limit="")) == (0, "KeyboardInterrupt 30 True\n", "")
