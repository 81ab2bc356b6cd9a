"""A set of judgments: a folder of models, and of people's mean answers about them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from propter._io.documents.entries import open_source
from propter._io.documents.tree import field_name
from propter._io.files import Location
from propter._io.tables.reading import FORMATS, read_table
from propter._io.tables.table import Table, is_missing, to_number
from propter._support.arrays import Array
from propter._support.errors import InputError, choose, suggest
from propter.models.compiled import find_state
from propter.models.interface import CausalModel
from propter.models.reading import models_in

BUNDLED = Path(__file__).with_name("judgments")
Kind = Literal["rating", "choice", "verdict", "words"]
_KINDS: tuple[Kind, ...] = ("rating", "choice", "verdict", "words")
WORD_COLUMNS = ("caused", "enabled", "allowed", "affected", "prevented", "no_difference")
AGENT_COLUMNS = ("lexical", "periphrastic")
_DESIGN_KEYS = ("goal", "time", "should")


@dataclass(frozen=True)
class Listing:
    """Sets from one study share a `source`. `published` is the best r that a paper reports."""

    name: str
    folder: Path
    source: str
    kind: Kind | None = None
    published: float = math.nan
    ceiling: float = math.nan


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


def _table_in(folder: Path, stem: str) -> Table | None:
    found = [path for path in sorted(folder.glob(f"{stem}.*")) if path.suffix.lower() in FORMATS]
    if len(found) > 1:
        raise InputError(f"{folder}: holds both {found[0].name} and {found[1].name}. Keep one.")
    return read_table(found[0], ("question", "candidate", "set")) if found else None


def _numbers(table: Table, column: int | None) -> list[float]:
    numbers = []
    for row, cells in enumerate(table.rows):
        try:
            is_empty = column is None or is_missing(cells[column])
            numbers.append(math.nan if column is None or is_empty else to_number(cells[column]))
        except InputError as error:
            raise InputError(f"{table.place(row)}: {error}") from None
    return numbers


def _listed_in(folder: Path) -> dict[str, Listing]:
    table = _table_in(folder, "sets")
    if table is None:
        return {}
    names = table.column(table.require(["set"]))
    texts = {key: table.find([key]) for key in ("source", "kind")}
    sources, kinds = (
        [""] * len(names) if at is None else table.column(at) for at in texts.values()
    )
    published, ceilings = (_numbers(table, table.find([key])) for key in ("published_r", "ceiling"))
    return {
        name: Listing(
            name,
            folder / name,
            source or name,
            choose("kind", kind, _KINDS) if kind else None,
            best,
            ceiling,
        )
        for name, source, kind, best, ceiling in zip(
            names, sources, kinds, published, ceilings, strict=True
        )
    }


def listings(folders: Iterable[Location]) -> list[Listing]:
    """Each folder is a set, or holds several and their `sets.csv`. A later namesake wins."""
    found: dict[str, Listing] = {}
    for folder in map(Path, folders):
        if not folder.is_dir():
            raise InputError(f"{folder}: not a folder. A study is one, with models and ratings.")
        name = folder.resolve().name
        alone = _listed_in(folder.resolve().parent).get(name, Listing(name, folder, name))
        found |= _listed_in(folder) or {name: alone}
    return list(found.values())


def _without_design_keys(content: object) -> None:
    for model in content if isinstance(content, list) else [content]:
        variables = model.get("variables") if isinstance(model, dict) else None
        entries = (model, *variables.values()) if isinstance(variables, dict) else ()
        for entry in (entry for entry in entries if isinstance(entry, dict)):
            for key in [key for key in entry if field_name(key) in _DESIGN_KEYS]:
                del entry[key]


def _worlds(folder: Path, models: Mapping[str, CausalModel]) -> dict[str, dict[str, float]]:
    table = _table_in(folder, "worlds")
    if table is None:
        return {}
    questions, names = (table.column(table.require([key])) for key in ("question", "model"))
    weights = _numbers(table, table.require(["weight"]))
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
            raise InputError(f"{table.place(row)}: {error}") from None
        items[question, text] = item
    return list(items.values())


def read_set(listing: Listing, design_keys: bool = True) -> Judgments:
    folder = listing.folder
    table = _table_in(folder, "ratings")
    paths = [path for path in folder.glob("models.*") if path.suffix in (".yaml", ".yml", ".json")]
    if table is None or len(paths) != 1:
        raise InputError(f"{folder}: a study needs one models.yaml and one ratings.csv. Add them.")
    document = open_source(paths[0], "model")
    if not design_keys:
        _without_design_keys(document.content)
    models = models_in(document, None, ())
    items = _items(table, models, folder)

    columns = {key: table.find([key]) for key in (*WORD_COLUMNS, *AGENT_COLUMNS)}
    worded = {key: column for key, column in columns.items() if column is not None}
    kind = listing.kind or ("words" if worded else "rating")
    wanted = worded if kind == "words" and worded else {"rating": table.require(["rating", "mean"])}
    people = {key: np.array(_numbers(table, column)) for key, column in wanted.items()}
    for key, numbers in people.items():
        for row in np.flatnonzero(np.isnan(numbers))[:1]:
            raise InputError(f"{table.place(int(row))}: has no {key}. Give it, or remove the row.")
    if kind != "words" and (len(items) < 3 or not np.ptp(people["rating"])):
        raise InputError(f"{table.source}: a correlation needs three ratings that vary. Add some.")
    return Judgments(listing, kind, models, items, people)
