"""An outcome: what is to be explained, and the user's words for it."""

from dataclasses import dataclass
from typing import NamedTuple

from propter._io.documents.schema import Name, Schema
from propter.core.candidates import Candidate


@dataclass(frozen=True)
class Clause:
    """The words for a world's outcome.

    Parameters
    ----------
    subject
        Such as "the dam".
    predicate
        A verb phrase as it stands after "to", such as "overflow".
    causative
        A verb that can take the subject as its object, as in "break the window".
    alone
        The verb phrase to use when no cause is mentioned, if that differs.
    """

    subject: str
    predicate: str = "happen"
    causative: str | None = None
    alone: str | None = None


class Change(Schema):
    """Such as `break` and `the window`. `alternates` overrules the bundled lexicon."""

    verb: Name
    patient: Name | None = None
    passive: bool | None = None  # of one that does not alternate: "be killed", and not "die"
    alternates: bool | None = None


class SceneEvent(NamedTuple):
    """A kind of event, the other things in it and, for a number, what that measures."""

    kind: str
    others: tuple[Candidate, ...]
    measure: str | None


class Bound(NamedTuple):
    """A number's passing a threshold, which `is_observed` if it is only the value that it had."""

    relation: str
    threshold: float
    is_observed: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    """`about` is the target or the effect's variable. A miss has not `happened`.

    `wording` is a whole clause, a verb and its patient, or what `about` does after "to". With
    none, the variable's own label words it. `is_formula` marks a condition that names no variable.
    `is_at_rest` marks a target that only stood where it was. `kept` is where a preventer keeps it.
    `event` is what a scene's formula is about, which stands in for a wording, as `bound` does for a
    number. `foil` is what might have happened instead, where only that counts as its failing.
    """

    about: Candidate
    happened: bool
    wording: Clause | Change | str | None = None
    is_formula: bool = False
    is_at_rest: bool = False
    kept: str | None = None
    event: SceneEvent | None = None
    bound: Bound | None = None
    foil: "Outcome | None" = None
