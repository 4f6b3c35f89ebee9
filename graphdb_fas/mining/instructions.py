"""Two processor instructions that Python has no word for."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

_READ, _KEEP_NEAR, _DATA = 0, 3, 1


def prefetch(array: NDArray[Any], index: int) -> None:
    """Ask for memory ahead of its use. It is only a hint, so the index may be out of range."""


def trailing_zeros(word: np.uint64) -> int:
    """64 for a word of zeros."""
    return (int(word) & -int(word) or 1 << 64).bit_length() - 1


@overload(trailing_zeros, strict=False)  # type: ignore[untyped-decorator]
def _compiled_trailing_zeros(word: Any) -> Any:
    return lambda word: np.int64(numbers.trailing_zeros(word))


@overload(prefetch, strict=False)  # type: ignore[untyped-decorator]
def _compiled_prefetch(array: Any, index: Any) -> Any:
    return lambda array, index: _instruction(array, index)


@intrinsic  # type: ignore[untyped-decorator]
def _instruction(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(start, [arguments[1]]), cgutils.voidptr_t)
        flags = [cgutils.int32_t(flag) for flag in (_READ, _KEEP_NEAR, _DATA)]
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in (address, *flags)])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, *flags])

    return types.void(array, types.intp), generate
