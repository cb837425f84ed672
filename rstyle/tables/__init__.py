"""R's functions that take code or a formula over a table's columns, such as ``subset`` and ``aggregate``.

A plain Python string is R code here, as is ``r.expression(...)`` or ``r.formula(...)``. Text that is an R value, such
as the result of ``r.paste``, stays text.
"""
