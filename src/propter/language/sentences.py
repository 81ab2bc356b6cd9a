"""Filling a word's sentence template with a cause and an outcome."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from propter.errors import suggest
from propter.language.inflection import Tense, inflect

_SLOT = re.compile(r"\{([^{}]*)\}")


@dataclass(frozen=True)
class Clause:
    """Something that may happen: a subject, and a verb phrase as it stands after "to"."""

    subject: str
    predicate: str

    def form(self, tense: Tense) -> str:
        verb, space, rest = self.predicate.partition(" ")
        return inflect(verb.lower(), tense) + space + rest

    @property
    def possessive(self) -> str:
        return f"{self.subject}'s"


_SLOTS: dict[str, Callable[[str, Clause], str]] = {
    "cause": lambda cause, effect: cause,
    "target": lambda cause, effect: effect.subject,
    "target's": lambda cause, effect: effect.possessive,
    "do": lambda cause, effect: effect.predicate,
    "doing": lambda cause, effect: effect.form("VBG"),
    "did": lambda cause, effect: effect.form("VBD"),
    "done": lambda cause, effect: effect.form("VBN"),
}


def template_problems(template: str) -> Iterator[str]:
    for slot in _SLOT.findall(template):
        if slot not in _SLOTS:
            yield f"a sentence has no slot {{{slot}}}. {suggest(slot, _SLOTS)}"


def fill(template: str, cause: str, effect: Clause) -> str:
    """Put the words in their slots.

    >>> fill("{cause} kept {target} from {doing}", "A", Clause("B", "go through"))
    'A kept B from going through'
    """
    return _SLOT.sub(lambda slot: _SLOTS[slot[1]](cause, effect), template)


def as_sentence(text: str) -> str:
    text = text.strip()
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?", "\u3002")) else ".")
