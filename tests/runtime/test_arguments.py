import numpy as np
import pandas as pd
import pytest

from rstyle.runtime.arguments import flag, match_option, positions, public, whole_number


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (2, [1]),
        ([3.0, 1.0, 3.0], [2, 0, 2]),
        ([-1, -3], [1]),
        ([True, False, True], [0, 2]),
        (pd.array([True, None, False], dtype="boolean"), [0]),
        (["c", "a"], [2, 0]),
        ([], []),
    ],
)
def test_positions_follow_r(given, expected):
    assert positions(given, 3, "index", "abc").tolist() == expected


@pytest.mark.parametrize(
    ("given", "words"),
    [(0, "from 1"), ([1, -2], "mixes"), (4, "last is 3"), ([True], "3 are needed"), (1.5, "whole"), ("d", "'d'")],
)
def test_bad_positions_name_the_cause(given, words):
    with pytest.raises(ValueError, match=f"index.*{words}"):
        positions(given, 3, "index", "abc")


def test_options_may_be_abbreviated_unless_ambiguous():
    options = ["lambda.min", "lambda.1se", "link"]
    assert match_option("li", options, "s") == "link"
    assert match_option("lambda_min", options, "s") == "lambda.min"
    with pytest.raises(ValueError, match="s must be one of"):
        match_option("lambda", options, "s")


def test_an_unknown_argument_offers_the_nearest():
    @public
    def fit(alpha=1, lambda_=None):
        return alpha

    assert fit(alpha=0) == 0
    with pytest.raises(TypeError, match="no argument 'alpah'; did you mean 'alpha'"):
        fit(alpah=0)
    with pytest.raises(TypeError, match="did you mean 'lambda_'"):
        fit(**{"lambda": 1})


def test_numbers_and_flags():
    assert whole_number(np.float64(10), "k") == 10
    with pytest.raises(ValueError, match="k must be at least 3"):
        whole_number(2, "k", 3)
    with pytest.raises(TypeError, match="True or False"):
        flag("FALSE", "scale")
