"""What a lean kernel sees of a named tuple: its address.

numba hands a tuple of arrays from function to function as hundreds of separate numbers. A `Reference` is one pointer,
and reads a field where it is used. A field may also be a constant of the type, so that a kernel is compiled for that
value alone.
"""

from collections.abc import Mapping

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.datamodel import DataModelManager
from numba.core.pythonapi import _UnboxContext
from numba.core.typing.templates import AttributeTemplate
from numba.extending import NativeValue, infer_getattr, lower_getattr_generic, models, register_model, unbox

from rstyle.runtime.lean.spans import Span, new_span

_NamedTuple = types.NamedTuple | types.NamedUniTuple
_DATA, _SHAPE = 4, 5  # the places of these members in numba's array


class Reference(types.Type):
    """The address of a named tuple, which lasts as long as the call from Python."""

    def __init__(self, target: _NamedTuple, constants: Mapping[str, int]) -> None:
        self.target = target
        self.constants = {name: value for name, value in constants.items() if name in target.fields}
        super().__init__(f"&{target.name}{self.constants}")

    @property
    def mangling_args(self) -> tuple[str, tuple[int, ...]]:
        # Spelling out the fields would put kilobytes into the name of every function.
        return self.target.instance_class.__name__, tuple(map(int, self.constants.values()))

    def field(self, name: str) -> types.Type:
        """The type that a kernel sees."""
        return _lean_type(self.target[self.target.fields.index(name)], {})


def type_of(argument: object, constants: Mapping[str, int]) -> types.Type:
    """The type of an argument of a lean kernel. The fields that `constants` names are fixed at those values."""
    return _lean_type(numba.typeof(argument), constants)


def _lean_type(kind: types.Type, constants: Mapping[str, int]) -> types.Type:
    if isinstance(kind, _NamedTuple):
        return Reference(kind, constants)
    if isinstance(kind, types.Array):
        if kind.layout != "C" or kind.ndim not in (1, 2):
            raise TypeError(f"a lean kernel cannot take {kind}")
        return Span(kind.dtype, kind.ndim)
    return kind


@register_model(Reference)
class _ReferenceModel(models.PrimitiveModel):
    def __init__(self, manager: DataModelManager, reference: Reference) -> None:
        super().__init__(manager, reference, manager[reference.target].get_value_type().as_pointer())


@unbox(Reference)
def _unbox_reference(reference: Reference, value: ir.Value, context: _UnboxContext) -> NativeValue:
    address = cgutils.alloca_once(context.builder, context.context.get_value_type(reference.target))
    _unpack(reference.target, value, address, context)
    return NativeValue(address)


@unbox(Span)
def _unbox_span(span: Span, value: ir.Value, context: _UnboxContext) -> NativeValue:
    array = types.Array(span.dtype, span.ndim, "C")
    address = cgutils.alloca_once(context.builder, context.context.get_value_type(array))
    _unpack(array, value, address, context)
    return NativeValue(_span_at(context.builder, address, span.ndim, lasting=False))


def _unpack(kind: types.Type, value: ir.Value, address: ir.Value, context: _UnboxContext) -> None:
    """Write a Python object out at an address. Nothing can fail, since the kernel was chosen by these very types."""
    builder = context.builder
    if isinstance(kind, _NamedTuple):
        for place, field in enumerate(kind):
            item = context.pyapi.tuple_getitem(value, place)
            _unpack(field, item, cgutils.gep_inbounds(builder, address, 0, place), context)
    elif isinstance(kind, types.Array):
        context.pyapi.numba_array_adaptor(value, builder.bitcast(address, cgutils.voidptr_t))
    else:
        native = context.unbox(kind, value)
        builder.store(native.value, address)
        if native.cleanup:  # a record's buffer, whose memory the tuple keeps alive
            native.cleanup()


@infer_getattr
class _Fields(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> types.Type | None:  # type: ignore[override]
        return reference.field(name) if name in reference.target.fields else None


@lower_getattr_generic(Reference)
def _read_field(
    context: BaseContext, builder: ir.IRBuilder, reference: Reference, start: ir.Value, name: str
) -> ir.Value:
    address, kind = cgutils.gep_inbounds(builder, start, 0, reference.target.fields.index(name)), reference.field(name)
    if isinstance(kind, Span):
        return _span_at(builder, address, kind.ndim, lasting=True)
    return address if isinstance(kind, Reference) else _load(builder, address, lasting=True)


def _span_at(builder: ir.IRBuilder, array: ir.Value, ndim: int, lasting: bool) -> ir.Value:
    members = [(_DATA,), *((_SHAPE, axis) for axis in range(ndim))]
    addresses = [cgutils.gep_inbounds(builder, array, 0, *member) for member in members]
    return new_span(builder, *(_load(builder, address, lasting) for address in addresses))


def _load(builder: ir.IRBuilder, address: ir.Value, lasting: bool) -> ir.Value:
    """A tuple's fields are `lasting`, so that a loop that writes to an array need not read them again."""
    value = builder.load(address)
    if lasting:
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value
