"""A cover problem, and the questions that can be asked of it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any, Generic, Literal, TypeAlias, TypeVar, overload

from . import _matrix, _model, _native, _table
from ._answers import Approximation, Conflict, Estimate, Shortage, Solution
from ._checks import MOST_TIMES, Penalties, Times, flag, optional_seed, whole
from ._controls import Controls, WhatIfs, guidance
from ._hints import Unpack
from ._search import (
    Cost,
    Limits,
    Listing,
    best_found,
    deadline_after,
    finished,
    limits,
    stopped,
)

Key = TypeVar("Key", bound=Hashable)
T = TypeVar("T")

Terms: TypeAlias = tuple[list[int], list[int], Limits]
"""The options that are taken, those that are ruled out, and the limits."""

_EVERY_ITEM: Any = object()


class Problem(Generic[Key]):
    """An exact-cover problem. It never changes, may be shared among threads, and pickles.

    A solution is a set of options that covers each primary item exactly once, and each secondary
    item at most once.

    >>> problem = Problem({"ab": ["a", "b"], "bc": ["b", "c"], "c": ["c"]})
    >>> list(problem.solutions())
    [('ab', 'c')]

    Every question takes the keywords `take` and `without`, which are lists of options, and
    `threads`, `time_limit`, `memory` and `progress`: see `WhatIfs` and `Settings`.

    Args:
        options: A list or dict of options. Each is a list of hashable items, or of `Coloured` or
            `Weighted` ones. Answers name an option by its key in a dict, or its position in a list.
        primary: All the primary items, so that one in no option means that there is no solution,
            and a misspelt one is an error. By default, all that are not secondary.
        secondary: The items that are covered at most once, or any number of times in one colour.
        times: How often primary items are covered: `2`, `(1, 3)`, or `(1, None)` for at least
            once. A dict gives it by item, and one value is for them all.
        soft: What each unit below and above an item's `times` costs: `(100, 1)`, with None for a
            side that is hard. A dict gives it by item. Options without a cost are then free.
        costs: An int, float or Decimal for each option, in a list or in a dict, where a missing
            one is 0. They are added exactly, and a float means the digits of its `repr`.
            The search rounds away decimal places that do not fit in 64 bits.
            A pandas series goes by its labels, and must have every option's.
        time_limit: The seconds after which building it raises `TimeLimitError`.

    Raises:
        TypeError, ValueError: With the option and item that are at fault.
    """

    @overload
    def __init__(
        self,
        options: Mapping[Key, Iterable[Hashable]],
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] | None = None,
        times: Times | Mapping[Any, Times] | None = None,
        soft: Penalties | Mapping[Any, Penalties] | None = None,
        costs: Mapping[Key, Cost] | Iterable[Cost] | None = None,
        time_limit: float | None = None,
    ) -> None: ...

    @overload
    def __init__(
        self: Problem[int],
        options: Iterable[Iterable[Hashable]],
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] | None = None,
        times: Times | Mapping[Any, Times] | None = None,
        soft: Penalties | Mapping[Any, Penalties] | None = None,
        costs: Mapping[int, Cost] | Iterable[Cost] | None = None,
        time_limit: float | None = None,
    ) -> None: ...

    def __init__(
        self,
        options: Any,
        *,
        primary: Any = None,
        secondary: Any = None,
        times: Any = None,
        soft: Any = None,
        costs: Any = None,
        time_limit: float | None = None,
    ) -> None:
        rules = _model.ItemRules(primary, secondary, times, soft)
        self._model = _model.of_options(options, rules, costs, deadline_after(time_limit))

    @classmethod
    def from_matrix(
        cls,
        matrix: Any,
        *,
        rows: Iterable[Hashable] | None = None,
        columns: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] | None = None,
        weights: Iterable[Hashable] | None = None,
        at_least: Hashable = None,
        at_most: Hashable = None,
        times: Times | Mapping[Any, Times] | None = None,
        soft: Penalties | Mapping[Any, Penalties] | None = None,
        costs: Mapping[Any, Cost] | Iterable[Cost] | str | None = None,
        time_limit: float | None = None,
    ) -> Problem[Any]:
        """The problem whose options are the rows of a 0/1 matrix, and whose items are its columns.

        Args:
            matrix: A NumPy array, a SciPy sparse matrix, a pandas frame or a list of lists.
                Its cells are marked as in a file, and an empty one is 0.
            rows: The options' keys. By default a frame's index, or else positions from 0.
            columns: The items. By default a frame's columns, or else positions from 0.
            secondary: The columns that are covered at most once, by label or as a mask.
            weights: The columns whose cells are weights, given in the same way.
            at_least: The label of a frame's row of lower bounds, where an empty cell is 0.
            at_most: The label of its row of upper bounds. A side without a row is open.
            times: As for `Problem`.
            soft: As for `Problem`.
            costs: As for `Problem`, or the name of the frame's column that holds them.
            time_limit: As for `Problem`.
        """
        layout = _matrix.Layout(rows, columns, weights, at_least, at_most, costs)
        rules = _model.ItemRules(None, secondary, times, soft)
        problem = cls.__new__(cls)
        problem._model = _matrix.read(matrix, layout, rules, deadline_after(time_limit))
        return problem

    @classmethod
    def from_table(
        cls,
        frame: Any,
        *,
        items: Hashable | Iterable[Hashable],
        options: Hashable = None,
        split: str | Literal[False] | None = None,
        weights: Mapping[Any, Hashable] | Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] | None = None,
        times: Times | Mapping[Any, Times] | None = None,
        soft: Penalties | Mapping[Any, Penalties] | None = None,
        costs: Hashable = None,
        exact_names: bool = False,
        time_limit: float | None = None,
    ) -> Problem[Any]:
        """The problem of a pandas frame whose cells name items. Its index names the options.

        Args:
            frame: A row is an option, or a part of one.
            items: The column or columns whose cells are items, or lists of them. With several
                columns, an item is the tuple `(column, value)`.
            options: The rows that have one value in this column make one option, with that key.
            split: What divides the items in a cell of text, or False if nothing does.
            weights: For a column of `items`, the column of its weights, as in `{"van": "kg"}`.
                A column that is listed, or given for itself, is one item with those weights.
            secondary: As for `Problem`. Here, and in the next two, a column is all its items.
            times: As for `Problem`. A column's may also be a series, by the column's values.
            soft: Given as `times` is.
            costs: The column of costs. An option's other rows repeat its cost, or are empty.
            exact_names: Whether names such as `Weld` and `weld` are different, and no slip.
            time_limit: As for `Problem`.
        """
        is_exact = flag(exact_names, "exact_names")
        layout = _table.Layout(items, options, split, weights, costs, is_exact)
        rules = _model.ItemRules(None, secondary, times, soft)
        problem = cls.__new__(cls)
        problem._model = _table.read(frame, layout, rules, deadline_after(time_limit))
        return problem

    def __reduce__(self) -> tuple[Any, ...]:
        state = {name: value for name, value in vars(self).items() if name not in _CACHED}
        return object.__new__, (type(self),), state

    def __repr__(self) -> str:
        return f"<Problem of {len(self._model.items)} items and {len(self._model.cover)} options>"

    @cached_property
    def options(self) -> Mapping[Key, tuple[Hashable, ...]]:
        """Each option's items, by its key or position."""
        return MappingProxyType(self._by_key(self._model.options))

    @cached_property
    def costs(self) -> Mapping[Key, Cost] | None:
        """Each option's cost; None if the problem has no costs."""
        costs = self._model.cover.costs()
        return None if costs is None else MappingProxyType(self._by_key(costs))

    @cached_property
    def times(self) -> Mapping[Hashable, tuple[int, int | None]]:
        """Each primary item, with the least and the most times that it is covered."""
        primary = ((item, times) for item, times in self._model.declared().items() if times)
        return MappingProxyType(
            {item: (least, None if most == MOST_TIMES else most) for item, (least, most) in primary}
        )

    @cached_property
    def soft(self) -> Mapping[Hashable, Penalties]:
        """Each soft item, with its penalties below and above its `times`."""
        items, rules = list(self._model.items), self._model.cover.soft_rules()
        return MappingProxyType({items[at]: (below, above) for at, below, above in rules})

    @cached_property
    def steps(self) -> Mapping[Hashable, int]:
        """Each item whose weights in a table were decimal, with the whole steps in one unit.

        `options`, `times` and `soft` count in those steps: 4 of them for hours that go by quarters.
        """
        items = list(self._model.items)
        return MappingProxyType({items[at]: steps for at, steps in self._model.cover.steps()})

    @property
    def primary(self) -> tuple[Hashable, ...]:
        """The primary items."""
        return tuple(self.times)

    @property
    def secondary(self) -> tuple[Hashable, ...]:
        """The secondary items."""
        return tuple(item for item in self._model.items if item not in self.times)

    def solutions(
        self, *, seed: int | None = None, **keywords: Unpack[WhatIfs]
    ) -> Iterator[Solution[Key]]:
        """Every solution once, found as they are asked for.

        Their order is not promised. Each `seed` gives another, though not a uniformly random one.
        """
        terms = self._terms(keywords, threads=1)
        batches = _native.Solutions(self._model.cover, terms, optional_seed(seed))
        return Listing(partial(batches.more, self._model.naming), terms[2])

    def solve(
        self, *, seed: int | None = None, **keywords: Unpack[WhatIfs]
    ) -> Solution[Key] | None:
        """The first of `solutions`; None if there is none."""
        return next(self.solutions(seed=seed, **keywords), None)

    def count(self, **keywords: Unpack[WhatIfs]) -> int:
        """The exact number of solutions. They are not listed, so it may be huge."""
        return finished(*_native.count(self._model.cover, self._terms(keywords)))

    def count_by_option(self, **keywords: Unpack[WhatIfs]) -> dict[Key, int]:
        """How many solutions have each option."""
        is_finished, counts = _native.count_by_option(self._model.cover, self._terms(keywords))
        if not is_finished:
            raise stopped()
        return self._by_key(counts)

    def count_by_cost(self, **keywords: Unpack[WhatIfs]) -> dict[Cost, int]:
        """How many solutions have each cost, or each size without costs, from the lowest."""
        objective, terms = self._objective(False, keywords)
        is_finished, counts = objective.count_by_cost(terms)
        if not is_finished:
            raise stopped()
        by_total: dict[Cost, int] = {}
        for cost, count in counts:
            # Two exact totals may be nearest to the same float.
            total = objective.total(cost)
            by_total[total] = by_total.get(total, 0) + count
        return by_total

    def sample(
        self, n: int = 1, *, seed: int | None = None, **keywords: Unpack[WhatIfs]
    ) -> list[Solution[Key]]:
        """`n` solutions, each drawn independently and exactly uniformly; none if there are none.

        It counts them first. A `seed` gives the same draws again on the same build.
        """
        model, terms, seed = self._model, self._terms(keywords), optional_seed(seed)
        return finished(*_native.sample(model.cover, terms, model.naming, whole(n, "n"), seed))

    def best(
        self, *, maximise: bool = False, gap: float | None = None, **keywords: Unpack[Controls]
    ) -> Solution[Key] | None:
        """A cheapest solution, or a dearest with `maximise`; None if there is none.

        Without costs, each option costs 1. With a `gap` such as 0.01, it returns once the cost is
        proved to be within that share of the best. It takes the keywords of `Controls`.
        After Ctrl-C, the `KeyboardInterrupt` has `so_far` and `bound`, as a `TimeLimitError` has.
        """
        return self._rank(1, maximise, gap, keywords, lambda top: top[0] if top else None)

    def top(
        self,
        n: int,
        *,
        maximise: bool = False,
        gap: float | None = None,
        **keywords: Unpack[Controls],
    ) -> list[Solution[Key]]:
        """The `n` best solutions, the best first, or all if there are fewer."""
        return self._rank(whole(n, "n"), maximise, gap, keywords, list)

    def all_best(
        self, *, maximise: bool = False, **keywords: Unpack[Controls]
    ) -> list[Solution[Key]]:
        """Every solution of the best cost."""
        return self._rank(None, maximise, None, keywords, list)

    def forced(self, item: Hashable = _EVERY_ITEM, **keywords: Unpack[WhatIfs]) -> list[Key] | None:
        """The options that are in every solution; None if there is no solution.

        With an `item`, only the options that have it are asked about.
        """
        return self._deduce(item, keywords, forced=True)

    def impossible(
        self, item: Hashable = _EVERY_ITEM, **keywords: Unpack[WhatIfs]
    ) -> list[Key] | None:
        """The options that are in no solution; None if there is no solution.

        With an `item`, only the options that have it are asked about.
        """
        return self._deduce(item, keywords, forced=False)

    def why(self, **keywords: Unpack[WhatIfs]) -> Conflict | None:
        """Why there is no solution; None if there is one.

        With `take`, it says why those options are impossible.
        """
        model, items = self._model, list(self._model.items)
        is_finished, found = _native.why(
            model.cover, self._terms(keywords), items, model.all_keys()
        )
        if found is None:
            return finished(is_finished, None)
        (positions, argument, text), shortage = found, None
        if argument is not None:
            needs, gives = ({items[at]: weight for at, weight in side} for side in argument[:2])
            shortage = Shortage(needs, gives, *argument[2:])
        conflict = Conflict([items[at] for at in positions], is_finished, shortage, text.rstrip())
        return finished(is_finished, conflict)

    def estimate(self, *, seed: int = 0, **keywords: Unpack[WhatIfs]) -> Estimate:
        """The solutions, nodes and time of a count: exact if it soon ends, or sampled by `seed`."""
        terms = self._terms(keywords)
        is_finished, (figures, samples, count) = _native.estimate(
            self._model.cover, terms, whole(seed, "seed")
        )
        if not is_finished:
            raise stopped()
        solutions, nodes, seconds = (Approximation(*figure) for figure in figures)
        return Estimate(solutions, nodes, seconds, samples, count)

    def _by_key(self, values: list[Any]) -> dict[Key, Any]:
        keys: Iterable[Any] = self._model.all_keys()
        return dict(zip(keys, values, strict=True))

    def _terms(
        self, keywords: WhatIfs, threads: int | None = None, total: Callable[[int], Cost] = int
    ) -> Terms:
        if not keywords:
            return [], [], (threads, None, None, None)
        take, without = keywords.pop("take", None), keywords.pop("without", None)
        checked, labels = limits(keywords, threads, total), self._model.labels
        return labels.chosen(take, "take"), labels.chosen(without, "without"), checked

    def _objective(self, maximise: bool, keywords: WhatIfs) -> tuple[_native.Objective, Terms]:
        def total(cost: int) -> Cost:
            return objective.total(cost)

        _, without, (_, deadline, _, _) = terms = self._terms(keywords, total=total)
        self._model.check_gains(maximise, without)
        objective = _native.Objective(self._model.cover, maximise, deadline)
        return objective, terms

    def _rank(
        self,
        n: int | None,
        maximise: bool,
        gap: float | None,
        keywords: Controls,
        form: Callable[[list[Solution[Key]]], T],
    ) -> T:
        """The `n` best solutions, or all of the best cost, in the `form` of the answer."""
        guide, naming = guidance(keywords, gap, self._model.labels), self._model.naming
        improving = keywords.pop("improving", None)

        def search() -> Any:
            objective, terms = self._objective(flag(maximise, "maximise"), keywords)
            if improving is None:
                return objective.best(terms, naming, n, guide)
            take, without, (threads, deadline, memory, progress) = terms

            def hand_on(*report: Any) -> None:
                for solution in objective.improvements(naming):
                    improving(solution)
                if progress is not None and report:
                    progress(*report)

            terms = take, without, (threads, deadline, memory, hand_on)
            is_finished, (top, bound, raised) = objective.best(terms, naming, n, guide)
            if raised is None:
                try:
                    hand_on()
                except KeyboardInterrupt as interrupt:
                    raised = interrupt
            return is_finished, (top, bound, raised)

        def bounded(top: list[Solution[Key]] | None, bound: Cost | None) -> T:
            for solution in top or []:
                solution.bound = bound
            return form(top or [])

        return best_found(search, bounded)

    def _deduce(self, item: Hashable, keywords: WhatIfs, *, forced: bool) -> list[Key] | None:
        model = self._model
        if item is not _EVERY_ITEM and item not in model.items:
            raise ValueError(f"there is no item {item!r}")
        terms = self._terms(keywords)
        is_finished, positions = _native.deduce(model.cover, terms, forced, model.items.get(item))
        keys: Any = model.all_keys()
        return finished(is_finished, None if positions is None else [keys[at] for at in positions])


_CACHED = {name for name, value in vars(Problem).items() if isinstance(value, cached_property)}
