"""The forms in which sentences need a clause whose subject and verb are known."""

from propter.core.outcomes import Clause
from propter.language.english.parsing import Parse
from propter.language.english.word_classes import (
    BE,
    DETERMINERS,
    NUMBERS,
    PREPOSITIONS,
    QUANTIFIERS,
    SUBJECT_PRONOUNS,
    is_known,
)
from propter.verbs.inflection import Tense, base_form, inflect, is_plural

HAPPEN = "happen"
_OBJECTS = {"i": "me", "we": "us", "he": "him", "she": "her", "they": "them"}
_POSSESSIVES = {"i": "my", "we": "our", "you": "your", "he": "his", "she": "her", "they": "their"}
_MOST_POSSESSIVE_WORDS = 4


def capitalised(text: str) -> str:
    """A name such as `b12` or `top_left` keeps its letters."""
    is_name = any(each.isdigit() or each == "_" for each in text.partition(" ")[0])
    return text if is_name else text[:1].upper() + text[1:]


def opening(label: str) -> str:
    """A label at the start of a sentence. A name such as `nginx` or `iPhone` keeps its letters."""
    first = label.partition(" ")[0].removesuffix("'s")
    return capitalised(label) if first.islower() and is_known(first) else label


def within(label: str) -> str:
    """A label inside a sentence, where "The" loses its capital."""
    first, space, rest = label.partition(" ")
    is_ordinary = first.lower() in DETERMINERS | NUMBERS | SUBJECT_PRONOUNS | QUANTIFIERS
    is_name = first == "I" or (first == "A" and not rest) or first[1:].isupper()
    return first.lower() + space + rest if is_ordinary and not is_name else label


def clause_of(parsed: Parse) -> Clause | None:
    """What the label says, without any "not" of its own."""
    predicate = parsed.predicate
    return Clause(within(parsed.subject), predicate) if predicate else None


def infinitive(predicate: str) -> str:
    """
    >>> infinitive("to flood"), infinitive("was flooded"), infinitive("crashed again")
    ('flood', 'be flooded', 'crash again')
    """
    verb, space, rest = predicate.strip().removeprefix("to ").partition(" ")
    return ("be" if verb in BE else base_form(verb)) + space + rest


def verb_phrase(clause: Clause, tense: Tense, predicate: str | None = None) -> str:
    """
    >>> verb_phrase(Clause("the roses", "be cut"), "VBD")
    'were cut'
    """
    verb, space, rest = (predicate or clause.predicate).partition(" ")
    if (verb, tense) == ("be", "VBD") and is_plural(clause.subject):
        return "were" + space + rest
    if rest.startswith("and "):
        rest = "and " + verb_phrase(clause, tense, rest.removeprefix("and "))
    return inflect(verb.lower(), tense) + space + rest


def as_object(subject: str) -> str:
    return _OBJECTS.get(subject.lower(), subject)


def statement(clause: Clause, happened: bool, predicate: str | None = None) -> str:
    predicate = predicate or clause.predicate
    past = verb_phrase(clause, "VBD", predicate)
    if happened:
        return f"{clause.subject} {past}"
    verb, _, rest = past.partition(" ")
    denial = f"{verb} not {rest}" if predicate.startswith("be ") else f"did not {predicate}"
    return f"{clause.subject} {denial}"


def as_noun(clause: Clause, happened: bool) -> str | None:
    """None where the subject would make a poor possessive.

    >>> as_noun(Clause("B", "go in"), True), as_noun(Clause("the motion", "pass"), False)
    ("B's going in", "the motion's not passing")
    """
    subject = clause.subject
    if clause.predicate == HAPPEN:
        return as_object(subject) if happened else f"the absence of {as_object(subject)}"
    words = subject.lower().split()
    is_long = len(words) > _MOST_POSSESSIVE_WORDS or PREPOSITIONS.intersection(words)
    if is_long or "'" in subject or subject.lower() in ("it", "there"):
        return None
    if clause.predicate.startswith("be ") and subject.lower() not in _POSSESSIVES:
        return f"{subject} {'' if happened else 'not '}{verb_phrase(clause, 'VBG')}"  # "being lost"
    mark = "'" if subject.endswith("s") and is_plural(subject) else "'s"
    possessive = _POSSESSIVES.get(subject.lower(), subject + mark)
    return f"{possessive} {'' if happened else 'not '}{verb_phrase(clause, 'VBG')}"


def had(clause: Clause, happened: bool, adverb: str = "") -> str:
    """
    >>> had(Clause("Suzy", "throw a rock"), False)
    'had Suzy not thrown a rock'
    """
    denial = "" if happened else "not "
    return f"had {clause.subject} {adverb}{denial}{verb_phrase(clause, 'VBN')}"
