"""Processor instructions that numba has no word for. The plain functions serve uncompiled code."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

_READ, _KEEP_NEAR, _DATA = 0, 3, 1


def prefetch(array: NDArray[Any], index: int) -> None:
    """Ask for memory ahead of its use. It is only a hint, so the index may be out of range."""


def bit_count(word: np.uint64) -> int:
    return int(word).bit_count()


def trailing_zeros(word: np.uint64) -> int:
    """64 for a word of zeros."""
    return (int(word) & -int(word) or 1 << 64).bit_length() - 1


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(start, [arguments[1]]), cgutils.voidptr_t)
        flags = [cgutils.int32_t(flag) for flag in (_READ, _KEEP_NEAR, _DATA)]
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in (address, *flags)])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, *flags])

    return types.void(array, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def _bit_count(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), generate


@intrinsic  # type: ignore[untyped-decorator]
def _trailing_zeros(_: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)  # false: defined for 0 too

    return types.int64(types.uint64), generate


overload(prefetch, strict=False)(lambda array, index: lambda array, index: _prefetch(array, index))
overload(bit_count, strict=False)(lambda word: lambda word: _bit_count(word))
overload(trailing_zeros, strict=False)(lambda word: lambda word: _trailing_zeros(word))
