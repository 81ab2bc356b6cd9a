"""English verb forms, from LemmInflect."""

import gzip
import re
from bisect import bisect_left
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

Tense = Literal["VBD", "VBN", "VBG", "VBZ"]
_COLUMNS: tuple[Tense, ...] = ("VBD", "VBN", "VBG", "VBZ")
_BE: dict[Tense, str] = {"VBD": "was", "VBN": "been", "VBG": "being", "VBZ": "is"}
# Where the ending misleads.
_PLURALS = frozenset(["we", "you", "they", "people", "police", "cattle", "metrics"])
_SINGULARS = """news series species means gas lens bias alias canvas atlas chaos ethos cosmos
asbestos diabetes measles mumps rabies herpes pancreas corps headquarters crossroads summons thermos
postgres kubernetes jenkins aws dns tls https nfs os ms fps rps qps"""


@cache
def _table(name: str) -> list[str]:
    # Importing LemmInflect imports spaCy if that is installed, which takes a second.
    # Its tables answer for nearly every word without that.
    spec = find_spec("lemminflect")
    assert spec and spec.origin
    content = (Path(spec.origin).parent / "resources" / name).read_bytes()
    return sorted(
        (gzip.decompress(content) if name.endswith(".gz") else content).decode().splitlines()
    )


def look_up(table: str, *key: str) -> list[str] | None:
    """The other cells of the row that starts with `key`."""
    rows = _table(table)
    prefix = ",".join(key) + ","
    place = bisect_left(rows, prefix)
    row = rows[place] if place < len(rows) else ""
    return row.removeprefix(prefix).split(",") if row.startswith(prefix) else None


def is_base_verb(word: str) -> bool:
    return look_up("infl_lu.csv.gz", word, "verb") is not None


@cache
def base_form(word: str) -> str:
    """
    >>> base_form("learnt"), base_form("found")
    ('learn', 'found')
    """
    return word if is_base_verb(word) else next(iter(lemmas_of(word)), word)


def forms_of(verb: str) -> set[str]:
    """Every form that a verb may take, and some that it may not."""
    listed = {
        form for cell in look_up("infl_lu.csv.gz", verb, "verb") or () for form in cell.split("/")
    }
    stems = (verb, verb[:-1], verb + verb[-1], verb[:-1] + "i", verb + "k")
    regular = {stem + ending for stem in stems for ending in ("ed", "ing")}
    return (listed | regular | {verb, verb + "s", verb + "es", verb[:-1] + "ies"}) - {""}


@cache
def inflect(verb: str, tense: Tense) -> str:
    """A form of a verb, by its Penn Treebank tag.

    >>> inflect("break", "VBD"), inflect("go", "VBG"), inflect("melt", "VBN")
    ('broke', 'going', 'melted')
    """
    if verb == "be":
        return _BE[tense]
    preferred = look_up("infl_overrides.csv", verb, tense)
    if preferred:
        return preferred[0]
    forms = look_up("infl_lu.csv.gz", verb, "verb")
    if forms:
        # A regular verb's participle is left blank, being its past.
        spellings = (forms[_COLUMNS.index(tense)] or forms[0]).split("/")
        return "woken" if "woken" in spellings else spellings[0]  # "waked" is listed first
    from lemminflect import getInflection

    return str(next(iter(getInflection(verb, tense)), verb))


def lemmas_of(word: str) -> list[str]:
    """The verbs that have this form, the likeliest first."""
    lemmas = look_up("lemma_lu.csv.gz", word, "verb")
    return lemmas[0].split("/") if lemmas else []


def lemma_of(word: str) -> str | None:
    """The verb of which a lower-case word may be a form."""
    options = lemmas_of(word) if word.islower() else []
    # "Fell" and "found" are more often past tenses than verbs of their own.
    return next((lemma for lemma in options if lemma != word), word) if options else None


def is_word(word: str, kind: str) -> bool:
    return look_up("lemma_lu.csv.gz", word, kind) is not None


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
    lemmas = (look_up("lemma_lu.csv.gz", head, "noun") or [head])[0].split("/")
    if head not in lemmas:
        return True
    is_name = not word.islower()
    return head.endswith("s") and not head.endswith(("ss", "us", "is", "ics")) and not is_name
