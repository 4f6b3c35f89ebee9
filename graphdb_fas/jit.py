"""The decorators that turn plain Python into kernels.

Kernels are compiled without numba's runtime. So they count no references, which would double the
cost of their inner loops, and they cannot allocate: the caller passes every array, scratch too.
Nor can they index from the end.
"""

import hashlib
import inspect
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from graphdb_fas.errors import FasdbError
from graphdb_fas.folders import cache_folder
from graphdb_fas.forward_indexing import ForwardIndexing

Function = TypeVar("Function", bound=Callable[..., Any])

_FLAGS = {
    "nogil": True,
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
    "pipeline_class": ForwardIndexing,
}


def kernel(function: Function) -> Function:
    """An entry point that Python calls. It releases the GIL, and is compiled once per machine."""
    folder = _kernel_folder(Path(inspect.getfile(function)).parent)
    # numba reads the setting when a function is decorated; other libraries keep their own.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = numba.njit(cache=True, **_FLAGS)(function)
    except RuntimeError:  # numba found no folder that it may write to
        raise FasdbError(
            f"Cannot keep compiled code in {folder.parent}. Set FASDB_CACHE to a writable folder."
        ) from None
    finally:
        numba.config.CACHE_DIR = theirs
    if not numba.config.DISABLE_JIT:
        # Before loading from its cache, numba imports all of its compiler and part of SciPy. That
        # would be half of a short command's time, and code without a runtime needs none of it.
        dispatcher._cache.load_overload = dispatcher._cache._load_overload
    return cast(Function, dispatcher)


def step(function: Function) -> Function:
    """A function that only kernels call. It stays a call, so its loops get all the registers."""
    return _callee(function, inlined=False)


def reordering_step(function: Function) -> Function:
    """A step whose sums may be taken in any order, so that they use vector instructions."""
    return _callee(function, inlined=False, fastmath={"reassoc", "contract"})


def inline(function: Function) -> Function:
    """A step for which a call would cost more than it gains."""
    return _callee(function, inlined=True)


def _callee(function: Function, inlined: bool, **flags: Any) -> Function:
    if numba.config.DISABLE_JIT:
        return function
    dispatcher = numba.njit(no_cpython_wrapper=True, forceinline=inlined, **_FLAGS, **flags)(
        function
    )
    compile_for = dispatcher.get_call_template

    def call_template(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        template = compile_for(tuple(map(_widened, arguments)), keywords)
        for compiled in () if inlined else dispatcher.overloads.values():
            symbol = compiled.library.get_function(compiled.fndesc.mangled_name)
            symbol.add_function_attribute("noinline")
        return template

    dispatcher.get_call_template = call_template
    return cast(Function, dispatcher)


def _widened(argument: Any) -> Any:
    """An `int` is 64 bits wide, or numba would compile anew for each mix of widths."""
    is_narrow = isinstance(argument, numba.types.Integer) and argument.bitwidth < 64
    return numba.int64 if is_narrow else numba.types.unliteral(argument)


@cache
def _kernel_folder(package: Path) -> Path:
    """A folder for this exact source, since numba does not notice a change to a callee's file."""
    digest = hashlib.blake2b(f"bounds checked: {numba.config.BOUNDSCHECK}".encode(), digest_size=8)
    for path in [
        Path(__file__),
        Path(inspect.getfile(ForwardIndexing)),
        *sorted(package.glob("*.py")),
    ]:
        digest.update(path.read_bytes())
    return Path(numba.config.CACHE_DIR or cache_folder() / "kernels") / digest.hexdigest()


class _CompilationNotice(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, when a kernel is not in the cache."""

    given = False

    def on_start(self, compilation: Any) -> None:
        module = compilation.data["dispatcher"].py_func.__module__ or ""
        if module.startswith("graphdb_fas.") and not self.given:
            self.given = True
            logging.getLogger(__name__).info(
                "Compiling for this machine: up to half a minute, once for each kind of work."
            )

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompilationNotice())
