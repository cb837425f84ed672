"""What a lean kernel sees of an array: its address and its shape.

numba spends some forty instructions on reading an element and a hundred on a slice, to allow for strides and negative
indices, and then most of its time on optimising them away. A span needs two or three.
"""

import operator
from collections.abc import Callable, Sequence

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.datamodel import DataModelManager
from numba.core.typing import Context, Signature
from numba.extending import lower_builtin, models, register_model, type_callable

Values = Sequence[ir.Value]
_ADDRESS, _LENGTH, _WIDTH = range(3)


class Span(types.IterableType):
    """`length` elements, or with two dimensions `length` rows of `width` elements."""

    def __init__(self, dtype: types.Type, ndim: int) -> None:
        self.dtype, self.ndim = dtype, ndim
        super().__init__(f"span{ndim}_{dtype}")

    @property
    def iterator_type(self) -> "Walk":
        return Walk(self)

    def item(self, index: types.Type) -> types.Type | None:
        """The type of ``span[index]``."""
        if isinstance(index, types.Integer):
            return self.dtype if self.ndim == 1 else Span(self.dtype, 1)
        if isinstance(index, types.SliceType):
            return self if self.ndim == 1 and not index.has_step else None
        is_pair = isinstance(index, types.Tuple | types.UniTuple) and len(index) == self.ndim == 2
        return self.dtype if is_pair else None


class Walk(types.SimpleIteratorType):
    """A loop over a span of one dimension."""

    def __init__(self, span: Span) -> None:
        self.span = span
        super().__init__(f"walk_{span}", span.dtype)


@register_model(Span)
class _SpanModel(models.StructModel):
    def __init__(self, manager: DataModelManager, span: Span) -> None:
        members = [("address", types.CPointer(span.dtype)), ("length", types.intp), ("width", types.intp)]
        super().__init__(manager, span, members[: span.ndim + 1])


def new_span(builder: ir.IRBuilder, address: ir.Value, *shape: ir.Value) -> ir.Value:
    return cgutils.make_anonymous_struct(builder, [address, *shape])


def start_of(builder: ir.IRBuilder, span: ir.Value) -> ir.Value:
    return builder.extract_value(span, _ADDRESS)


def length_of(builder: ir.IRBuilder, span: ir.Value) -> ir.Value:
    return builder.extract_value(span, _LENGTH)


def _address(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, span: ir.Value, index: ir.Value
) -> ir.Value:
    """Where ``span[index]`` begins, for one integer or two."""
    kinds = signature.args
    if isinstance(kinds[1], types.Integer):
        parts = [context.cast(builder, index, kinds[1], types.intp)]
    else:
        pairs = zip(cgutils.unpack_tuple(builder, index), kinds[1], strict=True)
        parts = [context.cast(builder, part, kind, types.intp) for part, kind in pairs]
    offset = parts[0]
    if kinds[0].ndim == 2:
        offset = builder.mul(offset, builder.extract_value(span, _WIDTH))
    if len(parts) == 2:
        offset = builder.add(offset, parts[1])
    return builder.gep(start_of(builder, span), [offset], inbounds=True)


@type_callable(len)
def _type_length(typing: Context) -> Callable[[types.Type], types.Type | None]:
    return lambda span: types.intp if isinstance(span, Span) else None


@type_callable(operator.getitem)
def _type_read(typing: Context) -> Callable[[types.Type, types.Type], types.Type | None]:
    return lambda span, index: span.item(index) if isinstance(span, Span) else None


@type_callable(operator.setitem)
def _type_write(typing: Context) -> Callable[[types.Type, types.Type, types.Type], types.Type | None]:
    return lambda span, index, value: types.none if isinstance(span, Span) and span.item(index) == span.dtype else None


@lower_builtin(len, Span)
def _length(context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values) -> ir.Value:
    return length_of(builder, values[0])


@lower_builtin(operator.getitem, Span, types.Integer)
@lower_builtin(operator.getitem, Span, types.BaseTuple)
def _read(context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values) -> ir.Value:
    address = _address(context, builder, signature, *values)
    if isinstance(signature.return_type, Span):
        return new_span(builder, address, builder.extract_value(values[0], _WIDTH))
    return context.unpack_value(builder, signature.return_type, address)


@lower_builtin(operator.getitem, Span, types.SliceType)
def _slice(context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values) -> ir.Value:
    span, bounds = values
    start, stop = builder.extract_value(bounds, 0), builder.extract_value(bounds, 1)
    length = length_of(builder, span)
    stop = builder.select(builder.icmp_signed("<", stop, length), stop, length)
    return new_span(builder, builder.gep(start_of(builder, span), [start]), builder.sub(stop, start))


@lower_builtin(operator.setitem, Span, types.Any, types.Any)
def _write(context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values) -> None:
    dtype = signature.args[0].dtype
    value = context.cast(builder, values[2], signature.args[2], dtype)
    context.pack_value(builder, dtype, value, _address(context, builder, signature, values[0], values[1]))
