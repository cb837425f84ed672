"""Taking the data files out of an R source package. Only plain file names are used, never the archive's paths."""

import gzip
import re
import shutil
import tarfile
import zlib
from pathlib import Path
from typing import BinaryIO

from rstyle.datasets.contents import is_data_file
from rstyle.errors import InputError, listing, warn

UNPACKED_LIMIT = 10**9
MEMBER_LIMIT = 100_000

PACKAGE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9.]{0,98}[A-Za-z0-9]")
_DESCRIPTION = re.compile(rf"(?:\./)?({PACKAGE_NAME.pattern})/DESCRIPTION")
_IN_DATA = re.compile(rf"(?:\./)?({PACKAGE_NAME.pattern})/data/([^/]+)")
# A name that is an ordinary file on every system. On Windows, "con.txt" and the like are devices.
_SAFE_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d) *\.)\w[\w .+-]{0,200}", re.ASCII | re.IGNORECASE)


class _Unpacking(gzip.GzipFile):
    """Stops at the limit, whatever sizes the archive claims for its members."""

    def read(self, size: int | None = -1) -> bytes:
        block = super().read(size)
        if self.tell() > UNPACKED_LIMIT:
            raise InputError(f"the archive unpacks to more than the limit of {UNPACKED_LIMIT:,} bytes")
        return block


def unpack_data(archive: BinaryIO, folder: Path) -> str:
    """Write the package's data files to the folder, and give the package's name."""
    try:
        with _Unpacking(fileobj=archive, mode="rb") as stream:
            with tarfile.open(fileobj=stream, mode="r|") as members:
                package = _unpack_members(members, folder)
            # The checksum comes last.
            while stream.read(2**20):
                pass
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"the archive is no .tar.gz file, or is cut short or damaged ({error})") from None
    return package


def _unpack_members(members: tarfile.TarFile, folder: Path) -> str:
    described, holders, left_out = set(), set(), []
    for count, member in enumerate(members, start=1):
        if count > MEMBER_LIMIT:
            raise InputError(f"the archive has more than the limit of {MEMBER_LIMIT:,} files")
        if description := _DESCRIPTION.fullmatch(member.name):
            described.add(description[1])
        if not (place := _IN_DATA.fullmatch(member.name)):
            continue
        package, name = place.groups()
        holders.add(package)
        # Links could lead anywhere, and a sparse file can claim any size.
        if is_data_file(name) and _SAFE_NAME.fullmatch(name) and member.isreg() and not member.issparse():
            content = members.extractfile(member)
            assert content is not None
            with (folder / name).open("wb") as file:
                shutil.copyfileobj(content, file)
        elif is_data_file(name) or name.endswith((".R", ".r")):
            left_out.append(name)
    if len(described) != 1 or not holders <= described:
        raise InputError("the archive is no R source package, which is one folder with a DESCRIPTION file")
    if left_out:
        warn(f"left out, as R code, links or files with unsafe names: {listing(left_out)}")
    return described.pop()
