"""Dicts that print, and are read, as R's lists."""

from typing import Any

from rstyle.errors import InputError, listing
from rstyle.rtext.identifiers import backticked
from rstyle.rtext.layout import vector_text
from rstyle.runtime.arguments import positions, python_name


class NamedList(dict[str, Any]):
    """A dict that prints as R's list. Its items are also attributes: ``x["lambda.min"]`` is ``x.lambda_min``."""

    def __getattr__(self, name: str) -> Any:
        for key, value in self.items():
            if python_name(str(key)) == name:
                return value
        raise AttributeError(f"this list has no component {name!r}; it has {listing(self)}")

    def __repr__(self) -> str:
        return self._text("")

    def _text(self, prefix: str) -> str:
        blocks = []
        for key, value in self.items():
            tag = f"{prefix}${backticked(str(key))}"
            text = value._text(tag) if isinstance(value, NamedList) else _value_text(value)
            blocks.append(f"{tag}\n{text}\n")
        return "\n".join(blocks)


class StepList(NamedList):
    """An item for each lambda, found by its label or, as with R's ``[[best]]``, by its position from 1."""

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            return super().__getitem__(key)
        places = positions(key, len(self), "the index")
        if len(places) != 1:
            raise InputError(f"the index must pick one of the {len(self)} lambdas, not {len(places)}")
        return list(self.values())[places[0]]


class Assessment(NamedList):
    """Measures by name; each prints with its title, as R prints an attribute."""

    titles: dict[str, str]

    def _text(self, prefix: str) -> str:
        return "\n".join(
            f'${key}\n{_value_text(value)}\nattr(,"measure")\n{_value_text(self.titles.get(key, key))}\n'
            for key, value in self.items()
        )


def _value_text(value: Any) -> str:
    return "NULL" if value is None else vector_text([value]) if isinstance(value, int | float | str) else repr(value)
