"""The bytes of a file that the user named, by its path or its URL."""

import os
import re
from pathlib import Path
from typing import BinaryIO

# A server that says nothing for this many seconds is given up on.
TIMEOUT = 60

_URL = re.compile(r"(https?|ftp|file)://", re.IGNORECASE)


def is_url(file: object) -> bool:
    return isinstance(file, str) and _URL.match(file) is not None


def open_source(file: str | os.PathLike[str]) -> BinaryIO:
    if not is_url(file):
        return Path(os.path.expanduser(file)).open("rb")
    from urllib.request import urlopen

    response: BinaryIO = urlopen(str(file), timeout=TIMEOUT)
    return response
