"""Text for a terminal that cannot show every character, written as R writes it there."""

import re
import sys

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_PLAIN_QUOTES = {"‘": "'", "’": "'", "“": '"', "”": '"'}


def printable(text: str) -> str:
    """The text with plain quotes, or codes such as ``<U+4E2D>``, for what standard output cannot encode."""
    if text.isascii():
        return text
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if _encodes(text, encoding):
        return text
    return _BEYOND_ASCII.sub(lambda found: _stand_in(found[0], encoding), text)


def _stand_in(character: str, encoding: str) -> str:
    if _encodes(character, encoding):
        return character
    code = ord(character)
    digits = 4 if code <= 0xFFFF else 8
    return _PLAIN_QUOTES.get(character, f"<U+{code:0{digits}X}>")


def _encodes(text: str, encoding: str) -> bool:
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return False
    return True
