"""`best` against OR-Tools' min-cost flow on assignments, without reading, as a Markdown table.

Each file is in Knuth's format. An option is a left item, a right item and a cost, and only the
right items may have a range or a price for each one too many.
"""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

import dlx_engine as dlx

ROUNDS = 5


def flow_solver(file: Path) -> Callable[[], int]:
    """Node 0 is the sink. A right item keeps its least, and passes the rest on to the sink."""
    head, *lines = file.read_text().splitlines()
    options = [line.split() for line in lines]
    left = {option[0] for option in options}
    nodes: dict[str, int] = {}
    supplies = [0]
    arcs = []
    for word in head.split():
        bounds, name, *soft = word.split("|") if "|" in word else ("1", word)
        least, most = int(bounds.split(":")[0]), int(bounds.split(":")[-1])
        nodes[name] = len(supplies)
        supplies.append(least if name in left else -least)
        arcs.append((nodes[name], 0, most - least, 0))
        arcs += [(nodes[name], 0, len(options), int(price[1:])) for price in soft]
    supplies[0] = -sum(supplies)
    arcs += [(nodes[one], nodes[other], 1, int(cost[1:])) for one, other, cost in options]
    columns = [np.ascontiguousarray(column) for column in np.array(arcs).T]

    def solve() -> int:
        flow = SimpleMinCostFlow()
        flow.add_arcs_with_capacity_and_unit_cost(*columns)
        flow.set_nodes_supplies(np.arange(len(supplies)), np.array(supplies))
        if flow.solve() != flow.OPTIMAL:
            raise SystemExit(f"{file}: OR-Tools finds no flow")
        return int(flow.optimal_cost())

    return solve


def engine_solver(file: Path) -> Callable[[], int]:
    problem = dlx.read(file)
    return lambda: problem.best(threads=1).cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    print("| problem | dlx | OR-Tools | ratio |\n| --- | --- | --- | --- |")
    ratios = []
    for file in parser.parse_args().files:
        times: dict[Callable[[], int], list[float]] = {
            engine_solver(file): [],
            flow_solver(file): [],
        }
        costs = set()
        for _ in range(ROUNDS):
            for solve, taken in times.items():
                began = time.perf_counter()
                costs.add(solve())
                taken.append(time.perf_counter() - began)
        if len(costs) > 1:
            raise SystemExit(f"{file}: the costs differ: {costs}")
        ours, theirs = map(statistics.median, times.values())
        ratios.append(theirs / ours)
        print(f"| {file.stem} | {ours:.3f} s | {theirs:.3f} s | {ratios[-1]:.2f} |", flush=True)
    print(f"\nThe geometric mean is {statistics.geometric_mean(ratios):.2f}.")


if __name__ == "__main__":
    main()
