"""A candidate: something that could have been otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from propter._support.errors import InputError

State = int | float | str


@dataclass(frozen=True, slots=True)
class Candidate:
    """A thing that was there, or a variable that had a value.

    Attributes
    ----------
    value
        A variable's actual value. A thing has none, and is contrasted with its not being there.
    is_boolean
        The value is 0 or 1, and the label says what 1 means.
    contrasts
        A variable's other values, the most usual first.
    normality
        Its chance of being as it was, where the user's figures give one.
    breaks_norm
        It should have been otherwise.
    is_absence
        It was in its default state, so it is something that did not happen.
    belief
        Where it was not observed, the chance that it had this value, given the evidence.
    has_default
        One of its values is the one in which nothing happened.
    label, negation, agent
        The user's words, as given: for it, for its being false, and for who did it.
    pronoun
        What stands for its label's subject, once a sentence has named that.
    is_quantity, unit
        It is a number with no listed values, and so has no `contrasts`; and what it is measured in.
    is_fixed
        A thing that is no free body, such as a door.
    has_slid
        A thing that moved by itself, and is contrasted with its staying put.
    omitted
        A thing that lay still, and is contrasted with its hitting the target, trying to, or moving.
    """

    name: str
    value: State | None = None
    is_boolean: bool = False
    contrasts: tuple[State, ...] = ()
    normality: float | None = None
    breaks_norm: bool = False
    is_absence: bool = False
    belief: float | None = None
    has_default: bool = False
    label: str | None = None
    negation: str | None = None
    agent: str | None = None
    pronoun: str | None = None
    is_quantity: bool = False
    unit: str | None = None
    is_fixed: bool = False
    has_slid: bool = False
    omitted: Literal["hit", "attempt", "move"] | None = None

    @property
    def is_event(self) -> bool:
        """It either happens or does not, and it did."""
        return self.has_default and not self.is_absence

    @property
    def is_thing(self) -> bool:
        return self.value is None


def usual_candidate(world: str, candidates: Sequence[str]) -> str:
    """The candidate meant when none is named: A, as in the lab's studies, or the only one."""
    if len(candidates) != 1 and "A" not in candidates:
        raise InputError(
            f"scene {world} has {len(candidates)} candidates. Say which is meant with `candidate=`."
        )
    return "A" if "A" in candidates else candidates[0]
