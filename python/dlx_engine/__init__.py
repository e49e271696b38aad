"""An exact-cover engine: Algorithm X with colours, weights, soft rules and exact counts.

Start with `Problem`, or `read` one from a file. `read_rules` makes one of tables and rules.
`Sudoku`, `Tiling` and `find_the_pairs` are puzzles that the same engine solves.

>>> import dlx_engine as dlx
>>> dlx.Problem([["a", "b"], ["b", "c"], ["c"], ["a"]]).count()
2
"""

from ._answers import Approximation, Conflict, Estimate, Shortage, Solution
from ._controls import Controls, WhatIfs
from ._grids import Rules
from ._model import Coloured, Weighted
from ._native import VERSION as _VERSION
from ._pairs import find_the_pairs
from ._problem import Problem
from ._read import read
from ._rules import Planning, read_rules
from ._search import Cost, Progress, Settings, TimeLimitError
from ._sudoku import Sudoku, generate_sudokus, read_sudokus, solve_sudokus
from ._tiling import Packing, Piece, Tile, Tiling, read_tiling

__version__ = _VERSION

__all__ = [
    "Approximation",
    "Coloured",
    "Conflict",
    "Controls",
    "Cost",
    "Estimate",
    "Packing",
    "Piece",
    "Planning",
    "Problem",
    "Progress",
    "Rules",
    "Settings",
    "Shortage",
    "Solution",
    "Sudoku",
    "Tile",
    "Tiling",
    "TimeLimitError",
    "Weighted",
    "WhatIfs",
    "find_the_pairs",
    "generate_sudokus",
    "read",
    "read_rules",
    "read_sudokus",
    "read_tiling",
    "solve_sudokus",
]
