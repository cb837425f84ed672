"""The table that ``tidy`` gives for a path, with broom's columns."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rstyle.results import RFrame

if TYPE_CHECKING:
    from rstyle.penalized.result import GlmnetFit


def tidy_path(fit: "GlmnetFit", return_zeros: bool) -> RFrame:
    """A row for each coefficient at each step, in the order of class or response, term and step."""
    path, names = fit.solved_path, fit.term_names
    first = len(names) - fit.dim[0]
    terms = np.arange(len(names)) if return_zeros else np.append(np.arange(first), first + path.columns)
    values = np.zeros((path.coefficients.shape[1], len(terms), len(path.lambdas)))
    values[:, :first] = path.intercepts.T[:, None]
    values[:, np.searchsorted(terms, first + path.columns)] = path.coefficients.transpose(1, 2, 0)
    predictor, term, step = np.nonzero((values != 0) | return_zeros)
    columns = {
        "term": names.take(terms[term]),
        "step": step + 1,
        "estimate": values[predictor, term, step],
        "lambda": path.lambdas[step],
        "dev.ratio": path.dev_ratio[step],
    }
    if fit.path_family.has_several_predictors:
        head = "class" if fit.path_family.has_classes else "response"
        columns = {head: pd.Index(fit.predictor_names).take(predictor)} | columns
    return RFrame(columns)
