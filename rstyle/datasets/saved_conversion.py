"""rdata's conversion of parsed R objects, mended where it would lose names, shapes or items."""

from collections import Counter
from dataclasses import replace
from typing import Any

from rdata.conversion import SimpleConverter, convert_array, convert_attrs
from rdata.parser import RObject, RObjectType

from rstyle.errors import InputError, listing


class Converter(SimpleConverter):
    def _convert_next(self, data: Any) -> Any:
        if not isinstance(data, RObject) or data.attributes is None:
            return super()._convert_next(data)
        if data.info.type is RObjectType.VEC:
            names = convert_attrs(data, self._convert_next).get("names", ())
            if len(names) and not (any(names) or data.info.object):  # as the axes of table(a, b) have
                return super()._convert_next(replace(data, attributes=None))
            _refuse_repeats(names)
        value = super()._convert_next(data)
        if data.info.type is RObjectType.STR:
            # rdata gives a shape and names to numbers only.
            as_numbers = replace(data, info=replace(data.info, type=RObjectType.INT), value=value)
            return convert_array(as_numbers, convert_attrs(data, self._convert_next))
        return value


def _refuse_repeats(names: Any) -> None:
    """A list with names becomes a dict, which would keep only the last of the items that share one."""
    if repeated := [str(name) for name, count in Counter(names).items() if count > 1]:
        raise InputError(
            f"a list or data frame has items that share a name: {listing(repeated)}; "
            "save it again after R's make.unique(names(...))"
        )
