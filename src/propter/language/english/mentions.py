"""How sentences speak of a candidate. Its label reaches them word for word."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from propter.core.candidates import Candidate, State
from propter.core.outcomes import Clause
from propter.language.english.clauses import capitalised, clause_of, had, opening, within
from propter.language.english.numbers import amount, number_text
from propter.language.english.parsing import is_clause, is_noun_phrase, names_a_quantity, parse
from propter.language.english.word_classes import spelt_out
from propter.verbs.inflection import is_plural

_MOST_NAMED = 4
_A_RUN = 3
_PUNCTUATION = re.compile(r"[,;:.!?](\s|$)")
_AN_AMOUNT = re.compile(
    r"(?i)the (number|amount|quantity|total|share|time|distance) \w+"
)  # "... sold"
_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T][\d:.]+)?")  # which sorts as text does
_OTHER_QUANTIFIER = {
    "somebody": "nobody",
    "someone": "nobody",
    "nobody": "somebody",
    "something": "nothing",
    "nothing": "something",
}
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
    return f"{name} = {None if value is None else number_text(value)}"


def label_of(candidate: Candidate) -> str:
    return (candidate.label or "").strip()


def _names_value(label: str, value: State | None) -> bool:
    spellings = {str(value).lower(), spelt_out(value)}
    return any(
        re.search(rf"(?<![\w.]){re.escape(each)}(?!\w|\.\d)", label.lower()) for each in spellings
    )


def states_its_value(candidate: Candidate) -> bool:
    """Its label is a clause that names the value it had: "Ann updated seven servers"."""
    label = label_of(candidate)
    is_number = not isinstance(candidate.value, str)
    names_another = any(_names_value(label, other) for other in candidate.contrasts)
    if is_number and names_another:  # in "seven of eight", the first is the count
        label = re.split(r" (?:out )?of ", label)[0]
        names_another = any(_names_value(label, other) for other in candidate.contrasts)
    return (
        is_clause(label_of(candidate))
        and _names_value(label, candidate.value)
        and not names_another
    )


def as_worded(candidate: Candidate) -> Candidate:
    """Of two values with a default, a label says the other, as a Boolean's says 1."""
    label = label_of(candidate)
    if candidate.is_quantity and candidate.value is not None:
        return replace(candidate, value=amount(candidate, candidate.value), unit=None)
    if candidate.is_boolean or not (candidate.has_default and len(candidate.contrasts) == 1):
        return candidate
    is_about_values = any(
        _names_value(label, own) for own in (candidate.value, *candidate.contrasts)
    )
    if not is_clause(label) or (is_about_values and not candidate.negation):
        return candidate
    happened = not candidate.is_absence
    return replace(candidate, value=int(happened), contrasts=(int(not happened),), is_boolean=True)


def thing_name(thing: Candidate) -> str:
    """A name such as `A` or `Suzy` stands alone, and one such as `box` takes an article."""
    name = thing.name
    words = name.split()
    is_noun = len(name) > 1 and words[0] != "the" and name.islower() and "".join(words).isalpha()
    return thing.label or (f"the {name}" if is_noun else name)


def of_things(things: Sequence[Candidate]) -> Mention:
    names = listed([thing_name(thing) for thing in things])
    is_letter = len(thing_name(things[0])) == 1
    return Mention(names if is_letter else capitalised(names), names, names, names)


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


def _with_other_quantifier(label: str) -> str | None:
    """ "Nobody left" for "somebody left", and the reverse."""
    first, _, rest = label.partition(" ")
    other = _OTHER_QUANTIFIER.get(first.lower())
    parsed = parse(f"he {rest}") if other else None
    return f"{other} {rest}" if parsed and not parsed.is_negated else None


def _of_denial(label: str) -> Mention:
    parsed = parse(label)
    if parsed:
        return _of_statement(parsed.opposite())
    if opposite := _with_other_quantifier(label):
        return _of_statement(opposite)
    if is_noun_phrase(label):
        return _of_noun(f"the absence of {within(label)}")
    denial = f'"{label}" was not so'
    return Mention(f"{denial}, which", f'"{label}" not being so', denial)


def is_named_by_its_label(candidate: Candidate) -> bool:
    """Its label says what has the value. A number's does unless it is a clause."""
    label = label_of(candidate)
    is_plain = label and not (is_clause(label) or _PUNCTUATION.search(label))
    is_plain = is_plain or bool(_AN_AMOUNT.fullmatch(label))
    return bool(candidate.is_quantity and is_plain) or names_a_quantity(label)


def _of_value(candidate: Candidate, label: str) -> Mention:
    if is_named_by_its_label(candidate):
        value = amount(candidate, candidate.value or 0) if candidate.unit else candidate.value
        return _of_statement(f"{label} {'were' if is_plural(label) else 'was'} {value}")
    if states_its_value(candidate):
        return _of_statement(label)
    text = f'{setting(candidate.name, candidate.value)} ("{label}")'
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
    candidate = as_worded(candidate)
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


def values_text(candidate: Candidate, values: Sequence[State]) -> str:
    """Several numbers or dates from one end of its range are named by the innermost.

    >>> values_text(Candidate("n", 9, contrasts=(1, 3, 5, 7)), [5, 1, 3])
    '5 or less'
    """
    known = (candidate.value, *candidate.contrasts)
    dates = [each for each in known if isinstance(each, str) and _DATE.fullmatch(each)]
    numbers: list[Any] = [each for each in known if isinstance(each, int | float)]
    every: list[Any] = sorted(dates or numbers)
    if not set(values) <= set(every):
        return listed([str(value) for value in values], "or")
    own = [each for each in every if each in values]
    if len(own) >= _A_RUN and own == every[: len(own)]:
        return f"{own[-1]} or {'earlier' if dates else 'less'}"
    if len(own) >= _A_RUN and own == every[-len(own) :]:
        return f"{own[0]} or {'later' if dates else 'more'}"
    if len(own) > _MOST_NAMED and own == every[every.index(own[0]) :][: len(own)]:
        return f"between {own[0]} and {own[-1]}"
    return listed([str(value) for value in own], "or")


def _with_other_value(candidate: Candidate, values: Sequence[State]) -> str:
    label = label_of(candidate)
    if len(candidate.contrasts) == 1:
        values = candidate.contrasts
    other = values_text(candidate, values) if values else "otherwise"
    if is_named_by_its_label(candidate):
        return f"had {within(label)} been {other}"
    parsed = parse(label) if states_its_value(candidate) else None
    clause = clause_of(parsed) if parsed and not parsed.is_negated else None
    if clause and not values:
        return had(clause, happened=False)
    if clause:  # "the road was wet" gives "had the road been dry"
        spellings = "|".join(map(re.escape, (str(candidate.value), spelt_out(candidate.value))))
        words = re.split(rf"(?<= )(?:{spellings})(?= |$)", clause.predicate)
        is_plural_alike = 1 not in (candidate.value, *values) or len(values) > 1 or not words[-1]
        if len(words) == 2 and is_plural_alike and not words[0].endswith((" a ", " an ")):
            return had(replace(clause, predicate=other.join(words)), happened=True)
    return f"had {candidate.name} been {other}"


def condition(candidate: Candidate, values: Sequence[State] = ()) -> str:
    """Its being otherwise, or having one of `values`: "had Ann not left"."""
    if candidate.has_slid:
        return f"had {thing_name(candidate)} not moved"
    if candidate.is_thing:
        return f"without {thing_name(candidate)}"
    values = [amount(candidate, own) for own in values] if candidate.is_quantity else values
    candidate = as_worded(candidate)
    label = label_of(candidate)
    if not (candidate.is_boolean and label):
        return _with_other_value(candidate, values)
    if is_noun_phrase(label):
        return f"{'without' if candidate.value else 'with'} {within(label)}"
    parsed = parse(label)
    clause = clause_of(parsed) if parsed else None
    if parsed and clause:
        return had(clause, happened=bool(candidate.value) == parsed.is_negated)
    if opposite := _with_other_quantifier(label):
        subject, _, rest = (opposite if candidate.value else within(label)).partition(" ")
        stand_in = parse(f"he {rest}")
        if stand_in and stand_in.predicate:
            return had(Clause(subject, stand_in.predicate), happened=True)
    denial = "not " if candidate.value else ""
    if is_clause(label) and not _PUNCTUATION.search(label):
        return f"had it {denial}been the case that {within(label)}"
    return f'had "{label}" {denial}been so'


def quantity_name(quantity: Candidate) -> str:
    return within(label_of(quantity)) if is_named_by_its_label(quantity) else quantity.name


def unchanged(candidate: Candidate) -> str | None:
    """Its staying as it was: "had the rock still not hit the bottle". None where that is unsure."""
    candidate = as_worded(candidate)
    parsed = parse(label_of(candidate)) if candidate.is_boolean else None
    clause = clause_of(parsed) if parsed else None
    if not (parsed and clause):
        return None
    return had(clause, happened=bool(candidate.value) != parsed.is_negated, adverb="still ")
