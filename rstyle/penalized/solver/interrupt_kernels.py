"""Calling on Python from inside a descent: to hear of Ctrl-C, or for work that is done there."""

from rstyle.penalized.solver.compilation import inlined
from rstyle.penalized.solver.records import Status
from rstyle.penalized.solver.state import Model
from rstyle.runtime.intrinsics import call_address

_INTERRUPTED = int(Status.INTERRUPTED)
_WORK_PER_QUESTION = 1e8  # values read, in some tens of milliseconds


@inlined
def is_interrupted(model: Model, work: float) -> bool:
    """Count so many more values as read, and say whether the fit must stop, which is then its status too."""
    tally = model.tally
    tally.unasked += work
    if tally.unasked > _WORK_PER_QUESTION:
        tally.unasked = 0.0
        if call_address(tally.callback):
            tally.status = _INTERRUPTED
    return tally.status == _INTERRUPTED


@inlined
def run_errand(model: Model) -> None:
    """Have Python do the fit's errand. If that fails, the fit's status says so."""
    tally = model.tally
    tally.errand_due = True
    if call_address(tally.callback):
        tally.status = _INTERRUPTED
