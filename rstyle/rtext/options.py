"""The options that R's text follows, as ``options(digits=, scipen=, width=)`` sets them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass
class Options:
    digits: int = 7
    scipen: int = 0
    width: int = 80
    max_print: int = 99_999
    show_signif_stars: bool = True
    use_fancy_quotes: bool = True
    others: dict[str, object] = field(default_factory=dict)
    """The options that change nothing here, by R's names. They are kept for ``getOption``."""

    def reset(self) -> None:
        vars(self).update(vars(Options()))


OPTIONS = Options()


def fewer_digits(by: int = 3) -> int:
    """The figures that R shows of a fit: fewer than the option asks for, but at least three."""
    return max(3, OPTIONS.digits - by)


@contextmanager
def changed_options(**changes: object) -> Iterator[None]:
    """Other values for some of the options, for the length of a block."""
    before = {name: getattr(OPTIONS, name) for name in changes}
    vars(OPTIONS).update(changes)
    try:
        yield
    finally:
        vars(OPTIONS).update(before)
