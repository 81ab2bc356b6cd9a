"""From cells to scenes, words and numbers, with the place of each that is none."""

import math
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from propter._io.tables.column import Column, combinations
from propter._io.tables.table import Table, is_missing, to_count
from propter._support.errors import InputError, suggest
from propter.core.candidates import usual_candidate
from propter.studies.responses.context import Context
from propter.studies.responses.data import Task, Unit
from propter.studies.responses.matching import Names, code_book, leading_number, listed_in
from propter.studies.responses.privacy import cell_if_harmless
from propter.studies.responses.questions import SCALE

Value = TypeVar("Value")
_CODE = re.compile(r"0*(\d{1,9})(?:[.,]0+)?")
_MOST_PROBLEMS = 50
_SURE_CODES = (-99, -999, -9999)  # the first is Qualtrics' for "seen, but not answered"
_LIKELY_CODES = (-1, -9, -77, -88, 9, 99, 999, 9999)


def each_read(
    table: Table, read: Callable[..., Value], *columns: Column
) -> tuple[list[Value], NDArray[np.intp]]:
    """What each combination of cells means, and each row's combination."""
    first, inverse = combinations(*columns)
    found = []
    problems: dict[int, str] = {}
    for number, cells in enumerate(zip(*(own.take(first).cells() for own in columns), strict=True)):
        try:
            found.append(read(*cells))
        except InputError as error:
            problems[number] = str(error)
            if len(problems) == _MOST_PROBLEMS:
                break
    if problems:
        rows = sorted((int(first[number]), number) for number in problems)
        counts = np.bincount(inverse).tolist()
        raise InputError(
            *(
                f"{table.place(row)}: {problems[number]}"
                + (f" So too in {counts[number] - 1:,} more rows." if counts[number] > 1 else "")
                for row, number in rows
            )
        )
    return found, inverse


def unit_of(context: Context, scene_cell: str, candidate_cell: str, target: str = "") -> Unit:
    if is_missing(scene_cell) and not context.scenes.find(scene_cell):
        raise InputError("the scene is missing. Fill it in, or remove the row.")
    scene = context.scenes.require(scene_cell)
    titles = context.targets.get(scene)
    if target and titles:
        scene = titles[Names(f"target in scene {scene} named", titles).require(target)]
    known = context.candidates[scene]
    wanted = candidate_cell or context.options.candidate
    if wanted:
        return Unit(scene, Names(f"candidate in scene {scene} named", known).require(wanted))
    return Unit(scene, usual_candidate(scene, list(known)))


def word_of(context: Context, cell: str) -> str:
    assert context.words is not None
    word = context.words.find(cell)
    if word is None:
        shown = cell_if_harmless(cell, context.words.spellings)
        raise InputError(f"there is no word {shown}. {suggest(cell, context.words.names)}")
    return word


def _as_code(cell: str) -> str:
    code = _CODE.fullmatch(cell)
    return code[1] if code else cell.lower()


def words_of(table: Table, context: Context) -> tuple[list[str], NDArray[np.intp]]:
    words = context.words
    assert words is not None
    answers = table.marks["answer"]
    codes = set(map(_as_code, answers.values))

    @cache
    def book(listed: str) -> Mapping[str, str]:
        return code_book(
            [listed] if listed else context.choices, codes, _first_code(table, context)
        )

    def word(cell: str, buttons: str) -> str:
        is_numbered = bool(_CODE.fullmatch(cell))
        if len(cell) == 1 and cell.isalpha() and not (context.choices or words.find(cell)):
            raise InputError(
                "the response is a key, and nothing says which word that is. Give each, as in "
                f"`choices=f={words.names[0]},j=...`"
            )
        if words.exactly(cell) or not (is_numbered or (context.choices and len(cell) < 13)):
            return word_of(context, cell)
        if not (buttons or context.choices):
            raise InputError(
                "the response is a number, and nothing says which word that is. Give the buttons' "
                f"order, as in `choices={','.join(words.names)}`; or for a scale, `task=ratings`."
            )
        if is_numbered and _as_code(cell) not in book(buttons):
            raise InputError(
                f"no choice has the number {cell_if_harmless(cell)}. Check `choices=`."
            )
        is_keyed = is_numbered or any("=" in own for own in context.choices)
        return word_of(context, book(buttons).get(_as_code(cell), cell) if is_keyed else cell)

    found = each_read(table, word, answers, context.cells(table, "choices"))
    if context.choices and book.cache_info().currsize and context.find(table, "choices") is None:
        meanings = ", ".join(f"{code} is {label}" for code, label in book("").items())
        context.account.notes.append(f"Of the responses, {meanings}.")
    return found


def _first_code(table: Table, context: Context) -> int | None:
    """A key is what is printed on it, and no button's number."""
    kinds = table.marks["kind"].values if "kind" in table.marks else []
    return None if any("keyboard" in kind for kind in kinds) else context.first_code


def _is_a_scale(buttons: str) -> bool:
    labels = listed_in(buttons)
    return len(labels) > 2 and all(leading_number(label) is not None for label in labels)


def ratings_of(table: Table, context: Context) -> tuple[list[float], NDArray[np.intp]]:
    """A button's number stands for its label, and `choices=` gives a label its number."""
    pairs = (own.partition("=") for own in context.choices)
    numbers = {label.strip().lower(): code for code, _, label in pairs if label}
    index = context.find(table, "choices")
    has_scale = index is not None and any(map(_is_a_scale, table.columns[index].values))
    is_button = has_scale and _first_code(table, context) == 0
    buttons = context.cells(table, "choices") if is_button else Column.filled("", len(table))

    def rating(cell: str, listed: str) -> float:
        labels = dict(enumerate(listed_in(listed))) if _is_a_scale(listed) else {}
        if labels and not (cell.isdecimal() and int(cell) in labels):
            raise InputError(f"no button has the number {cell_if_harmless(cell)}. Correct it.")
        return rating_of(labels[int(cell)] if labels else numbers.get(cell.lower(), cell))

    return each_read(table, rating, table.marks["answer"], buttons)


def rating_of(cell: str) -> float:
    number = 0.0 if cell.upper() == "NR" else leading_number(cell)  # NR: not relevant
    if number is None:
        raise InputError(
            "the rating is not a number. Correct it, or number each label, as in `choices=1=Never`."
        )
    return number


def count_of(cell: str) -> int:
    try:
        return to_count(cell) if cell else 1
    except InputError:
        if leading_number(cell) is None:
            raise InputError("the count is not a number. Correct it.") from None
        raise


def variance_of(cell: str) -> float:
    return math.nan if is_missing(cell) else rating_of(cell) ** 2


def without_missing_codes(table: Table, context: Context) -> Table:
    """A code is taken for one only if it lies far off the scale. In doubt, the user is asked."""
    answers = table.marks["answer"]
    given = context.options.missing
    listed = [given] if isinstance(given, str | int | float) else list(given)
    numbers = {own for own in map(leading_number, answers.values) if own is not None}
    codes = {leading_number(str(own)) for own in listed}
    for code in () if listed else sorted(numbers.intersection([*_SURE_CODES, *_LIKELY_CODES])):
        rest = numbers.difference(_SURE_CODES, [code]) or {0.0}
        low, high = min(rest), max(rest)
        if code in _SURE_CODES and low > code / 2 and (low >= 0 or high < -code / 2):
            codes.add(code)
        elif (
            (code < 0 <= low and high > -3 * code)
            or (code < low * 5 < 0 and high < 12)
            or code > 8 * high > 8
            or (code == 9 and high <= 7 and len(rest) >= 4 and len(table) >= 30)
            or (code == -99 and context.question_texts)
        ):
            raise InputError(
                f"{table.source}: {code:g} stands apart from the other responses. If it means "
                f"no answer, pass `missing={code:g}`; if not, `missing=none`."
            )
    words = {str(own).lower() for own in listed} - {"none"}
    codes.discard(None)
    unwanted = answers.test(lambda cell: leading_number(cell) in codes or cell.lower() in words)
    return context.account.drop_rows(table, unwanted, "a code for no answer")


def _has_scale_labels(context: Context) -> bool:
    assert context.words is not None
    labels = [own.partition("=")[2] for own in context.choices]
    return bool(labels) and all(labels) and not any(map(context.words.find, labels))


def task_of(table: Table, context: Context, is_headed_as_rating: bool) -> Task:
    if context.task:
        return context.task
    assert context.words is not None
    answers = table.marks["answer"]
    numbers = [own for own in map(leading_number, answers.values) if own is not None]
    if 2 * answers.test(lambda cell: leading_number(cell) is not None).sum() <= len(table):
        return (
            "ratings"
            if (is_headed_as_rating or _has_scale_labels(context))
            and not any(map(context.words.find, answers.values))
            else "choices"
        )
    buttons = context.find(table, "choices")
    if buttons is not None:
        return "ratings" if all(map(_is_a_scale, table.columns[buttons].values)) else "choices"
    if context.choices:
        return "ratings" if _has_scale_labels(context) else "choices"
    is_scale = (
        all(map(SCALE.search, table.marks["kind"].values)) if "kind" in table.marks else False
    )
    count = len(context.words.names)
    could_be_codes = set(numbers) <= set(range(count + 1))
    # Codes have gaps once a survey's choices have been edited.
    is_few = len(set(numbers)) <= count and len(table) >= 4 * count
    could_be_codes |= is_few and all(0 <= own < 100 and own.is_integer() for own in numbers)
    return "choices" if could_be_codes and not (is_scale or is_headed_as_rating) else "ratings"
