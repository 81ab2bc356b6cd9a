"""`simulate` on a model: what would have happened, had some variables been otherwise."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from propter._io.results import Row, format_rows
from propter._support.arrays import Array
from propter._support.errors import InputError, choose
from propter.causation.model_world import ModelWorld
from propter.causation.numeric.world import NumericWorld
from propter.core.candidates import State
from propter.core.findings import Finding
from propter.language.english.effects import effect_of
from propter.language.english.numbers import number_text
from propter.language.english.reasons import what_if
from propter.models.compiled import find_state
from propter.models.interface import CausalModel
from propter.models.numeric.interface import NumericModel
from propter.models.reading import LoadedModel

_MOST_SHOWN = 40


@dataclass(frozen=True)
class WhatIf:
    """One model, with the variables in `set` forced.

    `actual` and `final` give each variable's value as it was, and as it would have been. In a
    network `final` has the likeliest states, and `chances` every state's chance. What is
    undefined or unobserved is None.

    `probability` is the chance that the effect would still have held, with its
    standard `error` if that was sampled. `outcome` says so if that is certain, or else is None.
    """

    scene: str
    set: dict[str, State]
    actual: dict[str, State | None]
    final: dict[str, State | None]
    probability: float
    error: float | None = None
    chances: dict[str, dict[State, float]] | None = None
    sentence: str = ""

    @property
    def outcome(self) -> bool | None:
        is_sure = self.error is None and self.probability in (0, 1)
        return bool(self.probability) if is_sure else None

    def rows(self) -> list[Row]:
        rows = []
        for name, value in self.final.items():
            row: Row = {"scene": self.scene, "variable": name, "is_set": name in self.set}
            row["actual"] = _text(self.actual[name], "unobserved")
            row["final"] = _text(value, "undefined")
            if self.chances and value is not None:
                row["probability"] = self.chances[name][value]
            rows.append(row)
        return rows

    def document(self) -> dict[str, Any]:
        own = {key: value for key, value in vars(self).items() if value is not None}
        return {"scene": self.scene, "outcome": self.outcome} | own

    def __str__(self) -> str:
        rows = [
            {"variable": row["variable"], "was": row["actual"]}
            | ({"would have been": row["final"]} if self.set else {})
            | ({"probability": row["probability"]} if "probability" in row else {})
            for row in self.rows()
            if self.chances or not self.set or row["actual"] != row["final"]
        ]
        more = [f"... and {len(rows) - _MOST_SHOWN:,} more, which --json shows."]
        lines = [self.sentence, format_rows(rows[:_MOST_SHOWN]), *more[: len(rows) > _MOST_SHOWN]]
        return "\n".join(filter(None, lines))


def _text(value: State | None, otherwise: str) -> str:
    return otherwise if value is None else number_text(value)


def what_would_have_happened(model: LoadedModel, settings: Mapping[str, str], seed: int) -> WhatIf:
    try:
        given = {
            model.index[choose("variable", name, model.names)]: own
            for name, own in settings.items()
        }
        if isinstance(model, NumericModel):
            found = _of_numbers(model, given)
        else:
            found = _of_states(model, given, seed)
    except InputError as error:
        raise InputError(f"`set=`: {error}") from None
    world = NumericWorld(model) if isinstance(model, NumericModel) else ModelWorld(model, seed)
    changes = [(world.describe_in_words(name), value) for name, value in found.set.items()]
    fails = Finding(
        "whether", 1 - found.probability, "sampled" if found.error else "exact", found.error
    )
    return replace(found, sentence=what_if(changes, fails, effect_of(world.describe_outcome())))


def _written(model: LoadedModel) -> list[int]:
    """The variables in the user's order, without one that stands for a formula."""
    own = (i for i in range(len(model.names)) if i != model.effect or not model.is_formula)
    return sorted(own, key=model.position.__getitem__)


def _of_numbers(model: NumericModel, given: Mapping[int, str]) -> WhatIf:
    settings = {index: model.variables[index].read(text) for index, text in given.items()}
    changes = {index: np.array([model.codes.code(own)]) for index, own in settings.items()}
    values = model.run(changes, 1, everything=True)

    def final(index: int) -> State | None:
        value = float(np.ravel(values[index])[0])
        return model.codes.state(value) if math.isfinite(value) else None

    return WhatIf(
        model.name,
        {model.names[index]: value for index, value in settings.items()},
        {model.names[index]: model.value(index) for index in _written(model)},
        {model.names[index]: final(index) for index in _written(model)},
        float(model.holds_in(values, 1)[0]),
    )


def _of_states(model: CausalModel, given: Mapping[int, str], seed: int) -> WhatIf:
    states = {i: find_state(model.names[i], model.values[i], text) for i, text in given.items()}
    before, after, samples = model.counterfactual(states, seed)

    def likeliest(chances: Mapping[int, Array]) -> dict[str, State | None]:
        return {model.names[i]: model.values[i][chances[i].argmax()] for i in _written(model)}

    chance = float(after[model.effect][before[model.effect].argmax()])
    chance = float(round(chance)) if abs(chance - 0.5) > 0.5 - 1e-12 and not samples else chance
    error = (
        None if samples is None else max(math.sqrt(chance * (1 - chance) / samples), 1 / samples)
    )
    by_state = {
        model.names[i]: dict(zip(model.values[i], after[i].tolist(), strict=True))
        for i in _written(model)
    }
    unobserved = {index for index, own in before.items() if own.max() < 1 - 1e-12}
    is_open = unobserved or any(own.max() < 1 - 1e-12 for own in after.values())
    return WhatIf(
        model.name,
        {model.names[index]: model.values[index][state] for index, state in states.items()},
        likeliest(before) | {model.names[i]: None for i in _written(model) if i in unobserved},
        likeliest(after),
        chance,
        error,
        by_state if is_open else None,
    )
