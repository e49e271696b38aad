"""What the questions about a cover problem return."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar, final

from ._search import Cost

Key_co = TypeVar("Key_co", bound=Hashable, covariant=True)


@final
class Solution(tuple[Key_co, ...]):
    """A tuple of the keys, or positions, of a solution's options, in the problem's order.

    Where nothing has to be covered it is empty, and so false: compare it to None.
    """

    bound: Cost | None = None
    """In the answer of a search for the best, a cost that no solution is better than."""

    @cached_property
    def cost(self) -> Cost:
        """Its options' costs and its penalties, or its size in a problem without costs."""
        return len(self)  # Where there are costs, the native module has stored their sum.

    @cached_property
    def breaches(self) -> dict[Hashable, float]:
        """The soft rules that it breaks: each item's excess, which is negative for a shortfall."""
        return {}  # The native module has stored any that there are.


@dataclass(frozen=True)
class Approximation:
    """One figure of an estimate. Its mean and standard error are NaN if it is unknown."""

    mean: float
    standard_error: float
    at_least: float
    """What the count had reached when it was broken off."""
    unknown: str | None
    """Why the estimate cannot tell, if it cannot."""


@dataclass(frozen=True)
class Estimate:
    """What a count would find and take, on one thread."""

    solutions: Approximation
    nodes: Approximation
    seconds: Approximation
    samples: int
    """The random samples of the search; 0 if the count itself ended, and the figures are exact."""
    count: int | None
    """The number of solutions with all its digits, if the count itself ended."""


@dataclass(frozen=True)
class Shortage:
    """A counting argument: some items need more than the options can give them.

    Both figures count only what is left after the taken options.
    """

    needs: dict[Hashable, int]
    """The items that go short, each with its weight in the sums."""
    gives: dict[Hashable, int]
    """The items that limit the options, likewise. With none, too few options exist."""
    needed: int
    given: int


@dataclass(frozen=True)
class Conflict:
    """Items whose rules cannot all hold. It prints as `dlx why` words it."""

    items: list[Hashable]
    """In the problem's order. It is empty if the what-ifs clash by themselves."""
    minimal: bool
    """Whether without any one of them the rest can hold. Only a stopped search leaves it false."""
    shortage: Shortage | None
    """The counting argument, where there is one."""
    text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self.text
