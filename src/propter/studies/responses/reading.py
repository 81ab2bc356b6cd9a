"""From a response file or folder to checked responses, and an account of what was read."""

from collections.abc import Collection, Mapping
from functools import partial

import numpy as np

from propter._io.tables.column import Column, combinations
from propter._io.tables.reading import TableSource, read_table
from propter._io.tables.table import Table, column_key, is_missing
from propter._support.errors import InputError
from propter.language.lexicon import Lexicon
from propter.language.spellings import Words
from propter.studies.responses import doubts, roles, shapes, values
from propter.studies.responses.account import UNNEEDED
from propter.studies.responses.attention import attentive
from propter.studies.responses.columns import KNOWN_COLUMNS, ROLES
from propter.studies.responses.context import Context, Reading, no_column
from propter.studies.responses.data import Indices, Responses, Task, Unit
from propter.studies.responses.privacy import heading, is_personal
from propter.studies.responses.questions import PRACTICE, one_question
from propter.studies.responses.repeats import once_each, require_a_tally
from propter.studies.responses.software import gorilla, jspsych, own, psychopy, qualtrics
from propter.studies.responses.sources import read_source
from propter.studies.responses.summaries import SUMMARIES, is_labelled_a_summary

_SOFTWARE = (own, jspsych, gorilla, psychopy)
_PHASES = ("phase", "block", "task", "part", "trial_part", "test_part", "stage", "display", "type")
_FLAGS = ("practice", "is_practice", "ispractice")
_MOST_GROUPS = 200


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
    context = Context(reading, candidates, targets or {}, words)
    spellings = [*context.chosen.values(), *(words.spellings if words else ())]
    known = KNOWN_COLUMNS.union(map(column_key, spellings))
    items = None if reading.items is None else read_table(reading.items, known)
    table = _long_form(read_source(source, known, context), context, items)
    is_listener = context.task == "listener" or (
        context.task is None and context.find(table, "scene_a") is not None
    )
    table = _with_scenes(table, context, is_listener, only_scene)
    is_rating = "rating" in context.chosen
    if "answer" not in table.marks:
        index = roles.answer_column(table, context, is_listener)
        table = table.marked(answer=context.read(table, "response", index))
        is_rating |= table.keys[index] in ROLES["rating"]
    table = _left(_only_trials(table, context), context)
    table = _left(values.without_missing_codes(one_question(table, context), context), context)
    task = "listener" if is_listener else values.task_of(table, context, is_rating)
    return _responses(table, context, task)


def _left(table: Table, context: Context) -> Table:
    if not len(table):
        dropped = context.account.dropped()
        fix = " Pass `attention_check=none` to keep them." if "attention" in dropped else ""
        raise InputError(f"{table.source}: no response is left to fit. {dropped}{fix}")
    return table


def _long_form(table: Table, context: Context, items: Table | None) -> Table:
    shapes.require_header(_left(table, context), context)
    if context.question_texts:
        table = qualtrics.tidy(table, context)
    elif software := next((each for each in _SOFTWARE if each.wrote(table)), None):
        table = software.tidy(table, context)
    table = _left(shapes.selected(table, context), context)
    if "answer" not in table.marks and context.find(table, "response") is None:
        table = shapes.from_counts(table, context) or table
    has_answers = any(context.find(table, role) is not None for role in ("response", "rating"))
    is_wide = not has_answers or (context.find(table, "scene") is None and context.question_texts)
    if "answer" not in table.marks and is_wide:
        table = (
            shapes.from_wide(table, context, items) or shapes.from_people(table, context) or table
        )
    if (ids := context.find(table, "participant")) is not None:
        is_summary = is_labelled_a_summary(table.columns[ids])
        table = context.account.drop_rows(table, is_summary, SUMMARIES)
    _left(table, context)
    return shapes.with_items(table, items, context) if items else table


def _with_scenes(table: Table, context: Context, is_listener: bool, only: str | None) -> Table:
    if is_listener:
        table = table.marked(scene=context.required_cells(table, "scene_a"))
    elif only and "scene" not in table.marks and context.find(table, "scene") is None:
        table = table.marked(scene=Column.filled(only, len(table)))
    elif "scene" not in table.marks:
        index = roles.scene_column(table, context)
        index = context.find(table, "scene") if index is None and only else index
        if index is None:
            asked = [i for i, name in enumerate(table.header) if context.scenes.within(name)]
            doubts.require_rows_of_people(table, asked, context)
            raise InputError(
                f"{table.source}: no column names a scene. Head one 'scene', name it with "
                "`column=scene=NAME`, or map columns to scenes with `items=`."
            )
        table = table.marked(scene=context.read(table, "scene", index))
    return table.marked(known=table.marks["scene"].map(lambda own: context.scenes.find(own) or ""))


def _only_trials(table: Table, context: Context) -> Table:
    account = context.account
    words = context.words
    is_unknown = ~table.marks["known"].test(bool)
    is_practice = is_unknown & table.marks["scene"].test(PRACTICE.search)
    free = set(table.keys) - context.selecting
    for key in free.intersection([*_PHASES, *_FLAGS]):
        test = PRACTICE.match if key in _PHASES else lambda own: own.lower() in ("1", "true", "yes")
        is_practice |= table.columns[table.require([key])].test(test)
    for index, name in enumerate(table.header):  # PsychoPy counts the passes of each loop
        if name.endswith(".thisN") and PRACTICE.search(name) and table.keys[index] in free:
            is_practice |= ~table.columns[index].test(is_missing)
    is_blank = table.marks["answer"].test(
        lambda own: is_missing(own) and not (words and words.exactly(own))
    )
    is_other = np.zeros(len(table), bool)
    if context.has_steps:
        blank = Column.filled("", len(table))
        kinds = combinations(table.marks.get("kind", blank), table.marks.get("heading", blank))[1]
        is_never_answered = np.bincount(kinds, ~is_blank)[kinds] == 0
        is_other = is_never_answered | (is_unknown & table.marks["scene"].test(is_missing))
    for reason, unwanted in (
        ("not a trial", is_other),
        ("practice", is_practice & ~is_other),
        ("no response", is_blank & ~is_practice & ~is_other),
    ):
        if unwanted.any():
            account.rows[reason] += int(unwanted.sum())
    return table.keep(~(is_other | is_practice | is_blank))


def _units(table: Table, context: Context, task: Task) -> tuple[list[Unit], list[str], Indices]:
    """What was asked about, the group in which each is held out, and each row's."""
    scenes, candidates = table.marks["scene"], table.marks["candidate"]
    if task != "listener":
        read = partial(values.unit_of, context)
        units, rows = values.each_read(
            table, read, scenes, candidates, context.cells(table, "target")
        )
        groups = [unit.scene for unit in units]
    else:

        def pair(first: str, second: str, candidate: str, word: str, name: str) -> tuple[Unit, str]:
            other = values.unit_of(context, second, candidate).scene
            unit = values.unit_of(context, first, candidate)
            unit = unit._replace(word=values.word_of(context, word), other=other)
            return unit, name or f"{unit.word}/{unit.scene}/{other}"

        others, heard = (context.required_cells(table, role) for role in ("scene_b", "word"))
        names = context.cells(table, "pair" if "pair" in table.keys else "scene")
        pairs, rows = values.each_read(table, pair, scenes, others, candidates, heard, names)
        units, groups = [unit for unit, _ in pairs], [name for _, name in pairs]
    place = {scene: position for position, scene in enumerate(context.candidates)}
    group_of = dict(zip(units, groups, strict=True))
    ordered = sorted(group_of, key=lambda unit: (place[unit.scene], unit))
    number = {unit: position for position, unit in enumerate(ordered)}
    return (
        ordered,
        [group_of[unit] for unit in ordered],
        np.array([number[own] for own in units])[rows],
    )


def _responses(table: Table, context: Context, task: Task) -> Responses:
    account = context.account
    units, groups, unit = _units(table, context, task)
    cells = context.words.names if context.words and task == "choices" else ["rating"]
    cell = np.zeros(len(table), np.intp)
    value = np.ones(len(table))
    if task == "choices":
        chosen, rows = values.words_of(table, context)
        cell = np.array([cells.index(word) for word in chosen])[rows]
    else:
        ratings, rows = values.ratings_of(table, context)
        value = np.array(ratings)[rows]

    has_ids = context.find(table, "participant") is not None
    # Beside a participant column, `n` is something else: each row is one response.
    is_counted = not has_ids or (task == "choices" and "n" not in table.keys)
    weight = np.ones(len(table))
    spread = np.zeros(len(table))
    if is_counted and context.find(table, "count") is not None:
        counts, rows = values.each_read(table, values.count_of, context.cells(table, "count"))
        weight = np.array(counts, float)[rows]
        if task != "choices":
            variances, rows = values.each_read(
                table, values.variance_of, context.cells(table, "sd")
            )
            spread = np.where(weight > 1, np.array(variances)[rows], 0.0)
    is_tally = bool((weight != 1).any())
    if is_tally and not has_ids and "count" not in context.chosen:
        require_a_tally(table, unit * len(cells) + cell, context)
    people = roles.people_of(table, context) if has_ids or not is_tally else None
    if people is None and not is_tally and task != "listener":
        doubts.require_no_unused_weight(table, unit, task == "choices", context)
    is_kept = weight > 0
    if people is not None:
        table = table.marked(person=people)
        if not is_tally:
            is_kept = once_each(table, unit, table.marks["answer"], context)
    if task != "choices" and context.options.attention_check and not context.keeps_the_inattentive:
        raise InputError("`attention_check=` is for chosen words. Leave those people out first.")
    is_kept = attentive(table, context, [own.scene for own in units], unit, cell, is_kept)
    _left(table.keep(np.flatnonzero(is_kept)[:1]), context)
    labels = _labels(table, context, people)
    for index, key in enumerate(table.keys):
        if key not in context.used and (key or table.columns[index].values != [""]):
            account.columns.setdefault(heading(table, index), UNNEEDED)

    used, unit = np.unique(unit[is_kept], return_inverse=True)
    return Responses.of(
        task,
        [units[index] for index in used],
        [groups[index] for index in used],
        cells,
        (unit, *(own[is_kept] for own in (cell, value, weight, spread))),
        None if people is None else people.take(is_kept),
        None if labels is None else labels.take(is_kept),
        account,
    )


def _labels(table: Table, context: Context, people: Column | None) -> Column | None:
    """The groups to fit apart. A person is known by the place of their first row."""
    by = context.options.by
    if by is None:
        return None
    ids = {*ROLES["participant"], column_key(context.chosen.get("participant", "person"))}
    if column_key(by) in ids:
        if people is None:
            raise no_column(table, "participant")
        rows, inverse = combinations(people)
        return Column(
            [table.place(row).rpartition("/")[2] for row in rows.tolist()], inverse.astype(np.int32)
        )
    index = context.require(table, by)
    labels = context.read(table, "group", index)
    if len(labels.values) > _MOST_GROUPS or any(map(is_personal, labels.values)):
        raise InputError(f"`by=`: column {by!r} tells people apart. Use `by=person`.")
    return labels
