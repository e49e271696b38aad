"""Values as NumPy and pandas hand them out: each gives the right answer, or is refused."""

from __future__ import annotations

import datetime
import io
import pickle
import re
import warnings
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pytest

import dlx_engine as dlx

CREWS = pd.DataFrame({"legs": [["n"], ["e", "w"], ["n", "e"], ["w"]], "pay": [30, 50, 10, 90]})
SORTED = CREWS.sort_values("pay")
FOUR = dlx.Problem([["a"]] * 4)
MISSING = [np.nan, np.float32("nan"), pd.NA, pd.NaT, np.datetime64("NaT", "D"), Decimal("NaN")]


def table(text: str, **keywords: Any) -> Any:
    return pd.read_csv(io.StringIO(text), **keywords)


@pytest.mark.parametrize(
    ("options", "costs"),
    [
        (CREWS.legs.tolist(), CREWS.pay),
        (SORTED.legs, SORTED.pay),
        (SORTED.legs, CREWS.pay),
        (SORTED.legs.to_dict(), SORTED.pay),
        (SORTED.legs.tolist(), SORTED.pay.to_numpy()),
        (CREWS.legs.to_dict(), SORTED.pay.rename_axis("id")),
        (dict(zip("abcd", CREWS.legs, strict=True)), SORTED.pay.rename("abcd".__getitem__)),
    ],
)
def test_costs_stay_with_their_options(options: Any, costs: Any) -> None:
    assert dlx.Problem(options, costs=costs).count_by_cost() == {80: 1, 100: 1}


@pytest.mark.parametrize(
    ("options", "costs", "message"),
    [
        (SORTED.legs.tolist(), SORTED.pay, "in another order"),
        (dict(enumerate(SORTED.legs)), SORTED.pay, "in another order"),
        (CREWS.legs, CREWS.pay[:3], "a series of 3 for 4 options"),
        (CREWS.legs[1:].tolist(), CREWS.pay[1:], "there is no option 3; to pair"),
        (CREWS.legs, CREWS.pay.set_axis([0, 1, 1, 2]), "a label twice"),
        (CREWS.legs, CREWS[["pay"]], "not a whole frame"),
        (CREWS.legs, CREWS[["pay"]].to_numpy(), "option 0: a cost is"),
        (CREWS.legs, pd.array([1, None, 2, 3]), "option 1: "),
        (CREWS.legs, np.ma.masked_equal([1, 2, 3, 4], 2), "option 1: "),
        (CREWS.legs, np.array([1, 2, 3, 4], dtype="timedelta64[ns]"), "option 0: a cost is"),
    ],
)
def test_costs_in_doubt_are_refused(options: Any, costs: Any, message: str) -> None:
    with pytest.raises((TypeError, ValueError), match=re.escape(message)):
        dlx.Problem(options, costs=costs)


@pytest.mark.parametrize(
    ("costs", "cost"),
    [
        ([np.array(1.9)], 1.9),
        ({0: np.array(0.1, dtype="float32")}, 0.1),
        ([np.array(7)], 7),
        ([np.uint64(2**63)], 2**63),
        (np.array([True]), 1),
        (pd.Series([0.1], dtype="float32"), 0.1),
        (pd.Series([0.1], dtype="Float32"), 0.1),
        (pd.Index([0.1], dtype="float32"), 0.1),
        (pd.Series([3], dtype="Int64"), 3),
    ],
)
def test_a_cost_keeps_its_digits(costs: Any, cost: dlx.Cost) -> None:
    assert repr(dlx.Problem([["a"]], costs=costs).top(1)[0].cost) == repr(cost)


@pytest.mark.parametrize(
    "form", [list, np.array, pd.Series, pd.array, lambda it: dict(enumerate(it))]
)
def test_a_mask_chooses_its_true_places(form: Any) -> None:
    assert sorted(FOUR.solutions(without=form([False, False, True, True]))) == [(0,), (1,)]
    assert list(FOUR.solutions(take=form([False, False, True, False]))) == [(2,)]
    matrix = dlx.Problem.from_matrix([[1, 1, 1]], secondary=form([False, False, True]))
    assert matrix.secondary == (2,)


def test_a_series_mask_goes_by_label_and_bools_may_be_keys() -> None:
    problem = pickle.loads(pickle.dumps(dlx.Problem(SORTED.legs)))
    assert list(problem.solutions(without=CREWS.pay < 20)) == [(0, 1)]
    assert dlx.Problem({False: ["a"], True: ["a"]}).solve(take=[True]) == (True,)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ([True, False], "a mask of 2 for 4 options"),
        (np.array([0, 0, 1, 1]), "may be a mask of 0s and 1s"),
        ([True, 2], "there is no option True"),
        (pd.array([True, None, False, False]), "there is no option"),
        (SORTED.pay > 40, "in another order"),
        (pd.DataFrame([[3]]), "not a whole frame"),
    ],
)
def test_a_choice_in_doubt_is_refused(choice: Any, message: str) -> None:
    with pytest.raises((TypeError, ValueError), match=message):
        FOUR.count(without=choice)


@pytest.mark.parametrize("missing", MISSING)
def test_a_missing_value_is_no_item_or_colour(missing: Any) -> None:
    for entry in (missing, ("day", missing), dlx.Coloured("x", missing)):
        with pytest.raises(ValueError, match=r"option 'k': .* has a missing value"):
            dlx.Problem({"j": ["a"], "k": ["a", entry]}, secondary=["x"])
    with pytest.raises(ValueError, match="has a missing value"):
        dlx.Problem([["a"]], primary=["a", missing])


@pytest.mark.parametrize(
    ("options", "keywords", "message"),
    [
        ([["a", "hall:quiet"]], {"secondary": ["hall"]}, "Coloured('hall', 'quiet')"),
        ([["a", "7:9:30"]], {"secondary": [7]}, "Coloured(7, '9:30')"),
        ([["x"]], {"times": {"X": (0, 2)}}, "times: item 'X' is in no option"),
        ([["a", "hall"]], {"secondary": ["Hall"]}, "'Hall' is in no option, but 'hall' is"),
        ([["a", "1"]], {"secondary": [1]}, "1 is in no option, but '1' is"),
        ([[0, 1, 2]], {"secondary": np.array([False, False, True])}, "cannot be a mask"),
        ([["a", "b"]], {"times": [1, 2]}, "one for each of the two items"),
        ([["a", "b"]], {"times": np.array([1, 2])}, "times must be a dict"),
        ([["a"]], {"times": {"a": np.nan}}, "times of item 'a' must be an int"),
        ([["a"]], {"times": True}, "times must be an int"),
        (np.eye(2), {}, "use from_matrix"),
        (dict(list(CREWS.groupby("pay"))), {}, "option 10: expected a list"),
    ],
)
def test_items_in_doubt_are_refused(options: Any, keywords: dict[str, Any], message: str) -> None:
    with pytest.raises((TypeError, ValueError), match=re.escape(message)):
        dlx.Problem(options, **keywords)


def test_a_list_of_primary_items_settles_those_doubts() -> None:
    options, primary = [["9:30", "hall:quiet"]], ["9:30", "hall:quiet", "spare"]
    problem = dlx.Problem(options, primary=primary, secondary=["hall"], times={"spare": (0, 1)})
    assert problem.count() == dlx.Problem(options, secondary=["room"]).count() == 1


def test_whole_numbers_flags_and_times_in_other_types() -> None:
    times: Any = {"a": np.float64(2), "b": np.array([1, np.inf]), "c": np.array(3)}
    assert dlx.Problem([[*"abc"]], times=times).times == {"a": (2, 2), "b": (1, None), "c": (3, 3)}
    limits: list[Any] = [datetime.timedelta(0), np.timedelta64(1, "ns"), np.array(0.0)]
    for limit in limits:
        with pytest.raises(dlx.TimeLimitError):
            next(FOUR.solutions(time_limit=limit))
    no: Any = "no"
    with pytest.raises(TypeError, match="maximise must be True or False"):
        FOUR.best(maximise=no)


@pytest.mark.parametrize(
    "text",
    [
        "van,p,q,r\nA,1,,\nB,,1,1\nC,1,1,\nD,,,1\n",
        "van,p,q,r\nA,1,0,\nB,0,1,1\nC,1,1.0,0\nD,0, ,1\n",
        "van,p,q,r\nA,x,,\nB,-,X,x\nC,x,x,\nD,,,x\n",
        "van,p,q,r\nA,yes,no,\nB,No,Yes,yes\nC,yes,yes,\nD,,,yes\n",
        "van,p,q,r\nA,y,n,\nB,n,y,y\nC,y,y,\nD,,,y\n",
        "van,p,q,r\nA,TRUE,FALSE,\nB,,TRUE,TRUE\nC,TRUE,TRUE,\nD,,,TRUE\n",
        "van,p,q,r,\nA,1,0,0,\nB,0,1,1,\nC,1,1,0,\nD,0,0,1,\n",
        "van,p,q,r\nA,1,,\nB,,,1\nC,1,,1\n",
    ],
)
@pytest.mark.parametrize(
    "keywords",
    [{}, {"dtype": str}, {"keep_default_na": False}, {"dtype_backend": "numpy_nullable"}],
)
def test_a_frame_is_read_as_its_file_is(text: str, keywords: dict[str, Any]) -> None:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        from_file = dlx.read(io.StringIO(text), format="matrix", labels=True)
        about_file = len(caught)
        from_frame = dlx.Problem.from_matrix(table(text, index_col=0, **keywords))
    assert len(caught) == 2 * about_file
    assert all("empty cells are read as 0" in str(it.message) for it in caught)
    assert (from_frame.options, from_frame.times) == (from_file.options, from_file.times)
    assert from_frame.primary == ("p", "q", "r")


def test_empty_cells_of_other_matrices() -> None:
    for matrix in ([[1, None], ["", 1]], np.ma.masked_equal([[1, 9], [9, 1]], 9)):
        assert dlx.Problem.from_matrix(matrix).options == {0: (0,), 1: (1,)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,notes\n1,0,\n0,1,\n", "column `notes` may be an item"),
        ("a,b,notes\n1,,\n,1,\n", "column `notes` may be an item"),
        ("a,b\n1,yes\n0,no\n", "`yes` is not 0 or 1"),
        ("a,b\n✓,x\nx,✓\n", "row 0, column 'b': beside ticks"),
        ("van,a,b\nA,1,0\nB,0,1\nTotal,1,1\n", "row 2: the row may be an option"),
    ],
)
def test_a_column_in_doubt_is_refused(text: str, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        dlx.Problem.from_matrix(table(text))


@pytest.mark.parametrize("labels", ["van A B", " 0 1", "id 0 1"])
def test_a_column_of_labels_is_no_item(labels: str) -> None:
    text = "{},a,b\n{},1,0\n{},0,1\n".format(*labels.split(" "))
    assert dlx.Problem.from_matrix(table(text)).options == {0: ("a",), 1: ("b",)}


def test_a_frames_own_labels_are_not_shuffled() -> None:
    with pytest.raises(ValueError, match="own labels in another order"):
        dlx.Problem.from_matrix(table("a,b\n1,0\n"), columns=["b", "a"])


@pytest.mark.parametrize(
    "keywords", [{}, {"dtype": str}, {"dtype": "Int64"}, {"dtype": "float32"}, {"na_filter": False}]
)
def test_a_sudoku_with_empty_cells(keywords: dict[str, Any]) -> None:
    text = ",2,3,4\n3,,1,2\n2,1,,3\n4,3,2,\n"
    puzzle = dlx.Sudoku(table(text, header=None, **keywords))
    assert puzzle == dlx.Sudoku(text) == dlx.Sudoku(".2343.1221.3432.")


def test_sudoku_rules_from_frames_and_arrays() -> None:
    regions = ["aaab", "cabb", "ccdb", "cddd"]
    expected = dlx.Sudoku("." * 16, regions=regions, cages=[(3, [(0, 0), (0, 1)])])
    frame, mask = pd.DataFrame(map(list, regions)), np.arange(16).reshape(4, 4) < 2
    assert dlx.Sudoku("." * 16, regions=frame, cages=[(3, np.argwhere(mask))]) == expected
    axes: Any = np.where(mask)
    with pytest.raises(ValueError, match="the axes from"):
        dlx.Sudoku("." * 16, cages=[(3, axes)])


@pytest.mark.parametrize(
    ("shape", "cells"),
    [
        ([[True, True], [True, False]], {(0, 0), (0, 1), (1, 0)}),
        (np.array([[1, 1], [1, 0]]) > 0, {(0, 0), (0, 1), (1, 0)}),
        (table("1,1\n1,\n", header=None), {(0, 0), (0, 1), (1, 0)}),
        ([[1, 1], [1, 1]], {(0, 0), (0, 1), (1, 0), (1, 1)}),
        (np.array([[1, 0, 0, 1]]), {(0, 0), (0, 3)}),
        (np.ones((1, 1, 2)), {(0, 0, 0), (0, 0, 1)}),
        ([(1, 1), (1, 0)], {(1, 1), (1, 0)}),
        (np.array([[0, 1], [0, 2]]), {(0, 1), (0, 2)}),
        ({(-1, -2), (-1, -1), (0, -1)}, {(-1, -2), (-1, -1), (0, -1)}),
    ],
)
def test_a_shape_is_a_mask_or_cells(shape: Any, cells: set[tuple[int, ...]]) -> None:
    tiling = pickle.loads(pickle.dumps(dlx.Tiling(shape, [dlx.Piece("P", shape)])))
    [[tile]] = (packing.tiles for packing in tiling.solutions())
    assert set(tiling.cells) == set(tile.cells) == cells


@pytest.mark.parametrize(
    "shape", [[[1, 1], [1, 0]], np.array([[0, 1, 0], [1, 1, 1]]), np.where(np.ones((2, 2)))]
)
def test_a_shape_that_may_be_either_is_refused(shape: Any) -> None:
    with pytest.raises(ValueError, match=r"piece 'L'.* may be .*, or (cells|the axes)"):
        dlx.Tiling((2, 3), [dlx.Piece("L", shape, 2)])


def test_pieces_are_placed_by_the_boards_own_coordinates() -> None:
    board, dominoes = [(r, c) for r in (-1, 0) for c in range(-2, 2)], [dlx.Piece("D", "##", 4)]
    assert dlx.Tiling(board, dominoes).count() == 5
    assert dlx.Tiling(board, dominoes, placed=[("D", [(-1, -2), (0, -2)])]).count() == 3
    with pytest.raises(ValueError, match="off the board"):
        dlx.Tiling(board, dominoes, placed=[("D", [(-2, 0), (-1, 0)])])
