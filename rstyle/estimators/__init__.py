"""scikit-learn estimators over rstyle's fits. They need the ``sklearn`` extra."""

from importlib.util import find_spec

if find_spec("sklearn") is None:
    raise ModuleNotFoundError(
        'rstyle.estimators needs scikit-learn: run pip install scikit-learn, or pip install ".[sklearn]" in a clone',
        name="sklearn",
    )

from rstyle.estimators.best_subset import BestSubsetRegressor
from rstyle.estimators.elastic_net import GlmnetClassifier, GlmnetRegressor

__all__ = ["BestSubsetRegressor", "GlmnetClassifier", "GlmnetRegressor"]
