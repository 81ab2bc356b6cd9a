"""One run, as it bears on one target."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from propter.physics.conditions import Condition, Observed, Values, Watch
from propter.physics.engine import Event, Run, Samples


def downstream(sources: Iterable[str], meetings: Iterable[Event]) -> dict[str, int]:
    """The step at which each part first touches a source, or a part that did so earlier."""
    joined = dict.fromkeys(sources, -1)
    for step, _, pair, _ in meetings:
        for body, other in (pair, pair[::-1]):
            if body not in joined and joined.get(other, step) < step:
                joined[body] = step
    return {body: step for body, step in joined.items() if step >= 0}


@dataclass(frozen=True)
class Story:
    """Where the outcome is a number, it "happens" in a run that comes near to the `actual` one."""

    run: Run
    condition: Condition
    value: float
    actual: float

    @classmethod
    def of(cls, run: Run, target: str, actual: "Story | None" = None) -> "Story":
        condition = run.layout.conditions[target]
        value = float(run.value(condition)[0])
        return cls(run, condition, value, actual.value if actual else value)

    def _holds(self, values: Values) -> Values:
        if not self.condition.is_numeric:
            return values
        if not math.isfinite(self.actual):  # it never came to have a value, which is a miss
            return np.isfinite(values)
        return np.asarray(np.abs(values - self.actual) <= self.condition.within)

    def holds_in(self, samples: Samples) -> Values:
        return self._holds(samples.value(self.condition))

    @property
    def happened(self) -> bool:
        return bool(
            self._holds(np.asarray(self.value)) if self.condition.is_numeric else self.value
        )

    @cached_property
    def outcome_step(self) -> int | None:
        """When an event made the outcome so for good. None for a miss, or an outcome at the end."""
        condition = self.condition
        if not self.happened or condition.needs_ending:
            return None
        moments = {watch: self.run.moment(watch) for watch in condition.watches}
        settled = None
        for now in sorted({float(own[0]) for own in moments.values()} - {math.inf}, reverse=True):

            def so_far(watch: Watch, now: float = now) -> Values:
                return np.where(moments[watch] <= now, moments[watch], math.inf)

            if len(moments) > 1 and not self._holds(
                condition.value(Observed(so_far, self.run.ending))
            ):
                break
            settled = round(now * condition.scene.rate) - 1
        return settled

    def meeting_parts(self, fixed: Collection[str]) -> set[str]:
        """Until the outcome: those that met a body, a button or one of these, and what they met."""
        layout, raw = self.run.layout, self.run.raw_events
        last = self.outcome_step
        counted = [*layout.scene.bodies, *layout.scene.buttons, *fixed]
        indices = set(map(layout.index.__getitem__, counted))
        rows = zip(raw["step"].tolist(), raw["first"].tolist(), raw["second"].tolist(), strict=True)
        pairs = {(a, b) for step, a, b in rows if b in indices and (last is None or step <= last)}
        return {layout.names[index] for pair in pairs for index in pair}

    @cached_property
    def events(self) -> list[Event]:
        """Until the outcome."""
        last = self.outcome_step
        return [event for event in self.run.events if last is None or event.step <= last]
