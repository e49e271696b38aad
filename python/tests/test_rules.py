"""Rules files, and rules as a dict with frames."""

import datetime
import pickle
from pathlib import Path

import pandas as pd
import pytest

import dlx_engine as dlx

ROOT = Path(__file__).parents[2]
JOBS = ROOT / "tests/data/rules"
WARD = ROOT / "docs/ward"


@pytest.mark.parametrize(("job", "cost"), [("rota", 1979), ("mend", 2179), ("workshops", 47)])
def test_a_path_gives_the_commands_cost(job, cost):
    assert dlx.read_rules(JOBS / f"{job}.toml").best().cost == cost


def assignment(grid, keep="who"):
    shape = {"keep": keep, "columns": "day", "cells": "pay"}
    return {
        "cost": "pay",
        "choices": {"file": grid, "grid": shape},
        "rule": [{"per": keep, "exactly": 1}, {"per": "day", "exactly": 1}],
    }


@pytest.mark.parametrize("where", ["column", "named index", "unnamed index"])
def test_a_grid_may_name_its_rows_in_a_column_or_in_its_index(where):
    grid = pd.DataFrame({"who": ["Ann", "Bo"], "Mon": [3, 4], "Tue": [5.5, None]})
    if where != "column":
        grid = grid.set_index("who")
    if where == "unnamed index":
        grid = grid.rename_axis(None)
    problem = dlx.read_rules(assignment(grid))
    plan = problem.frame(problem.best())
    assert plan.to_dict("list") == {"who": ["Ann", "Bo"], "day": ["Tue", "Mon"], "pay": [5.5, 4]}


def test_dates_stay_dates_and_text_stays_text():
    days = pd.to_datetime(["2027-03-01", "2027-03-02"])
    choices = pd.DataFrame({"id": ["007", "8"], "date": days})
    rule = {"where": {"date": {"from": datetime.date(2027, 3, 2)}}, "exactly": 1}
    problem = dlx.read_rules({"choices": {"file": choices}, "rule": [rule]})
    assert problem.choices.to_dict("list") == choices.to_dict("list")
    assert (problem.count(), problem.forced()) == (2, [1])


def test_a_frame_of_a_plan_can_be_kept():
    rules = assignment(pd.DataFrame({"who": ["Ann", "Bo"], "Mon": [1, 2], "Tue": [2, 1]}))
    problem = dlx.read_rules(rules)
    dearest = problem.frame(problem.best(maximise=True))
    mending = dlx.read_rules(rules | {"keep": {"file": dearest, "cost": 5}})
    assert mending.frame(mending.best()).equals(dearest)


def test_why_names_rules_and_groups():
    conflict = dlx.read_rules(WARD / "training.toml").why()
    assert {"training day", "staffing, for day Thu, shift N"} <= set(conflict.items)


def test_a_problem_survives_pickling():
    problem = dlx.read_rules(WARD / "rota.toml")
    copy = pickle.loads(pickle.dumps(problem))
    assert copy.choices.equals(problem.choices)
    assert copy.best().cost == 305


def test_faults_name_the_key_or_the_frame():
    choices = {"file": pd.DataFrame({"who": ["Ann", "Bob"]})}
    with pytest.raises(ValueError, match="no key `at_mots`; the nearest is `at_most`"):
        dlx.read_rules({"choices": choices, "rule": [{"at_mots": 1}]})
    facts = [{"file": pd.DataFrame({"who": ["Ann", "Bo"], "most": [1, 2]}), "by": "who"}]
    with pytest.raises(ValueError, match=r"rules\['choices'\]\['file'\].*row 1.*no who `Bob`"):
        dlx.read_rules({"choices": choices, "facts": facts})
    with pytest.raises(TypeError, match=r"rules\['cost'\]"):
        dlx.read_rules({"choices": choices, "cost": object()})
