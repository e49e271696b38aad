"""Times the package beside xcover, exact_cover and the command line, in one run.

    python python/benches/peers.py [PATH_TO_DLX]

It needs an optimised build of the package, with NumPy, xcover and exact_cover installed. Every
program starts from the same Python lists, so building its problem is part of its time. Times are
the least processor time of a few rounds, turn about and on one thread, after a warm-up.
"""

from __future__ import annotations

import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

# NumPy's idle threads would spin, and add to the processor time.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import exact_cover
import numpy as np
import xcover

import dlx_engine as dlx

ROUNDS = 15
PATIENCE = 5
"""The seconds after which a program gets no more rounds of a task."""

PENTOMINOES = {
    "F": ".## ##. .#.",
    "I": "#####",
    "L": "#### #...",
    "N": "###. ..##",
    "P": "### ##.",
    "T": "### .#. .#.",
    "U": "#.# ###",
    "V": "#.. #.. ###",
    "W": "#.. ##. .##",
    "X": ".#. ### .#.",
    "Y": "#### .#..",
    "Z": "##. .#. .##",
}


class Instance(NamedTuple):
    """Options over the items 0, 1, 2 and so on, of which the last are secondary."""

    options: list[list[int]]
    items: int
    secondary: list[int] | None = None


def queens(n: int) -> Instance:
    squares = [(row, column) for row in range(n) for column in range(n)]
    options = [[r, n + c, 2 * n + r + c, 5 * n - 2 + r - c] for r, c in squares]
    return Instance(options, 6 * n - 2, list(range(2 * n, 6 * n - 2)))


def orientations(drawing: str) -> Iterator[tuple[tuple[int, int], ...]]:
    rows = drawing.split()
    cells = [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#"]
    for turn in range(8):
        cells = [(c, r) if turn == 4 else (c, -r) for r, c in cells]
        top, left = min(r for r, _ in cells), min(c for _, c in cells)
        yield tuple(sorted((r - top, c - left) for r, c in cells))


def pentominoes(rows: int, columns: int) -> Instance:
    options = [
        [piece, *(12 + (top + r) * columns + left + c for r, c in shape)]
        for piece, drawing in enumerate(PENTOMINOES.values())
        for shape in sorted(set(orientations(drawing)))
        for top in range(rows - max(r for r, _ in shape))
        for left in range(columns - max(c for _, c in shape))
    ]
    return Instance(options, 12 + rows * columns)


def tiny(seed: int) -> Instance:
    """Seven items and ten options, three of which are a solution."""
    draw = random.Random(seed)
    items = draw.sample(range(7), 7)
    others = [draw.sample(items, draw.randint(2, 3)) for _ in range(7)]
    return Instance([items[:2], items[2:4], items[4:], *others], 7)


def matrix(instance: Instance) -> Any:
    """exact_cover has no secondary items, so each of them gets a row of its own."""
    options = instance.options + [[item] for item in instance.secondary or []]
    ones = np.zeros((len(options), instance.items), dtype=bool)
    rows = [row for row, option in enumerate(options) for _ in option]
    ones[rows, [item for option in options for item in option]] = True
    return ones


def problem(instance: Instance) -> dlx.Problem[int]:
    return dlx.Problem(instance.options, secondary=instance.secondary)


LISTERS: dict[str, Callable[[Instance], int]] = {
    "dlx_engine": lambda it: len(list(problem(it).solutions())),
    "xcover": lambda it: len(list(xcover.covers(it.options, secondary=it.secondary))),
    "exact_cover": lambda it: len(exact_cover.get_all_solutions(matrix(it))),
}
COUNTERS: dict[str, Callable[[Instance], int]] = {
    "dlx_engine": lambda it: problem(it).count(threads=1),
    "exact_cover": lambda it: int(exact_cover.get_solution_count(matrix(it))),
}


def processor_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def race(title: str, runners: dict[str, Callable[[], int]]) -> None:
    """Prints each runner's time, and its ratio to that of the first."""
    answers, times = {}, {name: list[float]() for name in runners}
    for _ in range(ROUNDS):
        for name, run in runners.items():
            if sum(times[name]) < PATIENCE:
                began = processor_time()
                answers[name] = run()
                times[name].append(processor_time() - began)
    if len(set(answers.values())) > 1:
        sys.exit(f"{title}: the answers differ: {answers}")
    seconds = {name: min(rounds) for name, rounds in times.items()}
    own = seconds["dlx_engine"]
    for name, taken in seconds.items():
        print(f"| {title} | {name} | {taken * 1000:.1f} | {taken / own:.2f} |", flush=True)


def race_on(
    title: str, solvers: dict[str, Callable[[Instance], int]], instances: list[Instance]
) -> None:
    def total(solve: Callable[[Instance], int]) -> int:
        return sum(map(solve, instances))

    race(title, {name: partial(total, solve) for name, solve in solvers.items()})


def race_the_command(title: str, command: str, instance: Instance) -> None:
    secondary = instance.secondary or []
    heading = [*range(instance.items - len(secondary)), *(["|"] if secondary else []), *secondary]
    lines: list[Any] = [heading, *instance.options]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "problem.dlx")
        path.write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
        arguments = [command, "count", "--threads", "1", str(path)]
        runners = {
            "dlx_engine": lambda: dlx.read(path).count(threads=1),
            "dlx count": lambda: int(subprocess.check_output(arguments)),
        }
        race(title, runners)


def race_building() -> None:
    draw, names = random.Random(1), [f"item {number}" for number in range(10_000)]
    options = [draw.sample(names, 5) for _ in range(1_000_000)]
    costs = [draw.randrange(10_000) / 100 for _ in options]
    for title, given in [("build 10⁶ options of 5", None), ("the same with float costs", costs)]:
        race(title, {"dlx_engine": partial(build, options, given)})


def build(options: list[list[str]], costs: list[float] | None) -> int:
    dlx.Problem(options, costs=costs)
    return len(options)


def main(command: str | None = None) -> None:
    print("| task | program | ms | ratio |\n| --- | --- | --- | --- |")
    small = [tiny(seed) for seed in range(1000)]
    for warm_up in LISTERS.values():
        warm_up(small[0])
    race_on("list 1,000 tiny problems", LISTERS, small)
    race_on("count 1,000 tiny problems", COUNTERS, small)
    race_on("list 12 queens", LISTERS, [queens(12)])
    race_on("list 6x10 pentominoes", LISTERS, [pentominoes(6, 10)])
    race_building()
    if command is not None:
        race_the_command("count 15 queens", command, queens(15))
        race_the_command("count 6x10 pentominoes", command, pentominoes(6, 10))


if __name__ == "__main__":
    main(*sys.argv[1:])
