"""Filling a word's sentence template with a cause and an outcome."""

import re
from collections.abc import Callable, Iterator

from propter._support.errors import suggest
from propter.language.english.clauses import Clause, Mention

_SLOT = re.compile(r"\{([^{}]*)\}")


def _did_it(effect: Clause) -> str:
    """ "Broke the window", or "woke the baby up"."""
    verb, space, particle = effect.form("VBD", effect.causative).partition(" ")
    return f"{verb} {effect.object}{space}{particle}"


_SLOTS: dict[str, Callable[[Mention, Clause], str]] = {
    "cause": lambda cause, effect: cause.phrase,
    "agent": lambda cause, effect: cause.agent or cause.phrase,
    "target": lambda cause, effect: effect.object,
    "outcome": lambda cause, effect: effect.event(),
    "it happened": lambda cause, effect: f"{effect.subject} {effect.form('VBD')}",
    "did it": lambda cause, effect: _did_it(effect),
    "do": lambda cause, effect: effect.predicate,
    "doing": lambda cause, effect: effect.form("VBG"),
    "did": lambda cause, effect: effect.form("VBD"),
    "done": lambda cause, effect: effect.form("VBN"),
}


def template_problems(template: str) -> Iterator[str]:
    for slot in _SLOT.findall(template):
        if slot not in _SLOTS:
            yield f"a sentence has no slot {{{slot}}}. {suggest(slot, _SLOTS)}"


def fill(template: str, cause: Mention, effect: Clause) -> str:
    """Put the words in their slots.

    >>> fill("{cause} kept {target} from {doing}", Mention.of_thing("A"), Clause("B", "go in"))
    'A kept B from going in'
    """
    return _SLOT.sub(lambda slot: _SLOTS[slot[1]](cause, effect), template)


def as_sentence(text: str) -> str:
    text = text.strip()
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?", "\u3002")) else ".")
