"""Sudoku of any size and variant: one grid, or many on all cores."""

from __future__ import annotations

import math
import secrets
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, Literal, TypeAlias, TypeVar

from . import _grids, _native
from ._checks import flag, several, whole
from ._files import File
from ._grids import Rules
from ._hints import Unpack
from ._search import Deadline, Listing, Settings, check_time, finished, limits, stopped

T = TypeVar("T")

Digits: TypeAlias = str | list[str] | Iterable[Iterable[int | None]]


class Sudoku:
    """A puzzle or a solution, with its rules. It never changes, and pickles.

    It prints in boxes, and shows as a picture in a notebook. Every question takes the keywords of
    `Settings`. Givens that clash are no error: there is no solution, and `clash` says why.

    >>> Sudoku("1.....2..3.....4").solve().line
    '1243342143122134'

    Args:
        digits: Text in any layout that `dlx sudoku` reads, or rows of numbers, such as a NumPy
            array, with 0, None or NaN for a blank.
        rules: `size`, `box`, `symbols`, `diagonal`, `regions`, `cages` and `candidates`: see
            `Rules`.
    """

    __slots__ = ("_grid", "_puzzle")

    def __init__(self, digits: Digits, **rules: Unpack[Rules]) -> None:
        self._grid = self._puzzle = _grids.from_digits(digits, rules)

    @property
    def size(self) -> int:
        """The number of rows, of columns and of digits."""
        return math.isqrt(len(self._grid.digits()))

    @property
    def rows(self) -> list[list[int]]:
        """The digits from 1, with 0 for a blank."""
        digits, size = self._grid.digits(), self.size
        return [list(digits[start : start + size]) for start in range(0, len(digits), size)]

    @property
    def line(self) -> str:
        """The cells on one line, in the symbols that they were given in."""
        return self._grid.text(on_one_line=True)

    @property
    def clash(self) -> str | None:
        """A sentence about two givens that clash, if any do."""
        return self._grid.clash()

    def svg(self) -> str:
        """Its picture. In a solution, the digits that were not given are lighter."""
        return self._grid.svg(self._puzzle)

    _repr_svg_ = svg

    def solve(self, *, unique: bool = False, **settings: Unpack[Settings]) -> Sudoku | None:
        """Some solution; None if there is none or, with `unique`, if there are several."""
        wanted = "unique" if flag(unique, "unique") else "first"
        return self._filled(_only(*_native.solve_grids([self._grid], limits(settings, 1), wanted)))

    def solutions(self, **settings: Unpack[Settings]) -> Iterator[Sudoku]:
        """Every solution once, found as they are asked for."""
        checked = limits(settings, threads=1)
        batches = _native.GridSolutions(self._grid, checked)
        return Listing(batches.more, checked, lambda grid: _wrap(grid, self._grid))

    def count(self, *, limit: int | None = None, **settings: Unpack[Settings]) -> int:
        """The exact number of solutions, or `limit` as soon as that many are found."""
        most = None if limit is None else whole(limit, "limit")
        return _only(*_native.count_grid(self._grid, limits(settings), most))

    def deduce(self, **settings: Unpack[Settings]) -> Sudoku | None:
        """The digits that all solutions share; None if there is no solution."""
        return self._filled(_only(*_native.solve_grids([self._grid], limits(settings), "shared")))

    def rate(self, **settings: Unpack[Settings]) -> Literal["forced", "blocked", "search"]:
        """What solving it takes: singles alone, locked candidates too, or search."""
        return _only(*_native.rate_grid(self._grid, limits(settings)))

    def repair(self, most_changes: int = 3, **settings: Unpack[Settings]) -> Sudoku | None:
        """A solution that changes the fewest givens; None if that takes over `most_changes`."""
        most = whole(most_changes, "most_changes", most=2**32 - 1)
        grid = _only(*_native.repair_grid(self._grid, limits(settings), most))
        return None if grid is None else _wrap(grid, grid)

    def _filled(self, grid: _native.Grid | None) -> Sudoku | None:
        return None if grid is None else _wrap(grid, self._grid)

    def __getstate__(self) -> tuple[Any, Any]:
        return self._grid.arguments(), self._puzzle.arguments()

    def __setstate__(self, state: tuple[Any, Any]) -> None:
        self._grid, self._puzzle = (_native.Grid(*arguments) for arguments in state)

    def __str__(self) -> str:
        return self._grid.text(on_one_line=False)

    def __repr__(self) -> str:
        return f"<Sudoku {self.line}>"

    def __eq__(self, other: object) -> bool:
        return self._grid == other._grid if isinstance(other, Sudoku) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._grid)


def read_sudokus(
    file: File, *, encoding: str | None = None, **rules: Unpack[Rules]
) -> list[Sudoku]:
    """The puzzles in a file of any layout that `dlx sudoku` reads, given as a path or open.

    `encoding` is that of a file with no byte-order mark, such as `"windows-1252"`, if not UTF-8.

    Raises:
        ValueError: With the line and the cause, if any puzzle is damaged.
    """
    return [_wrap(grid, grid) for grid in _grids.from_file(file, rules, depth=2, encoding=encoding)]


def solve_sudokus(
    puzzles: Iterable[Sudoku | Digits], *, unique: bool = False, **settings: Unpack[Settings]
) -> list[Sudoku | None]:
    """What `Sudoku.solve` gives for each puzzle, in order. They are shared among all cores."""
    checked, listed = limits(settings), several(puzzles, "puzzles")
    _, deadline, _, _ = checked
    grids = _grids.from_lines(listed, deadline) or [
        _grid(puzzle, at, deadline) for at, puzzle in enumerate(listed)
    ]
    is_finished, solved = _native.solve_grids(
        grids, checked, "unique" if flag(unique, "unique") else "first"
    )
    pairs = zip(solved, grids, strict=False)
    return finished(is_finished, [grid and _wrap(grid, puzzle) for grid, puzzle in pairs])


def generate_sudokus(
    n: int = 1,
    *,
    like: Sudoku | None = None,
    size: int | None = None,
    seed: int | None = None,
    symmetry: Literal["half-turn", "quarter-turn", "mirror", "flip", "diagonal"] | None = None,
    difficulty: Literal["forced", "blocked", "search"] | None = None,
    **settings: Unpack[Settings],
) -> list[Sudoku]:
    """`n` new puzzles, each with one solution and no given to spare, made on all cores.

    A warning says if some keep givens that they may not need, as large grids do.

    Args:
        n: How many.
        like: A grid whose size and rules they are to have. Its digits do not matter.
        size: In its place, the rows of a plain grid. The default is 9.
        seed: Gives the same puzzles again on the same build, on any number of threads.
        symmetry: The pattern of the givens.
        difficulty: What `Sudoku.rate` is to say of them.
    """
    if like is None:
        rows = whole(9 if size is None else size, "size", 2, _grids.LARGEST)
        like = Sudoku([[0] * rows] * rows)
    elif size is not None or not isinstance(like, Sudoku):
        raise TypeError("like must be a Sudoku, and takes the place of size")
    seed = secrets.randbits(64) if seed is None else whole(seed, "seed")
    is_finished, made = _native.generate_grids(
        like._grid, limits(settings), whole(n, "n", most=10**7), seed, symmetry, difficulty
    )
    if spare := sum(not is_minimal for _, is_minimal in made):
        warnings.warn(f"{spare} of the puzzles may have givens to spare", stacklevel=2)
    return finished(is_finished, [_wrap(grid, grid) for grid, _ in made])


def _wrap(grid: _native.Grid, puzzle: _native.Grid) -> Sudoku:
    """The grid, as filled in from `puzzle`."""
    sudoku = Sudoku.__new__(Sudoku)
    sudoku._grid, sudoku._puzzle = grid, puzzle
    return sudoku


def _grid(puzzle: Sudoku | Digits, position: int, deadline: Deadline) -> _native.Grid:
    check_time(deadline)
    try:
        return (puzzle if isinstance(puzzle, Sudoku) else Sudoku(puzzle))._grid
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"puzzle {position}: {error}") from None


def _only(is_finished: bool, answers: list[T]) -> T:
    if not is_finished:
        raise stopped()
    return answers[0]
