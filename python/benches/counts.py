"""`count` against the model counter Ganak on DIMACS CNF files, as a Markdown table.

Reading is not timed.
As a cover, a literal is an option, and a clause is an item that is covered at least once.
"""

from __future__ import annotations

import argparse
import statistics
import time
from collections import defaultdict
from pathlib import Path

from pyganak import Counter

import dlx_engine as dlx

Clauses = list[list[int]]


def read(file: Path) -> Clauses:
    """The file must have a clause on each line, and use every variable."""
    lines = (line.split() for line in file.read_text().splitlines())
    return [list(map(int, words[:-1])) for words in lines if words and words[0] not in ("c", "p")]


def count_by_engine(clauses: Clauses) -> int:
    options: dict[int, list[str]] = defaultdict(list)
    times = {f"c{number}": (1, len(clause)) for number, clause in enumerate(clauses)}
    for name, clause in zip(times, clauses, strict=True):
        for literal in clause:
            options[literal].append(name)
    for variable in {abs(literal) for literal in options}:
        options[variable].append(f"x{variable}")
        options[-variable].append(f"x{variable}")
    return dlx.Problem(options, times=times).count(threads=1)


def count_by_ganak(clauses: Clauses) -> int:
    counter = Counter()
    counter.add_clauses(clauses)
    return int(counter.count())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    print("| problem | dlx | Ganak | ratio |\n| --- | --- | --- | --- |")
    ratios = []
    for file in parser.parse_args().files:
        clauses = read(file)
        counts = set()
        times = []
        for count in (count_by_engine, count_by_ganak):
            began = time.perf_counter()
            counts.add(count(clauses))
            times.append(time.perf_counter() - began)
        if len(counts) > 1:
            raise SystemExit(f"{file}: the counts differ: {counts}")
        ours, theirs = times
        ratios.append(theirs / ours)
        print(f"| {file.stem} | {ours:.3f} s | {theirs:.3f} s | {ratios[-1]:.1f} |", flush=True)
    print(f"\nThe geometric mean is {statistics.geometric_mean(ratios):.1f}.")


if __name__ == "__main__":
    main()
