"""R's strings: the encoding that each one declares, and a quick way through a long run of them."""

import codecs
from dataclasses import dataclass

import numpy as np

# A string is stored as a word of flags, a word of length (-1 for NA) and its bytes.
STRING_TYPE = 9
# The type, and the bit for attributes, which no string has. Old versions of R set the other bits freely.
TYPE_MASK = 0x2FF
_HEADER_SIZE = 8
_LATIN1_MARK, _UTF8_MARK, _ASCII_MARK = 1 << 14, 1 << 15, 1 << 18

# R reads "latin1" as Windows does, with the euro sign and curly quotes. The five bytes that Windows omits stay as is.
_LATIN1_TABLE = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))


class Decoder:
    """Turns the bytes of strings into text. ``guessed`` is the first string whose encoding had to be assumed."""

    def __init__(self) -> None:
        self.native = "utf-8"
        self.guessed: str | None = None

    def set_native(self, name: str) -> None:
        """Take note of the writer's own encoding, which is that of the strings without a mark."""
        try:
            b"a".decode(name)
        except (LookupError, ValueError):
            return
        # In the C locale, R passes on the bytes that it was given, and those are most often UTF-8.
        if codecs.lookup(name).name != "ascii":
            self.native = codecs.lookup(name).name

    def decode(self, content: bytes, flags: int) -> str:
        if content.isascii():
            return content.decode("ascii")
        if flags & _LATIN1_MARK:
            return _from_latin1(content)
        try:
            return content.decode("utf-8" if flags & _UTF8_MARK else self.native)
        except UnicodeError:
            text = _from_latin1(content)
            self.guessed = self.guessed or text
            return text

    def decode_joined(self, joined: bytes, flags: np.ndarray) -> list[str]:
        """Decode strings that have a zero byte between them, in one call where they share an encoding."""
        marks = flags[flags & _ASCII_MARK == 0]
        if np.all(marks & _LATIN1_MARK):
            return _from_latin1(joined).split("\0")
        if np.all(marks & _UTF8_MARK) or (self.native == "utf-8" and not np.any(marks & _LATIN1_MARK)):
            try:
                return joined.decode("utf-8").split("\0")
            except UnicodeError:
                pass
        return list(map(self.decode, joined.split(b"\0"), flags.tolist()))


def _from_latin1(content: bytes) -> str:
    return codecs.charmap_decode(content, "strict", _LATIN1_TABLE)[0]  # type: ignore[arg-type]


@dataclass(frozen=True)
class Run:
    """Strings that follow one another in a binary file, and the number of bytes that they take."""

    texts: np.ndarray
    size: int


def leading_strings(window: memoryview, most: int, byte_order: str, decoder: Decoder) -> Run | None:
    """Up to ``most`` whole strings from the start of ``window``, found without a loop over them.

    Every place that looks like a header is a candidate. Candidates are accepted only as far as each string ends where
    the next begins, so text that imitates a header costs time, never correctness.
    """
    content = np.frombuffer(window, np.uint8)
    if len(content) < _HEADER_SIZE:
        return None
    word_at = np.ndarray(len(content) - 3, f"{byte_order}i4", window, strides=(1,))
    type_byte = 3 if byte_order == ">" else 0
    starts = np.flatnonzero(content[type_byte : type_byte + len(content) - _HEADER_SIZE + 1] == STRING_TYPE)
    flags = word_at[starts].astype(np.int64)
    lengths = word_at[starts + 4].astype(np.int64)
    ends = starts + _HEADER_SIZE + np.maximum(lengths, 0)
    plausible = (flags & TYPE_MASK == STRING_TYPE) & (flags >> 24 == 0) & (lengths >= -1) & (ends <= len(content))
    kept = np.flatnonzero(plausible)[:most]
    follows = starts[kept] == np.append(0, ends[kept])[:-1]
    if not follows.all():
        kept = kept[: np.argmin(follows)]
    if len(kept) == 0:
        return None

    size = int(ends[kept[-1]])
    joined = _without_headers(content[:size], starts[kept])
    if joined.count(0) != len(kept) - 1:
        return None
    missing = lengths[kept] == -1
    decoded = decoder.decode_joined(joined, np.where(missing, _ASCII_MARK, flags[kept]))
    texts = np.fromiter(decoded, object, len(kept))
    texts[missing] = None
    return Run(texts, size)


def _without_headers(content: np.ndarray, starts: np.ndarray) -> bytes:
    """The strings' bytes with a zero between each two. R allows no zero byte inside a string."""
    content = content.copy()
    content[starts] = 0
    keep = np.ones(len(content), bool)
    for offset in range(1, _HEADER_SIZE):
        keep[starts + offset] = False
    return content[keep][1:].tobytes()
