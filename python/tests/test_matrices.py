"""Problems from NumPy, SciPy, pandas and plain lists."""

from __future__ import annotations

import re
import subprocess
import sys
from typing import Any

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import dlx_engine as dlx

ROWS = [[1, 0, 0], [0, 1, 1], [1, 1, 0], [0, 0, 1]]


def frame() -> Any:
    return pd.DataFrame(ROWS, index=["w", "x", "y", "z"], columns=["a", "b", "c"])


@pytest.mark.parametrize(
    "matrix",
    [
        ROWS,
        np.array(ROWS),
        np.array(ROWS, dtype=bool),
        np.array(ROWS, dtype=object),
        np.asfortranarray(ROWS, dtype=float),
        sparse.csr_matrix(ROWS),
        sparse.csc_array(ROWS),
        sparse.coo_array(ROWS),
        sparse.dok_array(np.array(ROWS)),
        pd.DataFrame(ROWS),
        pd.DataFrame(ROWS).astype({0: bool, 1: "Int64"}),
    ],
)
def test_every_kind_of_matrix_is_the_same_problem(matrix: Any) -> None:
    problem = dlx.Problem.from_matrix(matrix)
    assert problem.options == {0: (0,), 1: (1, 2), 2: (0, 1), 3: (2,)}
    assert sorted(problem.solutions()) == [(0, 1), (2, 3)]


def test_a_frame_keeps_its_labels_and_gives_its_costs() -> None:
    priced = frame().assign(price=[1.5, 2.0, 0.1, 0.2])
    best = dlx.Problem.from_matrix(priced, costs="price").best()
    assert best is not None
    assert (best, best.cost) == (("y", "z"), 0.3)
    shuffled = priced["price"].sort_values()
    assert dlx.Problem.from_matrix(frame(), costs=shuffled).costs == priced["price"].to_dict()
    assert dlx.Problem.from_matrix(frame(), secondary=["b"]).count() == 3


def test_an_empty_column_leaves_no_solution_and_a_stored_zero_is_no_item() -> None:
    matrix = sparse.csr_array(([1, 0], [0, 1], [0, 2]), shape=(1, 2))
    assert dlx.Problem.from_matrix(matrix).count() == 0
    assert matrix.nnz == 2


@pytest.mark.parametrize(
    ("matrix", "keywords", "message"),
    [
        (np.array([[1, 2]]), {}, "row 0, column 1: `2` is not 0 or 1"),
        (frame().replace(0, 0.5), {}, "row 'w', column 'b': `0.5` is not 0 or 1"),
        (np.array([["1", "2"]]), {}, "`2` is not 0 or 1"),
        (sparse.coo_array(([1, 1], ([0, 0], [0, 0]))), {}, "`2` is not 0 or 1"),
        (np.ones(3), {}, "a matrix has 2 dimensions, not 1"),
        ([[1, 0], [1]], {}, "row 1 has 1 cells, but row 0 has 2"),
        (ROWS, {"rows": ["a"]}, "1 labels for 4 rows"),
        (frame().rename(columns={"b": "a"}), {}, "two columns have the label 'a'"),
        (frame(), {"secondary": ["d"]}, "secondary: there is no column 'd'"),
        (frame(), {"costs": "price"}, "costs: 'price' is not a column"),
    ],
)
def test_a_bad_matrix_is_named(matrix: Any, keywords: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=re.escape(message)):
        dlx.Problem.from_matrix(matrix, **keywords)


def test_the_package_imports_no_other() -> None:
    script = """
import sys
sys.modules.update(dict.fromkeys(["numpy", "scipy", "pandas", "typing_extensions"]))
import dlx_engine
print(dlx_engine.Problem.from_matrix([[1, 0], [0, 1], [1, 1]]).count())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "2\n"
