"""Every family's path meets the optimality (KKT) conditions of its objective, worked out here from the definitions."""

from dataclasses import replace

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.special import expit, softmax

from rstyle.numerics.families import Gamma, binomial, gaussian, poisson
from rstyle.numerics.moments import moments_of
from rstyle.penalized.solver import Options, Status, path_from_moments, path_from_rows
from rstyle.penalized.survival.likelihood import CoxLikelihood

OBJECTS = {
    "probit": binomial("probit"),
    "gamma-log": Gamma("log"),
    "gamma-inverse": Gamma(),
    "poisson-identity": poisson("identity"),
    "gaussian-object": gaussian(),
}
FAMILIES = ["gaussian", "mgaussian", "binomial", "poisson", "multinomial", "grouped", "cox", *OBJECTS]
P = 9
SETTINGS = {
    "lasso": {},
    "ridge": {"alpha": 0.0},
    "unscaled": {"alpha": 0.4, "standardize": False},
    "no-intercept": {"alpha": 0.7, "intercept": False},
    "factors": {"penalty_factor": np.array([0, 1, 2, np.inf, 1, 0.5, 1, 1, 3]), "exclude": np.array([4])},
    "limits": {"alpha": 0.9, "lower_limits": np.tile([0, -0.05, -np.inf], 3), "upper_limits": 0.1},
}


def draw(name, n=160, p=P, seed=0):
    """x, y, weights and offset."""
    rng = np.random.default_rng(seed)
    x = (rng.normal(size=(n, p)) + rng.normal(size=(n, 1)) / 2 + 0.5) * (rng.random((n, p)) < 0.7)
    signal = x[:, :3] @ [0.7, -0.5, 0.4]
    several = np.column_stack([signal, x[:, 3], -signal / 2])
    responses = {
        "gaussian": signal + rng.normal(size=n),
        "mgaussian": several + rng.normal(size=(n, 3)),
        "binomial": 1.0 * (rng.random(n) < expit(signal)),
        "poisson": 1.0 * rng.poisson(8 + np.tanh(signal)),
        "multinomial": 1.0 * rng.multinomial(1, softmax(several, axis=1)),
        "cox": np.column_stack([np.ceil(9 * rng.exponential(np.exp(-signal))), rng.random(n) < 0.7]),
        "gamma": rng.gamma(9, (2 + np.tanh(signal)) / 30),
    }
    y = responses[{"grouped": "multinomial", "probit": "binomial"}.get(name, name.split("-")[0])]
    weights = rng.uniform(0.5, 2, n) * (rng.random(n) < 0.95)
    return x * rng.uniform(0.5, 3, p), y, weights, rng.normal(0, 0.1, n if name == "cox" else y.shape)


def family_of(name, y, weights):
    if name == "cox":
        return CoxLikelihood.prepare(None, y[:, 0], y[:, 1] > 0, np.arange(len(y)) % 2, weights, "efron")
    return OBJECTS.get(name, "multinomial" if name == "grouped" else name)


def score(family, y, weights, eta):
    """Minus the loss's gradient in the (n, K) linear predictor."""
    if isinstance(family, CoxLikelihood):
        return family.evaluate(eta[:, 0])[1][:, None] / weights.sum()
    y, slope = y.reshape(eta.shape), 1.0
    if isinstance(family, str):
        mean = {"binomial": expit, "poisson": np.exp, "multinomial": lambda e: softmax(e, axis=1)}.get(family, np.array)
        mu = mean(eta)
    else:
        mu = family.linkinv(eta)
        slope = family.mu_eta(eta) / family.variance(mu)
    return (y - mu) * slope * weights[:, None] / weights.sum()


def spread(values, weights, about_mean=True):
    centre = np.average(values, axis=0, weights=weights) if about_mean else 0
    return np.sqrt(np.average((values - centre) ** 2, axis=0, weights=weights))


def violation(name, x, y, weights, offset, options, path):
    """The largest part of a gradient that neither the penalty nor a limit accounts for."""
    family, p, worst = family_of(name, y, weights), x.shape[1], 0.0
    scale = spread(x, weights) if options.standardize else np.ones(p)
    factor = np.ones(p) if options.penalty_factor is None else options.penalty_factor.copy()
    barred = np.isinf(factor) | np.isin(np.arange(p), options.exclude)
    factor[barred] = 1
    factor *= p / factor.sum()
    y_scale = spread(y - offset, weights, options.intercept) if name == "gaussian" else 1.0
    assert not barred[path.columns].any()
    for m in range(options.lambdas is None, len(path.lambdas)):
        beta = np.zeros((path.intercepts.shape[1], p))
        beta[:, path.columns] = path.coefficients[m]
        assert np.all((beta >= options.lower_limits - 1e-12) & (beta <= options.upper_limits + 1e-12))
        residual = score(family, y, weights, x @ beta.T + path.intercepts[m] + offset.reshape(len(x), -1))
        lasso, ridge = path.lambdas[m] * factor * options.alpha, path.lambdas[m] * factor * (1 - options.alpha)
        standardised = beta * scale
        size = np.linalg.norm(standardised, axis=0) if name in ("mgaussian", "grouped") else np.abs(standardised)
        pull = residual.T @ x / scale - ridge / y_scale * standardised - lasso * standardised / np.maximum(size, 1e-300)
        pull = np.where(beta <= options.lower_limits + 1e-12, np.maximum(pull, 0), pull)
        pull = np.where(beta >= options.upper_limits - 1e-12, np.minimum(pull, 0), pull)
        left = np.linalg.norm(pull, axis=0) if size.ndim == 1 else np.abs(pull)
        worst = max(worst, (left - lasso * (size == 0))[..., ~barred].max())
        worst = max(worst, options.intercept * np.abs(residual.sum(axis=0)).max())
    return worst


def fit(name, x, y, weights, offset, options):
    family, options = family_of(name, y, weights), replace(options, grouped=name == "grouped")
    path = path_from_rows(x, y, family, options, weights=weights, offset=offset)
    assert path.status == Status.COMPLETE
    assert len(path.lambdas) >= 5
    return path


@pytest.mark.parametrize("layout", [np.array, sp.csc_array])
@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("name", FAMILIES)
def test_path_is_optimal(name, setting, layout):
    x, y, weights, offset = draw(name)
    if setting == "no-intercept" and name in ("gamma-inverse", "poisson-identity"):
        offset += 5  # which keeps the null model's mean positive
    options = Options(nlambda=12, lambda_min_ratio=0.003, thresh=1e-17, maxit=10**7, **SETTINGS[setting])
    assert violation(name, x, y, weights, offset, options, fit(name, layout(x), y, weights, offset, options)) < 1e-6


@pytest.mark.parametrize("name", ["gaussian", "mgaussian", "binomial", "multinomial", "grouped", "cox", "probit"])
def test_screening_misses_no_column_of_wide_data(name):
    x, y, weights, offset = draw(name, n=60, p=700)
    options = Options(alpha=0.9, nlambda=25, lambda_min_ratio=0.1, thresh=1e-17, maxit=10**7)
    assert violation(name, x, y, weights, offset, options, fit(name, x, y, weights, offset, options)) < 1e-6


@pytest.mark.parametrize("order", ["covariance", "naive"])
@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize("name", ["gaussian", "mgaussian"])
def test_moments_give_the_updates_that_rows_do(name, setting, order):
    x, y, weights, offset = draw(name)
    options = Options(type_gaussian=order, **SETTINGS[setting])
    responses = 3 if name == "mgaussian" else None
    ours = path_from_moments(moments_of(x, y - offset, weights), options, responses=responses)
    theirs = fit(name, x, y, weights, offset, options)
    assert ours.passes == theirs.passes
    for part in ("lambdas", "intercepts", "coefficients", "dev_ratio", "null_deviance"):
        np.testing.assert_allclose(getattr(ours, part), getattr(theirs, part), rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize("name", FAMILIES)
def test_first_lambda_is_where_a_penalised_column_enters(name):
    data, options = draw(name), Options(thresh=1e-17, nlambda=5, penalty_factor=np.r_[0, np.ones(P - 1)])
    first = fit(name, *data, options).lambdas[0]
    path = fit(name, *data, replace(options, lambdas=first * np.array([3, 2, 1.5, 1.0001, 0.9999])))
    assert path.coefficients.any(axis=1).sum(axis=1).tolist() == [1, 1, 1, 1, 2]


@pytest.mark.parametrize("name", ["cox", "probit", "gamma-log"])
@pytest.mark.parametrize("trouble", ["none", "far from zero", "apart by stratum", "collinear"])
def test_default_threshold_reaches_the_optimum(name, trouble):
    x, y, weights, offset = draw(name, n=300)
    x += {
        "none": 0,
        "far from zero": 1e6,
        "apart by stratum": 20 * (np.arange(300) % 2)[:, None] * (np.arange(P) < 3),
        "collinear": 10 * x[:, :1],
    }[trouble]
    path = fit(name, x, y, weights, offset, Options())
    optimum = fit(name, x, y, weights, offset, Options(lambdas=path.lambdas, thresh=1e-18))
    assert violation(name, x - x.mean(0), y, weights, offset, Options(), centred(optimum, x)) < 1e-6
    np.testing.assert_allclose(path.coefficients, optimum.coefficients, atol=2e-4 * np.abs(optimum.coefficients).max())


def test_default_threshold_reaches_the_optimum_of_a_nearly_saturated_cox_model():
    data = draw("cox", n=60, p=300)
    path = fit("cox", *data, Options())
    optimum = fit("cox", *data, Options(lambdas=path.lambdas, thresh=1e-18))
    ours, best = (one.coefficients @ np.eye(300)[one.columns] for one in (path, optimum))
    np.testing.assert_allclose(ours, best, atol=2e-3 * np.abs(best).max())


def centred(path, x):
    return replace(path, intercepts=path.intercepts + path.coefficients @ x.mean(axis=0)[path.columns])
