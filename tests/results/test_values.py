import numpy as np
import pandas as pd
import pytest

from rstyle.results import PlainVector, RArray, RFrame, RMatrix, RVector
from rstyle.rtext.collation import collation_key, sort_levels
from rstyle.values import as_value

PREDICTED = RMatrix({"s=1": [1.0, 2.0, 3.0]}, index=["a", "b", "c"])
OBSERVED = pd.Series([1.0, 1.0, 5.0], index=["a", "b", "c"])


@pytest.mark.parametrize("y", [OBSERVED, OBSERVED.to_numpy(), OBSERVED.tolist(), as_value(OBSERVED)])
def test_a_vector_runs_down_the_rows(y):
    assert np.mean((PREDICTED - y) ** 2) == np.mean((y - PREDICTED) ** 2) == pytest.approx(5 / 3)
    assert (PREDICTED == y)["s=1"].tolist() == [True, False, False]  # noqa: SIM300


def test_rows_are_paired_by_their_labels_or_not_at_all():
    assert (PREDICTED - OBSERVED[::-1])["s=1"].to_dict() == {"a": 0, "b": 1, "c": -2}
    with pytest.raises(ValueError, match="labels"):
        PREDICTED - OBSERVED.reset_index(drop=True)


def test_a_vector_for_the_columns_is_still_set_against_them():
    square = RMatrix([[1.0, 2.0], [3.0, 6.0]], columns=["u", "v"])
    assert (square - square.mean()).to_numpy().tolist() == [[-1, -2], [1, 2]]


def test_slices_print_as_in_r():
    assert repr(PREDICTED["s=1"].iloc[:2] / 4) == "   a    b \n0.25 0.50 "
    assert repr(RVector({"a": 1.5}).to_frame("x")) == repr(pd.DataFrame({"x": {"a": 1.5}}))


def test_a_table_without_its_index_is_still_escaped():
    table = RFrame({"term": ["<b>|"]}, index=["row"])
    assert "row" not in table.to_markdown(index=False)
    assert r"&lt;b&gt;\|" in table.to_markdown(index=False)
    assert "<b>" not in table.to_html(index=False)


def test_the_quick_order_of_ascii_text_is_the_general_one():
    rng = np.random.default_rng(0)
    marks = [*"aAbB01 _-~", *map(chr, range(128))]
    words = ["".join(rng.choice(marks[: rng.choice([10, 138])], rng.integers(4))) for _ in range(2000)]
    assert sort_levels(words) == sorted(words, key=collation_key)


def test_a_number_is_a_label_never_a_position():
    with pytest.raises(KeyError, match="counts from 1"):
        PREDICTED["s=1"][2]


def test_vectors_pair_by_their_names():
    assert (PREDICTED["s=1"] - OBSERVED[::-1]).to_dict() == {"a": 0, "b": 1, "c": -2}
    assert (10 - PlainVector.of([1, 2])).tolist() == [9, 8]


LAYERS = RArray.of(np.array([[[0.0, 1.0]], [[0.0, 2.0]], [[0.0, 3.0]]]), list("abc"), ["y"], ["1 comps", "2 comps"])


@pytest.mark.parametrize("y", [OBSERVED, OBSERVED.to_numpy()])
@pytest.mark.parametrize(
    "layer", [LAYERS[:, :, 1], LAYERS[..., "2 comps"], LAYERS[:, :, [1]].copy(), 2 * LAYERS[:, :, 1] / 2]
)
def test_a_vector_runs_down_the_rows_of_a_layer(layer, y):
    assert np.ravel(layer - y).tolist() == np.ravel(-(y - layer)).tolist() == [0, 1, -2]


def test_an_axis_added_on_purpose_still_spreads():
    flat = LAYERS.ravel()
    assert (flat[:, None] - flat).shape == (6, 6)


def test_an_array_has_reports():
    assert LAYERS.to_markdown() == LAYERS.to_frame().to_markdown()


def test_a_layer_pairs_with_the_whole():
    assert repr(LAYERS[:, :, 1] - LAYERS) == repr(-(LAYERS - LAYERS[:, :, 1]))
    assert (LAYERS[:, :, 1] - LAYERS)[:, 0].tolist() == [[1, 0], [2, 0], [3, 0]]
