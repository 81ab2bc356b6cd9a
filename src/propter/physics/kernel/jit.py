"""How the kernel's functions are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.extending import intrinsic, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Python allocates every array, so the kernel needs no reference counting.
OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
}


def _compile(function: Function, **options: Any) -> Function:
    return cast(Function, register_jitable(**OPTIONS, **options)(function))


def exact(function: Function) -> Function:
    """Compile with IEEE arithmetic. The function stays callable from Python."""
    return _compile(function, fastmath=False, forceinline=False)


def inlined(function: Function) -> Function:
    """Compile into each caller, which a loop needs in order to vectorise."""
    return _compile(function, fastmath=False, forceinline=True)


def fused(function: Function) -> Function:
    """Like `inlined`, with fused multiply-adds: for results whose last bit does not matter."""
    return _compile(function, fastmath={"contract"}, forceinline=True)


def merged(function: Function) -> Function:
    """Paste into its one caller before compiling. A large function is then not optimised twice."""
    return cast(Function, njit(inline="always")(function))


def _marking(*attributes: str) -> Callable[[], None]:
    """A call that gives LLVM's attributes to the function that makes it."""

    @intrinsic
    def mark(_: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            for attribute in attributes:
                builder.function.attributes.add(attribute)
            return context.get_dummy_value()

        return types.none(), emit

    return cast(Callable[[], None], mark)


# Numba optimises a function again in each caller, so what LLVM copies or unrolls compiles slowly.
keep_apart = _marking("noinline")
keep_small = _marking("noinline", "optsize")
