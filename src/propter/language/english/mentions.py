"""How sentences speak of a candidate. Its label reaches them word for word."""

from collections.abc import Sequence
from dataclasses import dataclass

from propter.core.candidates import Candidate, State
from propter.language.english.clauses import capitalised, clause_of, had, opening, within
from propter.language.english.parsing import is_clause, is_noun_phrase, names_a_quantity, parse
from propter.verbs.inflection import is_plural

_MOST_NAMED = 4
_STOPS = (".", "!", "?", "\u3002")


@dataclass(frozen=True)
class Mention:
    """One candidate as it was.

    `subject` opens a sentence and leads to a verb: "Ann left, which". `noun` stands anywhere:
    "the fact that Ann left". `item` stands in a list: "Ann left".
    """

    subject: str
    noun: str
    item: str
    agent: str | None = None


def as_sentence(text: str) -> str:
    return text if text.endswith(_STOPS) else f"{text}."


def listed(items: Sequence[str], joiner: str = "and") -> str:
    """
    >>> listed(["A", "B", "C"]), listed("ABCDEF", "or")
    ('A, B and C', 'A, B, C or 3 others')
    """
    if len(items) > _MOST_NAMED:
        items = [*items[: _MOST_NAMED - 1], f"{len(items) - _MOST_NAMED + 1:,} others"]
    return f" {joiner} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def setting(name: str, value: State | None) -> str:
    return f"{name} = {value}"


def label_of(candidate: Candidate) -> str:
    """Nothing, for a clause that was written about a value which the evidence has changed."""
    label = (candidate.label or "").strip()
    is_stale = not (candidate.is_boolean or candidate.is_as_written or names_a_quantity(label))
    return "" if is_stale else label


def thing_name(thing: Candidate) -> str:
    """A name such as `A` or `Suzy` stands alone, and one such as `box` takes an article."""
    name = thing.name
    words = name.split()
    is_noun = len(name) > 1 and words[0] != "the" and name.islower() and "".join(words).isalpha()
    return thing.label or (f"the {name}" if is_noun else name)


def of_things(things: Sequence[Candidate]) -> Mention:
    names = listed([thing_name(thing) for thing in things])
    is_identifier = "_" in names.partition(" ")[0]
    return Mention(names if is_identifier else capitalised(names), names, names, names)


def _of_statement(text: str) -> Mention:
    subject = f"{opening(text)} That" if text.endswith(_STOPS) else f"{opening(text)}, which"
    parsed = parse(text)
    inside = within(text) if not parsed or parsed.subject != "A" else text
    return Mention(subject, f"the fact that {inside.removesuffix('.')}", text)


def _of_noun(text: str) -> Mention:
    return Mention(opening(text), within(text), text)


def _of_label(label: str) -> Mention:
    if is_clause(label):
        return _of_statement(label)
    if is_noun_phrase(label):
        return _of_noun(label)
    return Mention(f'"{label}"', f'"{label}"', label)


def _of_denial(label: str) -> Mention:
    parsed = parse(label)
    if parsed:
        return _of_statement(parsed.opposite())
    if is_noun_phrase(label):
        return _of_noun(f"the absence of {within(label)}")
    denial = f'"{label}" was not so'
    return Mention(f"{denial}, which", f"the fact that {denial}", denial)


def _of_value(candidate: Candidate, label: str) -> Mention:
    if names_a_quantity(label):
        return _of_statement(f"{label} {'were' if is_plural(label) else 'was'} {candidate.value}")
    if is_clause(label) and candidate.belief is None:
        value = f"({setting(candidate.name, candidate.value)})"
        statement = _of_statement(label)
        if label.endswith(_STOPS):
            return Mention(f"{opening(label)} That {value}", statement.noun, f"{label} {value}")
        return _of_statement(f"{label} {value}")
    text = setting(f'"{label}"', candidate.value)
    return Mention(text, text, text)


def mention(candidate: Candidate) -> Mention:
    """
    >>> mention(Candidate("wipe", 1, True, label="an engineer ran rm -rf")).subject
    'An engineer ran rm -rf, which'
    >>> mention(Candidate("replicas", 2)).subject
    'replicas = 2'
    """
    if candidate.is_thing:
        return of_things([candidate])
    label = label_of(candidate)
    is_false = candidate.is_boolean and not candidate.value
    if is_false and candidate.negation:
        found = _of_label(candidate.negation.strip())
    elif not label:
        text = setting(candidate.name, candidate.value)
        found = Mention(text, text, text)
    elif not candidate.is_boolean:
        found = _of_value(candidate, label)
    else:
        found = _of_denial(label) if is_false else _of_label(label)
    return Mention(found.subject, found.noun, found.item, candidate.agent)


def condition(candidate: Candidate, values: Sequence[State] = ()) -> str | None:
    """Its being otherwise, or having one of `values`: "had Ann not left".

    None for a Boolean whose label cannot be inflected with certainty.
    """
    if candidate.is_thing:
        return f"without {thing_name(candidate)}"
    label = label_of(candidate)
    values = values or candidate.contrasts[:1] * (len(candidate.contrasts) == 1)
    if not (candidate.is_boolean and label):
        subject = within(label) if names_a_quantity(label) else candidate.name
        other = listed([str(value) for value in values], "or") if values else "otherwise"
        return f"had {subject} been {other}"
    if is_noun_phrase(label):
        return f"{'without' if candidate.value else 'with'} {within(label)}"
    parsed = parse(label)
    clause = clause_of(parsed) if parsed else None
    if parsed and clause:
        return had(clause, happened=bool(candidate.value) == parsed.is_negated)
    return None


def unchanged(candidate: Candidate) -> str | None:
    """Its staying as it was: "had the rock still not hit the bottle". None where that is unsure."""
    parsed = parse(label_of(candidate)) if candidate.is_boolean else None
    clause = clause_of(parsed) if parsed else None
    if not (parsed and clause):
        return None
    return had(clause, happened=bool(candidate.value) != parsed.is_negated, adverb="still ")
