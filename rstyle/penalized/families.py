"""How the families differ outside the solver: in their means, the shape of their results and their error measures."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rstyle.errors import InputError
from rstyle.numerics.distributions import Family
from rstyle.numerics.families import FAMILIES, FamilyLike, resolve_family
from rstyle.runtime.arguments import match_option

BUILT_IN = ("gaussian", "binomial", "poisson", "multinomial", "cox", "mgaussian")

_TINY = 1e-300
_ERRORS = {"mse": "Mean-Squared Error", "mae": "Mean Absolute Error"}
_SQUARES = {"mse": _ERRORS["mse"], "deviance": "Mean-squared Error", "mae": _ERRORS["mae"]}
_CLASS = {"class": "Misclassification Error"}
# Each family's title, and R's label for each of its measures. The first measure is the default.
_DESCRIPTIONS = {
    "gaussian": ("Gaussian", _SQUARES),
    "binomial": ("Binomial", {"deviance": "Binomial Deviance", **_CLASS, "auc": "AUC", **_ERRORS}),
    "poisson": ("Poisson", {"deviance": "Poisson Deviance", **_ERRORS}),
    "multinomial": ("Multinomial", {"deviance": "Multinomial Deviance", **_CLASS, **_ERRORS}),
    "cox": ("Cox", {"deviance": "Partial Likelihood Deviance", "C": "C-index"}),
    "mgaussian": ("Multi-response Gaussian", _SQUARES),
    "glm": ("GLM", {"deviance": "GLM Deviance", **_ERRORS}),
}


@dataclass(frozen=True)
class PathFamily:
    """One of glmnet's built-in families, or a family object such as ``Gamma()``, in which case its name is "glm"."""

    name: str
    glm: Family | None = None
    ties: str = "breslow"

    @classmethod
    def of(cls, family: FamilyLike, cox_ties: str = "breslow") -> PathFamily:
        ties = match_option(cox_ties, ("breslow", "efron"), "cox_ties")
        if not isinstance(family, str):
            return cls("glm", resolve_family(family))
        if family not in BUILT_IN and family.replace("_", ".") in FAMILIES:
            raise InputError(
                f"family={family!r} is not built into glmnet; give the object, {family.replace('.', '_')}()"
            )
        return cls(match_option(family, BUILT_IN, "family"), ties=ties)

    @property
    def title(self) -> str:
        return _DESCRIPTIONS[self.name][0]

    @property
    def measures(self) -> dict[str, str]:
        return _DESCRIPTIONS[self.name][1]

    @property
    def has_classes(self) -> bool:
        return self.name in ("binomial", "multinomial")

    @property
    def has_several_predictors(self) -> bool:
        return self.name in ("multinomial", "mgaussian")

    @property
    def is_binomial_object(self) -> bool:
        return self.glm is not None and self.glm.family.endswith("binomial")

    @property
    def is_least_squares(self) -> bool:
        return self.name in ("gaussian", "mgaussian")

    @property
    def has_probabilities(self) -> bool:
        return self.has_classes or self.is_binomial_object

    @property
    def has_identity_link(self) -> bool:
        return self.is_least_squares or (self.glm is not None and self.glm.link == "identity")

    def could_be_means(self, values: np.ndarray) -> bool:
        """Whether all the values lie in the range of the means. Its edge counts, since rounding can put them there."""
        if self.has_probabilities:
            return bool(((values >= 0) & (values <= 1)).all())
        if self.glm is None:
            return bool((values >= 0).all())
        with np.errstate(all="ignore"):
            inside = np.where(values == 0, _TINY, values)
            return bool(self.glm.validmu(inside)) and not np.isnan(self.glm.linkfun(inside)).any()

    def mean(self, eta: np.ndarray) -> np.ndarray:
        """The fitted means for linear predictors of shape (lambdas, predictors, rows). Cox's are relative risks."""
        if self.is_least_squares:
            return eta
        with np.errstate(over="ignore", invalid="ignore"):
            if self.glm is not None:
                return self.glm.linkinv(eta.ravel()).reshape(eta.shape)
            if self.name == "binomial":
                return 1 / (1 + np.exp(-eta))
            if self.name == "multinomial":
                odds = np.exp(eta - eta.max(axis=1, keepdims=True))
                return odds / odds.sum(axis=1, keepdims=True)
            return np.exp(eta)

    def link(self, mean: np.ndarray) -> np.ndarray:
        """Linear predictors that have these means, kept finite."""
        if self.is_least_squares:
            return mean
        if self.glm is not None:
            inside = np.where(mean == 0, _TINY, mean)
            if self.is_binomial_object:
                inside = np.minimum(inside, np.nextafter(1, 0))
            return self.glm.linkfun(inside.ravel()).reshape(mean.shape)
        eta = np.log(np.maximum(mean, _TINY))
        if self.name == "binomial":
            eta = eta - np.log(np.maximum(1 - mean, _TINY))
        return np.asarray(eta)

    def predicted_class(self, eta: np.ndarray) -> np.ndarray:
        """The likeliest class (lambdas, rows), counted from 0; a tie goes to the first."""
        return (eta[:, 0] > 0).astype(np.intp) if self.name == "binomial" else eta.argmax(axis=1)
