"""Fetching a source package from a repository that is laid out as CRAN is.

``src/contrib/PACKAGES`` has a paragraph of "Field: value" lines for each package, and beside it is
``<Package>_<Version>.tar.gz``, unless the fields ``Path`` or ``File`` say otherwise.
"""

import hashlib
import io
import re
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.parse import quote

from rstyle.datasets.saved.compression import decompressed
from rstyle.datasets.saved.tree import FormatError
from rstyle.datasets.sources import open_source
from rstyle.errors import InputError, suggestion
from rstyle.runtime.progress import progress

DOWNLOAD_LIMIT = 200 * 10**6

_BLOCK = 2**16
_FIELD = re.compile(r"^(\w+):[ \t]*(\S+)", re.MULTILINE)


class Repository:
    def __init__(self, url: str) -> None:
        self._url = url
        self._folder = f"{url.rstrip('/')}/src/contrib/"
        self._listed = _newest(self._package_list())

    def _package_list(self) -> str:
        for name in ("PACKAGES.gz", "PACKAGES"):
            try:
                return str(decompressed(_download(self._folder + name, "Listing packages")), "latin-1")
            except FileNotFoundError:
                continue
            except FormatError as error:
                raise InputError(f"{self._folder}{name} cannot be read: {error}") from None
        raise InputError(f"{self._url} is no repository of R packages: it has no src/contrib/PACKAGES")

    def fetch(self, package: str) -> io.BytesIO:
        """The package's ``.tar.gz``."""
        if package not in self._listed:
            raise InputError(f"{self._url} has no package {package!r}{suggestion(package, self._listed)}")
        fields = self._listed[package]
        file = fields.get("File", f"{package}_{fields['Version']}.tar.gz")
        url = self._folder + quote(f"{fields['Path']}/{file}" if "Path" in fields else file)
        archive = _download(url, package)
        digest = hashlib.md5(archive, usedforsecurity=False).hexdigest()
        if fields.get("MD5sum", digest).lower() != digest:
            raise ConnectionError(f"{url} does not match the repository's checksum; try again, or another mirror")
        return io.BytesIO(archive)


def _newest(listing: str) -> dict[str, dict[str, str]]:
    """The fields of each package's newest version. An entry with a ``Path`` is for another R, and is a last resort."""
    paragraphs = (dict(_FIELD.findall(text)) for text in re.split(r"\n[ \t\r]*\n", listing))
    complete = [fields for fields in paragraphs if "Package" in fields and "Version" in fields]

    def rank(fields: dict[str, str]) -> tuple[bool, list[int]]:
        return "Path" not in fields, list(map(int, re.findall(r"[0-9]{1,18}", fields["Version"])))

    return {fields["Package"]: fields for fields in sorted(complete, key=rank)}


def _download(url: str, label: str) -> bytes:
    """The file's bytes, with a progress bar under that label."""
    too_large = InputError(f"{url} is larger than the limit of {DOWNLOAD_LIMIT:,} bytes")
    content = bytearray()
    try:
        with open_source(url) as response:
            stated = getattr(response, "headers", {}).get("Content-Length", "")
            size = int(stated) if stated.isdecimal() else None
            if size is not None and size > DOWNLOAD_LIMIT:
                raise too_large
            with progress(size or DOWNLOAD_LIMIT, label) as bar:
                while block := response.read(_BLOCK):
                    content += block
                    bar.advance(len(block))
                    if len(content) > DOWNLOAD_LIMIT:
                        raise too_large
    except (OSError, HTTPException) as error:
        if _is_absent(error):
            raise FileNotFoundError(f"there is no {url}") from None
        raise ConnectionError(f"{url} could not be fetched: {error}") from None
    if size is not None and len(content) < size:
        raise ConnectionError(f"the transfer of {url} broke off after {len(content):,} of {size:,} bytes")
    return bytes(content)


def _is_absent(error: Exception) -> bool:
    if isinstance(error, HTTPError):
        error.close()
        return error.code == 404
    return isinstance(error, URLError) and isinstance(error.reason, FileNotFoundError)
