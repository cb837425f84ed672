"""A lean kernel's loops, over a range or a span. numba's own range makes up a third of the code that it writes."""

from collections.abc import Callable

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.datamodel import DataModelManager
from numba.core.imputils import RefType, _IternextResult, iternext_impl
from numba.core.typing import Context, Signature
from numba.extending import lower_builtin, models, register_model, type_callable

from rstyle.runtime.lean.spans import Span, Values, Walk, length_of, start_of


class _Counter(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("counter", types.intp)


@register_model(_Counter)
class _CounterModel(models.StructModel):
    def __init__(self, manager: DataModelManager, counter: _Counter) -> None:
        members = [("position", types.EphemeralPointer(types.intp)), ("stop", types.intp), ("step", types.intp)]
        super().__init__(manager, counter, members)


@register_model(Walk)
class _WalkModel(models.StructModel):
    def __init__(self, manager: DataModelManager, walk: Walk) -> None:
        super().__init__(manager, walk, [("position", types.EphemeralPointer(types.intp)), ("span", walk.span)])


def counted(*bounds: int) -> range:
    """Stands in for `range`. In a kernel its value serves for one loop."""
    return range(*bounds)


@type_callable(counted)
def _type_counted(typing: Context) -> Callable[..., _Counter]:
    return lambda first, stop=None, step=None: _Counter()


@lower_builtin(counted, types.VarArg(types.Integer))
def _start_count(context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values) -> ir.Value:
    given = [context.cast(builder, value, kind, types.intp) for value, kind in zip(values, signature.args, strict=True)]
    start, stop = given[:2] if len(given) > 1 else (cgutils.intp_t(0), given[0])
    step = given[2] if len(given) > 2 else cgutils.intp_t(1)
    return cgutils.make_anonymous_struct(builder, [cgutils.alloca_once_value(builder, start), stop, step])


@lower_builtin("iternext", _Counter)
@iternext_impl(RefType.UNTRACKED)
def _count_on(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values, result: _IternextResult
) -> None:
    counter, stop, step = cgutils.unpack_tuple(builder, values[0], 3)
    position, rising = builder.load(counter), builder.icmp_signed(">", step, step.type(0))
    below, above = builder.icmp_signed("<", position, stop), builder.icmp_signed(">", position, stop)
    result.set_valid(builder.select(rising, below, above))
    result.yield_(position)
    builder.store(builder.add(position, step, flags=["nsw"]), counter)


@lower_builtin("getiter", Span)
def _start_walk(context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values) -> ir.Value:
    return cgutils.make_anonymous_struct(builder, [cgutils.alloca_once_value(builder, cgutils.intp_t(0)), values[0]])


@lower_builtin("iternext", Walk)
@iternext_impl(RefType.UNTRACKED)
def _walk_on(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values, result: _IternextResult
) -> None:
    counter, span = cgutils.unpack_tuple(builder, values[0], 2)
    position = builder.load(counter)
    remains = builder.icmp_signed("<", position, length_of(builder, span))
    result.set_valid(remains)
    with builder.if_then(remains):
        address = builder.gep(start_of(builder, span), [position], inbounds=True)
        result.yield_(context.unpack_value(builder, signature.args[0].yield_type, address))
        builder.store(cgutils.increment_index(builder, position), counter)
