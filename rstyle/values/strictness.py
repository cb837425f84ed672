"""What R lets pass, and a formula refuses.

In ``r``, values behave as R's do: a short vector is recycled, and an index past the end gives NA. Inside a formula the
same slips would silently change a model, so the evaluator turns them into errors.
"""

from contextvars import ContextVar

from rstyle.errors import InputError, warn

IN_FORMULA = ContextVar("in_formula", default=False)
IN_CODE = ContextVar("in_code", default=False)
"""Whether R code from a string is being evaluated, as for ``subset`` or ``with``, which may not act on the machine."""


def refuse_in_formula(message: str, warning: str | None = None) -> None:
    """Raise inside a formula. Elsewhere go on, with R's `warning` if it gives one."""
    if IN_FORMULA.get():
        raise InputError(message)
    if warning is not None:
        warn(warning)


def common_length(*lengths: int, warns: bool = True) -> int:
    """The length of an elementwise result: the longest, or 0 if any part is empty."""
    longest = max(lengths, default=1)
    distinct = set(lengths) - {1}
    if len(distinct) > 1:
        sizes = " and ".join(map(str, sorted(distinct)))
        is_ragged = warns and 0 not in distinct and any(longest % length for length in distinct)
        refuse_in_formula(
            f"the lengths {sizes} do not match; only a single value is recycled (for a set, use %in%)",
            "longer object length is not a multiple of shorter object length" if is_ragged else None,
        )
    return 0 if 0 in distinct else longest
