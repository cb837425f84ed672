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


@dataclass(frozen=True)
class Entry:
    """One object of a package."""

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


def user_folder() -> Path:
    """Where installed packages are kept."""
    chosen = os.environ.get("RSTYLE_DATA_DIR")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("rstyle", appauthor=False)


def _folders() -> dict[str, Path]:
    """An installed package replaces the bundled one of its name, since it has the large data sets too."""
    folders = {package: Path(__file__).with_name("packages") / package for package in BUNDLED}
    for index in sorted(user_folder().glob(f"[!.]*/{INDEX_FILE}")):
        folders[index.parent.name] = index.parent
    return folders


def packages() -> list[str]:
    """The bundled packages, and then the installed ones."""
    return list(_folders())


def folder_of(package: str) -> Path:
    return _folders()[package]


def entries(package: str) -> Mapping[str, Entry]:
    """A package's objects by name. A package that is not there has none."""
    folder = _folders().get(package)
    return {} if folder is None else _entries_in(folder)


def _entries_in(folder: Path) -> Mapping[str, Entry]:
    index = folder / INDEX_FILE
    return _read_index(index, index.stat().st_mtime_ns)


@functools.cache
def _read_index(index: Path, written: int) -> Mapping[str, Entry]:
    """`written` is there so that a package which is installed again is read again."""
    return {name: Entry(**entry) for name, entry in json.loads(index.read_bytes()).items()}


def names_in(package: str) -> list[str]:
    """The names of a package's data sets."""
    return list(entries(package))


def packages_with(name: str) -> list[str]:
    """The packages that have a data set of this name, in the order of `packages`."""
    return [package for package, folder in _folders().items() if name in _entries_in(folder)]


def columns_of(name: str, package: str) -> list[str] | None:
    """The names in a data frame or a list; None for any other object, or one that is not there."""
    entry = entries(package).get(name)
    return None if entry is None or entry.columns is None else list(entry.columns)


def names_loaded_by(topic: str, package: str) -> list[str]:
    """The variables that R's ``data(topic)`` makes: most often that one, but seven for "state"."""
    return [name for name, entry in entries(package).items() if entry.topic == topic]
