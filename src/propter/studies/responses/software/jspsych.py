"""jsPsych 6 to 8: a row for each step of the timeline, whether or not it is a trial."""

import json
from dataclasses import replace

import numpy as np

from propter._io.tables.column import Column, Flags, combinations, combined
from propter._io.tables.table import Table, is_missing
from propter.studies.responses.columns import ROLES
from propter.studies.responses.context import Context
from propter.studies.responses.matching import is_video, leading_number, media_in
from propter.studies.responses.steps import carried_forward, names_scenes

_ANSWERS = ("button_pressed", "response", "responses", "key_press")


def wrote(table: Table) -> bool:
    has_timeline = any(key in table.keys for key in ("trial_index", "time_elapsed", "rt"))
    return "trial_type" in table.keys and has_timeline


def in_sessions(table: Table, context: Context) -> Table:
    """In files joined end to end, the index starts again with each sitting."""
    blank = Column.filled("", len(table))
    person = context.find(table, "participant")
    owners = combinations(
        table.marks.get("file", blank), blank if person is None else table.columns[person]
    )[1]
    index = table.find(["trial_index"])
    steps = np.arange(len(table))
    if index is not None:
        column = table.columns[index]
        numbers = [int(own) if own.isdecimal() and len(own) < 9 else 0 for own in column.values]
        steps = np.array(numbers, np.intp)[column.codes]
    is_once_each = len(combinations(owners, steps)[0]) == len(table)
    order = np.lexsort((steps, owners)) if is_once_each else np.arange(len(table))
    starts = (np.diff(steps[order], prepend=0) < 0) | (np.diff(owners[order], prepend=-1) != 0)
    return table.keep(order).marked(session=Column.numbering(starts.cumsum()))


def tidy(table: Table, context: Context) -> Table:
    context.account.form = "jsPsych's data"
    context.first_code = 0
    context.has_steps = True
    table = in_sessions(table, context)
    blank = Column.filled("", len(table))
    stimulus = table.find(["stimulus"])
    wording = blank if stimulus is None else table.columns[stimulus]
    kind = table.columns[table.require(["trial_type"])]
    context.used.add("trial_type")
    buttons = context.find(table, "choices")
    if context.words and buttons is not None:
        words = context.words
        kind = combined(
            lambda own, listed: (
                own if not listed or words.are_among(listed) else f"{own}, other buttons"
            ),
            kind,
            table.columns[buttons],
        )
    table = table.marked(kind=kind, wording=wording)
    for index, column in enumerate(table.columns):
        if table.keys[index] in ROLES["scene"] or names_scenes(column, context):
            shown = carried_forward(
                column, _shows_a_clip(column, context, index == stimulus), table
            )
            table = replace(
                table, columns=[*table.columns[:index], shown, *table.columns[index + 1 :]]
            )
    if context.chosen.keys() & {"response", "rating"}:
        return table
    answer = blank
    for index in (table.require([name]) for name in _ANSWERS if name in table.keys):
        column = table.columns[index]
        if not all(map(is_missing, column.values)):
            context.read(table, "response", index)
            if table.keys[index] == "key_press":
                column = column.map(_key_of)
            answer = column.where(answer.test(is_missing), answer)
    if all(map(is_missing, answer.values)):
        return table
    return _one_row_a_question(table.marked(answer=answer))


def _key_of(code: str) -> str:
    """Before 6.3, jsPsych saves a key's code: 49 for 1, 97 for the keypad's 1, and 70 for F."""
    number = leading_number(code) or 0
    if 96 <= number <= 105:
        return str(int(number) - 96)
    return chr(int(number)).lower() if 48 <= number <= 90 else "a key" if number >= 10 else code


def _shows_a_clip(column: Column, context: Context, is_stimulus: bool) -> Flags:
    """Where clips are files, a counter's "Clip 2 of 30" names none, and nor does a logo."""
    if not is_stimulus:
        return ~column.test(is_missing)
    files = [cell for cell in column.values if media_in(cell) and context.scenes.find(cell)]
    if not files:
        return column.test(lambda cell: is_video(cell) or context.scenes.find(cell))
    if any(map(is_video, files)):
        return column.test(is_video)
    return column.test(
        lambda cell: is_video(cell) or (media_in(cell) and context.scenes.find(cell))
    )


def _answers_in(cell: str) -> list[tuple[str, str]]:
    """A survey plugin gives an object, with an answer for each of its questions' names."""
    try:
        parsed = json.loads(cell) if cell.startswith("{") else None
    except (ValueError, RecursionError):
        parsed = None
    if not (isinstance(parsed, dict) and parsed):
        return [("", cell)]
    return [(key, "" if own is None else str(own).strip()) for key, own in parsed.items()]


def _one_row_a_question(table: Table) -> Table:
    answer = table.marks["answer"]
    parsed = list(map(_answers_in, answer.values))
    lengths = np.array(list(map(len, parsed)))
    if not any(key for own in parsed for key, _ in own):
        return table
    rows = np.repeat(np.arange(len(table)), lengths[answer.codes])
    within = np.arange(len(rows)) - np.searchsorted(rows, rows)
    places = (lengths.cumsum() - lengths)[answer.codes[rows]] + within
    keys, values = (
        Column.of(pair[side] for own in parsed for pair in own).take(places) for side in (0, 1)
    )
    table = table.keep(rows)
    wording = combined(
        lambda text, key: " - ".join(filter(None, (text, key))), table.marks["wording"], keys
    )
    return table.marked(answer=values, wording=wording)
