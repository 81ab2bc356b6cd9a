"""The solver's working records. Their real fields are a place's numbers: doubles, or vectors.

NumPy has no such records, so these are views of plain bytes: `view(raw, place)[index].field`.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    infer_getattr,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
)

from propter.physics.kernel.places import number_at
from propter.physics.kernel.vectors import SINGLES, WIDTH

_BYTES = ir.IntType(8).as_pointer()
_LINE = 4 * WIDTH


class _Records(types.Type):  # type: ignore[misc]
    """A pointer to records of real fields, followed by a cache line for the whole ones."""

    def __init__(self, real: str, whole: str, number: Any) -> None:
        super().__init__(f"Scratch({real}; {whole}; {number})")
        step = _LINE if number == SINGLES else 8
        self.fields = {name: (number, step * place) for place, name in enumerate(real.split())}
        start = step * len(self.fields)
        self.fields |= {name: (types.int64, start + 8 * k) for k, name in enumerate(whole.split())}
        self.size = start + _LINE


@register_model(_Records)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _BYTES)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _Records

    def generic_resolve(self, kind: _Records, name: str) -> Any:
        return kind.fields[name][0]


def _address(context: Any, builder: Any, kind: _Records, record: Any, name: str) -> Any:
    field, offset = kind.fields[name]
    address = builder.gep(record, [ir.IntType(64)(offset)])
    return builder.bitcast(address, context.get_value_type(field).as_pointer())


@lower_getattr_generic(_Records)
def _get(context: Any, builder: Any, kind: _Records, record: Any, name: str) -> Any:
    return builder.load(_address(context, builder, kind, record, name))


@lower_setattr_generic(_Records)
def _set(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    kind, given = signature.args
    value = context.cast(builder, values[1], given, kind.fields[name][0])
    builder.store(value, _address(context, builder, kind, values[0], name))


@type_callable(operator.getitem)
def _type_item(_: Any) -> Any:
    return lambda records, index: records if isinstance(records, _Records) else None


@lower_builtin(operator.getitem, _Records, types.Integer)
def _item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    index = context.cast(builder, values[1], signature.args[1], types.int64)
    return builder.gep(values[0], [builder.mul(index, index.type(signature.args[0].size))])


def _define(real: str, whole: str) -> tuple[Any, int]:
    """The function that gives such a view, and the most bytes that one record takes."""

    @intrinsic
    def view(_: Any, raw: Any, place: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return context.make_array(raw)(context, builder, values[0]).data

        return _Records(real, whole, number_at(place))(raw, place), emit

    return view, _Records(real, whole, SINGLES).size


# The normal points from the first part to the second. `touching` is 1 or 0.
contacts_in, CONTACT_BYTES = _define("nx ny friction touching", "pair first second points")

# Two for each contact. An arm is the cross product of the point's offset with the normal, and a
# lever the same with the tangent. `grip` is friction's impulse, and `push` eases overlaps.
points_in, POINT_BYTES = _define(
    "first_arm second_arm first_lever second_lever mass slip_mass bounce impulse grip "
    "bias push depth feature",
    "",
)

# A part's velocity while contacts are solved, what it was before, and what before its flight.
motions_in, MOTION_BYTES = _define(
    "vx vy spin inverse_mass inverse_moment push_x push_y push_spin "
    "old_vx old_vy old_spin free_vx free_vy free_spin",
    "loaded is_body",
)
