"""Finding the user's code on the call stack."""

import sys
from types import FrameType


def _is_ours(frame: FrameType) -> bool:
    # A doctest runs under its module's name, but is a user's code.
    module = str(frame.f_globals.get("__name__"))
    return module.startswith("rstyle.") and not frame.f_code.co_filename.startswith("<doctest")


def _walk_to_caller() -> tuple[FrameType, int]:
    frame, depth = sys._getframe(2), 1
    while frame.f_back is not None and _is_ours(frame):
        frame, depth = frame.f_back, depth + 1
    return frame, depth


def caller_frame() -> FrameType:
    """The nearest stack frame outside rstyle. Read from it at once; never store it."""
    return _walk_to_caller()[0]


def frames_to_caller() -> int:
    """The ``stacklevel`` at which the calling function finds the user's frame."""
    return _walk_to_caller()[1]
