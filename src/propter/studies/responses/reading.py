"""Reading a response file or folder, and excluding the people who failed a check."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import numpy as np

from propter._io.tables.reading import FORMATS, TableSource, read_table
from propter._io.tables.table import Table, column_key
from propter._support import progress
from propter._support.arguments import Pairs, as_pairs
from propter._support.errors import InputError, choose
from propter.language.lexicon import Lexicon
from propter.language.spellings import Words
from propter.studies.responses import exports
from propter.studies.responses.columns import KNOWN_COLUMNS, Columns, matching_rows, with_items
from propter.studies.responses.data import TASKS, Exclusions, Responses, Task, Unit
from propter.studies.responses.rows import Response, RowReader, labels_of, task_of


class ReadingOptions(TypedDict, total=False):
    task: str | None
    candidate: str | None
    column: Pairs
    choices: str | Sequence[str]
    items: TableSource | None
    where: Pairs
    attention_check: Pairs


@dataclass(frozen=True)
class Reading:
    """The user's word on how to read a file. Each field is the `fit` option of its name."""

    task: str | None = None
    candidate: str | None = None
    column: Pairs = ()
    choices: str | Sequence[str] = ()
    items: TableSource | None = None
    where: Pairs = ()
    attention_check: Pairs = ()


def _sources(source: TableSource) -> list[TableSource]:
    if not (isinstance(source, str | os.PathLike) and Path(source).is_dir()):
        return [source]
    folder = Path(source)
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in FORMATS
        and path.is_file()
        and not any(part.startswith((".", "~$", "__")) for part in path.relative_to(folder).parts)
        and not path.stem.lower().startswith("readme")
    ]
    if not files:
        raise InputError(f"{source}: holds no table. Files should end in {', '.join(FORMATS)}.")
    return list(files)


def _long_form(
    table: Table, reading: Reading, reader: RowReader, items: Table | None, people: Counter[str]
) -> tuple[Table, int | None]:
    """The table with one response a row, and the number of its first button if that is known."""
    columns = reader.columns
    dropped = reader.dropped
    texts = None
    first_code = None
    if exports.is_qualtrics(table):
        table, texts = exports.qualtrics_people(table, people)
        first_code = 1
    conditions = as_pairs("`where=`", reading.where)
    if conditions:
        before = len(table.rows)
        table = matching_rows(table, conditions)
        dropped["not selected by --where"] += before - len(table.rows)
    if reader.words and columns.find(table, "response") is None:
        table = exports.from_counts(table, reader.words) or table
    if all(columns.find(table, role) is None for role in ("response", "rating")):
        texts = texts or [""] * len(table.header)
        table = exports.from_wide(table, texts, reader.scenes, reader.words, items)
    if items:
        table = with_items(table, items)
    if exports.is_jspsych(table):
        table = exports.jspsych_trials(table, columns, reader.scenes, reader.words, dropped)
        first_code = 0
    return table, first_code


def read_responses(
    source: TableSource,
    candidates: Mapping[str, Collection[str]],
    lexicon: Lexicon | None,
    reading: Reading,
    only_scene: str | None = None,
    targets: Mapping[str, Mapping[str, str]] | None = None,
) -> Responses:
    """`candidates` lists each scene's. Without a lexicon, the responses are ratings.

    `only_scene` is the one meant by a table that names none. `targets` gives, for each scene, the
    title of each of its targets.
    """
    words = Words(lexicon) if lexicon else None
    columns = Columns.of(reading.column)
    choices = labels_of(reading.choices)
    reader = RowReader(
        columns, candidates, words, reading.candidate, choices, Counter(), targets or {}
    )
    spellings = [*columns.chosen.values(), *(words.spellings if words else ())]
    known = KNOWN_COLUMNS.union(map(column_key, spellings))
    items = None if reading.items is None else read_table(reading.items, known)
    task = choose("task", reading.task, TASKS) if reading.task else None
    sources = _sources(source)
    found = list[Response]()
    people = Counter[str]()
    with progress.task("Reading responses", len(sources)) as files:
        for file in sources:
            try:
                as_saved = read_table(file, known)
                table, first_code = _long_form(as_saved, reading, reader, items, people)
                if only_scene and columns.find(table, "scene") is None:
                    table = exports.with_column(table, "scene", [only_scene] * len(table.rows))
                task = task or task_of(table, columns, words)
                rows: Iterable[Response] = reader.read(table, task, first_code)
                if file is not source and columns.find(table, "participant") is None:
                    rows = (
                        row._replace(person=table.source) if row.weight == 1 else row
                        for row in rows
                    )
                found += rows
            except InputError as error:
                reader.problems += error.problems
            files.done += 1
    if reader.problems:
        raise InputError(*dict.fromkeys(reader.problems))
    checks = as_pairs("`attention_check=`", reading.attention_check)
    found = _attentive(found, checks, reader, people)
    exclusions = Exclusions(dict(+reader.dropped), dict(+people))
    if not found or task is None:
        name = source if isinstance(source, str | os.PathLike) else "table"
        raise InputError(f"{name}: no response is left to fit. {exclusions}")
    cells = words.names if words and task == "choices" else ["rating"]
    return _as_arrays(found, task, cells, candidates, exclusions)


def _attentive(
    found: list[Response], checks: Mapping[str, str], reader: RowReader, people: Counter[str]
) -> list[Response]:
    if not checks:
        return found
    if not (reader.words and all(row.person and row.word for row in found)):
        raise InputError(
            "`attention_check=` needs chosen words, and to know whose each one is. "
            "Add a participant column, or give one file for each person."
        )
    try:
        right = {
            reader.scenes.require(scene): reader.words.require(word)
            for scene, word in checks.items()
        }
    except InputError as error:
        raise InputError(f"`attention_check=`: {error}") from None
    everyone = {row.person for row in found}
    answers = [row for row in found if row.unit.scene in right]
    failed = {row.person for row in answers if row.word != right[row.unit.scene]}
    answered = {(row.person, row.unit.scene) for row in answers}
    taken = Counter(person for person, _ in answered)
    absent = {person for person in everyone - failed if taken[person] < len(right)}
    people.update(
        {"failed an attention check": len(failed), "missed an attention check": len(absent)}
    )
    attentive = everyone - failed - absent
    remaining = [row for row in found if row.person in attentive]
    kept = [row for row in remaining if row.unit.scene not in right]
    reader.dropped["from dropped people"] += len(found) - len(remaining)
    reader.dropped["attention checks"] += len(remaining) - len(kept)
    return kept


def _as_arrays(
    found: list[Response],
    task: Task,
    cells: list[str],
    candidates: Mapping[str, Collection[str]],
    exclusions: Exclusions,
) -> Responses:
    order = {scene: position for position, scene in enumerate(candidates)}
    groups: dict[Unit, str] = {row.unit: row.group for row in found}
    units = sorted(groups, key=lambda unit: (order[unit.scene], unit))
    unit_index = {unit: position for position, unit in enumerate(units)}
    cell_index = {cell: position for position, cell in enumerate(cells)}
    unit = np.array([unit_index[row.unit] for row in found])
    cell = np.array([cell_index.get(row.word, 0) for row in found])
    value, weight, spread = np.array([row[4:] for row in found], float).T
    person = None
    if all(row.person for row in found):
        # Number people by what they answered, so that ids and the file's order do not matter.
        answers: dict[str, list[tuple[int, int, float]]] = {}
        for row, row_unit, row_cell in zip(found, unit.tolist(), cell.tolist(), strict=True):
            answers.setdefault(row.person, []).append((row_unit, row_cell, row.value))
        ranked = sorted(answers, key=lambda name: sorted(answers[name]))
        number = {name: position for position, name in enumerate(ranked)}
        person = np.array([number[row.person] for row in found])
    labels = [groups[each] for each in units]
    return Responses(
        task, units, labels, cells, unit, cell, value, weight, spread, person, exclusions
    )
