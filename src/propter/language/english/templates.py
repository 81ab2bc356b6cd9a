"""Filling a word's sentence template with a cause and an outcome."""

import re
from collections.abc import Callable, Iterator

from propter._support.errors import suggest
from propter.language.english import clauses
from propter.language.english.clauses import verb_phrase
from propter.language.english.effects import Effect
from propter.language.english.mentions import Mention, as_sentence

_SLOT = re.compile(r"\{([^{}]*)\}")
_PREVENTING = re.compile(r"prevent(ed)? \{target\} from \{doing\}")
_TARGET_AND_VERB = re.compile(r"(?<!for )\{target\} (to \{do\}|from \{doing\})")


def _did_it(effect: Effect) -> str:
    """Such as "broke the window", or "woke the baby up"."""
    clause = effect.clause
    verb, space, particle = verb_phrase(clause, "VBD", clause.causative).partition(" ")
    return f"{verb} {clauses.as_object(clause.subject)}{space}{particle}"


def _as_if_it_happened(effect: Effect) -> str:
    if effect.happened:
        return effect.noun
    return (
        clauses.as_noun(effect.clause, True) or f"whether {clauses.statement(effect.clause, True)}"
    )


_CAUSE_SLOTS: dict[str, Callable[[Mention], str]] = {
    "cause": lambda cause: cause.noun,
    "agent": lambda cause: cause.agent or cause.noun,
}
_EFFECT_SLOTS: dict[str, Callable[[Effect], str]] = {
    "target": lambda effect: clauses.as_object(effect.clause.subject),
    "outcome": _as_if_it_happened,
    "it happened": lambda effect: clauses.statement(effect.clause, True),
    "did it": _did_it,
    "do": lambda effect: effect.clause.predicate,
    "doing": lambda effect: verb_phrase(effect.clause, "VBG"),
    "did": lambda effect: verb_phrase(effect.clause, "VBD"),
    "done": lambda effect: verb_phrase(effect.clause, "VBN"),
}


def template_problems(template: str) -> Iterator[str]:
    known = [*_CAUSE_SLOTS, *_EFFECT_SLOTS]
    for slot in _SLOT.findall(template):
        if slot not in known:
            yield f"a sentence has no slot {{{slot}}}. {suggest(slot, known)}"


def needs_no_verb(template: str) -> bool:
    """It speaks of the outcome only as a noun, and so fits a miss as well."""
    return set(_SLOT.findall(template)) - _CAUSE_SLOTS.keys() == {"outcome"}


def fill(template: str, cause: Mention, effect: Effect, as_it_was: bool = False) -> str:
    """The sentence. With `as_it_was`, `{outcome}` is the miss itself, and not what was missed."""
    template = template.strip()
    if not (effect.has_verb or effect.is_of_a_thing):  # "caused the fire", with no "to happen"
        template = _TARGET_AND_VERB.sub("{target}", template)
    if effect.kept:
        template = _PREVENTING.sub(
            lambda found: ("kept" if found[1] else "keep") + " {target} {kept}", template
        )

    def words(slot: re.Match[str]) -> str:
        name = slot[1]
        if name == "kept":
            return str(effect.kept)
        if name in _CAUSE_SLOTS:
            if slot.start():
                return _CAUSE_SLOTS[name](cause)
            return (
                clauses.capitalised(cause.agent)
                if name == "agent" and cause.agent
                else cause.subject
            )
        names_it = name == "target" or (name == "outcome" and effect.happened)
        if names_it and effect.quoted and slot.end() == len(template):
            # After a colon, what did not happen would read as if it had.
            is_so = effect.happened
            return f"this outcome: {effect.quoted}" if is_so else f'the outcome "{effect.quoted}"'
        text = effect.noun if name == "outcome" and as_it_was else _EFFECT_SLOTS[name](effect)
        return text if slot.start() else clauses.capitalised(text)

    return as_sentence(_SLOT.sub(words, clauses.capitalised(template)))
