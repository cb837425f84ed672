"""glmnet's lists: by lambda, and by measure."""

import numpy as np

from rstyle.base.fits import r_result
from rstyle.errors import InputError
from rstyle.results import Part, RFrame, RVector
from rstyle.results.lists import NamedList, value_text
from rstyle.runtime.arguments import positions
from rstyle.values import List, Vector, as_vector, character


class StepList(NamedList):
    """An item for each lambda, found by its label or, as with R's ``[[best]]``, by its position from 1."""

    def __getitem__(self, key: str | int | Vector) -> object:
        if isinstance(key, str):
            return super().__getitem__(key)
        places = positions(key, len(self), "the index")
        if len(places) != 1:
            raise InputError(f"the index must pick one of the {len(self)} lambdas, not {len(places)}")
        return list(self.values())[places[0]]


class Assessment(NamedList):
    """Measures by name; each prints with its title, as R prints an attribute."""

    titles: dict[str, str]

    def to_r_value(self) -> Vector:
        titles = [{"measure": character([self.titles.get(key, key)])} for key in self]
        items = zip(self.values(), titles, strict=True)
        return List([as_vector(r_result(value)).with_attributes(title) for value, title in items], self)

    def _tables(self) -> list[Part]:
        """A column for each measure, and a row for each lambda."""
        columns = {self.titles.get(key, key): np.atleast_1d(np.asarray(value)) for key, value in self.items()}
        labelled = [value.index for value in self.values() if type(value) is RVector]
        return [RFrame(columns, index=labelled[0] if labelled else None)]

    def text_under(self, prefix: str) -> str:
        return "\n".join(
            f'${key}\n{value_text(value)}\nattr(,"measure")\n{value_text(self.titles.get(key, key))}\n'
            for key, value in self.items()
        )
