"""Packing polyominoes and polycubes into a board."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _native
from ._checks import Times, bounds, coordinates, optional_seed, several
from ._files import File, opened
from ._search import Listing, Settings, finished, limits, stopped

if TYPE_CHECKING:
    from typing_extensions import Unpack

Cell: TypeAlias = tuple[int, ...]
"""A row and a column, from 0, and in three dimensions a layer."""

Shape: TypeAlias = str | tuple[int, ...] | Iterable[Cell]
"""A drawing in `#` and `.`, a size such as `(6, 10)` or `"3x3x3"`, or the cells."""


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
        board: A size, a drawing or the cells. Letters in a drawing are pieces already placed.
        pieces: Built-in sets, as in `"tetrominoes 2, pentominoes without X"`, or a list of those
            and of `Piece`.
        gaps: Let cells stay empty.
        placed: In the place of letters, the pieces on the board, each as its name and its cells.
    """

    def __init__(
        self,
        board: Shape,
        pieces: str | Iterable[str | Piece],
        *,
        gaps: bool = False,
        placed: Iterable[tuple[str, Iterable[Cell]]] = (),
    ) -> None:
        listed = [pieces] if isinstance(pieces, str | Piece) else several(pieces, "pieces")
        if not listed:
            raise ValueError("there are no pieces")
        outline, stock = _outline(board, "the board"), [_stock(piece) for piece in listed]
        fixed = [(name, _places(cells, f"placed piece {name!r}")) for name, cells in placed]
        self._set_up(partial(_make, outline, stock, bool(gaps), fixed))

    def _set_up(self, make: Callable[[], _native.Puzzle]) -> None:
        self._make = make
        self._puzzle = make()

    def __getstate__(self) -> Callable[[], _native.Puzzle]:
        return self._make

    def __setstate__(self, make: Callable[[], _native.Puzzle]) -> None:
        self._set_up(make)

    def __repr__(self) -> str:
        return f"<Tiling of {len(self.cells)} cells with {len(self.pieces)} pieces>"

    def _repr_svg_(self) -> str:
        return self._puzzle.svg([])

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """The cells of the board."""
        places = self._puzzle.cells()
        is_flat = not any(layer for _, _, layer in places)
        return tuple(place[:2] if is_flat else place for place in places)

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
        checked = limits(settings, threads=1)
        search = _native.DistinctPackings if distinct else _native.Packings
        batches = search(self._puzzle, checked, optional_seed(seed))
        return Listing(batches.more, checked, partial(Packing, self))

    def solve(self, *, seed: int | None = None, **settings: Unpack[Settings]) -> Packing | None:
        """The first of `solutions`; None if there is none."""
        return next(self.solutions(seed=seed, **settings), None)

    def count(self, *, distinct: bool = False, **settings: Unpack[Settings]) -> int:
        """The exact number of `solutions`."""
        return finished(*self._puzzle.count(limits(settings), bool(distinct)))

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


def read_tiling(file: File, *, gaps: bool = False, encoding: str | None = None) -> Tiling:
    """The puzzle in a file for `dlx tile`, given as a path or open.

    `encoding` is that of a file with no byte-order mark, such as `"windows-1252"`, if not UTF-8.
    """
    with opened(file, encoding) as (name, next_chunk):
        text = next_chunk(-1)
    tiling = Tiling.__new__(Tiling)
    tiling._set_up(partial(_parse, name, text, bool(gaps), encoding))
    return tiling


def _make(*arguments: Any) -> _native.Puzzle:
    """Pickles name this function and the next, so they must keep their names and arguments."""
    return _native.Puzzle(*arguments)


def _parse(name: str, text: bytes, gaps: bool, encoding: str | None = None) -> _native.Puzzle:
    return _native.Puzzle.read(name, io.BytesIO(text).read, gaps, encoding)


def _outline(shape: Any, name: str) -> str | list[Cell]:
    if isinstance(shape, str):
        return shape
    listed = several(shape, name)
    if listed and not isinstance(listed[0], Iterable):
        return "x".join(map(str, coordinates(listed, f"the size of {name}", (2, 3))))
    return _places(listed, name)


def _places(cells: Any, name: str) -> list[Cell]:
    places = (coordinates(cell, f"a cell of {name}", (2, 3)) for cell in several(cells, name))
    padded = [(*place, 0)[:3] for place in places]
    if len(set(padded)) < len(padded):
        raise ValueError(f"{name} has a cell twice; for a 0/1 mask, give the cells of its ones")
    return padded


def _stock(piece: object) -> str | tuple[Any, ...]:
    if isinstance(piece, str):
        return piece
    if not isinstance(piece, Piece) or not isinstance(piece.name, str):
        raise TypeError(f"expected a built-in set, or a Piece with a str for a name, not {piece!r}")
    name = f"piece {piece.name!r}"
    times = bounds(piece.times, f"times of {name}")
    return piece.name, _outline(piece.shape, name), times, bool(piece.flip), bool(piece.turn)
