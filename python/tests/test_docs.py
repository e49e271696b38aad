"""The examples in the manual and in the docstrings."""

from __future__ import annotations

import doctest
import inspect
import sys
import typing
from pathlib import Path

import pytest

import dlx_engine as dlx

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["docs/guide.md", "docs/python.md"])
def test_the_manual(page: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(ROOT)
    # A blank line ends an example's output, which would otherwise take in the closing fence.
    text = (ROOT / page).read_text(encoding="utf-8").replace("```\n", "\n")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)


def test_the_docstrings() -> None:
    modules = [module for name, module in sys.modules.items() if name.startswith("dlx_engine")]
    failed, attempted = zip(*map(doctest.testmod, modules), strict=True)
    assert (sum(failed), sum(attempted) > 0) == (0, True)


def test_all_that_is_public_has_a_docstring() -> None:
    public = [getattr(dlx, name) for name in dlx.__all__]
    classes = [it for it in public if inspect.isclass(it)]
    members = [it for owner in classes for name, it in vars(owner).items() if name[0] != "_"]
    routines = [it for it in public + members if inspect.isfunction(it)]
    assert [it for it in classes + routines if not it.__doc__] == []


def test_all_that_is_public_has_hints_that_can_be_read() -> None:
    public = [getattr(dlx, name) for name in dlx.__all__]
    classes = [it for it in public if inspect.isclass(it)]
    members = [it for owner in classes for it in vars(owner).values()]
    own = [it for it in public + members if inspect.isfunction(it) and "dlx" in it.__module__]
    hints: dict[object, dict[str, object]] = {it: typing.get_type_hints(it) for it in classes + own}
    assert hints[dlx.Problem.count]["return"] is int
