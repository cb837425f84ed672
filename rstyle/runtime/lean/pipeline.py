"""Compiling a kernel and all that it calls as one program.

numba optimises each function and turns it into machine code, and then does both again inside each of its callers, and
of theirs. Here the inner functions are only translated, and that work is done once, for the kernel that Python calls.
"""

import copy
import functools
import inspect
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar, cast

from llvmlite import binding
from llvmlite.ir import IRBuilder, Module, Value
from numba import types
from numba.core import typed_passes, untyped_passes
from numba.core.base import BaseContext
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, Flags, compile_extra
from numba.core.compiler_machinery import PassManager
from numba.core.cpu_options import FastMathOptions
from numba.core.registry import cpu_target
from numba.core.typing import Context, Signature
from numba.extending import intrinsic

from rstyle.runtime.lean.rewriting import Simplify

F = TypeVar("F", bound=Callable[..., object])


# Less than half of numba's passes: the others serve closures, array expressions and the like.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    Simplify,
    untyped_passes.DeadBranchPrune,
    untyped_passes.GenericRewrites,
    typed_passes.NopythonTypeInference,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class _Program(JITCodeLibrary):
    """Code that is optimised in one go. numba takes three, for the sake of reference counts that are absent here."""

    def _optimize_functions(self, module: binding.ModuleRef) -> None:
        module.data_layout = self._final_module.data_layout

    def add_linking_library(self, library: JITCodeLibrary) -> None:
        super().add_linking_library(library)
        if isinstance(library, _Fragment):
            for needed in library._linking_libraries:
                super().add_linking_library(needed)

    def _optimize_final_module(self) -> None:
        for library in set(self._linking_libraries):
            for function in library.get_defined_functions() if isinstance(library, _Fragment) else ():
                self.get_function(function.name).linkage = "internal"
        # Unrolling would add a fifth to the time. Interleaving adds code too, which is slower on short columns.
        tuning = binding.create_pipeline_tuning_options(speed_level=2)
        tuning.loop_vectorization = True
        tuning.slp_vectorization = tuning.loop_unrolling = tuning.loop_interleaving = False
        builder = binding.create_pass_builder(self.codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


class _Fragment(_Program):
    """Code that is only ever linked into other code."""

    def add_ir_module(self, module: Module) -> None:
        # Code that is written out in its caller is optimised again there.
        for function in module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> binding.ModuleRef:
        return self._final_module


@functools.cache
def _remembering_context() -> Context:
    """numba's typing context, but that it works out each kind of call once, and not at every `+` and `[]`."""
    original = cpu_target.typing_context
    remembered = functools.cache(lambda function, arguments: original.resolve_function_type(function, arguments, {}))

    def resolve(function: Hashable, arguments: Sequence[object], keywords: object) -> Signature | None:
        # A constant slice comes as itself, which before Python 3.12 has no hash.
        is_key = not any(isinstance(argument, slice) for argument in arguments)
        return (remembered if is_key else remembered.__wrapped__)(function, tuple(arguments))

    context = copy.copy(original)
    context.resolve_function_type = resolve
    return context


class LeanCompiler(CompilerBase):
    def define_pipelines(self) -> list[PassManager]:
        self.state.typingctx = self.state.targetctx.typing_context = _remembering_context()
        if self.state.library is None:
            self.state.library = _Program(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
            self.state.library.enable_object_caching()
        pipeline = PassManager("lean")
        for step in _PASSES:
            pipeline.add_pass(step)
        pipeline.finalize()
        return [pipeline]


def fragment(function: F, fastmath: set[str], *, inline: bool) -> F:
    """A function that only lean kernels can call, translated once for each set of argument types."""
    options = {"error_model": "numpy", "fastmath": FastMathOptions(fastmath), "forceinline": inline}
    options |= dict.fromkeys(("no_compile", "no_cpython_wrapper", "no_cfunc_wrapper"), True)

    def typed(typing: Context, *arguments: types.Type) -> tuple[Signature, Callable[..., Value]]:
        flags = Flags()
        for name, value in options.items():
            setattr(flags, name, value)
        target = cpu_target.target_context
        library = _Fragment(target.codegen(), function.__qualname__)
        compiled = compile_extra(
            cpu_target.typing_context, target, function, arguments, None, flags, {}, library, LeanCompiler
        )

        def emit(context: BaseContext, builder: IRBuilder, signature: Signature, values: list[Value]) -> Value:
            context.add_linking_libs([library])
            return context.call_internal(builder, compiled.fndesc, signature, values)

        return compiled.signature, emit

    # numba matches the arguments of a call with the signature of `typed`, less its first parameter.
    own, first = inspect.signature(function), inspect.Parameter("typing", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    functools.update_wrapper(typed, function)
    typed.__signature__ = own.replace(parameters=[first, *own.parameters.values()])  # type: ignore[attr-defined]
    return cast(F, intrinsic(typed))
