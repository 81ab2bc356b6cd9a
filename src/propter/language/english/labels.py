"""Reading a label, such as "Suzy threw a rock" or "Match lit", as a clause.

There is no parser here: a dictionary of word forms finds the verb. A label in which it finds none
is used as a noun phrase.
"""

import calendar
import re

from propter.language.english.clauses import Clause
from propter.verbs.inflection import inflect, is_common_noun, is_plural, is_word, lemma_of
from propter.verbs.lexicon import intransitive_share

_DETERMINERS = {"a", "an", "the", "my", "our", "your", "his", "her", "its", "their", "no", "some"}
_DETERMINERS |= {"this", "that", "these", "those", "each", "every", "any", "all", "both", "two"}
_DETERMINERS |= {"half", "most", "much", "many", "several", "another", "one", "three"}
_NEED_NO_ARTICLE = {"gravity", "friction", "nature", "fate", "luck"}
_PRONOUNS = {"i", "we", "you", "he", "she", "it", "they", "someone", "somebody", "nobody"}
_LINKS = {"in", "on", "at", "by", "of", "to", "for", "with", "from", "into", "and", "or", "not"}
_BE = {"is", "are", "was", "were", "am"}
_OWN_PLURALS = {"fish", "sheep", "deer", "people", "police"}
_TIMES = {*calendar.month_name, *calendar.day_name} - {"May"}
_STATES = {"on", "off", "open", "up", "down", "out"}
# First names that are also common nouns.
_NAMES = {"bill", "billy", "bob", "buddy", "carol", "dawn", "frank", "grace", "jack", "mark"}
_NAMES |= {"may", "pat", "rose", "sally", "sue", "will"}
_TRAILING_REMARK = re.compile(r"(, (thereby|and|which|so|but)\b| \(|[:;]).*")
_MOST_WORDS = 16


def with_article(phrase: str) -> str:
    """
    >>> with_article("Forest fire"), with_article("Billy"), with_article("Switch A")
    ('the forest fire', 'Billy', 'Switch A')
    """
    first, space, rest = phrase.partition(" ")
    word = first.lower().removesuffix("'s")
    if word in _DETERMINERS | _PRONOUNS or phrase.lower() in _NEED_NO_ARTICLE:
        return (
            phrase
            if first == "I" or (first == "A" and not rest[:1].islower())
            else first.lower() + space + rest
        )
    is_numbered = bool(re.match(r"([A-Z]|\d+)\b", rest))
    is_name = first.isupper() or (first[0].isupper() and word in _NAMES)
    if is_name or is_numbered or not is_common_noun(word):
        return phrase
    return f"the {first.lower()}{space}{rest}"


def _finite_verb(words: list[str], only_past: bool = False) -> tuple[int, str] | None:
    """The place and lemma of the first word, after a subject, that can be a finite verb."""
    for place, word in enumerate(words[1:], 1):
        before = words[place - 1]
        lemma = lemma_of(word)
        if word in _LINKS:
            break
        if (before.lower() in _DETERMINERS and before != "A") or before.endswith("'s"):
            continue
        if word in _BE:
            return place, "be"
        if lemma is None:
            continue
        if word in (inflect(lemma, "VBD"), inflect(lemma, "VBN")):
            # In "Wall stops shot" and "Billy takes cut", the past form is not the verb.
            if not (only_past and word == lemma):
                return place, lemma
        elif only_past:
            continue
        elif word == inflect(lemma, "VBZ"):
            # "April showers" is a noun phrase, and "the train brakes failed" has a later verb.
            is_last = place == len(words) - 1
            is_noun = is_common_noun(word) and (
                _finite_verb(words[place : place + 2], only_past=True)
                or (is_last and (before in _TIMES or intransitive_share(lemma) is None))
            )
            if not is_noun:
                return place, lemma
        elif word == lemma and (is_plural(before) or before.lower() in _OWN_PLURALS):
            return place, lemma
    return None


def _is_headline_passive(words: list[str], place: int, lemma: str, subject: str) -> bool:
    """ "Target destroyed" leaves out "was" along with "the", and "Victim died" does not."""
    has_object = place + 1 < len(words) and words[place + 1] not in _LINKS
    is_headline = subject.lower() != " ".join(words[:place]).lower() and words[0][0].isupper()
    if words[place] != inflect(lemma, "VBN") or has_object:
        return False
    if words[place + 1 : place + 2] == ["by"] and (intransitive_share(lemma) or 0) < 0.5:
        return True
    return words[place] != inflect(lemma, "VBD") or (
        is_headline and (intransitive_share(lemma) or 0) < 0.8
    )


def _is_state(before: str, word: str) -> bool:
    """Many adjectives are nouns too: "Billy sick" is a state, and "warning light" is a thing."""
    follows_name = before[0].isupper() and with_article(before) == before and before not in _TIMES
    is_surely_adjective = word.endswith(("ional", "ous", "ful")) or not is_common_noun(word)
    return word in _STATES or (is_word(word, "adj") and (follows_name or is_surely_adjective))


def read_label(label: str) -> Clause | None:
    """None for a label that is too tangled to put in a sentence.

    >>> read_label("Suzy threw a rock").event(), read_label("Target destroyed").statement()
    ("Suzy's throwing a rock", 'the target was destroyed')
    """
    text = label.strip().rstrip(".").replace("\u2019", "'")
    words = _TRAILING_REMARK.sub("", text).split()
    if not 0 < len(words) <= _MOST_WORDS or "/" in "".join(words):
        return None
    if words[-1] in _LINKS and ":" in text:  # a heading for the variable's values
        return None
    if found := _finite_verb(words):
        place, lemma = found
        subject = with_article(" ".join(words[:place]))
        rest = words[place + 1 :]
        if lemma != "be" and _is_headline_passive(words, place, lemma, subject):
            lemma = "be"
            rest = words[place:]
        if rest[:1] == ["not"]:
            return Clause(
                subject, " ".join(["fail to", *([] if lemma == "do" else [lemma]), *rest[1:]])
            )
        if (
            lemma == "have"
            and rest
            and (main := lemma_of(rest[0]))
            and rest[0] == inflect(main, "VBN") != main
        ):
            lemma = main
            rest = rest[1:]
        if rest[:1] == ["and"] and len(rest) > 1:
            rest[1] = lemma_of(rest[1]) or rest[1]
        return Clause(subject, " ".join([lemma, *rest]))
    if len(words) > 1 and _is_state(*words[-2:]):
        return Clause(with_article(" ".join(words[:-1])), f"be {words[-1]}")
    return Clause(with_article(" ".join(words)))
