"""Principal components of a table, without a response."""

from rstyle.principal.fit import prcomp

__all__ = ["prcomp"]
