"""Which data sets each package has, answered without loading any of them.

A package is a folder of data files with an ``index.json``. Those that ship with rstyle are in ``packages/`` here, and
those that `install_packages` fetched are in the user's data folder.
"""

import functools
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import platformdirs

BUNDLED = ("ISLR2", "datasets", "carData", "MASS", "faraway", "ISLR")
INDEX_FILE = "index.json"

_BUNDLED_FOLDER = Path(__file__).with_name("packages")


@dataclass(frozen=True)
class Entry:
    """One object of a package."""

    folder: Path
    file: str
    kind: str
    """R's class for it, or else its type."""
    shape: list[int]
    columns: list[str] | None
    """The names in a data frame or a list."""

    @property
    def topic(self) -> str:
        """The name under which R's ``data`` loads its file: "state" for ``state.abb``."""
        return topic_of(self.file)


def topic_of(file: str) -> str:
    """A data file's name without its endings."""
    stem, _, ending = file.rpartition(".")
    return topic_of(stem) if ending in ("gz", "bz2", "xz") else stem


def installed_folder() -> Path:
    """Where installed packages are kept."""
    chosen = os.environ.get("RSTYLE_DATA_DIR")
    return Path(chosen or platformdirs.user_data_dir("rstyle", appauthor=False)).expanduser() / "packages"


def installed_packages() -> list[str]:
    # A folder whose name begins with a dot is an installation that is still under way.
    return sorted(index.parent.name for index in installed_folder().glob(f"[!.]*/{INDEX_FILE}"))


def packages() -> list[str]:
    """The bundled packages, and then the installed ones."""
    return list(dict.fromkeys([*BUNDLED, *installed_packages()]))


@functools.cache
def bundled_entries(package: str) -> Mapping[str, Entry]:
    return _read_index(_BUNDLED_FOLDER / package) if package in BUNDLED else {}


def entries(package: str) -> Mapping[str, Entry]:
    """A package's objects by name, as installed or else as bundled. A package that is not there has none."""
    if package not in installed_packages():
        return bundled_entries(package)
    folder = installed_folder() / package
    written = (folder / INDEX_FILE).stat()
    return _installed_entries(folder, (written.st_ino, written.st_mtime_ns))


@functools.lru_cache(maxsize=64)
def _installed_entries(folder: Path, stamp: tuple[int, int]) -> Mapping[str, Entry]:
    """`stamp` is only a part of the cache's key, so that a package which is installed again is read again."""
    return {**bundled_entries(folder.name), **_read_index(folder)}


def _read_index(folder: Path) -> dict[str, Entry]:
    return {name: Entry(folder, **about) for name, about in json.loads((folder / INDEX_FILE).read_bytes()).items()}


def names_in(package: str) -> list[str]:
    """The names of a package's data sets."""
    return list(entries(package))


def packages_with(name: str) -> list[str]:
    """The packages that have a data set of this name, in the order of `packages`."""
    return [package for package in packages() if name in entries(package)]


def columns_of(name: str, package: str) -> list[str] | None:
    """The names in a data frame or a list; None for any other object, or one that is not there."""
    entry = entries(package).get(name)
    return None if entry is None or entry.columns is None else list(entry.columns)


def names_loaded_by(topic: str, package: str) -> list[str]:
    """The variables that R's ``data(topic)`` makes: most often that one, but seven for "state"."""
    return [name for name, entry in entries(package).items() if entry.topic == topic]
