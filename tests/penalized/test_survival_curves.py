"""Survival curves against their definition, with strata in each of their spellings."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import rstyle as r

pytestmark = pytest.mark.filterwarnings("ignore::rstyle.errors.RWarning")
STRATIFIED = "Surv(stop, status) ~ a + b + strata(g)"


def table(seed=0, n=80):
    rng = np.random.default_rng(seed)
    d = pd.DataFrame(rng.normal(size=(n, 2)), columns=["a", "b"])
    start = rng.integers(0, 3, n)
    stop = start + np.ceil(3 * rng.exponential(np.exp(-d["a"])))
    groups = {"g": rng.choice(["v", "u"], n), "h": rng.integers(3, 5, n)}
    return d.assign(start=start, stop=stop, status=rng.uniform(size=n) < 0.8, w=rng.uniform(1, 2, n), **groups)


def cox(formula, d, **options):
    return r.glmnet(formula, d, "cox", lambda_=[0.1, 0.02], **options)


def plain_hazard(d, risks):
    steps = []
    for time in np.unique(d["stop"]):
        failing = d["status"] & (d["stop"] == time)
        at_risk, tied = (d["w"] * risks)[(d["start"] < time) & (time <= d["stop"])].sum(), failing.sum()
        exposed = [at_risk - k / tied * (d["w"] * risks)[failing].sum() for k in range(tied)]
        steps.append(sum(d["w"][failing].mean() / total for total in exposed))
    return np.cumsum(steps)


@pytest.mark.parametrize("seed", range(5))
def test_a_new_row_has_the_hazard_of_its_stratum_times_its_risk(seed):
    d = table(seed)
    fit = cox("Surv(start, stop, status) ~ poly(a, 2) + b + strata(g)", d, weights="w")
    risks = pd.Series(np.ravel(r.predict(fit, newdata=d, s=0.02, type="response")))
    own = d["g"] == d["g"][0]
    curves = r.survfit(fit, 0.02, data=d, weights="w", newdata=d.iloc[:1].to_dict("records"))
    assert_allclose(curves.cumhaz, plain_hazard(d[own], risks[own]) * risks[0])


@pytest.mark.parametrize(
    ("formula", "same"),
    [
        ("Surv(stop, status) ~ strata(g) + a + b", "stratifySurv(Surv(stop, status), g) ~ a + b"),
        ("Surv(stop, status) ~ . - start - w - h + strata(g)", "stratifySurv(Surv(stop, status), g) ~ a + b"),
        ("Surv(stop, status) ~ a + strata(g) + b + strata(h)", "stratifySurv(Surv(stop, status), paste(g, h)) ~ a + b"),
        ("Surv(stop, status) ~ a + b + strata(g, h)", "stratifySurv(Surv(stop, status), paste(g, h)) ~ a + b"),
    ],
)
def test_strata_as_a_term_are_those_of_stratify_surv(formula, same):
    d = table()
    assert_allclose(cox(formula, d).beta, cox(same, d).beta, atol=1e-9)


def test_strata_keep_their_names_through_subsets_and_missing_values():
    d = table()
    x, y = d[["a", "b"]], r.stratifySurv(r.Surv(d["stop"], d["status"]), d["g"])
    curves = r.survfit(r.glmnet(x[5:], y[5:], "cox"), 0.1, x=x[5:], y=y[5:], newx=x[:1], newstrata="u")
    assert list(curves.n) == [(d["g"][5:] == "u").sum()]
    d.loc[:4, "g"] = None
    curves = r.survfit(cox(STRATIFIED, d), 0.1, data=d)
    assert list(curves.strata.index) == ["g=u", "g=v"] and sum(curves.n) == 75


def test_tidy_and_the_plot_show_the_curves():
    d = table()
    curves = r.survfit(cox(STRATIFIED, d), 0.1, data=d)
    tidied, ax = r.tidy(curves), r.plot(curves, mark_time=True, col=["red", "blue"])
    assert list(tidied) == ["time", "n.risk", "n.event", "n.censor", "estimate", "strata"]
    for line, (_, steps) in zip(ax.lines, tidied.groupby("strata"), strict=True):
        assert_allclose(line.get_xydata(), [[0, 1], *steps[["time", "estimate"]].to_numpy()])
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["g=u", "g=v"]


@pytest.mark.parametrize("ties", ["breslow", "efron"])
@pytest.mark.parametrize("left", ["Surv(stop, status)", "Surv(start, stop, status)"])
@pytest.mark.parametrize("extra", ["", "+ strata(g)", "+ offset(w)", "+ strata(g) + offset(w)"])
def test_the_refit_has_the_coefficients_of_no_penalty(ties, left, extra):
    d = table()
    fit = r.glmnet(f"{left} ~ a + b {extra}", d, "cox", lambda_=0, thresh=1e-16, cox_ties=ties)
    assert_allclose(fit.refit(data=d).params, np.ravel(r.coef(fit)), atol=1e-6)


REFUSED = {
    'family="cox"': lambda d: r.survfit(r.glmnet("stop ~ a + b", d), 0.1, data=d),
    "Cox fit of glmnet": lambda d: r.survfit("Surv(stop, status) ~ g", data=d),
    "original 'data'": lambda d: r.survfit(cox(STRATIFIED, d), 0.1),
    "stratum 'z'": lambda d: r.survfit(cox(STRATIFIED, d), 0.1, data=d, newdata=d[:1], newstrata="z"),
    "no strata": lambda d: r.survfit(cox("Surv(stop) ~ a + b", d), 0.1, data=d, newdata=d[:1], newstrata=1),
    "missing or infinite": lambda d: r.survfit(cox(STRATIFIED, d), 0.1, data=d, newdata=d[:1].assign(a=np.nan)),
    "stratifySurv": lambda d: cox("Surv(stop, status) ~ a + b:strata(g)", d),
    "needs a Surv": lambda d: r.glmnet("stop ~ a + b + strata(g)", d),
}


@pytest.mark.parametrize(("words", "attempt"), REFUSED.items(), ids=REFUSED)
def test_refusals_name_their_cause(words, attempt):
    with pytest.raises((ValueError, TypeError), match=words):
        attempt(table())
