"""What is certain about the grammar of a user's label.

A dictionary of word forms is all that is used, so only plain cases are claimed. Any other label is
left as it is, in a frame that needs no grammar.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from propter.language.english.word_classes import (
    AUXILIARIES,
    BE,
    CLAUSE_OPENERS,
    CONTRACTION,
    COORDINATORS,
    DETERMINERS,
    DO,
    FIRST_NAMES,
    FUNCTION_WORDS,
    HAVE,
    JOINERS,
    MODALS,
    NUMBERS,
    OPENERS,
    OTHER_PRONOUNS,
    PARTICLES,
    PREPOSITIONS,
    QUANTIFIERS,
    SUBJECT_PRONOUNS,
    TIMES,
    is_adjective,
    is_adverb,
    is_noun,
    is_number,
    is_only_a_verb,
    is_participle,
    is_past,
    is_present,
)
from propter.verbs.inflection import inflect, is_base_verb, is_plural, lemma_of
from propter.verbs.lexicon import alternates, intransitive_share

_MOST_WORDS = 40
_MOST_NOUN_WORDS = 10
_MOST_JOINED_WORDS = 5
# Shares of a verb's uses with no object. Below them, "the data lost" is no clause.
_SOMETIMES_INTRANSITIVE = 0.12
_OFTEN_INTRANSITIVE = 0.4
_DENIAL = re.compile(r"(ca|wo|\w+?)n['\u2019]t|(can)not")
_TITLE = re.compile(r"\b(Dr|Mr|Mrs|Ms|Prof|Sen|Rep|Sgt|Capt|Lt|St)\. ")
_POSSESSIVE = re.compile(r"['\u2019]s?$")
_PUNCTUATED = re.compile(r"[,;:?!.](\s|$)|[\"\u201c\u201d()\[\]\u2014\u2013]|\s-+\s|(^|\s)'|[\n\t]")


@dataclass(frozen=True)
class Parse:
    """A plain clause. `verb` is finite, as written; after `do not`, `rest` starts with the verb."""

    subject: str
    verb: str
    rest: str
    is_negated: bool
    has_auxiliary: bool

    @property
    def predicate(self) -> str | None:
        """As it stands after "to", without any "not". A modal or a perfect has no such form."""
        if not self.has_auxiliary or self.verb in BE:
            lemma = "be" if self.verb in BE else lemma_of(self.verb)
            return f"{lemma} {self.rest}".rstrip()
        return self.rest if self.verb in DO else None

    def opposite(self) -> str:
        """
        >>> parse("the pager didn't go off").opposite(), parse("Ann left").opposite()
        ('the pager went off', 'Ann did not leave')
        """
        if self.has_auxiliary and self.verb in DO:
            main, space, rest = self.rest.partition(" ")
            if self.verb != "do":
                main = inflect(main, "VBD" if self.verb == "did" else "VBZ")
            return f"{self.subject} {main}{space}{rest}"
        if self.subject.lower() == "there" and self.verb in BE and not self.is_negated:
            article, _, noun = self.rest.partition(" ")
            if article in ("a", "an") or (is_noun(article) and article not in FUNCTION_WORDS):
                thing = noun if article in ("a", "an") else self.rest
                return f"{self.subject} {self.verb} no {thing}"
        if self.has_auxiliary:
            denial = "cannot" if self.verb == "can" else f"{self.verb} not"
            return f"{self.subject} {self.verb if self.is_negated else denial} {self.rest}".rstrip()
        if is_past(self.verb):
            return f"{self.subject} did not {self.predicate}"
        return f"{self.subject} {'does' if is_present(self.verb) else 'do'} not {self.predicate}"


def _words(label: str) -> list[str]:
    """With "didn't" as "did" and "not", and no final stop."""
    words = []
    for word in label.strip().removesuffix(".").split():
        denial = _DENIAL.fullmatch(word)
        stem = (denial[1] or denial[2]) if denial else ""
        verb = {"ca": "can", "wo": "will"}.get(stem, stem)
        words += [verb, "not"] if verb in AUXILIARIES else [word]
    return words


def _follows_a_noun(words: Sequence[str], place: int) -> bool:
    """Only there can a verb stand. After "the" or "in", a word like one is a noun or adjective."""
    before = words[place - 1]
    if before == "A":  # a name in "A rolled in", and an article in "A failed test"
        after = words[place + 1] if place + 1 < len(words) else "out"
        is_closed = after in FUNCTION_WORDS | PARTICLES or after[0].isupper()
        return place > 1 or is_closed or words[place] in AUXILIARIES or is_present(words[place])
    if words[place] in AUXILIARIES and before.lower() in ("this", "that", "these", "those"):
        return True
    return before.lower() not in DETERMINERS | JOINERS and not _POSSESSIVE.search(before)


def _finite_places(words: Sequence[str]) -> list[int]:
    """Where an auxiliary or a past tense may stand or, failing any, a present tense."""
    places = [place for place in range(1, len(words)) if _follows_a_noun(words, place)]
    past = [place for place in places if words[place] in AUXILIARIES or is_past(words[place])]
    takes_base_form = words[0].lower() in ("i", "we", "you", "they")
    if (
        takes_base_form
        and places[:1] == [1]
        and is_base_verb(words[1])
        and not is_adjective(words[1])
    ):
        return sorted({1, *past})
    plain = [place for place in past if not _is_noun_first(words[place])]
    return plain or sorted({*past, *(place for place in places if is_present(words[place]))})


def _is_noun_first(word: str) -> bool:
    """A past form that is its base form too, as in "the power cut", is first of all a noun."""
    return word not in AUXILIARIES and lemma_of(word) == word and is_noun(word)


def _is_subject(words: Sequence[str]) -> bool:
    """A pronoun, or nouns with their modifiers, perhaps joined by prepositions or "and"."""
    lower = [word.lower() for word in words]
    if len(words) == 1 and words[0] in FIRST_NAMES:
        return True
    if lower[0] in SUBJECT_PRONOUNS:
        return len(words) == 1
    if lower[0] in OPENERS | JOINERS or is_adverb(lower[0]):
        return False
    if lower[0].endswith("ing") and lemma_of(lower[0]) and len(words) > 1:  # "running tests"
        return False
    if is_only_a_verb(lower[0]) or (is_participle(lower[0]) and len(words) == 1):
        return False
    if words[0].isdigit() and len(words) > 1 and words[1][0].isupper():  # a date before a name
        return False
    if "to" in lower or words[-1].endswith("-") or (lower[-1] in ("well", "enough")):
        return False
    if COORDINATORS.intersection(lower) and len(words) > _MOST_JOINED_WORDS:
        return False
    return all(_fits_in_a_subject(words, place) for place in range(len(words)))


def _fits_in_a_subject(words: Sequence[str], place: int) -> bool:
    word = words[place].lower()
    starts_phrase = place == 0 or words[place - 1].lower() in JOINERS | {"half"}
    ends_phrase = place + 1 == len(words) or words[place + 1] in JOINERS
    if CONTRACTION.fullmatch(word):
        return False
    if word in JOINERS or is_number(word) or words[place] == "A":
        return True
    if word in FUNCTION_WORDS:
        return word in DETERMINERS and starts_phrase and (word != "that" or place == 0)
    if place == 0 or not words[place].islower() or word.endswith("ing"):
        return True
    agrees = is_present(word) or (is_base_verb(word) and is_plural(words[place - 1]))
    may_be_verb = (is_only_a_verb(word) or agrees) and _follows_a_noun(words, place)
    if words[place - 1].lower() in DETERMINERS and word.endswith("ly") and not ends_phrase:
        return True  # "the nightly backup"
    return not is_adverb(word) and (not may_be_verb or (ends_phrase and is_noun(word)))


def _is_name(subject: Sequence[str]) -> bool:
    last = subject[-1]
    is_ordinary = (is_noun(last) or is_adjective(last)) and last not in FIRST_NAMES
    return last[0].isupper() and (len(subject) > 1 or len(last) == 1 or not is_ordinary)


def _is_opening_word(word: str) -> bool:
    """It has its capital for standing first, or names a time: "Best regards", "April showers"."""
    if word in FIRST_NAMES:
        return False
    return len(word) > 1 and (is_adjective(word) or word.lower() in TIMES | {"best", "kind"})


def _is_present_verb(subject: Sequence[str], rest: Sequence[str], share: float) -> bool:
    """Of a word such as "stops", which may as well be a plural noun."""
    after = rest[0] if rest else ""
    if after == "of" or PREPOSITIONS.intersection(subject) or is_number(subject[0]):
        return False
    takes_object = len(rest) > 1 and rest[1] in DETERMINERS | OTHER_PRONOUNS
    if is_base_verb(after) and after not in PARTICLES and (takes_object or not is_noun(after)):
        return False  # the next word is the verb, as in "the judges love him"
    may_be_an_order = is_base_verb(subject[0].lower()) and not _is_name(subject)  # "Make checks"
    if is_adjective(subject[-1]) or (may_be_an_order and len(subject) > 1):
        return False
    if share >= _OFTEN_INTRANSITIVE and (not after or after in PREPOSITIONS | PARTICLES):
        return True
    if may_be_an_order:
        return False
    has_object = bool(after) and after not in PREPOSITIONS - {"to"} and not is_present(after)
    return has_object or (_is_name(subject) and subject[0].lower() not in DETERMINERS - {"a"})


def _is_main_verb(subject: Sequence[str], verb: str, rest: Sequence[str]) -> bool:
    """Not a noun, as in "April showers", nor a participle, as in "Target destroyed"."""
    if verb in AUXILIARIES or subject[0].lower() in SUBJECT_PRONOUNS:
        return True
    lemma = lemma_of(verb) or verb
    share = intransitive_share(lemma)
    has_article = subject[0].lower() in DETERMINERS and len(subject) > 1
    after = rest[0] if rest else ""
    if is_present(verb) and is_plural(" ".join(subject)):
        return False
    if after in DETERMINERS | OTHER_PRONOUNS or after.startswith("$"):
        return True
    if _is_opening_word(subject[-1]) and (len(subject) == 1 or not is_noun(subject[-1])):
        return False
    if is_present(verb) and is_noun(verb):
        return share is not None and _is_present_verb(subject, rest, share)
    if not is_participle(verb):
        return True
    is_definite = has_article or _is_name(subject) or is_plural(" ".join(subject))
    is_definite = is_definite or (len(subject) == 2 and subject[1].isdigit())  # "member 40"
    if _is_noun_first(verb):
        has_object = after[:1].isupper() or (after in PARTICLES and _is_name(subject))
        return is_definite and (alternates(lemma) or has_object) and after != "of"
    if after and after not in PREPOSITIONS | PARTICLES and not is_adverb(after):
        return is_definite and lemma not in ("call", "name")  # as in "an island called Jeju"
    if len(subject) > 2 and all(word[0].isupper() for word in subject):  # a heading
        return False
    if after == "by" or PREPOSITIONS.intersection(subject):
        return (share or 0) >= _OFTEN_INTRANSITIVE
    if not rest and subject[0].lower() == "the" and has_article:
        return True  # "the rocket launched"
    if share is None or after in PARTICLES - PREPOSITIONS:
        return is_definite or alternates(lemma)
    least = _SOMETIMES_INTRANSITIVE if is_definite else _OFTEN_INTRANSITIVE
    return alternates(lemma) or share >= least


def _ends_the_verb_phrase(words: Sequence[str], place: int, has_auxiliary: bool) -> bool:
    """Here a second clause may begin, or something that changes what "not" would deny."""
    word = words[place]
    before = words[place - 1].lower()
    after = words[place + 1] if place + 1 < len(words) else ""
    if word.lower() in QUANTIFIERS | CLAUSE_OPENERS | COORDINATORS or CONTRACTION.fullmatch(word):
        return True
    is_helped = before in AUXILIARIES | {
        "not",
        "be",
        "been",
        "being",
        "to",
        "got",
        "get",
    } or is_adverb(before)
    if word in AUXILIARIES:
        return not (is_helped and word in ("have", "do", "had"))
    if is_helped or not _follows_a_noun(words, place):
        return False
    if is_past(word) and not is_noun(word):
        return bool(after) or not has_auxiliary
    reads_as_noun = is_noun(word) and (has_auxiliary or not after or after in PREPOSITIONS)
    return is_present(word) and not reads_as_noun


def _may_be_an_adjective(rest: Sequence[str]) -> bool:
    """After "had", a participle may not be the verb: "had elevated troponin"."""
    if not (rest and is_participle(rest[0])) or rest[0] == "been":
        return False
    leads_to_a_noun = len(rest) > 1 and rest[1] not in FUNCTION_WORDS | PARTICLES
    return is_noun(rest[0]) or leads_to_a_noun


@lru_cache(maxsize=4096)
def parse(label: str) -> Parse | None:
    """The label's subject and verb, if it is a plain clause and they are certain.

    >>> parse("the train brakes failed").subject, parse("the job ran, but the upload failed")
    ('the train brakes', None)
    """
    words = _words(label)
    if not 1 < len(words) <= _MOST_WORDS or _PUNCTUATED.search(_TITLE.sub("", " ".join(words))):
        return None
    if words[-1] == "too" or "lay" in words:  # two verbs are spelt "lie", and a third "lay"
        return None
    place = next(iter(_finite_places(words)), None)
    if place is None or not _is_subject(words[:place]):
        return None
    verb = words[place]
    is_negated = verb in AUXILIARIES and words[place + 1 : place + 2] == ["not"]
    start = place + 1 + is_negated
    rest = words[start:]
    after = rest[0] if rest else ""
    if verb in AUXILIARIES and not rest:
        return None
    if verb in HAVE and (is_adverb(after) or _may_be_an_adjective(rest)):
        return None
    if verb in DO and is_negated != is_base_verb(after):
        return None
    if verb in MODALS - {"can", "could"}:  # "must not" is no denial of "must"
        return None
    has_auxiliary = is_negated or verb in BE | MODALS or (verb in HAVE and is_participle(after))
    if not _is_main_verb(words[:place], verb, rest):
        return None
    if any(_ends_the_verb_phrase(words, each, has_auxiliary) for each in range(start, len(words))):
        return None
    return Parse(" ".join(words[:place]), verb, " ".join(rest), is_negated, has_auxiliary)


@lru_cache(maxsize=4096)
def is_clause(label: str) -> bool:
    """It is surely a statement, whether or not its parts are certain.

    >>> is_clause("nobody tested the backups"), is_clause("the test that failed")
    (True, False)
    """
    if parse(label):
        return True
    words = [word.rstrip(",;:") or word for word in _words(label)[:_MOST_WORDS]]
    if len(words) < 2 or label.rstrip().endswith("?"):
        return False
    if CONTRACTION.fullmatch(words[0]):
        return True
    place = next(iter(_finite_places(words)), None)
    if place is None or words[0].lower() in AUXILIARIES | {"please"}:
        return False
    subject = words[:place]
    if any(word.lower() in CLAUSE_OPENERS for word in subject) or "that" in subject[1:]:
        return False
    for before, word in pairwise(word.lower() for word in subject):
        if word in SUBJECT_PRONOUNS | {"the", "a", "an"} and before not in FUNCTION_WORDS:
            return False  # a clause of its own, as in "the rock she threw"
    return _is_main_verb(subject, words[place], words[place + 1 :])


@lru_cache(maxsize=4096)
def is_noun_phrase(label: str) -> bool:
    """It surely names a thing or an event, and has no verb.

    >>> is_noun_phrase("the replica count"), is_noun_phrase("Lamp on")
    (True, False)
    """
    words = label.split()
    if not 0 < len(words) <= _MOST_NOUN_WORDS or _PUNCTUATED.search(label) or is_clause(label):
        return False
    if len(words) == 1:
        return is_noun(label) and not is_participle(label.lower()) and not is_adjective(label)
    is_cut_off = words[-1] in FUNCTION_WORDS - NUMBERS | PARTICLES or is_only_a_verb(words[-1])
    if is_cut_off or (label.isupper() and len(words) > 2) or not _is_subject(words):
        return False
    if any(_may_be_a_verb(words, place) for place in range(1, len(words))):
        return False
    head = next((own for own, after in pairwise(words) if after in PREPOSITIONS), words[-1])
    if words[0].lower() in DETERMINERS:
        return is_noun(head) or not is_adjective(head)
    is_named = head[0].isupper() or is_number(head)
    starts_well = is_noun(words[0]) or is_adjective(words[0])
    return starts_well and (is_named or (is_noun(head) and not is_adjective(head)))


def mentions_whole(label: str, phrase: str) -> bool:
    """The phrase stands in the label by itself, and not as a part of a longer one.

    >>> mentions_whole("Ann fed the cat", "the cat"), mentions_whole("the cat flap fell", "the cat")
    (True, False)
    """
    parsed = parse(label)
    if parsed and parsed.subject.lower() == phrase.lower():
        return True
    found = re.search(rf" {re.escape(phrase)}(?: (\w+)|\.?$)", label)
    return found is not None and (found[1] is None or found[1] in FUNCTION_WORDS | PARTICLES)


def names_a_quantity(label: str) -> bool:
    """For a variable with several values, "the ..." with no main verb is what has them.

    >>> names_a_quantity("the time to shut down"), names_a_quantity("the light is red")
    (True, False)
    """
    words = label.split()
    if is_noun_phrase(label):
        return True
    has_article = len(words) > 1 and words[0].lower() == "the" and not _PUNCTUATED.search(label)
    may_be_verb = any(is_present(word) and not is_plural(word) for word in words)
    return has_article and not may_be_verb and not is_clause(label)


def _may_be_a_verb(words: Sequence[str], place: int) -> bool:
    word = words[place]
    if not _follows_a_noun(words, place):
        return False
    if is_present(word):  # "the disk errors" is far likelier a thing than "the valve sticks" is
        share = intransitive_share(lemma_of(word) or word) or 0
        is_last = place + 1 == len(words) or words[place + 1] == "of"
        return not (is_last and words[0].lower() in DETERMINERS and share < _SOMETIMES_INTRANSITIVE)
    is_often_a_verb = (intransitive_share(word) or 0) >= _OFTEN_INTRANSITIVE
    is_bare = words[0].islower() and words[0] not in DETERMINERS and not is_adjective(words[0])
    could_agree = is_plural(words[place - 1]) or (is_bare and is_often_a_verb)
    return is_past(word) or (is_base_verb(word) and could_agree)
