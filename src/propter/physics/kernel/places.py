"""Reading and writing the lanes of an array at a place: one lane, or a block of them."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from propter.physics.kernel.records import SHARED
from propter.physics.kernel.vectors import SINGLES, WIDTH, repeated


def is_block(place: Any) -> bool:
    return isinstance(place, types.BaseTuple)


def number_at(place: Any) -> Any:
    return SINGLES if is_block(place) else types.float64


class _Lanes:
    """The code that reaches an array's lanes at a place."""

    def __init__(self, context: Any, builder: Any, kinds: Any, array: Any, place: Any) -> None:
        self.builder = builder
        self.is_wide = is_block(kinds[1])
        self.data = context.make_array(kinds[0])(context, builder, array).data
        self.element = context.get_data_type(kinds[0].dtype)
        first = builder.extract_value(place, 0) if self.is_wide else place
        self.stored = ir.VectorType(self.element, WIDTH) if self.is_wide else self.element
        self.pointer = builder.bitcast(builder.gep(self.data, [first]), self.stored.as_pointer())

    def load(self, is_spread: Any = None) -> Any:
        builder = self.builder
        own = builder.load(self.pointer, align=1)
        if is_spread is None:
            return own
        shared = builder.load(builder.gep(self.data, [ir.IntType(64)(SHARED)]))
        shared = repeated(builder, shared) if self.is_wide else shared
        return builder.select(cgutils.is_not_null(builder, is_spread), own, shared)

    def store(self, value: Any) -> None:
        self.builder.store(value, self.pointer, align=1)

    def convert(self, value: Any, kind: Any) -> Any:
        source, target = (getattr(each, "element", each) for each in (value.type, kind))
        if source == target:
            return value
        if isinstance(source, ir.IntType):
            return self.builder.uitofp(value, kind)
        if isinstance(target, ir.IntType):
            return self.builder.fptoui(value, kind)
        widens = isinstance(target, ir.DoubleType)
        return (self.builder.fpext if widens else self.builder.fptrunc)(value, kind)


@intrinsic
def read(_: Any, array: Any, place: Any, is_spread: Any) -> Any:
    """The lanes' own values or, for what is not spread, the shared one."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = _Lanes(context, builder, signature.args, *values[:2])
        return lanes.convert(lanes.load(values[2]), context.get_value_type(signature.return_type))

    return number_at(place)(array, place, is_spread), emit


@intrinsic
def difference(_: Any, array: Any, place: Any, is_spread: Any, base: Any, base_spread: Any) -> Any:
    """`array` less `base`, taken in double precision, so that far from the origin is no worse."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = _Lanes(context, builder, signature.args, *values[:2])
        others = _Lanes(context, builder, signature.args, values[3], values[1])
        gap = builder.fsub(lanes.load(values[2]), others.load(values[4]))
        return lanes.convert(gap, context.get_value_type(signature.return_type))

    return number_at(place)(array, place, is_spread, base, base_spread), emit


@intrinsic
def write(_: Any, array: Any, place: Any, number: Any, condition: Any) -> Any:
    """Only in the lanes where the condition holds."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = _Lanes(context, builder, signature.args, *values[:2])
        if number == SINGLES:
            value = lanes.convert(values[2], lanes.stored)
        else:
            value = context.cast(builder, values[2], number, array.dtype)
            value = repeated(builder, value) if lanes.is_wide else value
        lanes.store(builder.select(values[3], value, lanes.load()))
        return context.get_dummy_value()

    return types.none(array, place, number, condition), emit


@intrinsic
def add(_: Any, array: Any, place: Any, number: Any) -> Any:
    """In the array's own precision, so that adding 0 changes nothing."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = _Lanes(context, builder, signature.args, *values[:2])
        lanes.store(builder.fadd(lanes.load(), lanes.convert(values[2], lanes.stored)))
        return context.get_dummy_value()

    return types.none(array, place, number), emit


@intrinsic
def first_lane(_: Any, place: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.extract_value(values[0], 0) if is_block(place) else values[0]

    return types.int64(place), emit
