"""Building a problem: what is taken, what is refused, and what can be read back."""

from __future__ import annotations

import copy
import io
import pickle
import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import pytest

import dlx_engine as dlx

AB = {"one": ["a"], "two": ["b"]}


@pytest.mark.parametrize(
    ("options", "keywords", "kind", "message"),
    [
        (7, {}, TypeError, "options must be a list or a dict, not 7"),
        ({("a",)}, {}, TypeError, "a set has no positions"),
        (
            [["a"], "bc"],
            {},
            TypeError,
            "option 1: expected a list, tuple or set of items, not 'bc'",
        ),
        ({"k": 5}, {}, TypeError, "option 'k': expected a list"),
        ([{"a": "red"}], {}, TypeError, "option 0: expected a list"),
        ({"k": [["a"]]}, {}, TypeError, "option 'k': item ['a'] is not hashable"),
        ({"k": ["a", (1, 2), (1, 2)]}, {}, ValueError, "option 'k': item (1, 2) is in the option"),
        (np.array([[1, 0, 0]]), {}, ValueError, "for a 0/1 matrix, use from_matrix"),
        ([[dlx.Coloured("a", 1)]], {}, ValueError, "option 0: item 'a' is primary"),
        (AB, {"primary": ["a"]}, ValueError, "option 'two': item 'b' is in neither"),
        (AB, {"primary": ["a"], "secondary": ["a"]}, ValueError, "'a' is in both primary and"),
        (AB, {"times": {"a": 2}, "secondary": ["a"]}, ValueError, "'a' is in both times and"),
        (AB, {"primary": ["a", "b"], "times": {"c": 2}}, ValueError, "item 'c' is not primary"),
        (AB, {"secondary": "a"}, TypeError, "secondary must be a list"),
        (AB, {"secondary": [[]]}, TypeError, "secondary: [] is not hashable"),
        (AB, {"times": {"a": (3, 2)}}, ValueError, "times of item 'a': the least, 3, is above"),
        (AB, {"times": {"a": -1}}, ValueError, "times of item 'a' must be from 0"),
        (AB, {"times": 2**32}, ValueError, "times must be from 0"),
        (AB, {"times": {"a": 1.5}}, TypeError, "times of item 'a' must be an int"),
        (AB, {"costs": [1]}, ValueError, "1 costs for 2 options"),
        (AB, {"costs": {1, 2}}, TypeError, "a set has no order"),
        (AB, {"costs": {"three": 1}}, ValueError, "costs: there is no option 'three'"),
        (AB, {"costs": [1, "2"]}, TypeError, "option 'two': a cost is an int, float or Decimal"),
        (AB, {"costs": [1, Fraction(1, 3)]}, TypeError, "option 'two': a cost is"),
        (AB, {"costs": [1, float("nan")]}, ValueError, "option 'two': cost NaN is not a finite"),
        (AB, {"costs": [float("inf"), 1]}, ValueError, "option 'one': cost inf"),
        (AB, {"costs": [10**40, 1]}, ValueError, "option 'one': cost 1000"),
        (AB, {"costs": [1e40, 1]}, ValueError, "option 'one': cost 1e40"),
        (AB, {"costs": [1, Decimal("1e999999999")]}, ValueError, "option 'two': cost"),
    ],
)
def test_bad_input_is_named(
    options: Any, keywords: dict[str, Any], kind: type[Exception], message: str
) -> None:
    with pytest.raises(kind, match=re.escape(message)):
        dlx.Problem(options, **keywords)


@pytest.mark.parametrize(
    ("keywords", "kind", "message"),
    [
        ({"take": ["three"]}, ValueError, "take: there is no option 'three'"),
        ({"without": "one"}, TypeError, "without must be a list"),
        ({"threads": 0}, ValueError, "threads must be from 1"),
        ({"time_limit": float("nan")}, ValueError, "time_limit must be 0 or more"),
        ({"time_limit": "1"}, TypeError, "time_limit must be a number"),
        ({"memory": "4G"}, TypeError, "memory must be an int"),
        ({"progress": True}, TypeError, "progress must be callable"),
        ({"timeout": 1}, TypeError, "unexpected keyword argument 'timeout'"),
    ],
)
def test_bad_keywords_are_named(
    keywords: dict[str, Any], kind: type[Exception], message: str
) -> None:
    for question in (dlx.Problem(AB).count, dlx.Problem(AB).solutions):
        with pytest.raises(kind, match=re.escape(message)):
            question(**keywords)


def test_a_position_or_item_that_is_not_there_is_refused() -> None:
    problem = dlx.Problem([["a"]])
    for position in (-1, 1, 2**70, 0.0):
        with pytest.raises(ValueError, match="there is no option"):
            problem.count(take=[position])
    with pytest.raises(ValueError, match="there is no item 'b'"):
        problem.forced("b")


def test_the_callers_own_exception_comes_through() -> None:
    def option() -> Iterator[str]:
        yield "a"
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        dlx.Problem([option()])


@pytest.mark.parametrize(
    ("costs", "total"),
    [
        ([0.1, 0.2], 0.3),
        ([1e-7, 2e-7], 3e-7),
        ([1e20, 2e20], 3e20),
        ([2**62, 2**63], 3 * 2**62),
        ([1, 2.0], 3.0),
        ([2**53 + 1, -float(2**53)], 1.0),
        ([Decimal("1.50"), Decimal("2.25")], Decimal("3.75")),
        ([Decimal("1E+3"), 0.5], Decimal("1000.5")),
        (np.array([0.1, 0.2], dtype=np.float32), 0.3),
        (np.array([3, -5]), -2),
        ({"two": 4}, 4),
        ({"x": 1, "y": 2}.values(), 3),
        (None, 2),
    ],
)
def test_totals_are_exact_and_of_the_costs_type(costs: Any, total: dlx.Cost) -> None:
    problem = dlx.Problem(AB, costs=costs)
    for twin in (problem, pickle.loads(pickle.dumps(problem))):
        [solution], [best], [counted] = twin.solutions(), twin.top(1), twin.count_by_cost()
        assert {repr(solution.cost), repr(best.cost), repr(counted)} == {repr(total)}


def test_a_declared_item_in_no_option_leaves_no_solution() -> None:
    problem = dlx.Problem(AB, primary=["a", "b", "lonely"])
    conflict = problem.why()
    assert conflict is not None
    assert (problem.count(), problem.solve(), conflict.items) == (0, None, ["lonely"])


def test_an_option_without_a_primary_item_gets_a_warning() -> None:
    with pytest.warns(UserWarning, match="option 'two' has no primary item"):
        assert list(dlx.Problem(AB, secondary=["b"]).solutions()) == [("one",)]


def test_the_empty_problem_has_the_empty_solution() -> None:
    assert list(dlx.Problem([]).solutions()) == [()]


def test_one_value_of_times_is_for_every_primary_item() -> None:
    options = [["a"], ["a", "b"], ["b"]]
    times: list[Any] = [(1, None), (0, 1), range(1, 3), 2]
    assert [dlx.Problem(options, times=it).count() for it in times] == [5, 5, 5, 1]


def test_counts_have_any_size() -> None:
    assert dlx.Problem([coin] for coin in range(200) for _ in "HT").count() == 2**200


def test_a_shortage_has_the_callers_items_and_words() -> None:
    options = {who: [who, ("desk", 1)] for who in ["Ann", "Bo", "Cy"]}
    conflict = dlx.Problem(options, times={("desk", 1): (0, 2)}).why()
    assert conflict is not None
    assert conflict.shortage == dlx.Shortage({"Ann": 1, "Bo": 1, "Cy": 1}, {("desk", 1): 1}, 3, 2)
    assert "('desk', 1): at most twice" in str(conflict)


def test_a_problem_can_be_read_back_and_copied() -> None:
    options = {"p": ("a", dlx.Coloured("x", "red")), "q": ("b",)}
    problem = dlx.Problem(options, secondary=["x"], times={"b": (1, None)}, costs=[1, 2.5])
    for twin in (problem, copy.deepcopy(problem), pickle.loads(pickle.dumps(problem))):
        assert (twin.options, twin.costs) == (options, {"p": 1, "q": 2.5})
        assert (twin.times, twin.secondary) == ({"a": (1, 1), "b": (1, None)}, ("x",))
    solution = pickle.loads(pickle.dumps(problem.solve()))
    assert (solution, solution.cost) == (("p", "q"), 3.5)


def test_a_gain_without_a_primary_item_stops_the_questions_about_cost() -> None:
    with pytest.warns(UserWarning, match="no primary item"):
        built = dlx.Problem([["a"], ["x"]], secondary=["x"], costs=[1, -5])
    with pytest.warns(UserWarning, match="no primary item"):
        read = dlx.read(io.StringIO("a | x\na |1\nx |-5\n"))
    for problem in (built, read):
        for question in (problem.best, problem.count_by_cost, partial(problem.top, 2)):
            with pytest.raises(ValueError, match="option 1 would improve the total"):
                question()
        assert problem.best(without=[1]) == problem.best(maximise=True) == problem.solve() == (0,)


@pytest.mark.parametrize(
    ("costs", "total"),
    [
        ([1000, 0.1 + 0.2], 1000.3),
        ([10**18 * 9, 0.25], 9e18),
        ([1.2345678901234567e-15, 0.0], 1.2345678901235e-15),
        ([1e-300, 1], 1.0),
    ],
)
def test_decimal_places_that_do_not_fit_are_rounded(costs: list[float], total: float) -> None:
    problem = dlx.Problem(AB, costs=costs)
    assert problem.count_by_cost() == {total: 1}
    assert pickle.loads(pickle.dumps(problem)).count_by_cost() == {total: 1}
    assert problem.best() == problem.best(maximise=True) == ("one", "two")


def test_whole_costs_of_too_many_digits_are_refused() -> None:
    with pytest.raises(ValueError, match="too many digits to be added in 64 bits"):
        dlx.Problem(AB, costs=[10**22, 1234567])
