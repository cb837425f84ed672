import pickle

import numpy as np
import pandas as pd
import pytest

from rstyle.design import as_frame, build_model, model_matrix
from rstyle.errors import ArgumentError, InputError

LEARNING = [
    *("I(x - mean(x))", "scale(x)", "poly(x, 3)", "poly(x, w, degree = 2)", "bs(x, 5)", "ns(x, 3)", "cut(x, 3)"),
    *("cut(x, quantile(x), include.lowest = TRUE)", "as.numeric(g)", "as.numeric(factor(s))", "ave(x, g)"),
    *("reorder(s, x)", "ifelse(b, factor(s), 0)"),
]
ROW_BY_ROW = [
    *("g * s", "factor(w, labels = letters[1:5])", "relevel(factor(s), 'pear')", "interaction(g, b)", "ordered(w)"),
    *("C(g, sum):x", "poly(x, 2, raw = TRUE)", "cut(x, c(0, 5, 10))", "ifelse(x > 5, 'hi', 'lo')", "log(x, max(2, 3))"),
    *("bs(x, knots = 5, Boundary.knots = c(0, 10))", "addNA(g)", "paste(g, b)"),
]


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("term", LEARNING + ROW_BY_ROW)
def test_one_new_row_is_encoded_as_it_was_in_training(d, term, sparse):
    model = build_model(f"y ~ {term}", d)
    design = pickle.loads(pickle.dumps(build_model(f"y ~ {term}", d, sparse=sparse).design))
    assert design.learnt == ({design.terms.variables[1]} if term in LEARNING else set())
    for row in (0, 7, 23):
        x = design.encode(d.iloc[row].to_dict()).x
        np.testing.assert_allclose(x.toarray() if sparse else x, model.x[[row]], atol=1e-12)


@pytest.mark.parametrize(
    ("term", "new", "words"),
    [
        ("g", {"g": ["z"]}, "factor g has new level 'z'"),
        ("factor(w)", {"w": [9]}, "new level '9'"),
        ("as.numeric(g)", {"g": ["z"]}, "new level 'z'"),
        ("g", {"g": [1]}, "new level '1'"),
        ("x", {"x": ["3"]}, "'x' was numeric.*text"),
        ("log(x)", {"x": pd.Categorical([3])}, "'x' was numeric.*factor"),
        ("b", {"b": [1]}, "'b' was logical.*numeric"),
        ("x + w", {"x": [1], "W": [1]}, "no column 'w' in newdata; did you mean 'W'"),
        ("x + w", {"x": [1, 2], "w": [1, 2, 3]}, "lengths differ"),
        ("rank(x)", {"x": [1]}, "training rows"),
        ("d$x", {"x": [1]}, "no column 'd'"),
        ("I(1:24)", {"x": np.ones(24)}, "uses no column"),
    ],
)
def test_new_data_that_does_not_fit_is_refused(d, term, new, words):
    with pytest.raises(InputError, match=words):
        build_model(f"y ~ {term}", d).design.encode(new)


def test_a_level_that_the_subset_dropped_is_new(d):
    with pytest.raises(InputError, match="new level 'a'"):
        build_model("y ~ g", d, subset="g != 'a'").design.encode(d)


def test_whole_numbers_match_as_integers_floats_or_text():
    design = build_model("~ factor(v)", {"v": [5, 100_000]}).design
    assert [design.encode({"v": [v]}).x.item() for v in (1e5, 100_000, "100000", 5.0)] == [1, 1, 1, 0]


def test_removed_variables_and_the_response_are_not_needed(d):
    design = build_model("y ~ . - s - g - b", d).design
    assert design.formula == "y ~ (x + w + b + g + s) - s - g - b"
    assert design.encode(d[["w", "x"]]).row_labels.equals(d.index)
    np.testing.assert_array_equal(design.encode(d, response=True).response, d["y"])


def test_incomplete_rows_stay_and_single_values_are_repeated(d):
    new = {"x": [1, np.nan, 1], "g": ["b", "c", None], "w": 2}
    rows = build_model("y ~ x + g + w", d).design.encode(new)
    np.testing.assert_array_equal(rows.x, [[1, 0, 0, 2], [np.nan, 1, 0, 2], [1, np.nan, np.nan, 2]])
    assert rows.row_labels.tolist() == as_frame(new, "newdata").index.tolist() == [1, 2, 3]


def test_offsets_are_worked_out_again_where_they_can_be(d):
    design = build_model("y ~ offset(2 * x)", d, offset="w").design
    assert design.encode({"x": 1, "w": 5}).offset.tolist() == [7]
    assert not design.needs_offset
    assert build_model("y ~ x", d, offset=d["w"]).design.needs_offset


def test_new_data_may_hold_the_models_own_columns(d):
    model = build_model("y ~ log(x) + g", d)
    columns = model_matrix("y ~ log(x) + g", d)
    np.testing.assert_array_equal(model.design.encode(columns.iloc[:, ::-1]).x, model.x)
    np.testing.assert_array_equal(model.design.encode_columns(model.x).x, model.x)
    with pytest.raises(ArgumentError, match="data frame"):
        model.design.encode(model.x)


@pytest.mark.parametrize(("breaks", "last"), [("0, 2, Inf", "(2,Inf]"), ("-Inf, 2, Inf", "(2, Inf]")])
def test_cut_pads_inf_only_beside_minus_inf(breaks, last):
    assert build_model(f"~ cut(x, c({breaks}))", {"x": [1.0, 3.0]}).column_names[0].endswith(last)
