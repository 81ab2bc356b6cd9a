"""Of the several questions in a file, the one to fit. They are never pooled."""

import html
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from propter._io.tables.column import Column, combinations, combined
from propter._io.tables.table import Table
from propter._support.arguments import as_list
from propter._support.errors import InputError
from propter.studies.responses.context import Context
from propter.studies.responses.matching import leading_number, without_scene
from propter.studies.responses.privacy import is_personal

PRACTICE = re.compile(
    r"(?<![a-z])(prac(tice|tise)?|example|demo|training|warm.?up|familiari[sz]ation|übung)(?![a-z])",
    re.IGNORECASE,
)
SCALE = re.compile(r"slider|likert|rating", re.IGNORECASE)
_ASIDE = re.compile(r"confiden|(?<![a-z])conf(?![a-z])|how (sure|certain|hard|difficult)", re.I)
_LAST_NAME = re.compile(r" - (?i:(ball|box|brick|block|marble) )?[A-Z]( - \S+)?$")  # a matrix's row
_ALIKE = 0.7  # as difflib rates two wordings of one question
_MOST_SHOWN = 6
_MOST_QUESTIONS = 500
_LONGEST_SHOWN = 70


def _plain(text: str) -> str:
    return " ".join(html.unescape(re.sub(r"<[^<>]*>", " ", text[:4000])).split())


def candidate_in(wording: str, names: Collection[str]) -> str:
    """The one that a question is about.

    >>> candidate_in("How responsible was - Ball D", "AD"), candidate_in("A ball rolls in.", "AD")
    ('D', '')
    """
    text = _plain(wording)
    endings = [
        own for own in names if re.search(rf"(^|[_:-]\s*){re.escape(own)}(\s+-\s+\S+)?$", text)
    ]
    things = r"(?i:ball|box|brick|block|marble)[\s_]"
    found = endings or [
        own for own in names if re.search(rf"{things}{re.escape(own)}(?![^\W_])", text)
    ]
    return found[0] if len(found) == 1 else ""


def _template(wording: str, scene: str, candidate: str) -> str:
    text = without_scene(_plain(wording), scene) if scene else re.sub(r"\d+", "#", _plain(wording))
    text = re.sub(rf"(?<![^\W_]){re.escape(candidate)}(?![^\W_])", "#", text) if candidate else text
    return text.strip(' []"-')


@dataclass
class _Question:
    kind: str
    wording: str
    codes: list[int]
    rows: int
    units: set[int]
    answers: dict[str, int]

    @property
    def title(self) -> str:
        text = " ".join(filter(None, [self.wording, self.kind and f"({self.kind})"]))
        return "a question" if is_personal(text) else text[:_LONGEST_SHOWN] or "the unnamed one"

    def share(self, test: Callable[[str], object]) -> float:
        return sum(count for cell, count in self.answers.items() if test(cell)) / self.rows

    def take_in(self, other: "_Question") -> None:
        self.codes += other.codes
        self.rows += other.rows
        self.units |= other.units


def _questions(labels: Column, units: Column, answers: Column) -> list[_Question]:
    found = [
        _Question(*label.partition("\0")[::2], [code], rows, set(), {})
        for code, (label, rows) in enumerate(
            zip(labels.values, labels.counts().tolist(), strict=True)
        )
    ]
    for row in combinations(labels, units)[0].tolist():
        found[labels.codes[row]].units.add(int(units.codes[row]))
    first, inverse = combinations(labels, answers)
    for row, count in zip(first.tolist(), np.bincount(inverse).tolist(), strict=True):
        found[labels.codes[row]].answers[answers[row]] = count
    return sorted(found, key=lambda each: (-each.rows, each.kind, each.wording))


def _merged(questions: list[_Question], are_words: bool) -> list[_Question]:
    """A question may be worded anew for each scene."""
    kept: list[_Question] = []
    for question in questions:
        for other in kept:
            is_apart = other.kind == question.kind and other.units.isdisjoint(question.units)
            if is_apart and (
                are_words
                or SequenceMatcher(None, other.wording[:300], question.wording[:300], False).ratio()
                >= _ALIKE
            ):
                other.take_in(question)
                break
        else:
            kept.append(question)
    return sorted(kept, key=lambda each: -each.rows)


def one_question(table: Table, context: Context) -> Table:
    """The table has the marks scene, known (its name, if it has one) and answer."""
    blank = Column.filled("", len(table))
    wording = table.marks.get("wording", blank)
    column = context.find(table, "question")
    if column is not None and table.keys[column] not in context.used:
        wording = combined(
            lambda *own: " - ".join(filter(None, own)), wording, table.columns[column]
        )
        context.used.add(table.keys[column])
    known = table.marks["known"]
    named = combined(
        lambda text, scene: candidate_in(text, context.candidates.get(scene, ())), wording, known
    )
    is_other = wording.test(lambda text: _LAST_NAME.search(_plain(text))) & ~named.test(bool)
    if (is_other & known.test(bool)).any() and any(named.values):
        table = table.marked(wording=wording)
        kept = context.account.drop_rows(table, is_other, "about something that is no candidate")
        return one_question(kept, context)
    if any(named.values):
        context.account.roles["candidate"] = "each question's wording"
    candidates = context.cells(table, "candidate")
    candidates = candidates.where(candidates.test(bool), named)
    table = table.marked(candidate=candidates)
    templates = combined(_template, wording, known, named)
    labels = combined("{}\0{}".format, table.marks.get("kind", blank), templates)
    wanted = as_list(context.options.question)
    if len(labels.values) < 2 and not wanted:
        return table
    if len(labels.values) > _MOST_QUESTIONS:
        raise InputError(
            f"{table.source}: has over {_MOST_QUESTIONS} questions. Pick rows with `where=`."
        )

    units = combined("{}\0{}".format, table.marks["scene"], candidates)
    questions = _questions(labels, units, table.marks["answer"])
    reasons: dict[int, str] = {}

    def leave_out(test: Callable[[_Question], object], reason: str) -> None:
        """Unless that would leave none."""
        kept = [each for each in questions if not test(each)]
        for each in questions if kept else ():
            if not any(each is own for own in kept):
                reasons.update(dict.fromkeys(each.codes, reason))
                if reason != "not a trial":
                    context.account.questions[each.title] = reason
        questions[:] = kept or questions

    if wanted:
        leave_out(_unwanted(questions, wanted, table), "not selected by --question")
    else:
        is_known = np.bincount(labels.codes, known.test(bool), len(labels.values)) > 0
        leave_out(lambda each: not is_known[each.codes].any(), "not a trial")
        _narrow(questions, leave_out, context)
        if len(questions) > 1:
            titles = ", ".join(repr(each.title) for each in questions[:_MOST_SHOWN])
            raise InputError(
                f"{table.source}: holds several questions: {titles}. Pick one by some of its "
                "words, with `question=`."
            )
    context.account.roles["question"] = ", ".join(
        repr(each.title) for each in questions[:_MOST_SHOWN]
    )
    for reason in dict.fromkeys(reasons.values()):
        unwanted = np.isin(labels.codes, [code for code, own in reasons.items() if own == reason])
        context.account.rows[reason if reason == "not a trial" else "other questions"] += int(
            unwanted.sum()
        )
    return table.keep(~np.isin(labels.codes, list(reasons)))


def _unwanted(
    questions: list[_Question], wanted: list[str], table: Table
) -> Callable[[_Question], bool]:
    chosen: list[_Question] = []
    for text in map(str.casefold, wanted):
        same = [
            each for each in questions if text in (each.title.casefold(), each.wording.casefold())
        ]
        # A question's wording has # for its numbers and its candidate.
        numberless = re.sub(r"\d+", "#", text)
        found = same
        for pattern in (numberless, re.sub(r"(?<= )[a-z](?!\w)", "#", numberless)):
            found = found or [
                each for each in questions if pattern in f"{each.wording} ({each.kind})".casefold()
            ]
        overlap = sum(len(each.units) for each in found) > len(
            set().union(*(each.units for each in found))
        )
        if not found or overlap:
            titles = ", ".join(repr(each.title) for each in (found or questions)[:_MOST_SHOWN])
            raise InputError(
                f"`question=`: {text!r} is in {'several' if found else 'none'} of the questions in "
                f"{table.source}: {titles}."
            )
        chosen += found
    return lambda each: not any(each is own for own in chosen)


def _narrow(
    questions: list[_Question],
    leave_out: Callable[[Callable[[_Question], object], str], None],
    context: Context,
) -> None:
    """Leave out each that is plainly not the one to fit."""
    words = context.words
    keys = {own.partition("=")[0].strip().lower() for own in context.choices if "=" in own}

    def is_worded(each: _Question) -> bool:
        return bool(
            words and each.share(words.find) > 0.5 and len(each.answers) <= 4 * len(each.units) + 8
        )

    def is_coded(each: _Question) -> bool:
        return (
            each.share(lambda cell: leading_number(cell) is not None or cell.lower() in keys) > 0.5
        )

    other = "not a trial" if context.has_steps else "neither words nor numbers"
    leave_out(lambda each: not (is_worded(each) or is_coded(each)), other)
    leave_out(lambda each: "text" in each.kind.replace("button_text", ""), other)
    if context.has_steps:
        leave_out(lambda each: PRACTICE.search(each.wording) and len(each.wording) < 60, "practice")
        leave_out(lambda each: each.answers.keys() == {"0"} or "other buttons" in each.kind, other)
    leave_out(
        lambda each: _ASIDE.search(each.wording) and not is_worded(each),
        "about confidence or effort",
    )
    if context.task in ("ratings", "listener"):
        leave_out(is_worded, "chosen words")
        leave_out(lambda each: not SCALE.search(each.kind), "no scale")
    else:
        most = max(each.rows for each in questions)
        if any(is_worded(each) and 2 * each.rows >= most / len(questions) for each in questions):
            leave_out(lambda each: not is_worded(each), "no chosen words")
        if context.choices or context.task == "choices":
            leave_out(lambda each: SCALE.search(each.kind), "a scale")
    questions[:] = _merged(questions, all(map(is_worded, questions)))
    best = questions[0]

    def is_occasional(each: _Question) -> bool:
        is_beside = each.kind != best.kind or not best.units.isdisjoint(each.units)
        return is_beside and 2 * each.rows < best.rows and context.has_steps

    leave_out(is_occasional, "asked only now and then")
