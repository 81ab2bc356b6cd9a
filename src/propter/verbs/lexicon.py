"""`verbs show`: the bundled English lexicon."""

import csv
import json
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from propter._io.results import ResultList, Row, format_rows
from propter._support.arguments import as_list, checked
from propter._support.arrays import Array
from propter._support.defaults import PLOTTED_FORMATS
from propter.verbs.estimates import Verb, by_genres
from propter.verbs.forms import FORMS, REFLEXIVE
from propter.verbs.names import members

COUNTS = Path(__file__).with_name("lexicons") / "english.csv"
ABOUT = COUNTS.with_suffix(".json")
WELL_ATTESTED = 20  # uses; below it, a dictionary says more than the corpus does


@cache
def entries() -> dict[str, dict[str, str]]:
    with COUNTS.open(encoding="utf-8") as file:
        return {row["verb"]: row for row in csv.DictReader(file)}


@cache
def about() -> dict[str, Any]:
    return dict(json.loads(ABOUT.read_text(encoding="utf-8")))


@cache
def alternating() -> frozenset[str]:
    """From VerbNet and Haspelmath, since a corpus seldom shows both uses of a rare verb."""
    return frozenset(about()["alternating"].split())


def alternates(verb: str) -> bool:
    return any(name.partition(" ")[0] in alternating() for name in members(verb))


def entry_for(verb: str) -> dict[str, str] | None:
    """A particle verb that has no entry takes its bare verb's."""
    name = members(verb)[0]
    return entries().get(name) or entries().get(name.partition(" ")[0])


def uses_in(entry: dict[str, str]) -> Array:
    """Genre x form. A cell holds the causative, anticausative and passive counts."""
    return np.array([(entry[genre] or "0 0 0").split() for genre in about()["genres"]], float)


def share(verb: str, form: str) -> float | None:
    """Of its uses, with a large genre counting for no more than a genre is worth."""
    entry = entry_for(verb)
    if entry is None:
        return None
    uses = uses_in(entry)
    balanced = (uses / (about()["genre_worth"] + uses.sum(axis=1, keepdims=True))).sum(axis=0)
    return float(balanced[FORMS.index(form)] / balanced.sum())


def intransitive_share(verb: str) -> float | None:
    return share(verb, "anticausative")


def takes_an_object(verb: str) -> bool:
    """In most of its uses, counting the passive ones."""
    entry = entry_for(verb)
    if entry and uses_in(entry).sum() >= WELL_ATTESTED:
        return (intransitive_share(verb) or 0) < 0.5
    return members(verb)[0].partition(" ")[0] in about()["needing_an_object"].split()


def is_external(verb: str) -> bool:
    entry = entry_for(verb)
    return bool(entry and entry["class"] == "external")


class Entries(ResultList[Verb]):
    formats = PLOTTED_FORMATS

    def rows(self) -> list[Row]:
        return [each.row() for each in self]

    def document(self) -> Any:
        return {"verbs": self.rows(), "corpus": about()["corpus"]}

    def __str__(self) -> str:
        return f"{format_rows(self.rows())}\nCorpus: {about()['corpus']}."


@checked
def show(verbs: str | Iterable[str]) -> Entries:
    """Look verbs up in the bundled English lexicon.

    Parameters
    ----------
    verbs
        `wake up` is a verb with its particle, and `learn/teach` pools two.

    Returns
    -------
    Entries
        One for each, in the order asked. A verb that the lexicon lacks has no `event_class`.

    Examples
    --------
    >>> [each.event_class for each in show(["sink", "close", "frobnicate"])]
    ['internal', 'external', None]
    """
    from propter.verbs.estimators.genres import GenreModel

    names = as_list(verbs)
    found = [[entries()[each] for each in members(name) if each in entries()] for name in names]
    counts = np.zeros((len(names), len(about()["genres"]), REFLEXIVE))
    for place, own in enumerate(found):
        counts[place] += sum(map(uses_in, own))
    model = GenreModel(np.array(about()["rates"]), np.array(about()["agreements"]))
    scored = by_genres(model, names, counts, model.majorities(counts))
    return Entries(
        tuple(
            replace(each, alternates=alternates(each.verb)) if own else Verb(each.verb)
            for each, own in zip(scored, found, strict=True)
        )
    )
