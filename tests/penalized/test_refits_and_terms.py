"""From a path to an ordinary model, and the arguments that take a term's name."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import rstyle as r

pytestmark = pytest.mark.filterwarnings("ignore::rstyle.errors.RWarning")
RIGHT = "ns(a, 3) + b + g + b:g + c"


def table(seed=0, n=300):
    rng = np.random.default_rng(seed)
    d = pd.DataFrame(rng.normal(size=(n, 3)), columns=list("abc"))
    d = d.assign(g=rng.choice(list("uvw"), n), w=rng.integers(1, 4, n), o=rng.uniform(size=n))
    eta = np.sin(d["a"]) + 0.5 * d["b"] + 0.6 * (d["g"] == "w")
    d["y"], d["count"] = eta + rng.normal(size=n), rng.poisson(np.exp(eta))
    d["hit"] = np.where(rng.logistic(size=n) < eta, "yes", "no")
    d["wins"] = rng.binomial(5, 1 / (1 + np.exp(-eta)))
    return d


RESPONSES = {
    "gaussian": ("y", "gaussian"),
    "poisson": ("count", "poisson"),
    "factor": ("hit", "binomial"),
    "any two numbers": ("I(1 + (hit == 'yes'))", "binomial"),
    "counts": ("cbind(5 - wins, wins)", "binomial"),
    "counts for a family object": ("cbind(wins, 5 - wins)", r.binomial()),
    "probit": ("hit", r.binomial("probit")),
}
OPTIONS = [{}, {"sparse": True}, {"intercept": False}, {"contrasts": {"g": "contr.sum"}}]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("response", "family"), RESPONSES.values(), ids=RESPONSES)
def test_a_refit_predicts_as_the_relaxed_fit_does(response, family, seed):
    d = table(seed)
    d.loc[:4, "c"] = np.nan
    rows = {"weights": "w", "offset": "o", "subset": "a > -2"} if seed % 2 else {}
    fit = r.glmnet(f"{response} ~ {RIGHT}", d, family, nlambda=12, relax=True, thresh=1e-15, **rows, **OPTIONS[seed])
    new = table(9, 5)
    for s in fit.lambda_.iloc[[1, 3, -1]]:
        refit = fit.refit(s, d, **rows)
        assert r.nobs(refit) == fit.nobs
        assert_allclose(r.predict(refit, new), np.ravel(r.predict(fit, newdata=new, s=s, gamma=0)), atol=2e-3)


def test_whole_terms_give_the_model_that_a_user_would_write():
    d = table()
    refit = r.cv_glmnet("hit ~ b + g + c", d, family="binomial", exclude="c").refit("lambda.min", data=d)
    by_hand = r.glm("hit ~ b + g", r.binomial, d)
    assert str(refit.call) == 'glm(formula = hit ~ b + g, family = binomial(link = "logit"), \n    data = d)'
    assert_allclose(r.confint(refit), r.confint(by_hand))
    assert_allclose(r.vif(refit), r.vif(by_hand))
    assert_allclose(r.coef(r.update(refit, ". ~ . + a")), r.coef(r.update(by_hand, ". ~ . + a")))


def test_a_refit_of_no_columns_is_the_mean():
    d = table()
    for fit, rows in [(r.glmnet("y ~ a + b", d), {"data": d}), (r.glmnet(d[["a"]], d.y), {"x": d[["a"]], "y": d.y})]:
        assert_allclose(r.coef(fit.refit(fit.lambda_.iloc[0], **rows)), [d["y"].mean()])


@pytest.mark.parametrize("form", [np.asarray, sparse.csc_array, pd.DataFrame])
def test_a_refit_of_a_matrix_takes_new_rows_of_all_its_columns(form):
    d = table()
    x = form(d[["a", "b", "c"]])
    refit = r.glmnet(x, d["y"], offset=d["o"]).refit(0.2, x=x, y=d["y"], offset=d["o"])
    by_hand = r.lm("y ~ a + b + offset(o)", d)
    assert_allclose(r.coef(refit), r.coef(by_hand))
    assert_allclose(r.predict(refit, x, offset=d["o"]), r.fitted(by_hand))
    with pytest.raises(ValueError, match="offset"):
        r.predict(refit, x)


def test_several_responses_have_an_lm_each():
    d = table()
    refits = r.glmnet("cbind(y, count) ~ a + b", d, "mgaussian").refit(0.1, d)
    assert_allclose(r.coef(refits["count"]), r.coef(r.lm("count ~ a + b", d)))


def test_other_rows_may_be_set_aside_for_the_refit():
    refit = r.glmnet("y ~ a + b + c", table()).refit(0.2, table(1))
    assert_allclose(r.coef(refit), r.coef(r.lm("y ~ a + b", table(1))))


@pytest.mark.parametrize("s", [1, 0.05])
def test_a_refit_of_part_of_a_term_is_saved(tmp_path, s):
    d = table()
    x = r.model_matrix(f"~ {RIGHT}", d).iloc[:, 1:]
    from_formula = r.glmnet(f"hit ~ {RIGHT} + offset(o)", d, "binomial", exclude="gv").refit(s, d)
    from_matrix = r.glmnet(x, d["y"]).refit(s, x=x, y=d["y"])
    for refit, new in [(from_formula, d), (from_matrix, x)]:
        r.save_model(refit, tmp_path / "model.json")
        assert_allclose(r.predict(r.load_model(tmp_path / "model.json"), new), r.predict(refit, new), rtol=0)


def test_the_columns_of_records_predict_as_the_records_do():
    records = table(1, 3).to_dict("records")
    for left, family, width in [("y", "gaussian", 10), ("Surv(exp(y))", "cox", 9)]:
        fit = r.glmnet(f"{left} ~ {RIGHT}", table(), family)
        columns = r.model_matrix(fit, newdata=records)
        assert columns.shape == (3, width)
        assert_allclose(r.predict(fit, columns), r.predict(fit, records))


def test_through_r_a_summary_of_subsets_is_that_of_leaps():
    hitters = r.data("Hitters")
    own = str(r.summary(r.regsubsets("Salary ~ Hits + Runs", hitters)))
    through_r = str(r.r.summary(r.r.regsubsets("Salary ~ Hits + Runs", hitters)))
    assert own.splitlines()[2:] == [*through_r.splitlines()[2:], "(59 observations deleted due to missingness)"]


REFUSED = {
    "single lambda": lambda d: r.glmnet("y ~ a + b", d).refit(data=d),
    "original 'data'": lambda d: r.glmnet("y ~ a + b", d).refit(0.1),
    "original 'weights'": lambda d: r.glmnet("y ~ a + b", d, weights="w").refit(0.1, d),
    "the fit's columns": lambda d: r.glmnet("y ~ a + g", d).refit(0.1, d[d["g"] != "v"]),
    "multinomial": lambda d: r.glmnet("g ~ a + b", d, "multinomial").refit(0.01, d),
    "no weights": lambda d: r.glmnet("Surv(exp(y)) ~ a + b", d, "cox", weights="w").refit(0.1, d, weights="w"),
    "300 rows": lambda d: r.relax_glmnet(r.glmnet("y ~ a + b", d), data=d.iloc[:50]),
    "keeps no rows": lambda d: r.model_matrix(r.glmnet("y ~ a + b", d)),
    r"did you mean 'ns\(a, 3\)": lambda d: r.glmnet(f"y ~ {RIGHT}", d, exclude="ns(a, 4)"),
    "only one of them": lambda d: r.cv_glm(d, r.lm("y ~ a", d), K=5, foldid="w"),
}


@pytest.mark.parametrize(("words", "attempt"), REFUSED.items(), ids=REFUSED)
def test_refusals_name_their_cause(words, attempt):
    with pytest.raises((ValueError, TypeError), match=words):
        attempt(table())


def test_a_term_stands_for_all_its_columns():
    d = table()

    def path(**options):
        return r.coef(r.glmnet(f"y ~ {RIGHT}", d, nlambda=5, **options))

    assert_allclose(path(exclude=["ns(a,3)", "g:b"]), path(exclude=[1, 2, 3, 8, 9]))
    assert_allclose(path(penalty_factor={"gw": 2, "g": 0}), path(penalty_factor=[1, 1, 1, 1, 0, 2, 1, 1, 1]))
    assert_allclose(path(upper_limits=pd.Series({"g": 0.1})), path(upper_limits={"gv": 0.1, "gw": 0.1}))
    search = r.regsubsets(f"y ~ {RIGHT}", d, force_in="g", force_out="ns(a, 3)")
    assert (search.plan.forced_in, search.plan.forced_out) == ([4, 5], [0, 1, 2])


def test_cv_glm_shares_folds_and_draws_nothing():
    d = table()
    r.set_seed(1)
    error = r.cv_glm(d, r.lm("y ~ a + b", d), foldid="w")
    after = r.runif(1)
    r.set_seed(1)
    assert after == r.runif(1) and error.K == 3
    assert_allclose(error.delta.iloc[0], r.cv_regsubsets("y ~ a + b", d, foldid="w").cvm.loc[2])


def test_relaxing_afterwards_is_relaxing_at_once():
    d = table()
    options = {"family": "binomial", "lower_limits": {"g": 0}, "nlambda": 10}
    fit = r.glmnet(f"hit ~ {RIGHT}", d, **options)
    assert_allclose(
        r.relax_glmnet(fit, data=d).relaxed.beta, r.glmnet(f"hit ~ {RIGHT}", d, relax=True, **options).relaxed.beta
    )
    assert fit.relaxed is None


@pytest.mark.parametrize("right", ["a + b", "a + b + c", "ns(a, 8) + g + c"])
def test_a_refit_says_how_many_rows_the_search_dropped(right):
    d = table().assign(c=lambda d: d["c"].mask(d.index < 3), b=lambda d: d["b"].mask(d.index == 9))
    path, subsets = r.glmnet(f"y ~ {right}", d), r.regsubsets(f"y ~ {right}", d)
    count = len(d) - r.nobs(path)
    for refit in (path.refit(s=0.2, data=d), subsets.refit(2)):
        assert r.nobs(refit) == r.nobs(path)
        assert f"({count} observation{'s' * (count > 1)} deleted due to missingness)" in repr(r.summary(refit))


def test_a_variable_inside_a_term_is_pointed_to_that_term():
    with pytest.raises(ValueError, match=r"name the terms that use it: 'ns\(a, 3\)'$"):
        r.glmnet(f"y ~ {RIGHT}", table(), penalty_factor={"a": 0})


@pytest.mark.parametrize(("strata", "extra"), [("", "I(2 * a + 1)"), ("strata(g) +", "I(a + (g == 'u'))")])
def test_a_cox_refit_leaves_out_an_aliased_column(strata, extra):
    d, formula = table(), f"Surv(exp(y), hit == 'yes') ~ {strata} a + b"
    ridge = {"family": "cox", "alpha": 0, "lambda_": 0.1}
    with pytest.warns(UserWarning, match="leaves out .I"):
        refit = r.glmnet(f"{formula} + {extra}", d, **ridge).refit(data=d)
    assert_allclose(refit.params, r.glmnet(formula, d, **ridge).refit(data=d).params, rtol=1e-10)
