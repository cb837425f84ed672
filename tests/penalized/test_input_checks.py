import numpy as np
import pandas as pd
import pytest

from rstyle import Gamma, Surv, assess_glmnet, confusion_glmnet, cv_glmnet, glmnet, makeX, roc_glmnet, stratifySurv
from rstyle.errors import ArgumentError, InputError, RWarning

REFUSED = {
    "y is missing": lambda d: glmnet(d.x),
    "goes with a formula": lambda d: glmnet(d.x, d.y, subset=[1, 2, 3]),
    "no predictors": lambda d: glmnet("a ~ 1", d.frame),
    "no response": lambda d: glmnet("~ a + b", d.frame),
    "did you mean 'binomial'": lambda d: glmnet(d.x, d.y, "binomail"),
    r"quasipoisson\(\)": lambda d: glmnet(d.x, d.y, "quasipoisson"),
    "factor or text": lambda d: glmnet(d.x, d.responses["binomial"]),
    "mgaussian": lambda d: glmnet(d.x, d.responses["mgaussian"]),
    'family="cox"': lambda d: glmnet(d.x, d.responses["cox"], "mgaussian"),
    r"Surv\(\)": lambda d: glmnet(d.x, d.y, "cox"),
    "no events": lambda d: glmnet(d.x, Surv(np.exp(d.y), np.zeros(120)), "cox"),
    "positive times": lambda d: glmnet(d.x, Surv(d.y), "cox"),
    "after its start": lambda d: glmnet(d.x, Surv(d.y, d.y, d.y > 0), "cox"),
    "multinomial": lambda d: glmnet(d.x, d.responses["multinomial"], "binomial"),
    "'unseen'": lambda d: glmnet(d.x, pd.Categorical(d.responses["binomial"], ["no", "yes", "unseen"]), "multinomial"),
    "120 distinct numbers": lambda d: glmnet(d.x, d.y, "binomial"),
    "negative responses": lambda d: glmnet(d.x, d.y, "poisson"),
    "Gamma": lambda d: glmnet(d.x, d.y, Gamma()),
    "counts or proportions": lambda d: glmnet(d.x, d.responses["mgaussian"], "binomial"),
    "offset has 1 columns": lambda d: glmnet(d.x, d.responses["multinomial"], "multinomial", offset=d.y),
    "penalty_factor has 2": lambda d: glmnet(d.x, d.y, penalty_factor=[1, 2]),
    "'z'": lambda d: glmnet(d.frame, d.y, penalty_factor={"z": 0}),
    "lower_limits must not be positive": lambda d: glmnet(d.x, d.y, lower_limits=1),
    "count from 1": lambda d: glmnet(d.x, d.y, exclude=[0]),
    "less than 1": lambda d: glmnet(d.x, d.y, lambda_min_ratio=1),
    "lambda_ has a missing": lambda d: glmnet(d.x, d.y, lambda_=[1, np.nan]),
    "did you mean 'thresh'": lambda d: glmnet(d.x, d.y, control={"tresh": 1e-9}),
    "no fit": lambda d: glmnet(d.x, d.y, lambda_=1e-4, maxit=1),
    "more than one value": lambda d: cv_glmnet(d.x, d.y, lambda_=1),
    "between 0 and 1": lambda d: cv_glmnet(d.x, d.y, relax=True, gamma=[0, 2]),
    "fold 1 held out": lambda d: cv_glmnet(d.x, d.y * (d.fold == 1), foldid=d.fold),
    "newx is missing": lambda d: glmnet(d.x, d.y).predict(),
    "cv_glmnet": lambda d: glmnet(d.x, d.y).coef("lambda.min"),
    "relax=True": lambda d: glmnet(d.x, d.y).coef(gamma=0),
    'type="class"': lambda d: glmnet(d.x, d.y).predict(d.x, type="class"),
    "newoffset is needed": lambda d: glmnet(d.x, d.y, offset=d.x[:, 0]).predict(d.x),
    "has no offset": lambda d: glmnet(d.x, d.y).predict(d.x, newoffset=d.y),
    "each of the 120": lambda d: glmnet(d.x, d.y, offset=d.x[:, 0]).predict(d.x, newoffset=[1, 2]),
    "'weights' again": lambda d: glmnet(d.x, d.y, weights=d.fold).coef(0.1, True, x=d.x, y=d.y),
    "in that order": lambda d: glmnet(d.frame, d.y).coef(0.1, True, x=d.frame.iloc[:, ::-1], y=d.y),
    "newy is missing": lambda d: assess_glmnet(glmnet(d.x, d.y), d.x),
    "row 1 is missing": lambda d: assess_glmnet(glmnet(d.x, d.y), d.x * np.nan, d.y),
    "those of the fit": lambda d: assess_glmnet(glmnet(d.x, d.responses["binomial"], "binomial"), d.x, d.y > 0),
    "confusion_glmnet needs": lambda d: confusion_glmnet(glmnet(d.x, d.y), d.x, d.y),
    "only one of the two": lambda d: roc_glmnet(glmnet(d.x, d.y > 0, "binomial"), d.x, d.y > -99),
    "equally long": lambda d: Surv([1, 2], [1]),
    "status must be": lambda d: Surv([1, 2], [0, 2]),
    "strata": lambda d: stratifySurv(Surv([1, 2]), [1]),
    "no column 'b' in test": lambda d: makeX(d.frame, d.frame[["a"]]),
    "same kind": lambda d: makeX({"a": [1, 2]}, {"a": ["u", "v"]}),
}
WARNED = {
    "fewer than 8": lambda d: glmnet(d.x, np.arange(120) < 5, "binomial"),
    "pmax=2": lambda d: glmnet(d.x, d.y, pmax=2),
    "mse used instead": lambda d: cv_glmnet(d.x, d.y, type_measure="auc"),
    "grouped=False": lambda d: cv_glmnet(d.x, d.y, nfolds=60),
    "fraction": lambda d: cv_glmnet(d.x, d.y, lambda_=[1, 0.1], alignment="fraction"),
    "beyond the path": lambda d: glmnet(d.x, d.y, lambda_=[0.1, 0.01]).coef(5),
    "single level": lambda d: makeX({"a": ["u", "u"]}),
}


@pytest.mark.parametrize("words", REFUSED)
def test_refusal(d, words):
    with pytest.raises((InputError, ArgumentError), match=words):
        REFUSED[words](d)


@pytest.mark.parametrize("words", WARNED)
def test_warning_points_at_the_caller(d, words):
    with pytest.warns(RWarning, match=words) as seen:
        WARNED[words](d)
    assert seen[0].filename == __file__


def test_a_missing_cell_is_named_in_every_family(d, family):
    d.frame.loc[7, "c"] = np.nan
    with pytest.raises(InputError, match="'c', row 8"):
        cv_glmnet(d.frame, d.responses[family], family=family)
