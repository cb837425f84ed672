"""Refusing, before any work, what cannot fit in memory."""

from collections.abc import Iterator
from pathlib import Path

from rstyle.errors import InputError

_SURELY_FITS = 2**28
LABEL_BYTES = 120
"""About what a name or a level costs as a Python string."""
MEMBERSHIP = Path("/proc/self/cgroup")
GROUPS = Path("/sys/fs/cgroup")
# For each version of Linux's control groups: the limit, the use, and the part of that which is cache to give back.
_VERSION_1 = ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file")
_VERSION_2 = ("memory.max", "memory.current", "inactive_file")


def require_memory(size: float, what: str, advice: str = "") -> None:
    """Raise if `size` bytes are more than the machine, or the container, has free."""
    if size <= _SURELY_FITS:
        return
    import psutil

    free = min([psutil.virtual_memory().available, *_room_in_groups()])
    if size > free:
        needed = f"{size / 1e9:,.1f}" if size < 1e21 else "over a trillion"
        raise InputError(f"{what} needs {needed} GB of memory, but {free / 1e9:,.1f} GB is free{advice}")


def _room_in_groups() -> Iterator[int]:
    """The bytes left under each limit on this process's control group, and on the groups above it."""
    for line in _read(MEMBERSHIP).splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        root, (limit_file, use_file, cache) = (GROUPS / "memory", _VERSION_1) if controllers else (GROUPS, _VERSION_2)
        own = Path(path.lstrip("/"))
        for group in (root / part for part in (own, *own.parents)):
            if (limit := _read(group / limit_file)).isdigit():
                counts = dict(entry.split() for entry in _read(group / "memory.stat").splitlines())
                yield max(int(limit) - int(_read(group / use_file) or 0) + int(counts.get(cache, 0)), 0)


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
