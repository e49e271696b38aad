"""Packing polyominoes and polycubes into a board."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeAlias

from . import _native
from ._checks import Times, bounds, flag, optional_seed, several
from ._files import File, opened
from ._hints import Unpack
from ._search import (
    Deadline,
    Listing,
    Settings,
    best_found,
    deadline_after,
    finished,
    limits,
    stopped,
)
from ._shapes import ORIGIN, Cell, moved, origin, outline, places

Shape: TypeAlias = str | tuple[int, ...] | Iterable[Iterable[int]]
"""A drawing in `#` and `.`, a size such as `(6, 10)` or `"3x3x3"`, a mask, or the cells."""


@dataclass(frozen=True)
class Piece:
    """A piece of your own, for a `Tiling`."""

    name: str
    shape: Shape
    times: Times = 1
    """How many copies are used: `2`, `(0, 1)`, or `(0, None)` for any number."""
    flip: bool = True
    """Whether it may be turned over."""
    turn: bool = True


class Tile(NamedTuple):
    """A piece on the board."""

    piece: str
    cells: tuple[Cell, ...]


class Tiling:
    """A board, and pieces that are to fill it. It never changes, and pickles.

    Equal pieces are not told apart, so exchanging them gives no new solution. Every question takes
    the keywords of `Settings`.

    >>> Tiling((2, 10), "dominoes").count()
    89

    Args:
        board: A size, a drawing, a mask or the cells. A drawing's letters are placed pieces.
        pieces: Built-in sets, as in `"tetrominoes 2, pentominoes without X"`, or a list of those
            and of `Piece`.
        gaps: Let cells stay empty.
        placed: In the place of letters, the pieces on the board, each as its name and its cells.
        time_limit: The seconds after which building it raises `TimeLimitError`.
    """

    def __init__(
        self,
        board: Shape,
        pieces: str | Iterable[str | Piece],
        *,
        gaps: bool = False,
        placed: Iterable[tuple[str, Iterable[Cell]]] = (),
        time_limit: float | None = None,
    ) -> None:
        deadline = deadline_after(time_limit)
        listed = [pieces] if isinstance(pieces, str | Piece) else several(pieces, "pieces")
        if not listed:
            raise ValueError("there are no pieces")
        shape, stock = outline(board, "the board"), [_stock(piece) for piece in listed]
        start, fixed = origin(shape), []
        for name, cells in placed:
            under = moved(places(cells, f"placed piece {name!r}"), start)
            if origin(under) != ORIGIN:
                raise ValueError(f"placed piece {name!r} is off the board")
            fixed.append((name, under))
        make = partial(_make, moved(shape, start), stock, flag(gaps, "gaps"), fixed)
        self._set_up(make, start, deadline)

    def _set_up(
        self, make: Callable[..., _native.Puzzle], start: Cell = ORIGIN, deadline: Deadline = None
    ) -> None:
        """`start` is the caller's name for the native puzzle's first row, column and layer."""
        self._make, self._start = make, start
        self._puzzle = make(deadline=deadline)

    def __getstate__(self) -> Any:
        return self._make if self._start == ORIGIN else (self._make, self._start)

    def __setstate__(self, state: Any) -> None:
        self._set_up(*state if isinstance(state, tuple) else [state])

    def __repr__(self) -> str:
        return f"<Tiling of {len(self.cells)} cells with {len(self.pieces)} pieces>"

    def _repr_svg_(self) -> str:
        return self._puzzle.svg([])

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """The cells of the board."""
        cells = moved(self._puzzle.cells(), tuple(-at for at in self._start))
        is_flat = not any(layer for _, _, layer in cells)
        return tuple(cell[:2] if is_flat else cell for cell in cells)

    @cached_property
    def pieces(self) -> tuple[str, ...]:
        """The names of the pieces."""
        return tuple(self._puzzle.names())

    @property
    def obstacle(self) -> str | None:
        """Why there is no solution, if that is plain without a search."""
        return self._puzzle.obstacle()

    def solutions(
        self, *, distinct: bool = False, seed: int | None = None, **settings: Unpack[Settings]
    ) -> Iterator[Packing]:
        """Every solution once, found as they are asked for, and in another order for each `seed`.

        With `distinct`, only one of those that a turn or a reflection of the board makes alike.
        """
        checked, distinct = limits(settings, threads=1), flag(distinct, "distinct")
        search = _native.DistinctPackings if distinct else _native.Packings
        batches = search(self._puzzle, checked, optional_seed(seed))
        return Listing(batches.more, checked, partial(Packing, self), has_thread=distinct)

    def solve(self, *, seed: int | None = None, **settings: Unpack[Settings]) -> Packing | None:
        """The first of `solutions`; None if there is none."""
        return next(self.solutions(seed=seed, **settings), None)

    def count(self, *, distinct: bool = False, **settings: Unpack[Settings]) -> int:
        """The exact number of `solutions`."""
        return finished(*self._puzzle.count(limits(settings), flag(distinct, "distinct")))

    def fullest(self, *, seed: int | None = None, **settings: Unpack[Settings]) -> Packing | None:
        """A solution that leaves the fewest cells empty; None if there is none. It needs `gaps`.

        After a stop, `so_far` is the fullest so far, and no solution has fewer gaps than `bound`.
        """
        if not self._puzzle.allows_gaps():
            raise ValueError("this tiling lets no cell stay empty; make it with gaps=True")
        search = partial(self._puzzle.fullest, limits(settings), optional_seed(seed))
        return best_found(search, lambda tiles, _: None if tiles is None else Packing(self, tiles))

    def count_by_cell(self, **settings: Unpack[Settings]) -> dict[Cell, int]:
        """For each cell, how many solutions leave it empty."""
        is_finished, counts = self._puzzle.count_by_cell(limits(settings))
        if not is_finished:
            raise stopped()
        return dict(zip(self.cells, counts, strict=True))


class Packing:
    """A solution of a `Tiling`. It prints as letters, and shows as a picture in a notebook."""

    def __init__(self, tiling: Tiling, positions: list[tuple[int, list[int]]]) -> None:
        self._tiling = tiling
        self._positions = positions

    @cached_property
    def tiles(self) -> tuple[Tile, ...]:
        """The pieces on the board, in the order of their first cells."""
        names, cells = self._tiling.pieces, self._tiling.cells
        return tuple(
            Tile(names[piece], tuple(cells[at] for at in under)) for piece, under in self._positions
        )

    @property
    def gaps(self) -> tuple[Cell, ...]:
        """The cells that stay empty."""
        covered = {cell for tile in self.tiles for cell in tile.cells}
        return tuple(cell for cell in self._tiling.cells if cell not in covered)

    def svg(self) -> str:
        """Its picture."""
        return self._tiling._puzzle.svg(self._positions)

    _repr_svg_ = svg

    def __str__(self) -> str:
        return self._tiling._puzzle.letters(self._positions).rstrip("\n")

    def __repr__(self) -> str:
        return f"<Packing of {len(self._positions)} tiles>"

    def __eq__(self, other: object) -> bool:
        return self.tiles == other.tiles if isinstance(other, Packing) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.tiles)


def read_tiling(
    file: File, *, gaps: bool = False, encoding: str | None = None, time_limit: float | None = None
) -> Tiling:
    """The puzzle in a file for `dlx tile`, given as a path or open.

    `encoding` is that of a file with no byte-order mark, such as `"windows-1252"`, if not UTF-8.
    `time_limit` is as for `Tiling`.
    """
    deadline = deadline_after(time_limit)
    with opened(file, encoding) as (name, next_chunk):
        text = next_chunk(-1)
    tiling = Tiling.__new__(Tiling)
    tiling._set_up(partial(_parse, name, text, flag(gaps, "gaps"), encoding), deadline=deadline)
    return tiling


def _make(
    board: Any, pieces: Any, gaps: bool, placed: Any, deadline: Deadline = None
) -> _native.Puzzle:
    """Pickles name this function and the next, so they must keep their names and arguments."""
    return _native.Puzzle(board, pieces, gaps, placed, deadline)


def _parse(
    name: str, text: bytes, gaps: bool, encoding: str | None = None, deadline: Deadline = None
) -> _native.Puzzle:
    return _native.Puzzle.read(name, bytes(text), gaps, encoding, deadline)


def _stock(piece: object) -> str | tuple[Any, ...]:
    if isinstance(piece, str):
        return piece
    if not isinstance(piece, Piece) or not isinstance(piece.name, str):
        raise TypeError(f"expected a built-in set, or a Piece with a str for a name, not {piece!r}")
    name = f"piece {piece.name!r}"
    times = bounds(piece.times, f"times of {name}")
    shape = outline(piece.shape, name)
    flip, turn = flag(piece.flip, f"flip of {name}"), flag(piece.turn, f"turn of {name}")
    return piece.name, moved(shape, origin(shape)), times, flip, turn
