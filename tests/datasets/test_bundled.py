import pytest

from rstyle.datasets import data, index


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


@pytest.mark.parametrize(("name", "words"), [("auto", "did you mean 'Auto'"), ("Khan", "no data"), ("../x", "no data")])
def test_an_unknown_name_gets_help(name, words):
    with pytest.raises(ValueError, match=words):
        data(name)
