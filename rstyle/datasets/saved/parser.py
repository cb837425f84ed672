"""From the bytes of a saved file to a tree of R objects. Nothing in the file is ever run.

Each object begins with a word of flags: its type in the lowest byte, and then bits that say whether it has attributes
and a tag. What follows depends on the type.
"""

import re
from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from rstyle.datasets.saved.compact_forms import Expander
from rstyle.datasets.saved.compression import decompressed, size_limit
from rstyle.datasets.saved.streams import Stream, open_stream
from rstyle.datasets.saved.strings import STRING_TYPE
from rstyle.datasets.saved.tree import Closure, Container, Environment, FormatError, Promise, RObject, Symbol, Vector

# A formula nests once for each term, so a saved fit can be thousands of levels deep.
DEPTH_LIMIT = 20_000

_HAS_ATTRIBUTES, _HAS_TAG = 1 << 9, 1 << 10

_SYMBOL, _CLOSURE, _ENVIRONMENT, _PROMISE, _COMPLEX, _CHARACTER = 1, 3, 4, 5, 15, 16
_BYTECODE, _POINTER, _WEAK_REFERENCE, _S4, _COMPACT = 21, 22, 23, 25, 238
_MISSING_ARGUMENT, _UNBOUND, _NULL, _REFERENCE = 251, 252, 254, 255
_NUMBERS: dict[int, tuple[str, type[np.generic]]] = {
    10: ("logical", np.int32),
    13: ("integer", np.int32),
    14: ("double", np.float64),
    24: ("raw", np.uint8),
}
_LISTS = {19: "list", 20: "expression"}
_PAIRLISTS = {2: "pairlist", 6: "language", 17: "..."}
_PRIMITIVES = {7: "special", 8: "builtin"}
_FIXED_ENVIRONMENTS = {241: "base", 242: "R_EmptyEnv", 250: "namespace:base", 253: "R_GlobalEnv"}
_NAMED_ENVIRONMENTS = {247: "", 248: "", 249: "namespace:"}
# Among the constants of bytecode, these stand before the cells of calls, which may be shared.
_PLAIN_CELLS, _CELLS_WITH_ATTRIBUTES, _REPEATED_CELL, _SHARED_CELL = (2, 6), (239, 240), 243, 244

_WORKSPACE_LINE = re.compile(rb"RD[ABX](\d)\r?\n")

# A step reads one object that holds others. It yields the flags of each part in turn, and is sent the part itself.
Step = Generator[int, RObject | None, RObject | None]


@dataclass(frozen=True)
class SavedFile:
    """A file's object. In a workspace, which is what ``save`` writes, it is a pairlist of the variables."""

    root: RObject | None
    is_workspace: bool
    guessed_text: str | None  # The first string that was read as Latin-1 because it had no valid encoding.


def parse(stored: bytes) -> SavedFile:
    """Read the bytes of a file from ``save`` or ``saveRDS``, or raise ``FormatError``."""
    content = decompressed(stored)
    workspace = _WORKSPACE_LINE.match(content[:6].tobytes())
    if workspace:
        _check_version(int(workspace[1]))
    stream = open_stream(content[workspace.end() :] if workspace else content)
    version = stream.integer()
    _check_version(version)
    stream.numbers(2, np.int32)  # The R that wrote the file, and the oldest that can read it.
    if version == 3:
        stream.decoder.set_native(stream.string_bytes(stream.integer()).decode("ascii", "replace"))
    root = _Parser(stream, Expander(size_limit(stored))).read()
    if workspace:
        tagged_items(root)  # Refuses anything but named variables.
    return SavedFile(root, workspace is not None, stream.decoder.guessed)


def _check_version(version: int) -> None:
    if version not in (2, 3):
        raise FormatError(f"it is in version {version} of R's format; save it again with version = 2 or 3")


class _Parser:
    def __init__(self, stream: Stream, expander: Expander) -> None:
        self._stream = stream
        self._expander = expander
        # Symbols, environments and pointers are written once, and after that by their place in this list.
        self._shared: list[RObject] = []

    def read(self) -> RObject | None:
        """Run the steps on a stack of our own, because Python's would overflow on a long formula."""
        steps = [self._object(self._stream.integer())]
        part: RObject | None = None
        while steps:
            try:
                flags = steps[-1].send(part)
            except StopIteration as finished:
                steps.pop()
                part = finished.value
                continue
            if len(steps) > DEPTH_LIMIT:
                raise FormatError(f"its objects are nested more than {DEPTH_LIMIT:,} deep")
            steps.append(self._object(flags))
            part = None
        return part

    def _object(self, flags: int) -> Step:
        code, stream = flags & 0xFF, self._stream
        if code == _NULL:
            return None
        if code == _REFERENCE:
            return self._reference(flags)
        if code in _PAIRLISTS:
            return (yield from self._pairlist(flags))
        if code in (_CLOSURE, _PROMISE):
            return (yield from self._closure_or_promise(flags))
        if code == _ENVIRONMENT:
            return (yield from self._environment())

        result: RObject
        if code in _LISTS:
            result = Container(_LISTS[code], (yield from self._parts(stream.length())))
        elif code == _COMPACT:
            description, state, attributes = yield from self._parts(3)
            result = self._expander.expand(description, state)
            result.attributes = tagged_items(attributes)
            return result
        elif code == _BYTECODE:
            result = RObject("bytecode")
            yield from self._skip_bytecode()
        elif code == _POINTER:
            result = self._share(RObject("externalptr"))
            yield from self._parts(2)
        else:
            result = self._leaf(flags)
        if flags & _HAS_ATTRIBUTES:
            result.attributes = tagged_items((yield stream.integer()))
        return result

    def _leaf(self, flags: int) -> RObject:
        """An object that holds no others, apart from its attributes."""
        code, stream = flags & 0xFF, self._stream
        if code in _NUMBERS:
            name, dtype = _NUMBERS[code]
            return Vector(name, stream.numbers(stream.length(), dtype))
        if code == _CHARACTER:
            return Vector("character", stream.strings(stream.length()))
        if code == _SYMBOL:
            return self._share(Symbol("symbol", stream.string(stream.integer()) or ""))
        if code == _COMPLEX:
            return Vector("complex", stream.numbers(2 * stream.length(), np.float64).view(np.complex128))
        if code == STRING_TYPE:
            return Vector("character", np.array([stream.string(flags)], dtype=object))
        if code in _PRIMITIVES:
            return Symbol(_PRIMITIVES[code], stream.string_bytes(stream.integer()).decode("ascii", "replace"))
        if code in _FIXED_ENVIRONMENTS:
            return Environment("environment", _FIXED_ENVIRONMENTS[code])
        if code in _NAMED_ENVIRONMENTS:
            stream.integer()  # Always zero.
            words = stream.strings(stream.length())
            return self._share(Environment("environment", _NAMED_ENVIRONMENTS[code] + "".join(map(str, words[:1]))))
        if code == _MISSING_ARGUMENT:
            return Symbol("symbol", "")
        if code == _UNBOUND:
            return RObject("unbound")
        if code == _WEAK_REFERENCE:
            return self._share(RObject("weakref"))
        if code == _S4:
            return RObject("S4")
        raise FormatError(f"it is damaged: R has no object of type {code}")

    def _share(self, value: RObject) -> RObject:
        self._shared.append(value)
        return value

    def _reference(self, flags: int) -> RObject:
        place = flags >> 8 or self._stream.integer()
        if not 1 <= place <= len(self._shared):
            raise FormatError("it is damaged: it refers to an object that it does not hold")
        return self._shared[place - 1]

    def _parts(self, count: int) -> Generator[int, RObject | None, list[RObject | None]]:
        self._stream.require_items(count)
        parts = []
        for _ in range(count):
            parts.append((yield self._stream.integer()))
        return parts

    def _cell(self, flags: int) -> Generator[int, RObject | None, tuple[RObject | None, ...]]:
        """The attributes, the tag and the item of one cell of a pairlist."""
        attributes = (yield self._stream.integer()) if flags & _HAS_ATTRIBUTES else None
        tag = (yield self._stream.integer()) if flags & _HAS_TAG else None
        return attributes, tag, (yield self._stream.integer())

    def _pairlist(self, flags: int) -> Step:
        result = Container(_PAIRLISTS[flags & 0xFF], [])
        tags = []
        while flags & 0xFF in _PAIRLISTS:
            attributes, tag, item = yield from self._cell(flags)
            if not result.items:
                result.attributes = tagged_items(attributes)
            tags.append(tag.name if isinstance(tag, Symbol) else "")
            result.items.append(item)
            flags = self._stream.integer()
        # The state of a compact form ends in an object, where other pairlists end in NULL.
        if flags & 0xFF != _NULL:
            result.items.append((yield flags))
            tags.append("")
        if any(tags):
            result.attributes["names"] = Vector("character", np.array(tags, dtype=object))
        return result

    def _closure_or_promise(self, flags: int) -> Step:
        attributes, environment, first = yield from self._cell(flags)
        second = yield self._stream.integer()
        if flags & 0xFF == _PROMISE:
            return Promise("promise", environment, first, second)
        return Closure("closure", environment, first, second, attributes=tagged_items(attributes))

    def _environment(self) -> Step:
        result = Environment("environment")
        self._share(result)
        self._stream.integer()  # Whether it is locked.
        result.parent, frame, hash_table, attributes = yield from self._parts(4)
        for chain in [frame, *(hash_table.items if isinstance(hash_table, Container) else [])]:
            result.variables |= tagged_items(chain)
        result.attributes = tagged_items(attributes)
        return result

    def _skip_bytecode(self) -> Generator[int, RObject | None, None]:
        """Pass over compiled code. Its constants must still be read, since later objects refer to their symbols."""
        stream = self._stream
        stream.integer()  # The number of shared cells.
        kind = _BYTECODE
        # Every constant, and each half of a cell, is an integer for its kind and then the content.
        pending = 0
        while True:
            if kind == _SHARED_CELL:
                stream.integer()
                kind = stream.integer()
            if kind == _BYTECODE:
                yield stream.integer()  # The instructions.
                pending += stream.length()
            elif kind == _REPEATED_CELL:
                stream.integer()
            elif kind in _PLAIN_CELLS or kind in _CELLS_WITH_ATTRIBUTES:
                yield from self._parts(1 if kind in _PLAIN_CELLS else 2)  # Any attributes, and the tag.
                pending += 2
            else:
                yield stream.integer()
            if not pending:
                return
            pending -= 1
            kind = stream.integer()


def tagged_items(pairlist: RObject | None) -> dict[str, RObject | None]:
    """The items of a pairlist by their tags, which is how R stores attributes and variables."""
    if pairlist is None:
        return {}
    tags = pairlist.text_attribute("names")
    if not (isinstance(pairlist, Container) and pairlist.type == "pairlist" and len(tags) == len(pairlist.items)):
        raise FormatError("it is damaged: a list of attributes or variables has no names")
    return {str(tag): item for tag, item in zip(tags, pairlist.items, strict=True)}
