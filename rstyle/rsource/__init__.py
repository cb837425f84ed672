"""Writing a fitted model as the source of one R function, for ``to_r``."""

from rstyle.rsource.function import Dependence, Score, function_source

__all__ = ["Dependence", "Score", "function_source"]
