"""What kind of word a word can be: the closed classes by list, and the rest by dictionary."""

import re

from propter.verbs.inflection import inflect, is_word, lemma_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = _words("a an the my our your his her its their this that these those another")
_NUMERALS = "zero one two three four five six seven eight nine ten eleven twelve"
NUMBERS = _words(_NUMERALS) | {"half"}
SUBJECT_PRONOUNS = _words("i we you he she it they there")
OTHER_PRONOUNS = _words("me us him them mine ours yours hers theirs myself itself themselves")
PREPOSITIONS = _words(
    "in on at by of to for with from into onto over under between within without through across "
    "during against behind near above below inside outside about around along toward towards per"
)
PARTICLES = _words("on off up down out in over away back through apart")
COORDINATORS = _words("and or &")
BE = _words("am is are was were")
HAVE = _words("have has had")
DO = _words("do does did")
MODALS = _words("can could may might must shall should will would")
AUXILIARIES = BE | HAVE | DO | MODALS

CLAUSE_OPENERS = _words(
    "who whom whose which what when where why how whether if unless because since although though "
    "while whereas until till but so as than then once after before however therefore thus"
)
# "Not" does not give the plain opposite of a clause that holds one of these.
QUANTIFIERS = _words(
    "no not never nobody none nothing nowhere neither nor some someone somebody something any "
    "anyone anybody anything all every everyone everybody everything each both either few many "
    "most much several only just even also already still yet ever hardly barely almost nearly "
    "always often sometimes usually rarely seldom"
)
# These can start a sentence without being its subject.
OPENERS = _words(
    "yesterday today tomorrow tonight last next now later earlier here well yes oh ok okay please "
    "thanks thank maybe perhaps sorry hope let anyway plus instead overall meanwhile soon again"
)
TIMES = _words(
    "january february march april may june july august september october november december "
    "monday tuesday wednesday thursday friday saturday sunday"
)
# First names that are ordinary words too. With a capital, they are taken as names.
FIRST_NAMES = _words(
    "Amber Ben Bill Billy Bob Bobby Carol Chuck Cliff Daisy Dawn Don Drew Earl Eve Frank Grace Guy "
    "Harry Hazel Heather Holly Iris Ivy Jack Jay Jean Jenny Jimmy John Josh Joy Ken Lee Lily Mark "
    "Martin Matt Max Mike Nick Olive Pat Penny Peter Ray Rick Rob Robin Rose Ruby Sally Sandy Sue "
    "Terry Tom Tommy Victor Violet Cat Kit Dad Daddy Mum Mummy Mom Mommy Grandma Grandpa Granny"
)
# These mostly take an object, and yet an outcome is their subject's: "the motion passed".
SUBJECT_OUTCOMES = _words(
    "leave quit enter exit pass escape recover graduate concede withdraw finish qualify surrender "
    "join confess testify resume meet"
)
# These may drop their object, so a person is their subject: "Ann won", but "the match was won".
OBJECT_DROPPING = _words(
    "win lose eat drink drive read write study play decide perform prepare invest negotiate sign "
    "answer score miss learn register try"
)
PEOPLE = SUBJECT_PRONOUNS - {"it", "there"} | _words(
    "team side club party army player candidate champion challenger favourite favorite incumbent "
    "plaintiff defendant bidder runner horse dog cat man men woman women child children baby boy "
    "girl person people patient student driver customer user guest judge jury striker"
)
FUNCTION_WORDS = (
    DETERMINERS
    | NUMBERS
    | SUBJECT_PRONOUNS
    | OTHER_PRONOUNS
    | PREPOSITIONS
    | COORDINATORS
    | AUXILIARIES
    | CLAUSE_OPENERS
    | QUANTIFIERS
)
JOINERS = PREPOSITIONS | COORDINATORS
CONTRACTION = re.compile(
    r"\w+['\u2019](re|ve|ll|d|m)|(it|he|she|that|there|here|let|what)['\u2019]s", re.IGNORECASE
)


def is_past(word: str) -> bool:
    lemma = lemma_of(word)
    return lemma is not None and word == inflect(lemma, "VBD")


def is_participle(word: str) -> bool:
    lemma = lemma_of(word)
    return word == "been" or (lemma is not None and word == inflect(lemma, "VBN"))


def is_present(word: str) -> bool:
    """In the third person singular."""
    lemma = lemma_of(word)
    return lemma is not None and word == inflect(lemma, "VBZ")


def is_noun(word: str) -> bool:
    return is_word(word.lower(), "noun")


def is_adjective(word: str) -> bool:
    return is_word(word.lower(), "adj")


def is_adverb(word: str) -> bool:
    """And hardly anything else."""
    if word.endswith("ly"):
        return not is_noun(word)
    is_listed = is_word(word, "adv") or word in OPENERS
    return is_listed and not is_noun(word) and not is_adjective(word)


def is_only_a_verb(word: str) -> bool:
    return lemma_of(word) is not None and not is_noun(word) and not is_adjective(word)


def is_number(word: str) -> bool:
    return word.lower() in NUMBERS or word.lstrip("$")[:1].isdigit()


def spelt_out(value: object) -> str:
    """
    >>> spelt_out(7), spelt_out(70)
    ('seven', '70')
    """
    numerals = _NUMERALS.split()
    is_small = isinstance(value, int) and 0 <= value < len(numerals)
    return numerals[int(str(value))] if is_small else str(value).lower()


def is_known(word: str) -> bool:
    """An ordinary English word, and so no name of a program or a variable."""
    is_listed = any(is_word(word, kind) for kind in ("noun", "verb", "adj", "adv"))
    return is_listed or word in FUNCTION_WORDS | OPENERS
