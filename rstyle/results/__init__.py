"""What all results share: components by R's names, R's printout, reports and the ``Call:`` line."""

from rstyle.results.arrays import RArray
from rstyle.results.base import Result
from rstyle.results.calls import Call
from rstyle.results.values import PlainVector, RFrame, RMatrix, RVector
from rstyle.rtext.reports import Part

__all__ = ["Call", "Part", "PlainVector", "RArray", "RFrame", "RMatrix", "RVector", "Result"]
