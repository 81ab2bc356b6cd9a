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
from propter._support.defaults import PLOTTED_FORMATS
from propter.verbs.estimates import Verb, by_mixture
from propter.verbs.forms import FORMS, REFLEXIVE
from propter.verbs.names import members

COUNTS = Path(__file__).with_name("lexicons") / "english.csv"
ABOUT = COUNTS.with_suffix(".json")


@cache
def entries() -> dict[str, dict[str, str]]:
    with COUNTS.open(encoding="utf-8") as file:
        return {row["verb"]: row for row in csv.DictReader(file)}


@cache
def about() -> dict[str, Any]:
    return dict(json.loads(ABOUT.read_text(encoding="utf-8")))


@cache
def alternating() -> frozenset[str]:
    """From VerbNet and Haspelmath, since parliament seldom has occasion to boil anything."""
    return frozenset(about()["alternating"].split())


def alternates(verb: str) -> bool:
    return any(name.partition(" ")[0] in alternating() for name in members(verb))


def entry_for(verb: str) -> dict[str, str] | None:
    """A particle verb that has no entry takes its bare verb's."""
    name = members(verb)[0]
    return entries().get(name) or entries().get(name.partition(" ")[0])


def share(verb: str, form: str) -> float | None:
    entry = entry_for(verb)
    if entry is None:
        return None
    return int(entry[form]) / sum(int(entry[each]) for each in FORMS[:REFLEXIVE])


def intransitive_share(verb: str) -> float | None:
    return share(verb, "anticausative")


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
    """Look verbs up. `wake up` is a verb with its particle, and `learn/teach` pools two.

    >>> [each.event_class for each in show(["sink", "close", "frobnicate"])]
    ['internal', 'external', None]
    """
    from propter.verbs.estimators.mixture import Mixture

    names = as_list(verbs)
    found = [[entries()[each] for each in members(name) if each in entries()] for name in names]
    forms = FORMS[:REFLEXIVE]
    counts = np.array(
        [[sum(int(row[form]) for row in own) for form in forms] for own in found], float
    )
    counts = counts.reshape(-1, len(forms))
    mixture = Mixture(np.array(about()["weights"]), np.array(about()["shapes"]))
    # Over all verbs, the mixture's own classes mostly set apart those that take no object.
    scored = by_mixture(mixture, names, counts, mixture.majorities(counts))
    return Entries(
        tuple(
            replace(each, alternates=alternates(each.verb)) if own else Verb(each.verb)
            for each, own in zip(scored, found, strict=True)
        )
    )
