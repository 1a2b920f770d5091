"""Compiles the kernels. It is a module apart, so that a short run need not load numba."""

from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

from ....compiled import kernel
from . import kernels


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Starts to fetch `array[index]` of a flat array. An index past its end does no harm."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        position = context.cast(builder, arguments[1], index, types.intp)
        address = builder.bitcast(builder.gep(data, [position]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        call = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        for_reading, in_every_cache, as_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(call, [address, for_reading, in_every_cache, as_data])
        return context.get_dummy_value()

    return types.void(array, index), emit


prefetch: Any = intrinsic(_prefetch)  # numba has no instruction of its own for this.
overload(kernels.expect)(lambda array, index: lambda array, index: prefetch(array, index))
for _helper in kernels.HELPERS:
    register_jitable(forceinline=True, error_model="numpy")(_helper)


@cache
def compiled(loop: kernels.Kernel) -> kernels.Kernel:
    return kernel(loop, error_model="numpy")
