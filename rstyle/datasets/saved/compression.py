"""The compressions that R saves with, and zip, undone up to a limit."""

import bz2
import gzip
import io
import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable

from rstyle.datasets.saved.tree import FormatError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# A file may unpack to SIZE_LIMIT bytes, or to RATIO_LIMIT times its own size if that is more.
SIZE_LIMIT = 10**9
RATIO_LIMIT = 100

_BLOCK = 2**20


def _open_zip(stored: io.BytesIO) -> io.BufferedIOBase:
    archive = zipfile.ZipFile(stored)
    names = archive.namelist()
    if len(names) != 1:
        raise FormatError(f"it is a zip archive of {len(names)} files, not of one")
    return archive.open(names[0])  # type: ignore[return-value]


_OPENERS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": zstd.open,
    b"PK\x03\x04": _open_zip,
}
# zipfile raises RuntimeError for a password, or for a method of compression that it lacks.
_DAMAGE = (EOFError, OSError, RuntimeError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)


def size_limit(stored: bytes) -> int:
    """The most bytes that a file may unpack to."""
    return max(SIZE_LIMIT, RATIO_LIMIT * len(stored))


def decompressed(stored: bytes) -> memoryview:
    """The content of a file, whose first bytes say how it was compressed, if at all."""
    opener = next((opener for magic, opener in _OPENERS.items() if stored.startswith(magic)), None)
    if opener is None:
        return memoryview(stored)
    limit = size_limit(stored)
    content = bytearray()
    try:
        with opener(io.BytesIO(stored)) as stream:
            while block := stream.read(_BLOCK):
                content += block
                if len(content) > limit:
                    raise FormatError(f"it unpacks to more than {limit:,} bytes; save it again without compression")
    except _DAMAGE as error:
        raise FormatError(f"its compressed data is cut short or damaged ({error})") from None
    return memoryview(content)
