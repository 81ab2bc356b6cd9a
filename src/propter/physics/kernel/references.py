"""A named tuple passed by its address. By value, each call would copy some 150 words."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, register_model


class _Reference(types.Type):  # type: ignore[misc]
    def __init__(self, whole: Any) -> None:
        super().__init__(f"Reference({whole.instance_class.__name__})")
        self.whole = whole


@register_model(_Reference)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _Reference) -> None:
        super().__init__(manager, kind, manager.lookup(kind.whole).get_value_type().as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = _Reference

    def generic_resolve(self, kind: _Reference, name: str) -> Any:
        return kind.whole[kind.whole.fields.index(name)]


@lower_getattr_generic(_Reference)
def _get(context: Any, builder: Any, kind: _Reference, address: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, address, 0, kind.whole.fields.index(name)))


@intrinsic
def reference_to(_: Any, whole: Any) -> Any:
    """It lasts as long as the function that calls this."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return cgutils.alloca_once_value(builder, values[0])

    return _Reference(whole)(whole), emit
