"""Reading a chunk's options, which knitr takes as R and Quarto as YAML. None of them is ever evaluated."""

from __future__ import annotations

import re
from typing import TypeAlias

import yaml

from rstyle.errors import InputError
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import Node, walk
from rstyle.syntax.scripts import parse_script

Options: TypeAlias = dict[str, object]

UNKNOWN = object()
"""The value of an option that only R could work out."""
_UNREADABLE: Options = {"eval": UNKNOWN}
_SETTER = re.compile(r"`?(knitr::)?opts_chunk`?\$set")
_TRUTHS = {"TRUE": True, "T": True, "FALSE": False, "F": False}


class _Loader(yaml.SafeLoader):
    """Takes a tag such as ``!expr`` or ``!r`` for an unknown value."""


_Loader.add_multi_constructor("!", lambda loader, tag, node: UNKNOWN)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)


def from_yaml(text: str) -> Options:
    try:
        found = yaml.load(text, _Loader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise InputError(f"the document's YAML cannot be read: {error}") from None
    return {str(name).replace("-", "."): value for name, value in found.items()} if isinstance(found, dict) else {}


def of_document(settings: Options) -> Options:
    """What the front matter says of every chunk."""
    knitr = settings.get("knitr")
    sections = [settings.get("execute"), knitr.get("opts_chunk") if isinstance(knitr, dict) else None]
    return {name: value for section in sections if isinstance(section, dict) for name, value in section.items()}


def from_header(header: str) -> Options:
    """The options in ``{r label, eval = FALSE}``. The label comes first, and need not be valid R."""
    header = header.strip(" ,")
    label, _, rest = header.partition(",")
    if "=" in label:
        label, rest = "", header
    try:
        statements = parse_script(f"list({rest.strip(' ,')}\n)").statements
    except InputError:
        return _UNREADABLE
    return {"label": label.strip()} | _named_values(statements[0])


def from_comments(lines: list[str]) -> Options:
    """The options in the lines that open a chunk with ``#|``."""
    text = "\n".join(line.removeprefix("#|").removeprefix(" ") for line in lines)
    if re.match(r"[\w.]+\s*=", text):
        return from_header(text.replace("\n", " "))
    return from_yaml(text) if text else {}


def set_by(code: str) -> Options:
    """What a chunk's calls of ``opts_chunk$set`` say of the later ones."""
    options: Options = {}
    if "opts_chunk" not in code:
        return options
    try:
        statements = parse_script(code).statements
    except InputError:
        # Porting the chunk reports the fault, with its line.
        return options
    for statement in statements:
        for node in walk(statement):
            if node.kind == "apply" and _SETTER.fullmatch(deparse(node.children[0])):
                found = _named_values(node)
                # Inside an if or a function, the call may or may not be made.
                options |= found if node is statement else dict.fromkeys(found, UNKNOWN)
    return options


def _named_values(call: Node) -> Options:
    pairs = zip(call.names, call.children, strict=False)
    return {name: _value(child) for name, child in pairs if name}


def _value(node: Node) -> object:
    return node.value if node.kind == "text" else _TRUTHS.get(deparse(node), UNKNOWN)
