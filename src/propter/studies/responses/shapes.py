"""Tallies, wide tables and the user's table of items, as one row for each response."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from propter._io.tables.column import Column
from propter._io.tables.table import Table, column_key
from propter._support.errors import InputError
from propter.studies.responses import doubts
from propter.studies.responses.columns import KNOWN_COLUMNS, ROLES
from propter.studies.responses.context import Context
from propter.studies.responses.matching import is_number, is_numbered, leading_number, media_in
from propter.studies.responses.privacy import heading
from propter.studies.responses.questions import PRACTICE
from propter.studies.responses.steps import melted, names_scenes, share_of
from propter.studies.responses.summaries import SUMMARIES, first_summary, is_labelled_a_summary

_PERSON = re.compile(r"(p|pp|ppt|s|sub|subj|subject|participant|person|rater)_?\d+")
_ROW_IDS = ("id", "responseid", "response_id")


def require_header(table: Table, context: Context) -> None:
    words = context.words
    for name, column in zip(table.header, table.columns, strict=True):
        is_a_word = words and words.exactly(name) and share_of(column, words.find) > 0.5
        is_a_scene = not is_number(name) and context.scenes.find(name)
        if is_a_word or (is_a_scene and names_scenes(column, context)):
            raise InputError(
                f"{table.source}: the first row is data, and not a header. Add one above it, "
                "such as participant,scene,response."
            )


def selected(table: Table, context: Context, only_known: bool = False) -> Table:
    """With `only_known`, a condition on a column that is not there waits for a later table."""
    is_kept = np.ones(len(table), bool)
    for condition in context.conditions:
        key = column_key(condition.column)
        if key not in table.keys and (only_known or key in context.used):
            continue
        index = context.require(table, condition.column)
        context.used.add(table.keys[index])
        is_kept &= table.columns[index].test(condition.holds)
    doubts.require_no_unused_flag(table, is_kept, context)
    return context.account.drop_rows(table, ~is_kept, "not selected by --where")


def _as_counts(table: Table, counted: Collection[int], context: Context) -> Table:
    """Shares of a stated number of people become counts. Any other mismatch is refused."""
    columns = [table.columns[index].cells() for index in counted]
    numbers = np.array([[leading_number(cell.rstrip("%")) or 0 for cell in own] for own in columns])
    sums = numbers.sum(axis=0)
    is_percent = (abs(sums - 100) <= len(counted) / 2).all()
    index = context.find(table, "count")
    if index is None:
        if is_percent and sums.max() > 100 and sums.min() <= 100:
            raise InputError(
                f"{table.source}: each row adds up to about 100, as percentages do. Add a column "
                "'n', with the number of people in each row."
            )
        return table
    people = np.array(
        [leading_number(own) or 0 for own in context.read(table, "count", index).cells()]
    )
    if (sums == people).all():
        return table
    if not (is_percent or (abs(sums - 1) <= 0.02).all()):
        raise InputError(
            f"{table.place(int((sums != people).argmax()))}: the words do not add up to column "
            f"{heading(table, index)!r}. Correct it, or pass `column=count=none`."
        )
    context.account.notes.append("The words' columns are shares, and were turned into counts.")
    counts = dict(zip(counted, (numbers * people / sums).round().astype(int).tolist(), strict=True))
    return replace(
        table,
        columns=[
            Column.of(map(str, counts[place])) if place in counts else own
            for place, own in enumerate(table.columns)
        ],
    )


def from_counts(table: Table, context: Context) -> Table | None:
    """From one column of counts for each word."""
    words = context.words
    headings = map(words.exactly, table.header) if words else ()
    counted = {index: word for index, word in enumerate(headings) if word}
    if not words or len(counted) < 2:
        return None
    absent = [word for word in words.names if word not in counted.values()]
    if absent:
        raise InputError(
            f"{table.source}: no column counts {', '.join(absent)}. Add one, of zeros if unused."
        )
    context.account.form = "counts"
    context.account.roles["response"] = context.account.roles["count"] = "each word's column"
    long = melted(_as_counts(table, counted, context), counted)
    long = long.without(i for i, key in enumerate(long.keys) if key in ROLES["count"])
    counts = long.marks["answer"].map(lambda cell: cell or "0")
    return long.with_column("count", counts).marked(answer=long.marks["heading"])


def _may_be_a_slip(table: Table, index: int, context: Context, found: list[str]) -> bool:
    """Its answers are words; or numbers, under a heading much like a scene's."""
    column = table.columns[index]
    name = table.header[index]
    text = context.question_texts.get(table.keys[index], "")
    if PRACTICE.search(f"{name} {text}") or table.keys[index] in KNOWN_COLUMNS:
        return False
    if context.words and share_of(column, context.words.exactly) > 0.5:
        return True
    if context.words and share_of(column, context.words.find) > 0.5 and len(column.values) <= 8:
        return True
    unseen = [each.lower() for each in context.scenes.exact if each not in found]
    is_alike = any(is_number(own) or is_numbered(own) or media_in(own) for own in (name, text))
    is_alike = is_alike or bool(get_close_matches(name.lower(), unseen, 1, 0.7))
    return is_alike and share_of(column, is_number) > 0.5


def from_wide(table: Table, context: Context, items: Table | None) -> Table | None:
    """From one row for each person, and a column for each question about each scene."""
    texts = [context.question_texts.get(key, "") for key in table.keys]
    if items:
        listed = {cell.lower() for cell in items.columns[0].values}
        asked = {i: name for i, name in enumerate(table.header) if name.lower() in listed}
    else:
        named = (
            context.scenes.within(name) or context.scenes.within(text)
            for name, text in zip(table.header, texts, strict=True)
        )
        asked = {index: scene for index, scene in enumerate(named) if scene}
    if not asked:
        return None
    doubts.require_rows_of_people(table, asked, context)
    slips = [
        f"{table.source}: column {heading(table, index)!r} holds responses but names no known "
        "scene. Head it like trial_3, or map columns to scenes with `items=`."
        for index in range(len(table.header))
        if not (items or index in asked)
        and _may_be_a_slip(table, index, context, [*asked.values()])
    ]
    if slips:
        raise InputError(*slips)
    account = context.account
    is_summary = np.arange(len(table)) >= first_summary(table, asked)
    if 0 not in asked:
        is_summary |= is_labelled_a_summary(table.columns[0])
    table = account.drop_rows(table, is_summary, SUMMARIES)
    if not len(table):
        raise InputError(f"{table.source}: has only {SUMMARIES}. Give the responses themselves.")
    account.form = "a row for each person" if account.form == "a table" else account.form
    account.roles["scene"] = account.roles["response"] = f"{len(asked):,} columns"
    long = melted(
        table.marked(session=Column.numbering(np.arange(len(table)))), {i: str(i) for i in asked}
    )
    if "participant" not in context.chosen:
        long = long.without(i for i, key in enumerate(long.keys) if key in _ROW_IDS)
    source = long.marks["heading"]
    scenes = source.map(lambda index: asked[int(index)])
    if items:
        return long.with_column(items.header[0], scenes)
    wording = source.map(lambda index: _wording(table.header[int(index)], texts[int(index)]))
    return long.marked(scene=scenes, wording=wording)


def from_people(table: Table, context: Context) -> Table | None:
    """From one row for each scene, and a column for each person, headed P1, P2 and so on."""
    people = {i: key for i, key in enumerate(table.keys) if _PERSON.fullmatch(key)}
    if len(people) < 2 or context.find(table, "participant") is not None:
        return None
    context.account.form = "a column for each person"
    context.account.roles["response"] = f"{len(people):,} columns"
    long = melted(table, people)
    return long.with_column("participant", long.marks["heading"])


def _wording(name: str, text: str) -> str:
    """A heading such as Q12_1 says nothing, and one such as clip3_A or Q3c may."""
    return (
        text
        if text and re.fullmatch(r"[\d_]*Q(ID)?[\d._]+", name)
        else " - ".join(filter(None, (text, name)))
    )


def with_items(table: Table, items: Table, context: Context) -> Table:
    """Add the columns of `items`, matching rows on its first column that the table also has."""
    shared = next((key for key in items.keys if key and key in table.keys), None)
    if shared is None:
        raise InputError(
            f"{items.source}: shares no column with {table.source}. Give the column that "
            "identifies an item the same heading in both."
        )
    listed = items.columns[items.require([shared])].map(str.lower)
    if len(listed.values) < len(items):
        raise InputError(f"{items.source}: two rows have the same {shared}. Keep one for each.")
    own = table.columns[table.require([shared])].map(str.lower)
    context.used.add(shared)
    # A summary such as a mean's n describes the item, not one person's response to it.
    skipped = {*table.keys, *ROLES["count"], *ROLES["sd"], *ROLES["rating"]}
    for name, column in zip(items.header, items.columns, strict=True):
        if column_key(name) not in skipped:
            by_item = dict(zip(listed.cells(), column.cells(), strict=True))
            table = table.with_column(name, own.map(defaultdict(str, by_item).__getitem__))
    if "scene" in items.keys and shared != "scene" and "scene" not in context.chosen:
        table = table.marked(scene=context.read(table, "scene", table.require(["scene"])))
    return table
