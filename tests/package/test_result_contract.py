"""What every kind of fit promises, checked on all of them alike."""

import copy
import gc
import pickle
import re
import weakref

import joblib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.axes import Axes
from numpy.testing import assert_allclose

import rstyle as r

ODD = "<b>|$x_1$"
RIGHT = f"`{ODD}` + poly(hp, 2) + qsec + gear"


def cars():
    frame = r.data("mtcars").rename(columns={"wt": ODD})
    return frame.assign(gear=frame["gear"].map({3: "three", 4: "four", 5: "five"}), status=np.arange(32) % 4 > 0)


FOLDS = np.arange(32) % 4 + 1
# Each kind: how to fit it, and the arguments that pick one model for coef and predict.
KINDS = {
    "lm": (lambda d: r.lm(f"mpg ~ {RIGHT}", d), {}),
    "glm": (lambda d: r.glm(f"carb ~ {RIGHT}", r.poisson, d), {}),
    "step": (lambda d: r.step(r.lm(f"mpg ~ {RIGHT}", d), trace=0), {}),
    "regsubsets": (lambda d: r.regsubsets(f"mpg ~ {RIGHT}", d), {"id": 3}),
    "refit": (lambda d: r.regsubsets(f"mpg ~ {RIGHT}", d).refit(2), {}),
    "cv_regsubsets": (lambda d: r.cv_regsubsets(f"mpg ~ {RIGHT}", d, foldid=FOLDS), {}),
    "glmnet": (lambda d: r.glmnet(f"mpg ~ {RIGHT}", d), {"s": 0.5}),
    "relaxed": (lambda d: r.glmnet(f"mpg ~ {RIGHT}", d, relax=True), {"s": 0.5}),
    "relax_glmnet": (lambda d: r.relax_glmnet(r.glmnet(f"mpg ~ {RIGHT}", d), data=d), {"s": 0.5}),
    "glmnet refit": (lambda d: r.glmnet(f"mpg ~ {RIGHT}", d).refit(0.5, d), {}),
    "poisson refit": (lambda d: r.glmnet(f"carb ~ {RIGHT}", d, "poisson").refit(0.05, d), {}),
    "multinomial": (lambda d: r.glmnet(f"cyl ~ {RIGHT}", d, family="multinomial"), {"s": 0.05}),
    "cox": (lambda d: r.glmnet(f"Surv(mpg, status) ~ {RIGHT}", d, family="cox"), {"s": 0.1}),
    "cv_glmnet": (lambda d: r.cv_glmnet(f"mpg ~ {RIGHT}", d, foldid=FOLDS), {}),
    "pcr": (lambda d: r.pcr(f"mpg ~ {RIGHT}", data=d, validation="LOO"), {"ncomp": 2}),
    "plsr": (lambda d: r.plsr(f"mpg ~ {RIGHT}", data=d, scale=True), {"ncomp": 2}),
}
CAR_TESTS = {
    "Anova": lambda d: r.Anova(r.lm(f"mpg ~ {RIGHT}", d)),
    "Anova of a glm": lambda d: r.Anova(r.glm(f"carb ~ {RIGHT}", r.poisson, d)),
    "linearHypothesis": lambda d: r.linearHypothesis(r.lm(f"mpg ~ {RIGHT}", d), f"`{ODD}` = qsec"),
    "compareCoefs": lambda d: r.compareCoefs(r.lm(f"mpg ~ {RIGHT}", d), r.lm("mpg ~ qsec", d), print=False),
    "outlierTest": lambda d: r.outlierTest(r.lm("mpg ~ hp", d.rename(index=lambda name: ODD + name))),
    "ncvTest": lambda d: r.ncvTest(r.lm("mpg ~ hp", d), f"~ `{ODD}`"),
    "durbinWatsonTest": lambda d: r.durbinWatsonTest(r.lm("mpg ~ hp", d), 2, reps=20),
    "powerTransform": lambda d: r.powerTransform(d[[ODD, "hp"]]),
    "summary of powerTransform": lambda d: r.summary(r.powerTransform(d[ODD])),
    "residualPlots": lambda d: r.residualPlots(r.lm(f"mpg ~ {RIGHT}", d), plot=False, tests=False),
    "influencePlot": lambda d: r.influencePlot(r.lm("mpg ~ hp", d.rename(index=lambda name: ODD + name))),
}
TABLES = {
    "anova": lambda d: r.anova(r.lm(f"mpg ~ {RIGHT}", d)),
    "confint": lambda d: r.confint(r.lm(f"mpg ~ {RIGHT}", d)),
    "drop1": lambda d: r.drop1(r.lm(f"mpg ~ {RIGHT}", d), test="F"),
    "vif": lambda d: r.vif(r.lm(f"mpg ~ `{ODD}` + hp", d)),
    "generalised vif": lambda d: r.vif(r.lm(f"mpg ~ {RIGHT}", d)),
    "rank_predictors": lambda d: r.rank_predictors(f"mpg ~ {RIGHT}", d),
    "augment": lambda d: r.augment(r.lm(f"mpg ~ `{ODD}`", d)),
    "alias": lambda d: r.alias(r.lm(f"mpg ~ `{ODD}` + I(2 * `{ODD}`)", d)),
    "model_matrix": lambda d: r.model_matrix(f"mpg ~ {RIGHT}", d),
    "leaps": lambda d: r.leaps(d[[ODD, "hp"]], d["mpg"], names=[ODD, "hp"]),
    "cv_glm": lambda d: r.cv_glm(d, r.glm(f"mpg ~ `{ODD}`", data=d)),
    "MSEP": lambda d: r.MSEP(r.pcr(f"`{ODD}` ~ hp + qsec", data=d)),
    **CAR_TESTS,
    "confusion": lambda d: r.confusion_glmnet(
        r.glmnet(d[["hp", "qsec"]], np.where(d["am"], ODD, "no"), family="binomial"),
        newx=d[["hp", "qsec"]],
        newy=np.where(d["am"], ODD, "no"),
        s=0.1,
    ),
}

AROUND_A_FIT = {
    "influence_measures": lambda d: r.influence_measures(r.lm("mpg ~ hp", d.rename(index={"Maserati Bora": ODD}))),
    "influential rows": lambda d: r.summary(AROUND_A_FIT["influence_measures"](d)),
    "aov": lambda d: r.aov(f"mpg ~ {RIGHT}", d),
    "aov summary": lambda d: r.summary(r.aov(f"mpg ~ {RIGHT}", d)),
    "prcomp": lambda d: r.prcomp(d[[ODD, "hp"]]),
    "prcomp summary": lambda d: r.summary(r.prcomp(d[[ODD, "hp"]])),
    "t_test": lambda d: r.t_test(f"`{ODD}` ~ am", d),
    "cor_test": lambda d: r.cor_test(f"~ `{ODD}` + hp", d),
    "shapiro_test": lambda d: r.shapiro_test(d[ODD]),
    "bptest": lambda d: r.bptest(f"mpg ~ {RIGHT}", data=d),
    "boxcox": lambda d: r.boxcox(f"mpg ~ {RIGHT}", data=d, plotit=False),
    "lm_ridge": lambda d: r.lm_ridge(f"mpg ~ {RIGHT}", d, lambda_=[0, 1]),
    "survfit": lambda d: r.survfit(KINDS["cox"][0](d), 0.1, data=d, newdata=d.iloc[:2].set_axis([ODD, "other"])),
    "survfit with strata": lambda d: r.survfit(
        r.glmnet("Surv(mpg, status) ~ hp + qsec + strata(g)", d.assign(g=np.where(d["am"], ODD, "no")), family="cox"),
        0.1,
        data=d.assign(g=np.where(d["am"], ODD, "no")),
    ),
    "survfit summary": lambda d: r.summary(AROUND_A_FIT["survfit with strata"](d), times=[15, 20]),
    "boot": lambda d: r.boot(d[[ODD, "hp"]], column_means, 60),
    "boot_ci": lambda d: r.boot_ci(r.boot(d[[ODD, "hp"]], column_means, 60), index=ODD),
}
TABLES |= AROUND_A_FIT

pytestmark = pytest.mark.filterwarnings("ignore::rstyle.errors.RWarning")
each_kind = pytest.mark.parametrize(("make", "choice"), KINDS.values(), ids=KINDS)


def column_means(table, positions):
    return r.rows(table, positions).mean()


def predictions(fit, choice, rows):
    return np.asarray(r.predict(fit, newdata=rows, **choice))


def assert_reports_keep_text(result):
    for page in (result.to_html(), result._repr_html_() or ""):
        assert "<b>" not in page and "$x_1$" not in page
    assert not re.search(r"<b>|;\||[^\\]\$", result.to_markdown())
    assert not re.search(r"<b>|[^\\][$_]", result.to_latex())


@each_kind
def test_prints_summarises_and_tidies(make, choice):
    fit = make(cars())
    for result in (fit, r.summary(fit)):
        assert str(result) == repr(result) != ""
        assert all(result[name] is not NotImplemented for name in r.names(result))
        assert_reports_keep_text(result)
    assert ODD in str(r.coef(fit, **choice))
    assert isinstance(r.tidy(fit), pd.DataFrame) and len(r.tidy(fit))
    assert_reports_keep_text(r.tidy(fit))


@each_kind
def test_one_new_row_is_predicted_as_it_is_among_many(make, choice):
    rows = cars()
    fit = make(rows)
    assert_allclose(predictions(fit, choice, rows.iloc[[4], ::-1]), predictions(fit, choice, rows)[4:5])


@each_kind
def test_new_rows_may_be_records(make, choice):
    rows = cars()
    fit = make(rows)
    assert_allclose(predictions(fit, choice, rows.iloc[:3].to_dict("records")), predictions(fit, choice, rows)[:3])


@each_kind
def test_gives_its_formula_its_size_and_the_columns_of_new_rows(make, choice):
    rows = cars()
    fit = make(rows)
    assert ODD in r.formula(fit) and r.nobs(fit) == 32
    pd.testing.assert_frame_equal(r.model_matrix(fit, rows.iloc[:3]), r.model_matrix(fit, rows).iloc[:3])


@pytest.mark.parametrize("kind", [kind for kind in KINDS if "refit" not in kind])
def test_the_summary_counts_incomplete_rows(kind):
    rows = cars()
    rows.loc[rows.index[[2, 7]], ODD] = np.nan
    assert "(2 observations deleted due to missingness)" in str(r.summary(KINDS[kind][0](rows)))


@each_kind
def test_plots_on_the_given_axes_with_text_as_text(make, choice):
    fit = make(cars())
    drawn = np.ravel(r.plot(fit))
    assert all(isinstance(ax, Axes) and ax.has_data() for ax in drawn)
    drawn[0].figure.canvas.draw()
    assert not [text for text in drawn[0].figure.findobj(plt.Text) if "$x_1$" in text.get_text()]
    own = plt.subplots(1, len(drawn))[1]
    assert list(np.ravel(r.plot(fit, ax=own))) == list(np.ravel(own))


@each_kind
def test_copies_are_the_same_fit(make, choice):
    rows = cars()
    fit = make(rows)
    for twin in (pickle.loads(pickle.dumps(fit)), copy.copy(fit), copy.deepcopy(fit)):
        assert str(twin) == str(fit)
        assert str(r.summary(twin)) == str(pickle.loads(pickle.dumps(r.summary(fit))))
        assert_allclose(predictions(twin, choice, rows), predictions(fit, choice, rows), rtol=0)


@each_kind
def test_a_fit_neither_changes_nor_follows_the_data(make, choice):
    rows = cars()
    fit, expected = make(rows), make(cars())
    pd.testing.assert_frame_equal(rows, cars())
    rows.loc[:, ["mpg", "hp", ODD]] = 0
    assert str(r.summary(fit)) == str(r.summary(expected))
    assert_allclose(predictions(fit, choice, cars()), predictions(expected, choice, cars()), rtol=0)


@each_kind
def test_a_fit_keeps_nothing_that_it_does_not_use(make, choice):
    def analyse():
        bystander = np.zeros(10)
        return make(cars().assign(private="a secret")), weakref.ref(bystander)

    fit, bystander = analyse()
    gc.collect()
    assert bystander() is None
    assert b"a secret" not in pickle.dumps(fit)


def test_fits_travel_to_and_from_joblib_workers():
    rows = cars()
    with joblib.Parallel(n_jobs=2) as parallel:
        fits = parallel(joblib.delayed(make)(rows) for make, _ in KINDS.values())
        choices = [choice for _, choice in KINDS.values()]
        remote = parallel(
            joblib.delayed(r.predict)(fit, newdata=rows, **choice) for fit, choice in zip(fits, choices, strict=True)
        )
    for found, (make, choice) in zip(remote, KINDS.values(), strict=True):
        assert_allclose(np.asarray(found), predictions(make(rows), choice, rows))


@pytest.mark.parametrize("make", TABLES.values(), ids=TABLES)
def test_tables_report_and_pickle(make):
    table = make(cars())
    assert_reports_keep_text(table)
    assert repr(pickle.loads(pickle.dumps(table))) == repr(copy.deepcopy(table)) == repr(table)


@pytest.mark.parametrize("make", AROUND_A_FIT.values(), ids=AROUND_A_FIT)
def test_results_around_a_fit_have_components_and_tidy(make):
    result = make(cars())
    assert all(result[name] is not NotImplemented for name in r.names(result))
    assert isinstance(r.tidy(result), pd.DataFrame) and len(r.tidy(result))
    assert_reports_keep_text(r.tidy(result))


@pytest.mark.parametrize("make", CAR_TESTS.values(), ids=CAR_TESTS)
def test_cars_results_are_tidied(make):
    table = r.tidy(make(cars()))
    assert isinstance(table, pd.DataFrame) and len(table)
    assert_reports_keep_text(table)
