"""From a table with one response a row to checked responses."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from propter._io.tables.table import Table, is_missing, to_count, to_number
from propter._support.errors import InputError
from propter.core.candidates import usual_candidate
from propter.language.spellings import Words
from propter.studies.responses.columns import Columns
from propter.studies.responses.data import Task, Unit
from propter.studies.responses.exports import Dropped
from propter.studies.responses.matching import Names, code_book, listed_in

_CODE = re.compile(r"(\d{1,9})(?:[.,]0+)?")


class Response(NamedTuple):
    person: str
    unit: Unit
    group: str
    word: str
    value: float
    weight: int
    spread: float


@dataclass
class RowReader:
    """`candidates` lists each scene's; `candidate` is the one meant where a row names none."""

    columns: Columns
    candidates: Mapping[str, Collection[str]]
    words: Words | None
    candidate: str | None
    choices: Sequence[str]
    dropped: Dropped
    targets: Mapping[str, Mapping[str, str]]

    def __post_init__(self) -> None:
        self.scenes = Names("scene", self.candidates)
        self.problems: list[str] = []
        self._unit = cache(self._find_unit)

    def _find_unit(self, scene_cell: str, candidate_cell: str) -> Unit:
        if is_missing(scene_cell) and not self.scenes.find(scene_cell):
            raise InputError("the scene is missing. Fill it in, or remove the row.")
        scene = self.scenes.require(scene_cell)
        known = self.candidates[scene]
        wanted = candidate_cell or self.candidate
        if wanted:
            return Unit(scene, Names(f"candidate in scene {scene} named", known).require(wanted))
        return Unit(scene, usual_candidate(scene, list(known)))

    def _scene_cells(self, table: Table) -> list[str]:
        """Of several likely columns, such as `trial` and `clip`, the one that names the scenes."""
        options = self.columns.find_all(table, "scene") or [self.columns.require(table, "scene")]
        found = {index: list(map(self.scenes.find, table.column(index))) for index in options}
        misses = {index: names.count(None) for index, names in found.items()}
        best, *rivals = [index for index in options if misses[index] == min(misses.values())]
        for rival in rivals:
            if found[rival] != found[best]:
                raise InputError(
                    f"{table.source}: columns {table.header[best]!r} and {table.header[rival]!r} "
                    "name different scenes. Pick one with `column=scene=NAME`."
                )
        cells = table.column(best)
        for row, target in enumerate(self.columns.cells(table, "target")):
            titles = self.targets.get(found[best][row] or "")
            if target and titles:
                try:
                    cells[row] = titles[
                        Names(f"target in scene {found[best][row]} named", titles).require(target)
                    ]
                except InputError as error:
                    raise InputError(f"{table.source}: {error}") from None
        return cells

    def _word_reader(
        self, table: Table, answers: list[str], first_code: int | None
    ) -> Callable[[int], str]:
        words = self.words
        buttons = self.columns.cells(table, "choices")
        assert words is not None
        matches = {cell: _CODE.fullmatch(cell) for cell in set(answers)}
        codes = {cell: int(match[1]) for cell, match in matches.items() if match}

        @cache
        def book(listed: str) -> Mapping[int, str]:
            return code_book([listed] if listed else self.choices, {*codes.values()}, first_code)

        def word(row: int) -> str:
            cell = answers[row]
            if cell not in codes or words.exactly(cell):
                return words.require(cell)
            if not (buttons[row] or self.choices):
                raise InputError(
                    "the response is a button number, and nothing says which word that is. Give "
                    f"the buttons' order, as in `choices={','.join(words.names)}`"
                )
            labels = book(buttons[row])
            if codes[cell] not in labels:
                raise InputError(f"no choice has the number {cell}. Check `choices=`.")
            return words.require(labels[codes[cell]])

        return word

    def read(self, table: Table, task: Task, first_code: int | None) -> Iterator[Response]:
        columns = self.columns
        is_rated = task != "choices" and columns.find(table, "rating") is not None
        answers = table.column(columns.require(table, "rating" if is_rated else "response"))
        people = columns.cells(table, "participant")
        candidates = columns.cells(table, "candidate")
        counts = columns.cells(table, "count")
        sds = columns.cells(table, "sd")
        if task == "listener":
            scenes = table.column(columns.require(table, "scene_a"))
            others = table.column(columns.require(table, "scene_b"))
            heard = table.column(columns.require(table, "word"))
            pairs = columns.cells(table, "pair" if "pair" in table.keys else "scene")
        else:
            scenes = self._scene_cells(table)
        word = self._word_reader(table, answers, first_code) if task == "choices" else None
        # Beside a participant column, `n` is something else: each row is one response.
        counted = not any(people) or (task == "choices" and "n" not in table.keys)

        for row, answer in enumerate(answers):
            if is_missing(answer) and not (self.words and self.words.exactly(answer)):
                self.dropped["no response"] += 1
                continue
            try:
                unit = self._unit(scenes[row], candidates[row])
                group = unit.scene
                if task == "listener" and self.words:
                    other = self._unit(others[row], candidates[row]).scene
                    unit = unit._replace(word=self.words.require(heard[row]), other=other)
                    group = pairs[row] or f"{unit.word}/{unit.scene}/{other}"
                weight = to_count(counts[row]) if counts[row] and counted else 1
                spread = 0.0
                if weight > 1 and not word:
                    spread = math.nan if is_missing(sds[row]) else to_number(sds[row]) ** 2
                chosen = word(row) if word else ""
                value = 1.0 if word else _rating(answer)
            except InputError as error:
                self.problems.append(f"{table.place(row)}: {error}")
                continue
            if weight:
                person = people[row].casefold().rstrip(".")
                yield Response(person, unit, group, chosen, value, weight, spread)


def _rating(cell: str) -> float:
    return 0.0 if cell.upper() == "NR" else to_number(cell)  # NR: not relevant


def task_of(table: Table, columns: Columns, words: Words | None) -> Task:
    if words is None:
        return "ratings"
    if columns.find(table, "scene_a") is not None:
        return "listener"
    response = columns.find(table, "response")
    if "rating" in columns.chosen or (
        response is None and columns.find(table, "rating") is not None
    ):
        return "ratings"
    kinds = table.column(table.require(["trial_type"])) if "trial_type" in table.keys else []
    if kinds and all("slider" in kind for kind in kinds):
        return "ratings"
    return "choices"


def labels_of(choices: str | Sequence[str]) -> list[str]:
    return listed_in(choices) if isinstance(choices, str) else list(choices)
