"""Cover files, by the same samples and answers as the command line's tests."""

from __future__ import annotations

import gzip
import io
import json
import pickle
from decimal import Decimal
from pathlib import Path
from typing import Any

import pytest

import dlx_engine as dlx

COVERS = Path(__file__).parents[2] / "tests/data/cover"
SHEET = "team,a,b,c,price\nnorth,1,1,0,3.50\nsouth,0,1,1,4.00\nall,1,1,1,9.00\n"


@pytest.mark.filterwarnings("ignore")
def test_every_sample_that_is_counted_has_its_count_or_its_error() -> None:
    samples = map(json.loads, (COVERS / "expected.jsonl").read_text().splitlines())
    counted = [sample for sample in samples if sample["args"] == "count"]
    assert len(counted) > 15
    for sample in counted:
        if sample["exit"] == 0:
            problem = dlx.read(COVERS / sample["file"])
            twin = pickle.loads(pickle.dumps(problem))
            assert problem.count() == twin.count() == int(sample["stdout"]), sample
        else:
            with pytest.raises(ValueError, match=f"{sample['file']}: line"):
                dlx.read(COVERS / sample["file"])


def test_names_colours_times_and_costs_come_through() -> None:
    dinner = dlx.read(str(COVERS / "dinner.dlx"))
    assert dinner.options[3] == ("side", dlx.Coloured("wine", "red"))
    assert (dinner.times["side"], dinner.secondary) == ((2, 2), ("wine",))
    assert [(it, it.cost) for it in dinner.top(2)] == [((1, 3, 5), 18), ((1, 2, 5), 19)]


def test_a_spreadsheet_with_labels_and_prices() -> None:
    best = dlx.read(io.StringIO(SHEET), costs="price", times=(1, None), labels=True).best()
    assert best is not None
    assert (best, best.cost) == (("north", "south"), Decimal("7.50"))


def test_any_open_file_is_read() -> None:
    packed = io.BytesIO(gzip.compress("{a, b}\n{c}\n{a}\n".encode("utf-16")))
    with gzip.open(packed) as file:
        assert dlx.read(file, format="sets", secondary=["b"]).count() == 2


def test_every_reader_takes_an_encoding() -> None:
    problem = "café cafè\ncafé\ncafè\n".encode("cp1252")
    with pytest.raises(ValueError, match=r"line 1, column 4: .*Windows-1252"):
        dlx.read(io.BytesIO(problem))
    assert dlx.read(io.BytesIO(problem), encoding="cp1252").options[1] == ("cafè",)
    grid = io.BytesIO("1.....2..3.....4\n".encode("utf-16-be"))
    assert dlx.read_sudokus(grid, encoding="utf-16be")[0].line == "1.....2..3.....4"
    strip = io.BytesIO("board 2\xd73\npieces dominoes\n".encode("cp1252"))
    assert pickle.loads(pickle.dumps(dlx.read_tiling(strip, encoding="cp1252"))).count() == 3
    with pytest.raises(ValueError, match="gives text already"):
        dlx.read(io.StringIO("é\né\n"), encoding="cp1252")
    with pytest.raises(ValueError, match="expected an encoding"):
        dlx.read(io.BytesIO(problem), encoding="klingon")


def test_faults_are_pythons_own() -> None:
    with pytest.raises(FileNotFoundError):
        dlx.read(COVERS / "missing.dlx")
    with pytest.raises(UnicodeDecodeError):
        dlx.read(io.TextIOWrapper(io.BytesIO(b"a\n\xff\n"), encoding="utf-8"))
    with pytest.raises(ValueError, match="option 0 has no label"):
        dlx.read(COVERS / "dinner.dlx", labels=True)
    with pytest.raises(ValueError, match="options 0 and 1 are both 'x'"):
        dlx.read(io.StringIO("a\na // x\na // x\n"), labels=True)
    with pytest.warns(UserWarning, match="no primary item") as caught:
        dlx.read(COVERS / "option-without-primary.dlx")
    assert caught[0].filename == __file__


def test_a_header_and_columns_of_labels_in_doubt_can_be_settled() -> None:
    text = "0,1\n1,0\n1,1\n"
    assert [len(dlx.read(io.StringIO(text), header=it).options) for it in (True, False)] == [2, 3]
    text = "row,a,b\n0,1,0\n1,0,1\n"
    assert dlx.read(io.StringIO(text), label_columns="row").primary == ("a", "b")
    assert dlx.read(io.StringIO(text), label_columns=[]).primary == ("row", "a", "b")
    slips: list[dict[str, Any]] = [{"labels": "row"}, {"header": 0}]
    for slip in slips:
        with pytest.raises(TypeError, match="must be True or False"):
            dlx.read(io.StringIO(text), **slip)
