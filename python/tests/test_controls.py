"""The start, the gap, the seed and the improvements of a search for the best."""

from __future__ import annotations

import random
from typing import Any

import pytest

import dlx_engine as dlx

DRAW = random.Random(1)
SETS = [DRAW.sample(range(400), 10) for _ in range(3000)]
COVER = dlx.Problem(SETS, times=(1, None), costs=[DRAW.randint(50, 60) for _ in SETS])
"""Its solutions are easy to find, and the best is far too hard to prove."""


def test_a_gap_ends_the_search_with_its_bound() -> None:
    found = COVER.best(gap=0.6, time_limit=60)
    assert found is not None
    assert found.bound is not None
    assert 0.4 * float(found.cost) <= found.bound < found.cost


def test_a_start_that_nothing_beats_is_kept() -> None:
    ties = dlx.Problem([["a"], ["a"], ["a"]])
    assert [ties.best(start=[at]) for at in range(3)] == [(0,), (1,), (2,)]


def test_a_start_may_name_options_that_are_gone() -> None:
    problem = dlx.Problem({"Ann": ["mon"], "Bo": ["mon"], "Cy": ["tue"]})
    with pytest.warns(UserWarning, match="left out: 'Di'") as caught:
        assert problem.best(start=["Bo", "Cy", "Di"]) == ("Bo", "Cy")
    assert caught[0].filename == __file__


def test_improvements_come_during_the_search_and_can_end_it() -> None:
    seen: list[Any] = []

    def enough(solution: dlx.Solution[Any]) -> None:
        seen.append(solution)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        COVER.best(improving=enough, time_limit=60)
    stop: Any = caught.value
    assert len(seen) == 1
    assert stop.bound < stop.so_far.cost <= seen[0].cost


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"gap": 5}, "0.01 for 1%"),
        ({"gap": float("nan")}, "0.01 for 1%"),
        ({"gap": "1%"}, "0.01 for 1%"),
        ({"start": "Ann"}, "start must be a list"),
        ({"improving": True}, "improving must be callable"),
        ({"seed": -1}, "seed must be from 0"),
    ],
)
def test_bad_controls_are_refused(keywords: Any, message: str) -> None:
    with pytest.raises((TypeError, ValueError), match=message):
        dlx.Problem({"Ann": ["mon"]}).best(**keywords)


def test_the_fullest_packing() -> None:
    packing = dlx.Tiling((5, 5), "dominoes", gaps=True).fullest()
    assert packing is not None
    assert (len(packing.tiles), len(packing.gaps)) == (12, 1)
    assert dlx.Tiling((2, 2), "dominoes 3", gaps=True).fullest() is None
    with pytest.raises(ValueError, match="gaps=True"):
        dlx.Tiling((5, 5), "dominoes").fullest()
