"""English word forms, from a table that `tools/build_forms.py` asks of LemmInflect."""

import gzip
import re
from bisect import bisect_left
from functools import cache
from pathlib import Path
from typing import Literal

Tense = Literal["VBD", "VBN", "VBG", "VBZ"]
FORMS = Path(__file__).with_name("lexicons") / "english-forms.csv.gz"
TENSES: tuple[Tense, ...] = ("VBD", "VBN", "VBG", "VBZ")
_BE: dict[Tense, str] = {"VBD": "was", "VBN": "been", "VBG": "being", "VBZ": "is"}
# Where the ending misleads.
_PLURALS = frozenset(["we", "you", "they", "people", "police", "cattle", "metrics"])
_SINGULARS = """news series species means gas lens bias alias canvas atlas chaos ethos cosmos
asbestos diabetes measles mumps rabies herpes pancreas corps headquarters crossroads summons thermos
postgres kubernetes jenkins aws dns tls https nfs os ms fps rps qps"""


@cache
def _table() -> list[str]:
    return gzip.decompress(FORMS.read_bytes()).decode().splitlines()


def _look_up(word: str, kind: str) -> list[list[str]]:
    """The spellings in each cell of its row: a verb's `forms`, or a word's lemmas of that kind."""
    rows = _table()
    prefix = f"{word},{kind},"
    place = bisect_left(rows, prefix)
    row = rows[place] if place < len(rows) else ""
    cells = row.removeprefix(prefix).split(",") if row.startswith(prefix) else []
    return [cell.split("/") for cell in cells]


def is_base_verb(word: str) -> bool:
    return bool(_look_up(word, "forms"))


@cache
def base_form(word: str) -> str:
    """
    >>> base_form("learnt"), base_form("found")
    ('learn', 'found')
    """
    return word if is_base_verb(word) else next(iter(lemmas_of(word)), word)


def forms_of(verb: str) -> set[str]:
    """Every form that a verb may take, and some that it may not."""
    listed = {form for cell in _look_up(verb, "forms") for form in cell}
    stems = (verb, verb[:-1], verb + verb[-1], verb[:-1] + "i", verb + "k")
    regular = {stem + ending for stem in stems for ending in ("ed", "ing")}
    return (listed | regular | {verb, verb + "s", verb + "es", verb[:-1] + "ies"}) - {""}


def _regular(verb: str, tense: Tense) -> str:
    """
    >>> _regular("spam", "VBD"), _regular("dockerize", "VBG"), _regular("proxy", "VBZ")
    ('spammed', 'dockerizing', 'proxies')
    """
    if re.search("[^aeiou]y$", verb) and tense != "VBG":
        return verb[:-1] + ("ies" if tense == "VBZ" else "ied")
    if tense == "VBZ":
        return verb + ("es" if re.search("([sxz]|[cs]h)$", verb) else "s")
    is_doubled = re.fullmatch("[^aeiou]+[aeiou][^aeiouwxy]", verb)
    stem = verb + verb[-1] if is_doubled else verb
    return re.sub("(?<!e)e$", "", stem) + "ing" if tense == "VBG" else stem.removesuffix("e") + "ed"


@cache
def inflect(verb: str, tense: Tense) -> str:
    """A form of a verb, by its Penn Treebank tag.

    >>> inflect("break", "VBD"), inflect("go", "VBG"), inflect("melt", "VBN")
    ('broke', 'going', 'melted')
    """
    if verb == "be":
        return _BE[tense]
    if forms := _look_up(verb, "forms"):
        spellings = forms[TENSES.index(tense)]
        return "woken" if "woken" in spellings else spellings[0]  # "waked" is listed first
    prefixed = re.fullmatch("(re|un|mis|over|under|out|pre|de|.+-)(.{3,})", verb)
    if prefixed and is_base_verb(prefixed[2]):  # "unsend" goes as "send" does
        return prefixed[1] + inflect(prefixed[2], tense)
    return _regular(verb, tense)


def lemmas_of(word: str) -> list[str]:
    """The verbs that have this form, the likeliest first."""
    return next(iter(_look_up(word, "verb")), [])


def lemma_of(word: str) -> str | None:
    """The verb of which a lower-case word may be a form."""
    options = lemmas_of(word) if word.islower() else []
    # "Fell" and "found" are more often past tenses than verbs of their own.
    return next((lemma for lemma in options if lemma != word), word) if options else None


def is_word(word: str, kind: str) -> bool:
    return bool(_look_up(word, kind))


def is_plural(phrase: str) -> bool:
    """
    >>> is_plural("the roses"), is_plural("the glass"), is_plural("a box of matches")
    (True, False, False)
    >>> is_plural("the logs"), is_plural("the retries"), is_plural("the news"), is_plural("James")
    (True, True, False, False)
    """
    word = re.split(r" (?:of|in|on|at|with|from|per) ", phrase)[0].rpartition(" ")[2]
    head = word.lower()
    if head in _PLURALS or " and " in phrase or re.fullmatch(r"[A-Z]{2,}s", word):
        return True
    if head in _SINGULARS.split():
        return False
    lemmas = next(iter(_look_up(head, "noun")), [head])
    if head not in lemmas:
        return True
    is_name = not word.islower()
    return head.endswith("s") and not head.endswith(("ss", "us", "is", "ics")) and not is_name
