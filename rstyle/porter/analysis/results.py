"""What is known about the results of R's functions."""

from __future__ import annotations

from rstyle.porter.analysis.kinds import FRAME, FUNCTION, INTEGERS, NONE, OTHER, VECTOR, Kinds, made_by
from rstyle.porter.analysis.trees import number_of, unqualified
from rstyle.syntax.nodes import Node


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_DOUBLE_VECTORS = _words(
    "rnorm runif rexp rt rchisq rgamma rbeta numeric as.numeric as.double mean sd colMeans rowMeans colSums rowSums "
    "AIC BIC deviance quantile hatvalues rstudent rstandard cooks.distance paste paste0 sprintf character"
)
_DOUBLES = _words("sqrt exp log log2 log10 sin cos var cor qt qnorm qchisq qf pnorm pt pf pchisq scale predict coef")
_VECTORS = _words("c seq seq_len seq_along rep length nrow ncol sum min max factor as.factor cut which order rbinom")
_FRAMES = _words(
    "data.frame as.data.frame read.csv read.csv2 read.table read.delim read.delim2 merge expand.grid aggregate data"
)
_FUNCTIONS = _words("Negate Vectorize match.fun approxfun splinefun ecdf")
KEEP_THEIR_KIND = _words("na.omit subset transform within head tail unique round abs sort rev sample")
"""Functions whose result is of the kind of their first argument."""
_NEVER_SINGLE = _words("matrix array list cbind rbind factor as.factor seq seq_len seq_along") | _FRAMES

_LINEAR = "coefficients residuals effects rank fitted.values qr df.residual xlevels call terms model"
PARTS = {
    "lm": _words(f"{_LINEAR} assign"),
    "glm": _words(
        f"{_LINEAR} R family linear.predictors deviance aic null.deviance iter weights prior.weights df.null y "
        "converged boundary formula data offset control method contrasts"
    ),
    "summary of lm": _words(
        "call terms residuals coefficients aliased sigma df r.squared adj.r.squared fstatistic cov.unscaled"
    ),
    "summary of glm": _words(
        "call terms family deviance aic df.residual null.deviance df.null iter deviance.resid coefficients aliased "
        "dispersion df cov.unscaled cov.scaled"
    ),
    "predict with errors": _words("fit se.fit residual.scale"),
    "glmnet": _words("a0 beta df dim lambda dev.ratio nulldev npasses jerr offset call nobs"),
    "cv.glmnet": _words("lambda cvm cvsd cvup cvlo nzero call name glmnet.fit lambda.min lambda.1se index"),
    "regsubsets": _words("call nvmax"),
    "summary of regsubsets": _words("which rsq rss adjr2 cp bic outmat obj"),
    "prcomp": _words("sdev rotation center scale x"),
    "eigen": _words("values vectors"),
    "svd": _words("d u v"),
    "cv.glm": _words("call K delta seed"),
    "boot": _words("t0 t R"),
}
"""The parts that each kind of result always has."""
OPTIONAL_PARTS = _words("x y weights offset contrasts na.action correlation fit.preval foldid classnames relaxed")
"""Parts that only some results have. ``fit$x`` is the model matrix if the fit kept one, and ``fit$xlevels`` if not."""


def result_kinds(call: Node) -> Kinds:
    name = unqualified(call.value)
    if name in PARTS or name == "list":
        return made_by(name)
    if name in _FRAMES:
        return FRAME | INTEGERS
    if name in _FUNCTIONS:
        return FUNCTION
    if name == "c" and not call.children:
        return NONE
    shape = VECTOR if name in _DOUBLE_VECTORS | _VECTORS else OTHER
    return shape if name in _DOUBLE_VECTORS | _DOUBLES else shape | INTEGERS


def is_never_single(call: Node) -> bool:
    """Whether a call of one of R's functions gives something that can be assigned into, unlike a single value."""
    name = unqualified(call.value)
    numbers = [number_of(child) for child in call.children]
    if name == "c":
        return sum(number is not None for number in numbers) > 1
    if name in ("numeric", "rep", "rnorm", "runif") and not any(call.names):
        place = 1 if name == "rep" else 0
        return place < len(numbers) and (numbers[place] or 0) >= 2
    return name in _NEVER_SINGLE
