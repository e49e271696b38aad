"""Weights and soft rules."""

from __future__ import annotations

import io
import itertools
import pickle
import random
from decimal import Decimal
from typing import Any

import pandas as pd
import pytest

import dlx_engine as dlx


@pytest.mark.parametrize("seed", range(40))
def test_totals_and_breaches_agree_with_brute_force(seed: int) -> None:
    draw = random.Random(seed)
    uses = [
        {it: draw.randint(1, 4) for it in draw.sample("abc", draw.randint(1, 2))} for _ in range(6)
    ]
    times = {item: (least := draw.randint(0, 4), least + draw.randint(0, 4)) for item in "abc"}
    prices = [None, 3, Decimal("0.5")]
    soft: dict[str, Any] = {item: (draw.choice(prices), draw.choice(prices)) for item in "ab"}
    costs = [draw.randint(-3, 3) for _ in uses]
    expected = {}
    for size in range(7):
        for chosen in itertools.combinations(range(6), size):
            sums = {item: sum(uses[at].get(item, 0) for at in chosen) for item in times}
            by = {it: sums[it] - min(max(sums[it], low), high) for it, (low, high) in times.items()}
            by = {item: units for item, units in by.items() if units}
            paid = [(soft.get(it, (None, None))[units > 0], abs(units)) for it, units in by.items()]
            if all(price is not None for price, _ in paid):
                penalty = sum(price * units for price, units in paid)
                expected[chosen] = sum(costs[at] for at in chosen), penalty, by
    options = [[dlx.Weighted(*use) for use in option.items()] for option in uses]
    problem = dlx.Problem(options, primary=list(times), times=times, soft=soft, costs=costs)
    for twin in problem, pickle.loads(pickle.dumps(problem)):
        found = {tuple(it): (it.cost, it.breaches) for it in twin.solutions()}
        assert found == {it: (cost + fine, by) for it, (cost, fine, by) in expected.items()}
        assert [it.cost for it in twin.top(3)] == sorted(cost for cost, _ in found.values())[:3]
        gains = sorted((cost - fine for cost, fine, _ in expected.values()), reverse=True)
        assert [it.cost for it in twin.top(3, maximise=True)] == gains[:3]


def test_a_file_and_a_matrix_give_the_same_parts() -> None:
    read = dlx.read(io.StringIO("1|mon|2.5: 0:9|hours\nmon 8|hours\nhours\n"))
    frame = pd.DataFrame({"mon": ["x", None], "hours": [8.0, 1.0]})
    framed = dlx.Problem.from_matrix(
        frame, weights=["hours"], times={"hours": (0, 9)}, soft={"mon": (2.5, None)}
    )
    for problem in read, framed:
        assert problem.options == {0: ("mon", dlx.Weighted("hours", 8)), 1: ("hours",)}
        assert (problem.soft, problem.costs) == ({"mon": (2.5, None)}, {0: 0, 1: 0})
        assert problem.count_by_cost() == {0: 2, 2.5: 2}


@pytest.mark.parametrize(
    ("entry", "keywords", "message"),
    [
        (dlx.Weighted("x", 2), {"secondary": ["x"]}, "option 0: item 'x' is secondary"),
        (dlx.Weighted(dlx.Coloured("x", 1), 2), {}, "more than one colour or weight"),
        (dlx.Weighted("x", 2**31 - 1), {}, "the weights of item 'x' add up"),
        (dlx.Weighted(float("nan"), 2), {}, "missing value"),
        ("x", {"soft": {"y": (1, 1)}}, "'y' is not a primary item"),
        ("x", {"soft": {"x": (-1, None)}}, "a number from 0"),
        ("x", {"soft": {"x": (float("inf"), None)}}, "not a finite number below 1e28"),
        ("x", {"soft": {"x": 100}}, r"must be \(below, above\)"),
    ],
)
def test_slips_are_refused(entry: Any, keywords: dict[str, Any], message: str) -> None:
    with pytest.raises((TypeError, ValueError), match=message):
        dlx.Problem([["a", entry], [entry]], **keywords)


@pytest.mark.parametrize("weight", [0, -1, 2.5, True, "8"])
def test_a_weight_is_a_whole_number_from_1(weight: Any) -> None:
    with pytest.raises((TypeError, ValueError), match="the weight of item 'hours'"):
        dlx.Weighted("hours", weight)
