"""``install_packages``: the data of any R package, kept in the user's data folder."""

import os
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from rstyle.datasets.archives import PACKAGE_NAME, unpack_data
from rstyle.datasets.contents import write_index
from rstyle.datasets.index import INDEX_FILE, installed_folder
from rstyle.datasets.sources import is_url
from rstyle.errors import ArgumentError, InputError
from rstyle.runtime.arguments import public

_Package = str | os.PathLike[str]


@public
def install_packages(pkgs: _Package | Sequence[_Package], repos: str | None = "https://cloud.r-project.org") -> None:
    """Fetch the data of R packages, so that `data` can load it.

    Mirrors R's ``utils::install.packages``, but keeps only the files of the package's ``data`` folder, and fetches
    no other package that it depends on. Nothing in the package is run, so data that only R code makes is left out.
    The files go to the user's data folder, or to the one that the environment variable ``RSTYLE_DATA_DIR`` names.
    If anything fails, that package stays as it was. A download past 200 MB is refused, as is an archive that unpacks
    to more than 1 GB.

    Parameters
    ----------
    pkgs : str, path, or list of them
        A package's name, or the path of a source package (``.tar.gz``).
    repos : str or None, optional
        The URL of a CRAN mirror, or of another repository that is laid out like one. With None, only paths are taken.

    Examples
    --------
    >>> from rstyle import data, install_packages
    >>> install_packages("alr4")  # doctest: +SKIP
    >>> heights = data("Heights", package="alr4")  # doctest: +SKIP
    """
    wanted = _as_texts(pkgs)
    names = [package for package in wanted if not package.endswith((".tar.gz", ".tgz"))]
    for name in names:
        if not PACKAGE_NAME.fullmatch(name):
            raise InputError(f"{name!r} is neither the name of an R package nor the path of a .tar.gz file")
    if names and not is_url(repos):
        raise InputError(f"repos must be the URL of a CRAN mirror to fetch {names[0]!r} from, not {repos!r}")
    # Its libraries for the network take long to import, and no other use of data needs them.
    from rstyle.datasets.mirrors import Repository

    repository = Repository(str(repos)) if names else None
    for package in wanted:
        if repository is not None and package in names:
            _install(repository.fetch(package), package)
        else:
            with open(os.path.expanduser(package), "rb") as archive:
                _install(archive, None)


def _as_texts(pkgs: object) -> list[str]:
    given = list(pkgs) if isinstance(pkgs, Iterable) and not isinstance(pkgs, str) else [pkgs]
    paths = [package for package in given if isinstance(package, str | os.PathLike)]
    if len(paths) < len(given):
        raise ArgumentError(f"pkgs must be names of packages or paths, such as 'alr4', not {pkgs!r}")
    return [os.fsdecode(package) for package in paths]


def _install(archive: BinaryIO, expected: str | None) -> None:
    """Unpack into a temporary folder, and move that into place only once it is complete."""
    library = installed_folder()
    library.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=library) as staging:
        fresh = Path(staging, "new")
        fresh.mkdir()
        package = unpack_data(archive, fresh)
        if expected not in (None, package):
            raise InputError(f"the repository's archive for {expected!r} holds the package {package!r}")
        if write_index(fresh) == 0:
            raise InputError(f"the package {package!r} has no data that can be read without R")
        _replace(library / package, fresh, Path(staging, "old"))


def _replace(place: Path, fresh: Path, aside: Path) -> None:
    if place.exists() and not (place / INDEX_FILE).exists():
        raise InputError(f"{place} is in the way, and was not made by install_packages")
    try:
        if place.exists():
            place.rename(aside)
        fresh.rename(place)
    finally:
        if aside.exists() and not place.exists():
            aside.rename(place)
