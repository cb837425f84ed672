"""A document as JSON text, with a checksum."""

from __future__ import annotations

import hashlib
import json

import msgspec

from rstyle.errors import InputError
from rstyle.storage import schema
from rstyle.storage.checks import require


class NewerFormat(InputError):
    """The file may be sound, but this release cannot tell."""


def document_text(document: schema.Document) -> str:
    # The level that stands for missing values is a kind of string.
    fields = msgspec.to_builtins(document, enc_hook=str)
    return _laid_out(fields | {"sha256": checksum(json.dumps(fields))}, "") + "\n"


def _laid_out(item: object, indent: str) -> str:
    """JSON with a line for each field, and with each list of numbers or labels on one line."""
    inner = indent + "  "
    if isinstance(item, dict) and any(isinstance(part, dict | list) for part in item.values()):
        lines = [f"{inner}{_laid_out(key, '')}: {_laid_out(part, inner)}" for key, part in item.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(item, list) and item and isinstance(item[0], dict | list):
        return "[\n" + ",\n".join(inner + _laid_out(part, inner) for part in item) + f"\n{indent}]"
    return json.dumps(item, ensure_ascii=False)


def checksum(text: str | bytes) -> str:
    """It is of the content, so it survives other spacing, another order of the fields, and 1 for 1.0."""
    fields = json.loads(text, parse_int=float)
    fields.pop("sha256", None)
    return hashlib.sha256(json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def read_document(text: bytes) -> schema.Document:
    """The document, if it has the format's fields and types and is as it was written."""
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not JSON, or is cut short ({error})") from None
    require(isinstance(fields, dict) and fields.get("format") == schema.FORMAT, "save_model did not write it")
    version = fields.get("format_version")
    if isinstance(version, int) and version > schema.VERSION:
        raise NewerFormat(f"its format, version {version}, is newer than version {schema.VERSION}; upgrade rstyle")
    require(version == schema.VERSION, "it has no valid format_version")
    expected = fields.pop("sha256", None)
    try:
        document = msgspec.convert(fields, schema.Document)
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(str(error)) from None
    require(expected == checksum(text), "its content does not match its checksum, so it was changed after it was saved")
    return document
