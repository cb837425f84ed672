"""The present time, and the time that a script has taken."""

from __future__ import annotations

import os
import time
from datetime import date, datetime

import numpy as np

from rstyle.base.registry import r_function
from rstyle.values import Vector, character, double
from rstyle.values.cells import Style
from rstyle.values.dates import SECOND, Dates
from rstyle.values.printing import print_lines, printer

_LOADED_AT = time.perf_counter()


@r_function("Sys.time")
def _sys_time() -> Vector:
    now = datetime.now().astimezone()
    return double(Dates.of(np.array([now.timestamp()]), now.tzinfo, SECOND))


@r_function("Sys.Date")
def _sys_date() -> Vector:
    return double(Dates.read(np.array([date.today()], "datetime64[D]")))


@r_function("proc.time")
def _proc_time() -> Vector:
    """The seconds that have been used and that have passed. The difference of two readings times what lies between."""
    used = os.times()
    seconds = [used.user, used.system, time.perf_counter() - _LOADED_AT, used.children_user, used.children_system]
    times = double(np.round(seconds, 3), ["user.self", "sys.self", "elapsed", "user.child", "sys.child"])
    return times.with_attributes({"class": character(["proc_time"])})


@printer("proc_time")
def _time_lines(x: Vector, style: Style) -> list[str]:
    seconds = x.numbers()
    return print_lines(double([*(seconds[:2] + seconds[3:]), seconds[2]], ["user", "system", "elapsed"]), style)
