from pathlib import Path

import pytest

import rstyle.datasets
from rstyle.datasets import data

TABLES = sorted((Path(rstyle.datasets.__file__).parent / "tables").iterdir())


def test_the_tables_are_small_and_all_documented():
    manual = (Path(__file__).parents[2] / "docs" / "datasets.md").read_text(encoding="utf-8")
    assert sum(path.stat().st_size for path in TABLES) < 2_000_000
    assert len(TABLES) == 26
    for path in TABLES:
        rows, columns = data(path.stem).shape
        assert f"| `{path.stem}` | {rows:,} × {columns} |" in manual
        assert path.stem in data.__doc__


def test_each_call_gives_a_copy_that_can_be_edited():
    first = data("iris")
    first.loc[1, ["Sepal.Length", "Species"]] = [0.0, "virginica"]
    assert data("iris").loc[1, ["Sepal.Length", "Species"]].tolist() == [5.1, "setosa"]


def test_numeric_row_names_are_integers():
    assert data("longley").index[0] == 1947
    assert data("Carseats").index.tolist() == list(range(1, 401))


@pytest.mark.parametrize(
    ("name", "words"), [("auto", "did you mean 'Auto'"), ("Khan", "there are"), ("../x", "no data")]
)
def test_an_unknown_name_gets_help(name, words):
    with pytest.raises(ValueError, match=words):
        data(name)
