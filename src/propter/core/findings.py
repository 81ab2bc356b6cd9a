"""A finding: one fact about one candidate, which an oracle can check."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from propter.core.candidates import State

Basis = Literal["exact", "sampled", "likeliest", "undecided"]
"""`likeliest` holds in the likeliest account of what happened in a network."""


@dataclass(frozen=True, slots=True)
class Finding:
    """`kind` is an aspect's name, or one of these.

    account
        Of a fault tree: the chance that the events in `names` were as `changed` has them. That
        suffices, unless `values` holds a smaller chance that it does.
    assumed
        Of a fault tree: how many basic events were taken not to have occurred.
    cause
        1 if it is part of an actual cause. With `changed`, and `held` as it was, the effect fails.
    but_for
        1 if its being otherwise alone, with no noise, stops the effect. `values` are those that do.
    whether_if_so
        For an unobserved variable, `whether` given that it had the value shown.
    chain
        `names` lead from it to the effect. 1 if all were happenings, each passed on to the next.
    cut_short
        Without it, time ran out before the outcome was settled.
    decision
        Of a function: `values` holds the answer for which the user's words stand.
    extremity
        The chance of a number as far out on the same side. `values` holds its usual one.
    no_contrast
        No plausible values of the roots were found with which the effect fails.
    pertinence
        Its score by the default measure.
    pivotal
        The share of random orders of removal in which the outcome turns on it.
    preempted
        With `changed`, or without the thing in `names`, it would have decided the outcome.
        0 if it was not cut off, but only added to what was enough.
    tipping_point
        With any number between the two `values`, the effect fails. It is the nearer of them.
    undefined
        The share of imagined worlds in which the effect is undefined, and which are left out.
    without_prior
        The numbers in `names` have no prior, and are taken as fixed.

    An undecided finding's `value` is NaN. A sampled one has a standard `error`.
    """

    kind: str
    value: float
    basis: Basis = "exact"
    error: float | None = None
    names: tuple[str, ...] = ()
    values: tuple[State, ...] = ()
    changed: Mapping[str, State] = field(default_factory=dict)
    held: Mapping[str, State] = field(default_factory=dict)

    @classmethod
    def undecided(cls, kind: str) -> Self:
        return cls(kind, math.nan, "undecided")

    @classmethod
    def sampled(cls, kind: str, share: float, samples: float) -> Self:
        """A share of so many independent samples, with its standard error."""
        return cls(kind, share, "sampled", math.sqrt(share * (1 - share) / samples))

    @property
    def verdict(self) -> bool | None:
        """For a yes-or-no finding. None is undecided."""
        return None if self.basis == "undecided" else bool(self.value)

    def document(self) -> dict[str, Any]:
        entry: dict[str, Any] = {"kind": self.kind, "value": self.value, "basis": self.basis}
        if self.error is not None:
            entry["error"] = self.error
        for detail in ("names", "values", "changed", "held"):
            if getattr(self, detail):
                entry[detail] = getattr(self, detail)
        return entry
