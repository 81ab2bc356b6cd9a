"""Reshaping what experiment software and spreadsheets hold into one row for each response."""

from collections import Counter
from collections.abc import Callable
from itertools import accumulate, pairwise

from propter._io.tables.table import Table, column_key, is_missing
from propter._support.errors import InputError
from propter.language.spellings import Words
from propter.studies.responses.columns import ROLES, Columns
from propter.studies.responses.matching import Names, listed_in, media_in

Dropped = Counter[str]
_NOT_REAL = {"survey preview", "preview", "survey test", "test", "spam", "1", "2", "8", "9", "17"}


def is_jspsych(table: Table) -> bool:
    has_timeline = any(key in table.keys for key in ("trial_index", "time_elapsed", "rt"))
    return "trial_type" in table.keys and has_timeline


def is_qualtrics(table: Table) -> bool:
    names = {*table.keys, *map(column_key, table.rows[0] if table.rows else ())}
    return len({"responseid", "startdate", "finished", "ipaddress", "recordeddate"} & names) >= 2


def drop(table: Table, test: Callable[[int], object], reason: str, dropped: Dropped) -> Table:
    kept = table.keep(row for row in range(len(table.rows)) if not test(row))
    dropped[reason] += len(table.rows) - len(kept.rows)
    return kept


def with_column(table: Table, name: str, cells: list[str]) -> Table:
    rows = [[*row, cell] for row, cell in zip(table.rows, cells, strict=True)]
    return Table(table.source, [*table.header, name], rows, table.numbers)


def jspsych_trials(
    table: Table, columns: Columns, scenes: Names, words: Words | None, dropped: Dropped
) -> Table:
    """Keep the timeline steps that show a scene."""
    if columns.find(table, "participant") is None and "trial_index" in table.keys:
        # In files joined end to end, the index starts again with each person.
        indices = table.column(table.require(["trial_index"]))
        steps = [int(cell) if cell.isdecimal() else -1 for cell in indices]
        people = accumulate((0 <= now <= before for before, now in pairwise(steps)), initial=0)
        participants = [f"{table.source}#{person}" for person in people]
        table = with_column(table, "participant", participants[: len(steps)])
    shown = [index for role in ("scene", "scene_a") for index in columns.find_all(table, role)]
    stimulus = table.find(["stimulus"])
    buttons = columns.cells(table, "choices")

    def shows_scene(cell: str, column: int) -> bool:
        if column == stimulus:
            return bool(media_in(cell) or scenes.find(cell))
        return not is_missing(cell)

    def is_other_step(row: int) -> bool:
        if words and buttons[row] and not any(map(words.find, listed_in(buttons[row]))):
            return True
        cells = table.rows[row]
        return not any(shows_scene(cells[column], column) for column in shown)

    return drop(table, is_other_step, "not a trial", dropped) if shown else table


def qualtrics_people(table: Table, dropped: Dropped) -> tuple[Table, list[str]]:
    """The rows of people who finished, and each column's question text."""
    first = table.rows[0] if table.rows else [""] * len(table.header)
    labels = {column_key(cell) for cell in first}
    has_texts = bool({"start_date", "startdate", "response_id", "responseid", "finished"} & labels)
    texts = list(first) if has_texts else [""] * len(table.header)
    if "finished" not in table.keys and "finished" in labels:  # old exports head these V1, V2...
        header = [
            text if name[:1] == "V" and name[1:].isdigit() else name
            for name, text in zip(table.header, texts, strict=True)
        ]
        table = Table(table.source, header, table.rows, table.numbers)
    first_row = 1 if has_texts else 0
    table = table.keep(
        row
        for row in range(first_row, len(table.rows))
        if not any(cell.startswith('{"ImportId"') for cell in table.rows[row][:3])
    )
    for name, values, reason in (
        ("status", _NOT_REAL, "preview, test or spam"),
        ("distributionchannel", {"preview", "test"}, "preview, test or spam"),
        ("finished", {"false", "0"}, "unfinished"),
    ):
        index = table.find([name])
        if index is not None:
            unwanted = [cell.lower() in values for cell in table.column(index)]
            table = drop(table, unwanted.__getitem__, reason, dropped)
    return table, texts


def from_counts(table: Table, words: Words) -> Table | None:
    """One column of counts for each word, as rows of response and count."""
    headings = map(words.exactly, table.header)
    counted = {index: word for index, word in enumerate(headings) if word}
    if len(counted) < 2:
        return None
    absent = [word for word in words.names if word not in counted.values()]
    if absent:
        raise InputError(
            f"{table.source}: no column counts {', '.join(absent)}. Add one, of zeros if unused."
        )
    kept = [i for i, key in enumerate(table.keys) if i not in counted and key not in ROLES["count"]]
    rows = [
        [*(row[index] for index in kept), word, row[column] or "0"]
        for row in table.rows
        for column, word in counted.items()
    ]
    header = [*(table.header[index] for index in kept), "response", "count"]
    return Table(table.source, header, rows, [n for n in table.numbers for _ in counted])


def from_wide(
    table: Table, texts: list[str], scenes: Names, words: Words | None, items: Table | None
) -> Table:
    """One row for each person and one column for each scene, as one row for each response."""
    listed = {row[0].lower() for row in items.rows} if items else set()
    asked: dict[int, str] = {}
    problems = []
    for index, (name, text) in enumerate(zip(table.header, texts, strict=True)):
        answers = [cell for cell in table.column(index) if not is_missing(cell)]
        holds_words = words and 2 * sum(bool(words.find(cell)) for cell in answers) > len(answers)
        is_timing = any(mark in table.keys[index] for mark in ("click", "page_submit", "_do"))
        if items:
            if name.lower() in listed:
                asked[index] = name
            continue
        scene = scenes.find(name) or scenes.find(text)
        if scene and not is_timing:
            asked[index] = scene
        elif holds_words and not is_timing:
            problems.append(
                f"{table.source}: column {name!r} holds responses but names no known scene. "
                "Head it like trial_3, or map columns to scenes with `items=`."
            )
    if problems:
        raise InputError(*problems)
    if not asked:
        fix = "Head one 'scene', name it with `column=scene=NAME`, or map columns with `items=`."
        raise InputError(f"{table.source}: no column names a scene. {fix}")
    rows = [
        [f"{table.source}#{person}", scene, row[column]]
        for person, row in enumerate(table.rows)
        for column, scene in asked.items()
    ]
    header = ["participant", items.header[0] if items else "scene", "response"]
    return Table(table.source, header, rows, [n for n in table.numbers for _ in asked])
