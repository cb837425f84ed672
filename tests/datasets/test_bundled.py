from pathlib import Path

import pytest

from rstyle import coef, lm, r
from rstyle.datasets import data, index
from rstyle.datasets.contents import write_index


def test_the_packages_are_small_and_all_documented():
    manual = (Path(__file__).parents[2] / "docs" / "datasets.md").read_text(encoding="utf-8")
    folder = Path(index.__file__).with_name("packages")
    assert sum(path.stat().st_size for path in folder.glob("*/*")) < 3_500_000
    assert sorted(path.name for path in folder.iterdir()) == sorted(index.BUNDLED)
    for package in index.BUNDLED:
        assert f"| `{package}` | {len(index.names_in(package))} |" in manual


@pytest.mark.filterwarnings("ignore:.*saved contrasts")
@pytest.mark.parametrize("package", index.BUNDLED)
def test_every_data_set_loads_both_ways_as_its_index_says(package):
    for name, entry in index.entries(package).items():
        value, table = r.copy(r.data(name, package=package)), data(name, package)
        assert list(value.shape) == entry.shape
        if entry.kind == "data.frame":
            assert (list(table.shape), list(table)) == (entry.shape, entry.columns)


def test_the_index_is_current(tmp_path):
    folder = index.entries("ISLR")["Auto"].folder
    for path in folder.glob("*.rda"):
        (tmp_path / path.name).write_bytes(path.read_bytes())
    write_index(tmp_path)
    assert (tmp_path / "index.json").read_text() == (folder / "index.json").read_text()


def test_the_package_tells_editions_apart():
    assert set(data("Boston", "MASS")) - set(data("Boston")) == {"black"}
    assert ("Gender" in data("Credit", "ISLR"), "Own" in data("Credit")) == (True, True)


def test_r_keeps_types_that_pandas_cannot():
    assert data("airquality")["Ozone"].dtype == float
    assert r.typeof(r.data("airquality")["Ozone"]) == "integer"
    assert r.class_(r.data("esoph")["agegp"]).tolist() == ["ordered", "factor"]
    assert r.class_(r.data("penguins_raw")["Date Egg"]) == "Date"
    assert r.data("state.x77").r["Alaska", "Area"] == 566432
    assert r.data("precip")["Mobile"] == 67
    assert r.names(r.dimnames(r.data("Titanic"))).tolist() == ["Class", "Sex", "Age", "Survived"]
    assert r.contrasts(r.data("OBrienKaiser")["treatment"]).tolist() == [[-2, 0], [1, -1], [1, 1]]


def test_a_time_series_is_its_numbers():
    assert r.attributes(r.data("Nile")) is None
    assert r.attributes(r.data("freeny")["y"]) is None
    assert data("Nile")[1871] == 1120


def test_a_name_for_several_objects_gives_them_all():
    assert list(data("beavers")) == r.names(r.data("beavers")).tolist() == ["beaver1", "beaver2"]


def test_data_alone_lists_them():
    assert data().set_index(["Package", "Item"]).loc["MASS", "Boston"].tolist() == ["data.frame", "506 x 14"]
    assert r.nrow(r.data(package="ISLR")) == 12


def test_the_index_knows_names_and_columns():
    assert index.packages_with("Boston") == ["ISLR2", "MASS"]
    assert "state.x77" in index.names_in("datasets")
    assert index.columns_of("cars", "datasets") == ["speed", "dist"]
    assert index.columns_of("rivers", "datasets") is None
    assert index.names_loaded_by("stackloss", "datasets") == ["stack.loss", "stack.x", "stackloss"]
    assert (index.names_in("nowhere"), index.packages_with("nothing")) == ([], [])


def test_each_call_gives_a_copy_that_can_be_edited():
    first = data("iris")
    first.loc[1, ["Sepal.Length", "Species"]] = [0.0, "virginica"]
    assert data("iris").loc[1, ["Sepal.Length", "Species"]].tolist() == [5.1, "setosa"]


def test_numeric_row_names_are_integers():
    assert data("longley").index[0] == 1947
    assert data("Carseats").index.tolist() == list(range(1, 401))


@pytest.mark.parametrize(
    ("name", "package", "words"),
    [
        ("auto", None, "did you mean 'Auto'"),
        ("../x", None, "no data"),
        ("Khan", "ISLR2", r"install_packages\('ISLR2'\)"),
        ("Auto", "MASS", "it is in 'ISLR2', 'ISLR'"),
        ("Boston", "mass", "did you mean 'MASS'"),
        ("Auto", "../packages/ISLR", "no package"),
    ],
)
def test_an_unknown_name_gets_help(name, package, words):
    with pytest.raises(ValueError, match=words):
        data(name, package)


def test_a_fit_uses_the_contrasts_that_a_factor_was_saved_with():
    fit = lm("post.1 ~ treatment", r.data("OBrienKaiser"))
    assert coef(fit).tolist() == pytest.approx([4.9666667, 0.7833333, 0.25])
