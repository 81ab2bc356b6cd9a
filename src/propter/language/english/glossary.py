"""Each aspect in plain words: what it asks, and how to suppose that it held, or did not."""

from typing import NamedTuple


class Term(NamedTuple):
    asks: str
    if_so: str
    if_not: str


_ENOUGH = Term(
    "Would it have been enough, with no other cause?",
    "it had been enough by itself",
    "it had not been enough by itself",
)
_TOUCHING = Term(
    "Did it touch the target?", "it had touched the target", "it had not touched the target"
)
_TERMS = {
    "whether": Term(
        "Would the outcome have been different without it?",
        "the outcome had hung on it",
        "the outcome had not hung on it",
    ),
    "how": Term(
        "Would a slight change to it have changed just how things ended?",
        "it had shaped how things ended",
        "it had not shaped how things ended",
    ),
    "sufficient": _ENOUGH,
    "sufficient_loose": _ENOUGH,
    "sufficient_alone": _ENOUGH._replace(asks="Would it have been enough, with nothing else?"),
    "moving": Term(
        "Was it moving when it came into play? A body that never did counts as moving.",
        "it had been moving",
        "it had been at rest",
    ),
    "direct": _TOUCHING,
    "contact": _TOUCHING,
    "impact": Term(
        "How much of the target's motion came from it?",
        "it had pushed the target hard",
        "it had hardly pushed the target",
    ),
    "unique": Term(
        "Was it the only cause that acted directly?",
        "it alone had acted directly",
        "another cause had acted directly too",
    ),
    "last": Term(
        "Was it the last to act on the target?",
        "it had been the last to act",
        "something had acted after it",
    ),
    "tendency": Term(
        "Was the target already heading for the exit?",
        "the target had been heading for the exit",
        "the target had not been heading for the exit",
    ),
    "concordance": Term(
        "Did it push the target the way that it was going?",
        "it had pushed the target along",
        "it had pushed the target aside",
    ),
    "unusual": Term("How unexpected was it?", "it had been very unusual", "it had been routine"),
    "prominence": Term(
        "Does it stand out from the other causes? At 0.50, it ties with the best of them.",
        "it had stood out from the other causes",
        "another cause had stood out far more",
    ),
    "opportunity": Term(
        "Did it only give someone the motive or the means to act?",
        "it had only given someone the chance to act",
        "it had done more than give someone the chance to act",
    ),
    "late": Term(
        "Did it come after the outcome was already certain?",
        "it had come when the outcome was already certain",
        "it had come in time",
    ),
}
_OF_VARIABLES = {
    "whether": _TERMS["whether"]._replace(
        asks="Would the outcome have been different, had it alone been otherwise?"
    ),
    "how": Term(
        "Did it produce the outcome through an unbroken chain of things that happened?",
        "it had produced the outcome through a chain of events",
        "it had only failed to prevent the outcome",
    ),
    "sufficient": _ENOUGH._replace(
        asks="Was it a cause that was enough, given what was needed anyway?"
    ),
    "moving": Term(
        "Was it an event, and not a standing condition?",
        "it had been an event",
        "it had been a standing condition",
    ),
    "direct": Term(
        "Did it bring the outcome about with nothing in between?",
        "it had acted directly",
        "it had acted through something else",
    ),
}


def term_for(aspect: str, is_thing: bool) -> Term:
    """
    >>> term_for("moving", is_thing=False).if_not
    'it had been a standing condition'
    """
    other = Term("See the manual's page on aspects.", f"`{aspect}` held", f"`{aspect}` failed")
    return (None if is_thing else _OF_VARIABLES.get(aspect)) or _TERMS.get(aspect, other)
