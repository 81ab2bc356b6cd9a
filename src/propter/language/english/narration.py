"""Short captions for a replay and a graph."""

from propter.core.candidates import Candidate, State
from propter.language.english.clauses import capitalised
from propter.language.english.mentions import label_of, quantity_name, thing_name
from propter.language.english.numbers import amount
from propter.language.english.reasons import percent

_EVENTS = {
    "collision": "{} hit {}",
    "wall": "{} hit {}",
    "button": "{} pressed {}",
    "teleport": "{} was teleported",
    "zone": "{} reached {}",
}


def event_text(kind: str, one: Candidate, other: Candidate) -> str:
    """
    >>> event_text("collision", Candidate("A"), Candidate("box"))
    'A hit the box'
    """
    return capitalised(_EVENTS[kind].format(thing_name(one), thing_name(other)))


def title_of(candidate: Candidate) -> str:
    return label_of(candidate) or candidate.name


def value_text(variable: Candidate, value: State | None, chance: float | None = None) -> str:
    """What stands under a variable's title, with the chance of that if it is not certain."""
    if value is None:
        return "undefined"
    text = f"= {amount(variable, value)}"
    if variable.is_boolean and variable.label:
        text = "yes" if value else "no"
    return text if chance is None or chance > 1 - 1e-12 else f"{text} ({percent(chance)} likely)"


def blocked_text(at: Candidate, by: Candidate | None) -> str:
    against = f" \u201c{title_of(by)}\u201d works against that." if by else ""
    return (
        f"Its route is blocked: a change to it leaves \u201c{title_of(at)}\u201d as it "
        f"was.{against}"
    )


def if_unobserved(candidate: Candidate) -> str:
    if candidate.belief is None:
        return ""
    return " That takes in the chance that it was not as supposed in the first place."


def tipping_caption(quantity: Candidate) -> str:
    return f"In the shaded range of {quantity_name(quantity)}, the outcome is different."
