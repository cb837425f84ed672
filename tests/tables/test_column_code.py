"""What ``subset``, ``transform`` and their kin take as code, and what as a value."""

import pandas as pd
import pytest

from rstyle import r


@pytest.fixture
def frame():
    return r.data_frame(a=[1, 2, 3], g=["p", "q", "q"])


def test_ready_values_stand_for_code(frame):
    assert repr(r.subset(frame, frame["a"] > 1, select=["g"])) == repr(r.subset(frame, "a > 1", select="g"))
    assert repr(r.transform(frame, b=frame["a"] * 2)) == repr(r.transform(frame, b="a * 2"))
    assert list(r.aggregate("a ~ g", frame, "sum", subset=frame["a"] < 3)["a"]) == [1, 2]


def test_text_that_is_an_r_value_is_not_run(frame):
    text = r.paste("a", "+ 1")
    assert list(r.transform(frame, b=text)["b"]) == ["a + 1"] * 3
    assert r.with_(frame, text) == "a + 1"


def test_a_column_comes_before_the_codes_variables_and_those_before_the_callers(frame):
    limit = 1
    assert r.nrow(r.subset(frame, "a > limit")) == 3 - limit
    assert r.nrow(r.subset(frame, r.expression("a > limit", limit=2, a=0))) == 1
    assert list(r.within(frame, "b <- a + limit")["b"]) == [2, 3, 4]


def test_the_callers_data_is_left_alone(frame):
    table, before = pd.DataFrame({"a": [1.0, 2.0]}), repr(frame)
    for data in (frame, table):
        assert r.within(data, "a[1] <- 9")["a"].r[1] == 9
        assert r.transform(data, a="a * 9")["a"].r[1] == 9
    assert repr(frame) == before
    assert table["a"].tolist() == [1, 2]


def test_a_column_of_any_name_can_be_selected():
    assert list(r.names(r.subset(pd.DataFrame({"net income": [1], "b": [2]}), select=["net income", "b"]))) == [
        "net income",
        "b",
    ]
    assert r.names(r.subset(pd.DataFrame({"net income": [1], "b": [2]}), select="net income")) == "net income"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: r.subset(d, "a"), "must be logical"),
        (lambda d: r.subset(d, "absent > 1"), "not found"),
        (lambda d: r.transform(d, b=[1, 2]), "differing number of rows"),
        (lambda d: r.within(d, "b <- 1:2"), "replacement has 2 rows"),
        (lambda d: r.within(d, "for (i in 1:2) a <- i"), "reserved word"),
        (lambda d: r.with_(d, "print(a)"), "cannot call"),
        (lambda d: r.aggregate("~ g", d, "mean"), "both left and right"),
        (lambda d: r.aggregate(d, d["g"], "mean"), "must be a list"),
    ],
)
def test_bad_input_is_refused(frame, call, message):
    with pytest.raises(ValueError, match=message):
        call(frame)
