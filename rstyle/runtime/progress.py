"""A progress bar that appears only for long work, and only where a person is watching."""

import contextlib
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from typing import Any

DELAY_SECONDS = 1.0
_LAYOUT = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"


class Progress:
    """Counts work done, from any thread."""

    def __init__(self, total: float, label: str) -> None:
        self._total, self._label, self._done = total, label, 0.0
        self._due = time.monotonic() + DELAY_SECONDS
        self._lock = threading.Lock()
        self._bar: Any = None

    def advance(self, amount: float = 1) -> None:
        """Record ``amount`` more of the total."""
        with self._lock:
            self._done = min(self._done + amount, self._total)
            if self._bar is None and time.monotonic() >= self._due and _is_watched():
                self._bar = _open_bar(self._total, self._label)
            if self._bar is not None:
                self._bar.update(self._done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


@contextlib.contextmanager
def progress(total: float, label: str) -> Iterator[Progress]:
    """Track work of the given total size; the bar is removed when the work ends."""
    tracker = Progress(total, label)
    try:
        yield tracker
    finally:
        tracker.close()


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def _open_bar(total: float, label: str) -> Any:
    with warnings.catch_warnings():
        # In a notebook without widgets tqdm warns, then draws its text bar, which serves as well.
        warnings.simplefilter("ignore")
        from tqdm.auto import tqdm

    return tqdm(total=total, desc=label, leave=False, bar_format=_LAYOUT, miniters=0)
