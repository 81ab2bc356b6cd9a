"""A set of judgments: a folder of models, and of people's mean answers about them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

import numpy as np

from propter._io.documents.entries import open_source
from propter._io.documents.tree import field_name
from propter._io.tables.table import Table
from propter._support.arrays import Array
from propter._support.errors import InputError, choose, suggest
from propter.models.compiled import find_state
from propter.models.interface import CausalModel
from propter.models.reading import models_in, with_listed_values
from propter.studies.benchmarking.listings import Kind, Listing
from propter.studies.benchmarking.tables import numbers_in, table_in

WORD_COLUMNS = ("caused", "enabled", "allowed", "affected", "prevented", "no_difference")
AGENT_COLUMNS = ("lexical", "periphrastic")
_DESIGN_KEYS = ("goal", "time", "should")


class Item(NamedTuple):
    """What one row asks about. `worlds` are the models that fit what people saw, with weights."""

    question: str
    candidate: str
    state: str
    worlds: Mapping[str, float]

    def variable_in(self, model: CausalModel) -> int | None:
        """None where the model lacks it, or where it has not the state asked about."""
        index = model.index.get(self.candidate)
        if index is None or not self.state:
            return index
        node = model.nodes[index]
        return index if find_state(node.name, node.values, self.state) == node.actual else None


@dataclass(frozen=True)
class Judgments:
    """`people[column]` has one number for each item."""

    listing: Listing
    kind: Kind
    models: dict[str, CausalModel]
    items: list[Item]
    people: dict[str, Array]


def _without_design_keys(content: object) -> None:
    for model in content if isinstance(content, list) else [content]:
        variables = model.get("variables") if isinstance(model, dict) else None
        entries = (model, *variables.values()) if isinstance(variables, dict) else ()
        for entry in (entry for entry in entries if isinstance(entry, dict)):
            for key in [key for key in entry if field_name(key) in _DESIGN_KEYS]:
                del entry[key]


def _worlds(folder: Path, models: Mapping[str, CausalModel]) -> dict[str, dict[str, float]]:
    table = table_in(folder, "worlds")
    if table is None:
        return {}
    questions, names = (table.column(table.require([key])) for key in ("question", "model"))
    weights = numbers_in(table, table.require(["weight"]))
    worlds: dict[str, dict[str, float]] = {}
    for row, (question, name, weight) in enumerate(zip(questions, names, weights, strict=True)):
        if name not in models:
            raise InputError(
                f"{table.place(row)}: there is no model {name!r}. {suggest(name, models)}"
            )
        if not weight > 0 or name in worlds.setdefault(question, {}):
            raise InputError(
                f"{table.place(row)}: give each model of a question one weight above 0."
            )
        worlds[question][name] = weight
    return {
        question: {name: weight / sum(own.values()) for name, weight in own.items()}
        for question, own in worlds.items()
    }


def _items(table: Table, models: Mapping[str, CausalModel], folder: Path) -> list[Item]:
    worlds = {name: {name: 1.0} for name in models} | _worlds(folder, models)
    questions, candidates = (
        table.column(table.require([key])) for key in ("question", "candidate")
    )
    items: dict[tuple[str, str], Item] = {}
    problems = []
    for row, (question, text) in enumerate(zip(questions, candidates, strict=True)):
        try:
            question = question if question in worlds else choose("question", question, worlds)
            own = [models[name] for name in worlds[question]]
            name, _, state = map(str.strip, text.partition("="))
            known = {each: None for model in own for each in model.names}
            item = Item(question, choose("variable", name, known), state, worlds[question])
            for model in own:
                item.variable_in(model)
            if (question, text) in items:
                raise InputError(f"{text} is rated twice in {question}. Give each its mean, once.")
        except InputError as error:
            problems.append(f"{table.place(row)}: {error}")
        else:
            items[question, text] = item
    if problems:
        raise InputError(*problems)
    return list(items.values())


def read_set(listing: Listing, design_keys: bool = True) -> Judgments:
    folder = listing.folder
    table = table_in(folder, "ratings")
    paths = [path for path in folder.glob("models.*") if path.suffix in (".yaml", ".yml", ".json")]
    if table is None or len(paths) != 1:
        raise InputError(f"{folder}: a study needs one models.yaml and one ratings.csv. Add them.")
    document = open_source(paths[0], "model")
    if not design_keys:
        _without_design_keys(document.content)
    models = with_listed_values(models_in(document, None, ()))
    items = _items(table, models, folder)

    kind, people = _answers(table, listing.kind)
    if kind != "words" and (len(items) < 3 or not np.ptp(people["rating"])):
        raise InputError(f"{table.source}: a correlation needs three ratings that vary. Add some.")
    return Judgments(listing, kind, models, items, people)


def _answers(table: Table, stated: Kind | None) -> tuple[Kind, dict[str, Array]]:
    known = (*WORD_COLUMNS, *AGENT_COLUMNS)
    columns = {key: table.find([key, f"made_{key}"]) for key in known}
    worded = {key: column for key, column in columns.items() if column is not None}
    kind = stated or ("words" if worded else "rating")
    if kind != "words":
        column = table.require(["rating", "mean"])
        scale = (0, 1) if kind == "verdict" else (-math.inf, math.inf)
        return kind, {"rating": np.array(numbers_in(table, column, scale))}
    if not worded:
        raise InputError(f"{table.source}: a study of words needs some of {', '.join(known)}.")
    for column, key in enumerate(table.keys):
        meant = get_close_matches(key, columns.keys() - worded.keys(), n=1, cutoff=0.75)
        if meant and column not in worded.values():
            raise InputError(f"{table.source}: {key!r} is no word. Did you mean {meant[0]!r}?")
    if worded.keys() & set(AGENT_COLUMNS) and worded.keys() & set(WORD_COLUMNS):
        raise InputError(f"{table.source}: holds both words and agents. Make them two sets.")
    return kind, {key: np.array(numbers_in(table, at, (0, 1))) for key, at in worded.items()}
