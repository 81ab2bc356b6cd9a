"""Which column is the scene, the response and the person. Where two could be, the user is asked."""

import re
from collections.abc import Sequence

import numpy as np

from propter._io.tables.column import Column, combinations
from propter._io.tables.table import Table, is_missing
from propter._support.errors import InputError
from propter.studies.responses import doubts
from propter.studies.responses.columns import ROLES
from propter.studies.responses.context import Context, no_column
from propter.studies.responses.matching import is_number, is_video
from propter.studies.responses.privacy import heading
from propter.studies.responses.steps import names_scenes, share_of

_MAY_COUNT = re.compile(r"(trial|item|question)")  # such a column may only count the trials
_COUNTS = re.compile(r"^$|order|index|position|this\w*n$|^rt$|block|row|^(unnamed_0|x)$")
_OTHER_ROLES = [role for role in ROLES if role not in ("scene", "question")]


def _ambiguous(table: Table, one: int, other: int, doubt: str, role: str) -> InputError:
    return InputError(
        f"{table.source}: columns {heading(table, one)!r} and {heading(table, other)!r} {doubt}. "
        f"Pick one with `column={role}=NAME`."
    )


def _is_order(table: Table, index: int, context: Context) -> bool:
    """Within each person it only rises, as a count of the trials does."""
    column = table.columns[index]
    numbers = np.array([int(own) if own.isdecimal() else -1 for own in column.values])[column.codes]
    person = context.find(table, "participant")
    people = table.marks.get("file") if person is None else table.columns[person]
    if people is None:
        return False
    order = np.argsort(people.codes, kind="stable")
    is_same = np.diff(people.codes[order]) == 0
    return bool(is_same.any() and (np.diff(numbers[order])[is_same] >= 0).all())


def _counts_trials(table: Table, index: int, best: int, scenes: Column, context: Context) -> bool:
    """A column of numbers, beside a better one for the scenes."""
    key = table.keys[index]
    is_by_name = names_scenes(table.columns[best], context)
    if "scene" in key or (_MAY_COUNT.match(table.keys[best]) and not is_by_name):
        return False
    if not _varies_within(
        table.columns[index], scenes
    ):  # everyone had the same order, if it is one
        return key.startswith("trial") and _is_order(table, index, context)
    is_surer = is_by_name or table.keys[best].startswith("scene")
    is_unheaded = key not in ROLES["scene"]
    may_count = is_unheaded or bool(_MAY_COUNT.match(key))
    return may_count and (is_surer or is_unheaded or _is_order(table, index, context))


def scene_column(table: Table, context: Context) -> int | None:
    """No other column may name other scenes, unless it plainly counts the trials."""
    if "scene" in context.chosen:
        return context.find(table, "scene")
    scenes = context.scenes
    taken = {index for role in _OTHER_ROLES for index in context.all_for(table, role)[:1]}
    free = [index for index in range(len(table.header)) if index not in taken]
    headed = [index for index in context.all_for(table, "scene") if index in free]
    by_name = [
        index
        for index in dict.fromkeys([*headed, *free])
        if names_scenes(table.columns[index], context)
    ]
    by_number = [
        i for i in headed if i not in by_name and share_of(table.columns[i], scenes.find) >= 0.5
    ]
    options = [*by_name, *sorted(by_number, key=lambda i: bool(_MAY_COUNT.match(table.keys[i])))]
    if not options:
        return next((index for index in headed if table.keys[index] not in ROLES["question"]), None)
    best = options[0]
    meant = table.columns[best].map(lambda cell: scenes.find(cell) or "")
    if not table.keys[best].startswith("scene"):  # numbers under any heading may be the scenes'
        options += (
            index
            for index in free
            if index not in options
            and not _COUNTS.search(table.keys[index])
            and len(table.columns[index].values) == len(table.columns[best].values) > 1
            and share_of(table.columns[index], scenes.find) == 1
        )
    for rival in options[1:]:
        other = table.columns[rival].map(lambda cell: scenes.find(cell) or "")
        if not (meant.differs(other) & meant.test(bool) & other.test(bool)).any():
            context.account.columns[heading(table, rival)] = "the same scenes"
            continue
        if rival in by_name or not _counts_trials(table, rival, best, meant, context):
            doubts.require_no_numbered_columns(table, best, rival)
            raise _ambiguous(table, best, rival, "name different scenes", "scene")
        context.account.columns[heading(table, rival)] = "taken to count the trials"
    for index in free if best in by_number else ():
        column = table.columns[index]
        is_of_clips = index not in options and share_of(column, is_video) >= 0.5
        if is_of_clips and len(combinations(meant, column)[0]) > max(
            len(meant.values), len(column.values)
        ):
            raise InputError(
                f"{table.source}: column {heading(table, best)!r} has the scenes' numbers, but the "
                f"clips in {heading(table, index)!r} do not go with them. Map the clips to scenes "
                "with `items=`, or insist with `column=scene=NAME`."
            )
    return best


def _varies_within(column: Column, scenes: Column | None) -> bool:
    """As answers do, and the design's own word for each scene does not."""
    return scenes is None or len(combinations(scenes, column)[0]) > len(scenes.values)


def answer_column(table: Table, context: Context, is_listener: bool) -> int:
    roles = ("response", "rating") if context.task == "choices" else ("rating", "response")
    for role in roles:
        if role in context.chosen:
            return context.require(table, context.chosen[role])
    words = None if is_listener else context.words
    heard = context.find(table, "word") if is_listener else None
    headed = [
        index for role in roles[::-1] for index in context.all_for(table, role) if index != heard
    ]

    def holds_words(index: int) -> bool:
        column = table.columns[index]
        return bool(
            words and share_of(column, words.find) > 0.5 and column.test(words.find).mean() > 0.25
        )

    options: Sequence[int] = [index for index in headed if not holds_words(index)]
    if words and context.task in (None, "choices"):
        taken = {
            i for role in ("choices", "question", "scene") for i in context.all_for(table, role)
        }
        others = (index for index in range(len(table.header)) if index not in {*headed, *taken})
        unheaded = list(filter(holds_words, others))
        wordy = [index for index in headed if index not in options]
        if wordy:
            scenes = table.marks.get("scene")
            options = wordy + [i for i in unheaded if _varies_within(table.columns[i], scenes)]
        elif (
            context.choices
            or context.task == "choices"
            or context.find(table, "choices") is not None
        ):
            options = context.all_for(table, "response") or unheaded
        else:
            options = [
                *options,
                *(
                    i
                    for i in unheaded
                    if not options or _varies_within(table.columns[i], table.marks.get("scene"))
                ),
            ]
    if len(options) > 1:
        numeric = [
            i for i in options if holds_words(i) or share_of(table.columns[i], is_number) > 0.5
        ]
        options = numeric or options
    if not options:
        if headed:
            return headed[0]
        doubts.require_no_scale_in_headings(table)
        raise no_column(table, "response")

    def meaning(index: int) -> Column:
        return table.columns[index].map(lambda cell: (words and words.find(cell)) or cell)

    for rival in options[1:]:
        if meaning(rival).differs(meaning(options[0])).any():
            raise _ambiguous(table, options[0], rival, "could each be the response", "response")
    return options[0]


def _require_no_merged_file(table: Table, people: Column) -> None:
    """Beside files with no ids, one that holds several people may hold those very people."""
    files = table.marks.get("file")
    if files is None:
        return
    first = combinations(files, people)[0]
    named = np.bincount(files.codes[first], people.test(bool)[first])
    if named.min() == 0 and named.max() > 1:
        raise InputError(
            f"{files.values[int(named.argmax())]}: holds several people, and other files "
            f"have no ids, so "
            "some may be there twice. Give that file alone, or move it out of the folder."
        )


def people_of(table: Table, context: Context) -> Column | None:
    """Blank where a row's person is unknown. Without ids, a sitting or a file is a person."""
    index = context.find(table, "participant")
    sittings = table.marks.get("session", table.marks.get("file"))
    if index is not None:
        people = table.columns[index].map(
            lambda own: "" if is_missing(own) else own.casefold().rstrip(".")
        )
        if not (sittings and len(people.values) == 1 < len(sittings.values)):
            context.read(table, "participant", index)
            if sittings is None:
                return people
            _require_no_merged_file(table, people)
            return people.where(people.test(bool), sittings.map("#{}".format))
    if sittings is not None:
        is_file = sittings is table.marks.get("file")
        context.account.roles["participant"] = "each file" if is_file else "each sitting"
    return sittings
