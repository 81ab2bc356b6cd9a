"""From whatever the user has to one causal structure."""

from collections.abc import Iterable

from propter._support.errors import InputError, suggest
from propter.models.compiled import CompiledModel
from propter.models.reading import Loaded


def as_structure(model: Loaded) -> CompiledModel:
    if isinstance(model, CompiledModel):
        return model
    from propter.models.network_states import structure_of

    return structure_of(model)


def indices_of(model: Loaded, option: str, names: Iterable[str]) -> list[int]:
    names = list(dict.fromkeys(names))
    if unknown := [name for name in names if name not in model.index]:
        raise InputError(
            *(f"{option}: there is no variable {n!r}. {suggest(n, model.index)}" for n in unknown)
        )
    return [model.index[name] for name in names]
