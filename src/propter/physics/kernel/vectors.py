"""Numbers that stand for sixteen samples at once, so that one source compiles for one or many.

Contact code is written for a *place*. That is a lane's number, where values are doubles and
conditions Booleans; or a `Block`, where they are vectors of singles and of bits. Arithmetic,
comparisons, `abs`, `min`, `max`, `sqrt` and `copysign` work on both. `where` stands in for `if`.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    register_model,
    type_callable,
)

WIDTH = 16

Number: TypeAlias = Any
Condition: TypeAlias = Any
Place: TypeAlias = Any


class Block(NamedTuple):
    """`WIDTH` lanes side by side."""

    first: int


Blocks: TypeAlias = Block | None
"""None where lanes are solved alone. Numba drops a branch on whether an argument is None before it
compiles, so a billiards user never waits for the code of gravity, friction and polygons."""


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(type(self).__name__)

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, (types.Number, types.Boolean)) else None


class Singles(_Vector):
    def can_convert_from(self, context: Any, other: Any) -> Any:
        from numba.core.typeconv import Conversion

        return Conversion.safe if isinstance(other, types.Float) else None


class Bits(_Vector):
    pass


SINGLES = Singles()
_BITS = Bits()
_INDEX = ir.IntType(32)
_LOWERED = {
    SINGLES: ir.VectorType(ir.FloatType(), WIDTH),
    _BITS: ir.VectorType(ir.IntType(1), WIDTH),
}


@register_model(Singles)
@register_model(Bits)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _LOWERED[kind])


def repeated(builder: Any, value: Any) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, WIDTH), ir.Undefined)
    first = builder.insert_element(empty, value, _INDEX(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_INDEX, WIDTH), None))


@lower_cast(types.Number, Singles)
@lower_cast(types.Boolean, Bits)
def _broadcast(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    element = types.float32 if target == SINGLES else types.boolean
    return repeated(builder, context.cast(builder, value, source, element))


def _define(function: Any, count: int, kind: Any, result: Any, emit: Callable[..., Any]) -> None:
    """Give a function a meaning where some argument is a vector. The others are broadcast."""

    def of(*given: Any) -> Any:
        return result if kind in given else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(context.cast(builder, value, own, kind) for value, own in pairs))

    type_callable(function)(lambda _: (lambda a: of(a)) if count == 1 else (lambda a, b: of(a, b)))
    scalar = types.Number if kind == SINGLES else types.Boolean
    vector = type(kind)
    mixes = [(vector,)] if count == 1 else [(vector, vector), (vector, scalar), (scalar, vector)]
    for mix in mixes:
        lower_builtin(function, *mix)(lower)


def _instruction(name: str, **options: Any) -> Callable[..., Any]:
    return lambda builder, *values: getattr(builder, name)(*values, **options)


def _built_in(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *values: Any) -> Any:
        kind = ir.FunctionType(values[0].type, [value.type for value in values])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f32")
        return builder.call(function, values)

    return emit


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.fcmp_ordered(symbol, a, b)


def _extreme(symbol: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, a, b), a, b)


for _name, _symbol in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _function in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        _define(_function, 2, SINGLES, SINGLES, _instruction(_symbol, flags=["contract"]))
for _name, _symbol in {
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "eq": "==",
    "ne": "!=",
}.items():
    _define(getattr(operator, _name), 2, SINGLES, _BITS, _comparison(_symbol))
for _name in ("and", "or"):
    for _function in (getattr(operator, f"{_name}_"), getattr(operator, f"i{_name}")):
        _define(_function, 2, _BITS, _BITS, _instruction(f"{_name}_"))
_define(operator.invert, 1, _BITS, _BITS, _instruction("not_"))
_define(operator.neg, 1, SINGLES, SINGLES, _instruction("fneg"))
_define(abs, 1, SINGLES, SINGLES, _built_in("fabs"))
_define(math.sqrt, 1, SINGLES, SINGLES, _built_in("sqrt"))
_define(math.copysign, 2, SINGLES, SINGLES, _built_in("copysign"))
_define(max, 2, SINGLES, SINGLES, _extreme(">"))
_define(min, 2, SINGLES, SINGLES, _extreme("<"))


def where(condition: Condition, then: Number, otherwise: Number) -> Number:
    return then if condition else otherwise


@type_callable(where)
def _type_where(_: Any) -> Any:
    def of(condition: Any, then: Any, otherwise: Any) -> Any:
        return SINGLES if condition == _BITS or SINGLES in (then, otherwise) else types.float64

    return of


@lower_builtin(where, types.Any, types.Any, types.Any)
def _lower_where(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pairs = zip(values[1:], signature.args[1:], strict=True)
    options = (context.cast(builder, value, own, signature.return_type) for value, own in pairs)
    return builder.select(values[0], *options)


@intrinsic
def bits_of(_: Any, condition: Any) -> Any:
    """An integer with a bit for each lane of the place in which the condition holds."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        packed = builder.bitcast(values[0], ir.IntType(WIDTH if condition == _BITS else 1))
        return builder.zext(packed, ir.IntType(64))

    return types.int64(condition), emit


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(0))

    return types.int64(bits), emit


@intrinsic
def pick(_: Any, number: Any, offset: Any) -> Any:
    """One lane's value."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if number != SINGLES:
            return values[0]
        return builder.fpext(builder.extract_element(*values), ir.DoubleType())

    return types.float64(number, offset), emit


@intrinsic
def largest(_: Any, number: Any) -> Any:
    """Over the lanes of the place."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if number != SINGLES:
            return values[0]
        kind = ir.FunctionType(ir.FloatType(), [values[0].type])
        name = f"llvm.vector.reduce.fmax.v{WIDTH}f32"
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.fpext(builder.call(function, values, fastmath=["nnan"]), ir.DoubleType())

    return types.float64(number), emit
