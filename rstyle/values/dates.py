from rstyle.design.dates import DAY, SECOND, Dates, Durations, Timed, in_common_unit
from rstyle.design.evaluation.coercion import days as read_dates

__all__ = ["DAY", "SECOND", "Dates", "Durations", "Timed", "in_common_unit", "read_dates"]
