"""Machine instructions that kernels need and numba lacks, written with its extension API. This module loads numba."""

from collections.abc import Callable, Sequence
from typing import TypeAlias, cast

from llvmlite import ir
from numba import types
from numba.core.base import BaseContext
from numba.extending import intrinsic

Arguments: TypeAlias = Sequence[ir.Value]
Definition: TypeAlias = tuple[object, Callable[[object, ir.IRBuilder, object, Arguments], ir.Value | None]]

_INT32 = ir.IntType(32)
_NO_VALUE = ir.FunctionType(ir.VoidType(), [])


def _prefetch(typing_context: object, span: types.Type, index: types.Type) -> Definition:
    """In a lean kernel, ``prefetch(vector, index)`` asks for that element's cache line without waiting for it."""

    def emit(context: object, builder: ir.IRBuilder, signature: object, arguments: Arguments) -> None:
        pointer = builder.gep(builder.extract_value(arguments[0], 0), [arguments[1]])
        pointer = builder.bitcast(pointer, ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, _INT32, _INT32, _INT32])
        # The flags say: for reading, into every level of the cache, data and not code.
        flags = [_INT32(0), _INT32(3), _INT32(1)]
        builder.call(builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], kind), [pointer, *flags])

    return types.void(span, types.intp), emit


def _call_address(typing_context: object, address: types.Type) -> Definition:
    """``call_address(address)`` calls a C function that takes nothing and gives a 32-bit integer."""

    def emit(context: object, builder: ir.IRBuilder, signature: object, arguments: Arguments) -> ir.Value:
        return builder.call(builder.inttoptr(arguments[0], ir.FunctionType(_INT32, []).as_pointer()), [])

    return types.int32(types.intp), emit


def _compare_and_swap(typing_context: object, span: types.Type, old: types.Type, new: types.Type) -> Definition:
    """``compare_and_swap(vector, old, new)`` makes the first integer new if it is old, and says whether it was.

    No other thread comes in between, and one that reads the new value also sees all that was written before it.
    """

    def emit(context: object, builder: ir.IRBuilder, signature: object, arguments: Arguments) -> ir.Value:
        outcome = builder.cmpxchg(builder.extract_value(arguments[0], 0), arguments[1], arguments[2], "seq_cst")
        return builder.extract_value(outcome, 1)

    return types.boolean(span, types.int64, types.int64), emit


def _read_after_pause(typing_context: object, span: types.Type) -> Definition:
    """``read_after_pause(vector)`` gives the first integer, for a loop that waits until another thread changes it."""

    def emit(context: object, builder: ir.IRBuilder, signature: object, arguments: Arguments) -> ir.Value:
        if builder.module.triple.startswith("x86"):
            builder.call(builder.module.declare_intrinsic("llvm.x86.sse2.pause", (), _NO_VALUE), [])
        return builder.load_atomic(builder.extract_value(arguments[0], 0), "acquire", 8)

    return types.int64(span), emit


def _leading_zeros(typing_context: object, word: types.Type) -> Definition:
    """``leading_zeros(word)`` counts the zero bits at the top of a 32-bit word."""

    def emit(context: object, builder: ir.IRBuilder, signature: object, arguments: Arguments) -> ir.Value:
        zero_is_undefined = ir.IntType(1)(0)
        return builder.ctlz(arguments[0], zero_is_undefined)

    return types.uint32(types.uint32), emit


def _reinterpreting(source: types.Type, target: types.Type) -> object:
    """The same bits as another type. For a number's ``view``, numba would compile a whole function."""

    def emit(context: BaseContext, builder: ir.IRBuilder, signature: object, arguments: Arguments) -> ir.Value:
        return builder.bitcast(arguments[0], context.get_value_type(target))

    return intrinsic(lambda typing_context, value: (target(source), emit))


bits_of = cast(Callable[[float], int], _reinterpreting(types.float64, types.int64))
from_bits = cast(Callable[[int], float], _reinterpreting(types.int64, types.float64))
prefetch = cast(Callable[[object, int], None], intrinsic(_prefetch))
call_address = cast(Callable[[int], int], intrinsic(_call_address))
compare_and_swap = cast(Callable[[object, int, int], bool], intrinsic(_compare_and_swap))
read_after_pause = cast(Callable[[object], int], intrinsic(_read_after_pause))
leading_zeros = cast(Callable[[int], int], intrinsic(_leading_zeros))
