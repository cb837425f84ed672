"""rstyle's own functions in the namespace r."""

import pickle
import subprocess
import sys

import pytest

import rstyle
from rstyle import r
from rstyle.r import catalogue


@pytest.fixture(scope="module")
def fit():
    cars = r.data("mtcars")
    return r.lm("mpg ~ wt + hp", cars, weights=r.rep(1, 32))


def test_the_catalogue_knows_the_parameters_and_who_draws():
    found = catalogue.find("cv.glmnet")
    assert found.bind(["", "", "type.me", "lambda"]) == ("x", "y", "type_measure", "lambda_")
    assert found.draws
    assert not catalogue.find("lm").draws
    assert catalogue.find("read.csv").python_name == "read_csv"
    assert catalogue.find("resid").reach == "ranks"
    assert catalogue.find("lm").reach is None


def test_no_family_is_loaded_until_it_is_used():
    code = "import sys; from rstyle import r; r.c(1); print([m for m in sys.modules if 'rstyle.linear' in m])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_the_call_has_the_users_names(fit):
    assert str(fit["call"]) == "lm(formula = mpg ~ wt + hp, data = cars, weights = rep(1, 32))"
    assert r.dollar(fit["call"], "form") == r.extract2(fit["call"], 2) == "mpg ~ wt + hp"


def test_a_wrapped_fit_is_pickled_and_reported(fit):
    copy = pickle.loads(pickle.dumps(fit))
    assert repr(copy) == repr(fit)
    assert copy.classes == ("lm",)
    assert copy.to_markdown() == fit.result.to_markdown()


def test_rstyles_own_functions_take_a_wrapped_fit(fit):
    smaller = rstyle.update(fit, ". ~ . - hp")
    assert rstyle.formula(smaller) == "mpg ~ wt"
    assert rstyle.anova(smaller, fit).shape == (2, 6)
    assert list(rstyle.coefficients(fit).index) == ["(Intercept)", "wt", "hp"]
    assert list(rstyle.vif(fit).index) == ["wt", "hp"]
    assert rstyle.formula(rstyle.step(fit, trace=0)) == "mpg ~ wt + hp"
    assert rstyle.names(fit) == fit.result.keys()
    assert r.tidy(r.anova(fit))["term"].tolist() == ["wt", "hp", "Residuals"]
