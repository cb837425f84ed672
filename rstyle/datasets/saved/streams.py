"""The numbers and strings of a saved file, in each of R's three layouts: XDR, native binary and ASCII."""

import re
import struct
from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from rstyle.datasets.saved.strings import STRING_TYPE, TYPE_MASK, Decoder, leading_strings
from rstyle.datasets.saved.tree import NA_INTEGER, FormatError
from rstyle.values import NA_REAL

# Fewer strings than this are read faster one by one. More are read through a window that fits the processor's cache.
_SHORT_RUN = 200
_WINDOW = 2**18
_USUAL_STRING_SIZE = 64

_ESCAPE = re.compile(rb"\\([0-3][0-7][0-7]|.)")
_CONTROLS = {b"n": b"\n", b"t": b"\t", b"v": b"\v", b"b": b"\b", b"r": b"\r", b"f": b"\f", b"a": b"\a"}


class Stream(ABC):
    """A position in the content. It counts bytes in a binary file, and words in an ASCII one."""

    def __init__(self, size: int, integer_size: int) -> None:
        self.decoder = Decoder()
        self._position = 0
        self._size = size
        self._integer_size = integer_size

    @abstractmethod
    def integer(self) -> int: ...

    @abstractmethod
    def numbers(self, count: int, dtype: type[np.generic]) -> np.ndarray:
        """A new array of int32, float64 or uint8."""

    @abstractmethod
    def string_bytes(self, length: int) -> bytes: ...

    def length(self) -> int:
        """The length of a vector. One past 2^31 - 1 is written as -1 and then its two halves."""
        length = self.integer()
        if length == -1:
            length = self.integer() << 32 | self.integer() & 0xFFFFFFFF
        self._require(length)
        return length

    def require_items(self, count: int) -> None:
        """Refuse a count of objects that the rest of the file cannot hold, since each takes an integer at least."""
        self._require(count * self._integer_size)

    def string(self, flags: int) -> str | None:
        if flags & TYPE_MASK != STRING_TYPE:
            raise FormatError("it is damaged: a string is missing where one belongs")
        length = self.integer()
        return None if length == -1 else self.decoder.decode(self.string_bytes(length), flags)

    def strings(self, count: int) -> np.ndarray:
        self.require_items(2 * count)
        return np.array([self.string(self.integer()) for _ in range(count)], dtype=object)

    def _require(self, size: int) -> None:
        if not 0 <= size <= self._size - self._position:
            raise FormatError("it is cut short or damaged: it states a length that the file cannot hold")

    def _advance(self, size: int) -> slice:
        self._require(size)
        self._position += size
        return slice(self._position - size, self._position)


class BinaryStream(Stream):
    def __init__(self, content: memoryview, byte_order: str) -> None:
        super().__init__(len(content), integer_size=4)
        self._content = content
        self._byte_order = byte_order
        self._unpack_integer = struct.Struct(f"{byte_order}i").unpack_from

    def integer(self) -> int:
        try:
            (value,) = self._unpack_integer(self._content, self._position)
        except struct.error:
            raise FormatError("it is cut short") from None
        self._position += 4
        return value

    def numbers(self, count: int, dtype: type[np.generic]) -> np.ndarray:
        stored = np.dtype(dtype).newbyteorder(">" if self._byte_order == ">" else "<")
        return np.frombuffer(self._content[self._advance(count * stored.itemsize)], stored).astype(dtype)

    def string_bytes(self, length: int) -> bytes:
        return self._content[self._advance(length)].tobytes()

    def strings(self, count: int) -> np.ndarray:
        if count < _SHORT_RUN:
            return super().strings(count)
        self.require_items(2 * count)
        parts = []
        left = count
        while left:
            window = self._content[self._position : self._position + min(_WINDOW, _USUAL_STRING_SIZE * left)]
            run = leading_strings(window, left, self._byte_order, self.decoder)
            if run is not None:
                self._advance(run.size)
                parts.append(run.texts)
                left -= len(run.texts)
            # Very long or unusual strings give short runs. Reading some one by one then keeps the time linear.
            if run is None or len(run.texts) < _SHORT_RUN:
                parts.append(super().strings(min(left, _SHORT_RUN)))
                left -= len(parts[-1])
        return np.concatenate(parts)


class AsciiStream(Stream):
    """Each number or string is one word, because R escapes the white space inside strings."""

    def __init__(self, content: memoryview) -> None:
        self._words = content.tobytes().split()
        super().__init__(len(self._words), integer_size=1)

    def integer(self) -> int:
        (word,) = self._words[self._advance(1)]
        try:
            value = _integer_from(word)
        except ValueError:
            value = None
        if value is None or not NA_INTEGER <= value < -NA_INTEGER:
            raise FormatError(f"it is damaged: {word[:20]!r} is not an integer")
        return value

    def numbers(self, count: int, dtype: type[np.generic]) -> np.ndarray:
        words = self._words[self._advance(count)]
        convert = _NUMBER_READERS[dtype]
        try:
            return np.array(list(map(convert, words)), dtype)
        except (ValueError, OverflowError):
            raise FormatError("it is damaged: a vector holds something other than its numbers") from None

    def string_bytes(self, length: int) -> bytes:
        if length == 0:
            return b""
        (word,) = self._words[self._advance(1)]
        content = _ESCAPE.sub(_unescaped, word)
        if len(content) != length:
            raise FormatError("it is cut short or damaged: a string does not have its stated length")
        return content


def _integer_from(word: bytes) -> int:
    return NA_INTEGER if word == b"NA" else int(word)


def _double_from(word: bytes) -> float:
    if word == b"NA":
        return NA_REAL
    # With ascii = NA, R writes doubles exactly, in hexadecimal.
    return float.fromhex(word.decode("ascii")) if b"x" in word else float(word)


def _byte_from(word: bytes) -> int:
    return int(word, 16)


_NUMBER_READERS: dict[type[np.generic], Callable[[bytes], float]] = {
    np.float64: _double_from,
    np.int32: _integer_from,
    np.uint8: _byte_from,
}


def _unescaped(match: re.Match[bytes]) -> bytes:
    code = match[1]
    return bytes([int(code, 8)]) if len(code) == 3 else _CONTROLS.get(code, code)


def open_stream(content: memoryview) -> Stream:
    """The stream that the first line of ``content`` announces, placed after that line."""
    layout = content[:2].tobytes()
    if layout == b"X\n":
        return BinaryStream(content[2:], ">")
    if layout == b"B\n":
        # The version comes first. It is a small number, so it shows the byte order of the machine that wrote it.
        return BinaryStream(content[2:], ">" if content[2:3] == b"\0" else "<")
    if layout in (b"A\n", b"A\r"):
        return AsciiStream(content[2:])
    raise FormatError("it does not begin as such a file does")
