"""Loading large libraries without the garbage collector's passes, which take an eighth of a short script's time."""

import contextlib
import gc
from collections.abc import Iterator

_MANY_OBJECTS = 2000


@contextlib.contextmanager
def without_collection() -> Iterator[None]:
    """Pause the collector for work that makes very many objects, nearly all of which stay."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            _count_as_old()
            gc.enable()


def _count_as_old() -> None:
    """Move all objects to the oldest generation at once, or the collector would pass over them in each younger one."""
    # Unfreezing would also release whatever the program itself has frozen.
    if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count():
        gc.freeze()
        gc.unfreeze()
