"""Every question, against trying all sets of options, on seeded problems with every feature."""

from __future__ import annotations

import itertools
import pickle
import random
from collections import Counter
from collections.abc import Collection, Hashable
from decimal import Decimal
from typing import Any

import pytest

import dlx_engine as dlx

TIMES = [(1, 1), (1, 1), (1, 1), (0, 1), (1, 2), (2, 2), (1, None), (0, 3)]


class Case:
    """A random problem with what-ifs, and its solutions."""

    def __init__(self, seed: int) -> None:
        draw = random.Random(seed)
        primary: list[Hashable] = draw.sample(["a", 7, (1, 2), None, b"x"], draw.randint(1, 4))
        self.times = {item: draw.choice(TIMES) for item in primary}
        self.secondary: list[Hashable] = ["room", frozenset([0])]
        self.options: dict[Any, list[Hashable]] = {}
        for number in range(draw.randint(1, 9)):
            option = draw.sample(primary, draw.randint(1, min(2, len(primary))))
            for item in draw.sample(self.secondary, draw.choice([0, 0, 1, 2])):
                option.append(draw.choice([item, dlx.Coloured(item, 0), dlx.Coloured(item, "b")]))
            self.options[number if seed % 2 else f"option {number}"] = option

        self.kind = draw.choice([int, float, Decimal])
        unit = 1 if self.kind is int else Decimal("0.1")
        self.costs = {key: draw.randint(-9, 30) * unit for key in self.options}
        self.take = [key for key in self.options if draw.random() < 0.06]
        self.without = [key for key in self.options if draw.random() < 0.06]
        self.solutions = self.solve([*primary, *self.secondary])

        options: Any = list(self.options.values()) if seed % 2 else self.options
        costs = {key: self.kind(cost) for key, cost in self.costs.items()}
        unused = set(primary).difference(*self.options.values())
        self.problem = dlx.Problem(
            options,
            primary=primary if seed % 4 == 0 or unused else None,
            secondary=self.secondary,
            times=self.times,
            costs=costs,
        )
        if seed % 3 == 0:
            self.problem = pickle.loads(pickle.dumps(self.problem))
        self.keywords = dlx.WhatIfs(take=self.take, without=self.without, threads=1 + seed % 5 // 4)

    def solve(self, rules: Collection[Hashable]) -> list[tuple[Any, ...]]:
        """The sets of options that keep the rules of these items."""
        allowed = [key for key in self.options if key not in self.without]
        sizes = range(len(allowed) + 1)
        sets = (keys for size in sizes for keys in itertools.combinations(allowed, size))
        return [
            keys
            for keys in sets
            if set(self.take) <= set(keys) and all(self.holds(item, keys) for item in rules)
        ]

    def holds(self, item: Hashable, keys: tuple[Any, ...]) -> bool:
        uses = [entry for key in keys for entry in self.options[key] if item_of(entry) == item]
        if item in self.times:
            least, most = self.times[item]
            return least <= len(uses) and (most is None or len(uses) <= most)
        return len(uses) < 2 or (item not in uses and len(set(uses)) == 1)

    def cost(self, keys: tuple[Any, ...]) -> Any:
        return self.kind(sum(self.costs[key] for key in keys))


def item_of(entry: Hashable) -> Hashable:
    return entry.item if isinstance(entry, dlx.Coloured) else entry


@pytest.fixture(scope="module")
def cases() -> list[Case]:
    cases = [Case(seed) for seed in range(400)]
    sizes = Counter(min(len(case.solutions), 2) for case in cases)
    assert min(sizes[0], sizes[1], sizes[2]) > 30
    return cases


def test_solutions_with_their_costs(cases: list[Case]) -> None:
    for seed, case in enumerate(cases):
        found = list(case.problem.solutions(seed=seed % 4 or None, **case.keywords))
        assert Counter(found) == Counter(case.solutions)
        assert [(it.cost, type(it.cost)) for it in found] == [
            (case.cost(it), case.kind) for it in found
        ]
        first = case.problem.solve(**case.keywords)
        assert first in case.solutions if case.solutions else first is None


def test_counts(cases: list[Case]) -> None:
    for case in cases:
        problem, solutions = case.problem, case.solutions
        assert problem.count(**case.keywords) == len(solutions)
        estimate = problem.estimate(**case.keywords)
        assert estimate.count == estimate.solutions.mean == len(solutions)
        assert estimate.solutions.unknown is None
        by_option = {key: sum(key in it for it in solutions) for key in case.options}
        assert problem.count_by_option(**case.keywords) == by_option
        by_cost = sorted(Counter(map(case.cost, solutions)).items())
        assert list(problem.count_by_cost(**case.keywords).items()) == by_cost


@pytest.mark.parametrize("maximise", [False, True])
def test_the_best(cases: list[Case], maximise: bool) -> None:
    for case in cases:
        ranked = sorted(map(case.cost, case.solutions), reverse=maximise)
        top = case.problem.top(3, maximise=maximise, **case.keywords)
        assert [it.cost for it in top] == [case.cost(it) for it in top] == ranked[:3]
        assert len(set(top) & set(case.solutions)) == len(top)
        best = case.problem.best(maximise=maximise, **case.keywords)
        assert ([] if best is None else [best.cost]) == ranked[:1]
        assert best is None or best.bound == best.cost
        ties = [it for it in case.solutions if case.cost(it) == ranked[0]]
        assert Counter(case.problem.all_best(maximise=maximise, **case.keywords)) == Counter(ties)


@pytest.mark.parametrize("maximise", [False, True])
def test_any_start_leads_to_the_best(cases: list[Case], maximise: bool) -> None:
    for seed, case in enumerate(cases):
        draw, seen = random.Random(seed), list[Any]()
        start = [key for key in case.options if draw.random() < 0.4]
        best = case.problem.best(
            maximise=maximise, start=start, seed=seed, improving=seen.append, **case.keywords
        )
        ranked = sorted(map(case.cost, case.solutions), reverse=maximise)
        costs = [it.cost for it in seen]
        assert ([] if best is None else [best.cost]) == ranked[:1] == costs[-1:]
        assert costs == sorted(set(costs), reverse=not maximise)
        assert set(seen) <= set(case.solutions)


def test_deductions(cases: list[Case]) -> None:
    for case in cases:
        problem, solutions = case.problem, case.solutions
        if not solutions:
            assert problem.forced(**case.keywords) is problem.impossible(**case.keywords) is None
            continue
        forced = [key for key in case.options if all(key in it for it in solutions)]
        impossible = [key for key in case.options if not any(key in it for it in solutions)]
        for ask, expected in [(problem.forced, forced), (problem.impossible, impossible)]:
            assert ask(**case.keywords) == expected
            for item in [*case.times, *case.secondary]:
                own = [key for key in expected if item in map(item_of, case.options[key])]
                assert ask(item, **case.keywords) == own


def test_a_conflict_is_unsolvable_and_minimal(cases: list[Case]) -> None:
    for case in cases:
        conflict = case.problem.why(**case.keywords)
        assert (conflict is None) == bool(case.solutions)
        if conflict is not None:
            assert conflict.minimal
            assert not case.solve(conflict.items)
            assert all(case.solve(set(conflict.items) - {item}) for item in conflict.items)


def test_samples_reach_every_solution_and_repeat(cases: list[Case]) -> None:
    for case in cases:
        draws = 20 * len(case.solutions) + 1
        drawn = case.problem.sample(draws, seed=1, **case.keywords)
        assert set(drawn) == set(case.solutions)
        assert len(drawn) == (draws if case.solutions else 0)
        assert drawn == case.problem.sample(draws, seed=1, **case.keywords)
