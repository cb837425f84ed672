"""Edits to a lean kernel's code before it is typed. None changes what the code means."""

import operator
from collections.abc import Callable

from llvmlite.ir import IRBuilder, Value
from numba import types
from numba.core import ir, ir_utils
from numba.core.base import BaseContext
from numba.core.compiler import StateDict
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typing import Context, Signature
from numba.extending import intrinsic

from rstyle.runtime.lean.loops import counted
from rstyle.runtime.lean.references import Reference


def _choice(beats: Callable[[float, float], bool]) -> object:
    """`min` or `max` of two numbers. numba's own are compiled as whole functions, anew for each pair of types."""

    def choose(typing: Context, first: types.Type, second: types.Type) -> tuple[Signature, Callable[..., Value]]:
        kind = typing.unify_types(first, second)

        def emit(context: BaseContext, builder: IRBuilder, signature: Signature, values: list[Value]) -> Value:
            compare = context.get_function(beats, types.boolean(kind, kind))
            return builder.select(compare(builder, values[::-1]), values[1], values[0])

        return kind(kind, kind), emit

    return intrinsic(choose)


_STAND_INS = {"range": counted, "min": _choice(operator.lt), "max": _choice(operator.gt)}


@register_pass(mutates_CFG=False, analysis_only=False)
class Simplify(FunctionPass):
    """Fills in constant fields and tests for None, so that numba drops the branches not taken.

    It also replaces what numba is slow to compile: `range`, `min`, `max` and squares.
    """

    _name = "rstyle_simplify"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: StateDict) -> bool:
        code = state.func_ir
        arguments = dict(zip(code.arg_names, state.args, strict=True))
        for block in code.blocks.values():
            for statement in block.find_insts(ir.Assign):
                statement.value = _simplified(statement.value, arguments, code)
        code._definitions = ir_utils.build_definitions(code.blocks)
        return True


def _simplified(value: object, arguments: dict[str, types.Type], code: ir.FunctionIR) -> object:
    if isinstance(value, ir.Global) and value.value in (range, min, max):
        return ir.Global(f"lean_{value.name}", _STAND_INS[value.name], value.loc)
    if isinstance(value, ir.Expr) and value.op == "getattr":
        owner = arguments.get(value.value.name)
        if isinstance(owner, Reference) and value.attr in owner.constants:
            return ir.Const(owner.constants[value.attr], value.loc)
    if isinstance(value, ir.Expr) and value.op == "binop":
        right = ir_utils.guard(ir_utils.get_definition, code, value.rhs)
        if isinstance(right, ir.Const) and value.fn is operator.pow and right.value == 2:
            return ir.Expr.binop(operator.mul, value.lhs, value.lhs, value.loc)
        if isinstance(right, ir.Const) and value.fn in (operator.is_, operator.is_not) and value.lhs.name in arguments:
            return ir.Const(value.fn(arguments[value.lhs.name], types.none), value.loc)
    return value
