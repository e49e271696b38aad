"""Tables, as frames and as files, by the command line's own samples."""

from __future__ import annotations

import datetime
import io
import pickle
import re
from pathlib import Path
from typing import Any

import pandas as pd
import pytest

import dlx_engine as dlx

TABLES = Path(__file__).parents[2] / "tests/data/tables"
COVER = {"times": (1, None), "options": "person"}


@pytest.mark.parametrize(
    ("name", "keywords", "cost"),
    [
        ("long-pairs.csv", COVER | {"items": "skill"}, 3),
        ("list-in-cell.csv", COVER | {"items": "skills", "split": ","}, 3),
        (
            "assignments.csv",
            {
                "items": ["paper", "reviewer"],
                "costs": "cost",
                "times": {"paper": 2, "reviewer": (2, 3)},
            },
            61,
        ),
    ],
)
def test_a_frame_is_read_as_its_file_is(name: str, keywords: dict[str, Any], cost: int) -> None:
    framed = dlx.Problem.from_table(pd.read_csv(TABLES / name), **keywords)
    assert framed.count_by_cost() == dlx.read(TABLES / name, **keywords).count_by_cost()
    assert min(framed.count_by_cost()) == cost


def test_weights_and_soft_rules_go_by_column() -> None:
    rules: dict[str, Any] = {
        "items": ["shift", "nurse"],
        "costs": "pay",
        "times": {"nurse": (0, 11), "hours": (0, 20)},
        "soft": {"shift": (999.5, None)},
    }
    frame = pd.read_csv(TABLES / "shifts.csv")
    framed = dlx.Problem.from_table(frame, weights={"nurse": "hours", "hours": "hours"}, **rules)
    read = dlx.read(TABLES / "shifts.csv", weights="nurse=hours,hours", **rules)
    assert framed.count_by_cost() == read.count_by_cost() == {2199: 1, 2229: 1, 2998.5: 1}
    assert framed.top(1)[0].breaches == {("shift", "Saturday"): -1, ("shift", "Sunday"): -1}


def test_rows_of_bounds_workbooks_and_other_files() -> None:
    frame = pd.read_csv(TABLES / "demand-row.csv", index_col=0)
    for problem, cost in [
        (dlx.Problem.from_matrix(frame, costs="pay", at_least="needed"), 62),
        (dlx.read(TABLES / "demand-row.csv", costs="pay", at_least="needed"), 62),
        (dlx.read(TABLES / "sets-in-columns.csv", transpose=True, times=(1, None)), 3),
        (dlx.read(TABLES / "workbook.xlsx", times=(1, None)), 3),
        (dlx.read(TABLES / "orlib-scp.txt", format="scp"), 30),
    ]:
        assert problem.top(1)[0].cost == cost
    with pytest.raises(ValueError, match="read by the dlx command"):
        dlx.read(TABLES / "bag.lp")


@pytest.mark.parametrize(
    ("columns", "keywords", "message"),
    [
        ({"can": ["a, b", "b"]}, {}, "row 0, column 'can': `a, b` may be one item or several"),
        ({"can": ["a b", "b c"]}, {}, "may be one item or several"),
        ({"can": [("a", "b")]}, {}, "may be one item or several"),
        ({"can": ["a", "b"], "who": ["Ann", None]}, {"options": "who"}, "row 1, column 'who'"),
        ({"can": ["a", None], "b": [1, 2]}, {"items": ["can", "b"]}, "the same as above"),
        (
            {"can": ["a", "b"], "w": [1, 1], "p": [1, 2]},
            {"options": "w", "costs": "p"},
            "an earlier row gives this option the cost 1",
        ),
        ({"can": ["a"], "kg": [-2]}, {"weights": {"can": "kg"}}, "`-2` is not a weight"),
        ({"can": ["a"]}, {"weights": ["can"]}, "weights= takes"),
        (
            {"can": ["a"]},
            {"times": {"cat": 2}},
            "times: no item or column of items= is named `cat`",
        ),
        ({"can": ["a"]}, {"secondary": ["cat"]}, "secondary: no column `cat`"),
        ({"can": ["a", "N/A"]}, {}, "row 1, column 'can': `N/A` may be a name"),
        ({"can": ["a", "a"]}, {"times": 2}, "row 1: the row repeats row 0"),
        ({"who": ["Ann", "Total"], "can": ["a", 1]}, {}, "row 1: the row may give totals"),
        ({"cat": ["a"]}, {}, "one column 'can'"),
    ],
)
def test_what_has_two_readings_is_refused(
    columns: dict[str, list[Any]], keywords: dict[str, Any], message: str
) -> None:
    arguments: dict[str, Any] = {"items": "can"} | keywords
    with pytest.raises((TypeError, ValueError), match=message):
        dlx.Problem.from_table(pd.DataFrame(columns), **arguments)


def test_cells_may_be_lists_or_names_with_spaces() -> None:
    frame = pd.DataFrame({"can": [["Mon am", "Mon pm"], "Mon pm", "Tue am"]}, index=list("xyz"))
    assert dlx.Problem.from_table(frame, items="can").solve() == ("x", "z")


@pytest.mark.parametrize("slip", ["Café", "café.", "cafe\u0301"])
def test_names_that_look_alike_need_a_word(slip: str, tmp_path: Path) -> None:
    frame = pd.DataFrame({"who": ["Ann", "Bo"], "can": ["café", slip]})
    frame.to_csv(tmp_path / "can.csv")
    readers: list[Any] = [(frame, dlx.Problem.from_table), (tmp_path / "can.csv", dlx.read)]
    for source, read in readers:
        with pytest.raises(ValueError, match="may be one name, or two"):
            read(source, items="can")
        assert read(source, items="can", exact_names=True).count() == 1


def test_items_keep_the_frames_own_values() -> None:
    day = datetime.datetime.fromisoformat("2027-03-01")
    frame = pd.DataFrame({"day": [day, day], 7: [1.0, 2.5], "pay": ["$1,350.00", 3]})
    problem = dlx.Problem.from_table(
        frame, items=["day", 7], costs="pay", times={7: pd.Series({1.0: (0, 1), 2.5: (0, 1)})}
    )
    assert problem.options == {0: (("day", day), (7, 1.0)), 1: (("day", day), (7, 2.5))}
    assert problem.count_by_cost() == {3: 1, 1350: 1}
    mixed = pd.DataFrame({"k": ["1,2", 1, [2]]})
    assert dlx.Problem.from_table(mixed, items="k", split=",").primary == (1, 2)
    grouped = pd.DataFrame({"who": list("AAB"), "k": list("xyx")}).groupby("who").k.unique()
    assert dlx.Problem.from_table(grouped.to_frame(), items="k").solve() == ("A",)


def test_decimal_weights_are_answered_in_their_own_unit() -> None:
    frame = pd.DataFrame({"day": ["mon", "tue"], "hours": [7.5, 4.25]})
    keywords: dict[str, Any] = {"items": "day", "weights": ["hours"], "times": {"hours": (0, 10.5)}}
    problem = dlx.Problem.from_table(frame, soft={"hours": (None, 10)}, **keywords)
    for twin in problem, pickle.loads(pickle.dumps(problem)):
        [plan] = twin.top(1)
        assert (plan.cost, plan.breaches, twin.steps) == (12.5, {"hours": 1.25}, {"hours": 4})
    assert "hours: a total of at most 10.5" in str(dlx.Problem.from_table(frame, **keywords).why())


def test_advice_names_keywords_and_no_flags() -> None:
    cases: list[tuple[str, dict[str, Any], str]] = [
        ("0 1\n1 0\n", {}, "choose with format='knuth' or format='matrix'"),
        ("who,can\nAnn,a\n", {"items": [2]}, "say header=True or False"),
        ("a,b,ok\n1,0,yes\n0,1,no\n", {}, "with label_columns=, or say label_columns=[]"),
        ("who,a\nAnn,2\n", {"weights": "z"}, "weights: no column `z`"),
    ]
    for text, keywords, advice in cases:
        with pytest.raises(ValueError, match=re.escape(advice)):
            dlx.read(io.StringIO(text), **keywords)
    frame = pd.DataFrame({"x": ["Lee, Ann"]}, index=["first"])
    advice = "^row 'first', column 'x': .* say split=False or split=','$"
    with pytest.raises(ValueError, match=advice):
        dlx.Problem.from_table(frame, items="x")
