from collections.abc import Callable, Hashable, Iterable
from typing import Any, Literal, TypeAlias, TypeVar, final

from typing_extensions import Self

from ._answers import Solution
from ._controls import Guidance
from ._problem import Terms
from ._search import Cost, Deadline, Limits

__all__ = [
    "VERSION",
    "Cover",
    "DistinctPackings",
    "Grid",
    "GridSolutions",
    "Objective",
    "Packings",
    "Puzzle",
    "Solutions",
    "build",
    "cell_name",
    "count",
    "count_by_option",
    "count_grid",
    "deduce",
    "deduce_pairs",
    "estimate",
    "generate_grids",
    "plain_number",
    "prepare_for_exit",
    "rate_grid",
    "read_cover",
    "read_frame",
    "read_grids",
    "read_rules",
    "repair_grid",
    "sample",
    "solve_grids",
    "why",
]

_T = TypeVar("_T")

# Whether the search finished, with its answer or else what it has so far.
_Answer: TypeAlias = tuple[bool, _T]
# The caller's keys for the rows and for the columns, the rows' labels, and the columns.
_FrameParts: TypeAlias = tuple[tuple[list[Any], list[Any]], list[Any], list[Any]]
_NextChunk: TypeAlias = Callable[[int], bytes]
_Times: TypeAlias = tuple[int, int] | None
_Naming: TypeAlias = tuple[list[Any] | None, list[Hashable], type]
_SoftRules: TypeAlias = list[tuple[int, Cost | None, Cost | None]]
_Found: TypeAlias = Solution[Any]
_Weights: TypeAlias = list[tuple[int, int]]
_Conflict: TypeAlias = tuple[list[int], tuple[_Weights, _Weights, int, int] | None, str]
_Place: TypeAlias = tuple[int, ...]
_Tiles: TypeAlias = list[tuple[int, list[int]]]
_Layout: TypeAlias = tuple[int | None, _Place | None, str | None]
_Variant: TypeAlias = tuple[bool, list[str] | None, list[Any], list[Any]]

VERSION: str

@final
class Cover:
    def __len__(self) -> int: ...
    def with_costs(
        self, costs: list[Any], soft_rules: _SoftRules, keys: list[Any] | None, deadline: Deadline
    ) -> Cover: ...
    def with_steps(self, steps: list[tuple[int, int]]) -> Cover: ...
    def steps(self) -> list[tuple[int, int]]: ...
    def useless_options(self) -> list[tuple[int, int]]: ...
    def unused_items(self) -> list[int]: ...
    def costs(self) -> list[Cost] | None: ...
    def soft_rules(self) -> _SoftRules: ...
    def times(self) -> list[_Times]: ...
    def options(
        self, items: list[Hashable], colours: list[Hashable], classes: tuple[type, type]
    ) -> list[tuple[Hashable, ...]]: ...

def build(
    options: Iterable[Any],
    keys: list[Any] | None,
    declared: dict[Hashable, _Times],
    times: _Times,
    classes: tuple[type, type],
    deadline: Deadline,
) -> tuple[Cover, dict[Hashable, int], dict[Hashable, int]]: ...
def read_cover(
    name: str,
    next_chunk: _NextChunk,
    settings: dict[str, Any],
    wants_labels: bool,
    deadline: Deadline,
) -> dict[str, Any]: ...
def read_frame(
    parts: _FrameParts,
    plain: Callable[[Any], tuple[str, Any]],
    settings: dict[str, Any],
    deadline: Deadline,
) -> tuple[dict[str, Any], list[str]]: ...
def read_rules(
    path: str | None,
    text: bytes,
    frames: dict[str, _FrameParts],
    plain: Callable[[Any], tuple[str, Any]],
    settings: dict[str, Any],
    deadline: Deadline,
) -> tuple[dict[str, Any], list[str], list[str], list[list[str]]]: ...
def plain_number(cell: str) -> float | None: ...
def cell_name(value: Any, plain: Callable[[Any], tuple[str, Any]]) -> str: ...
def prepare_for_exit() -> None: ...

@final
class Solutions:
    def __new__(cls, cover: Cover, terms: Terms, seed: int | None) -> Self: ...
    def more(self, naming: _Naming, limits: Limits) -> _Answer[list[_Found]]: ...

@final
class Objective:
    def __new__(cls, cover: Cover, maximise: bool, deadline: Deadline) -> Self: ...
    def total(self, cost: int) -> Cost: ...
    def best(
        self, terms: Terms, naming: _Naming, top: int | None, guidance: Guidance
    ) -> _Answer[tuple[list[_Found], Cost | None, BaseException | None]]: ...
    def improvements(self, naming: _Naming) -> list[_Found]: ...
    def count_by_cost(self, terms: Terms) -> _Answer[list[tuple[int, int]]]: ...

def count(cover: Cover, terms: Terms) -> _Answer[int]: ...
def count_by_option(cover: Cover, terms: Terms) -> _Answer[list[int]]: ...
def sample(
    cover: Cover, terms: Terms, naming: _Naming, draws: int, seed: int | None
) -> _Answer[list[_Found]]: ...
def deduce(
    cover: Cover, terms: Terms, forced: bool, item: int | None
) -> _Answer[list[int] | None]: ...
def estimate(
    cover: Cover, terms: Terms, seed: int
) -> _Answer[tuple[list[tuple[float, float, float, str | None]], int, int | None]]: ...
def why(
    cover: Cover, terms: Terms, items: list[Hashable], keys: list[Any] | range
) -> _Answer[_Conflict | None]: ...

@final
class Grid:
    def __new__(cls, digits: bytes, layout: _Layout, variant: _Variant) -> Self: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...
    def arguments(self) -> tuple[bytes, _Layout, _Variant]: ...
    def with_variant(self, variant: _Variant) -> Grid: ...
    def digits(self) -> bytes: ...
    def clash(self) -> str | None: ...
    def text(self, on_one_line: bool) -> str: ...
    def svg(self, puzzle: Grid) -> str: ...

@final
class GridSolutions:
    def __new__(cls, puzzle: Grid, limits: Limits) -> Self: ...
    def more(self, limits: Limits) -> _Answer[list[Grid]]: ...

def read_grids(
    name: str,
    next_chunk: _NextChunk,
    layout: _Layout,
    variant: _Variant,
    encoding: str | None,
    deadline: Deadline,
) -> tuple[list[Grid], list[str]]: ...
def solve_grids(grids: list[Grid], limits: Limits, wanted: str) -> _Answer[list[Grid | None]]: ...
def count_grid(grid: Grid, limits: Limits, most: int | None) -> _Answer[list[int]]: ...
def rate_grid(
    grid: Grid, limits: Limits
) -> _Answer[list[Literal["forced", "blocked", "search"]]]: ...
def repair_grid(grid: Grid, limits: Limits, most_changes: int) -> _Answer[list[Grid | None]]: ...
def generate_grids(
    empty: Grid,
    limits: Limits,
    count: int,
    seed: int,
    symmetry: str | None,
    difficulty: str | None,
) -> _Answer[list[tuple[Grid, bool]]]: ...

@final
class Puzzle:
    def __new__(
        cls,
        board: str | list[_Place],
        pieces: list[Any],
        gaps: bool,
        placed: list[tuple[str, list[_Place]]],
        deadline: Deadline,
    ) -> Self: ...
    @staticmethod
    def read(
        name: str, text: bytes, gaps: bool, encoding: str | None, deadline: Deadline
    ) -> Puzzle: ...
    def cells(self) -> list[tuple[int, int, int]]: ...
    def names(self) -> list[str]: ...
    def obstacle(self) -> str | None: ...
    def letters(self, tiles: _Tiles) -> str: ...
    def svg(self, tiles: _Tiles) -> str: ...
    def count(self, limits: Limits, distinct: bool) -> _Answer[int]: ...
    def allows_gaps(self) -> bool: ...
    def fullest(
        self, limits: Limits, seed: int | None
    ) -> _Answer[tuple[_Tiles | None, int | None, BaseException | None]]: ...
    def count_by_cell(self, limits: Limits) -> _Answer[list[int]]: ...

@final
class Packings:
    def __new__(cls, puzzle: Puzzle, limits: Limits, seed: int | None) -> Self: ...
    def more(self, limits: Limits) -> _Answer[list[_Tiles]]: ...

@final
class DistinctPackings:
    def __new__(cls, puzzle: Puzzle, limits: Limits, seed: int | None) -> Self: ...
    def more(self, limits: Limits) -> _Answer[list[_Tiles]]: ...

def deduce_pairs(rows: list[list[int]], limits: Limits) -> _Answer[list[list[int]] | None]: ...
