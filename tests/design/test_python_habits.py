"""What Python users hand in that R users do not, and that could be misread in silence."""

import numpy as np
import pandas as pd
import pytest

from rstyle import model_matrix
from rstyle.design import build_model
from rstyle.errors import InputError

FRAME = pd.DataFrame({"x": np.arange(12.0) ** 2, "subject": np.arange(12) // 3})


def centred(x):
    return x - x.mean()


def shifted(x, by):
    return x - by


def middle(x):
    return np.median(x)


@pytest.mark.parametrize("orient", ["dict", "records", "list"])
def test_every_form_of_to_dict(orient):
    model = build_model("~ x", FRAME.to_dict(orient))
    assert model.x.ravel().tolist() == model.design.encode(FRAME.to_dict(orient)).x.ravel().tolist() == list(FRAME.x)


def test_a_set_is_no_column():
    with pytest.raises(InputError, match="no order"):
        model_matrix("~ g", {"g": {"a", "b"}})


def test_an_index_is_refused_only_where_labels_and_positions_differ():
    with pytest.raises(InputError, match="row labels"):
        build_model("~ x", FRAME, subset=FRAME.index[2:5])
    from_one = FRAME.set_axis(range(1, 13))
    assert build_model("~ x", from_one, subset=from_one.index[2:5]).x.ravel().tolist() == [4, 9, 16]


@pytest.mark.parametrize("term", ["I(x <= 0.1)", "I(x %in% 0.1)", "cut(x, c(0, 0.1, 1), labels = FALSE) == 1"])
def test_float32_is_compared_at_its_own_precision(term):
    assert build_model(f"~ {term}", {"x": np.float32([0.1, 0.2])}).x.ravel().tolist() == [1, 0]


@pytest.mark.parametrize(
    "term", ["I(x - x[2])", "I(x / tail(x, 1))", "I(x - x[which.max(x)])", "I(x - middle(x))", "shifted(x, mean(x))"]
)
def test_a_single_value_drawn_from_the_rows_is_kept(term):
    model = build_model(f"~ {term}", FRAME)
    np.testing.assert_array_equal(model.design.encode(FRAME[3:6]).x, model.x[3:6])
    assert model.design.learnt == {term.replace(" / ", "/")}


def test_a_function_of_all_rows_is_refused_for_other_rows():
    model = build_model("~ centred(x)", FRAME)
    np.testing.assert_array_equal(model.design.encode(FRAME).x, model.x)
    with pytest.raises(InputError, match="depends on the other rows"):
        model.design.encode(FRAME[3:6])


def test_the_old_length_does_not_index_new_rows():
    with pytest.raises(InputError, match="counts the training rows"):
        build_model("~ c(NA, x[-length(x)])", FRAME[:5]).design.encode(FRAME)


def test_a_random_slope_is_not_read_as_or():
    with pytest.raises(InputError, match="random effects"):
        model_matrix("~ x + (x | subject)", FRAME)


@pytest.mark.parametrize("pattern", ["<{}.5", "({}.5)", "{},20,300"])
def test_more_ways_to_spoil_numbers(pattern):
    with pytest.raises(InputError, match="plainly holds numbers"):
        model_matrix("~ x", {"x": [pattern.format(i) if i % 2 else str(i) for i in range(30)]})
