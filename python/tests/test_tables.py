"""Tables, as frames and as files, by the command line's own samples."""

from __future__ import annotations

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
        ({"can": ["a, b", "b"]}, {}, "row 0, column 'can': 'a, b' may be one item or several"),
        ({"can": ["a b", "b c"]}, {}, "may be one item or several"),
        ({"can": [("a", "b")]}, {}, "may be one item or several"),
        ({"can": ["a", "b"], "who": ["Ann", None]}, {"options": "who"}, "row 1, column 'who'"),
        ({"can": ["a", None], "b": [1, 2]}, {"items": ["can", "b"]}, "the same as above"),
        (
            {"can": ["a", "b"], "w": [1, 1], "p": [1, 2]},
            {"options": "w", "costs": "p"},
            "another cost",
        ),
        ({"can": ["a"], "kg": [2.5]}, {"weights": {"can": "kg"}}, "the weight of 'a'"),
        ({"can": ["a"]}, {"weights": ["can"]}, "its weights"),
        ({"can": ["a"]}, {"times": {"cat": 2}}, "'cat' is not primary"),
        ({"can": ["a"]}, {"secondary": ["cat"]}, "no item or column 'cat'"),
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
