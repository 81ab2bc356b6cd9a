"""Sileno and Dessalles (2018), from the bundled jam stories."""

import itertools
from collections.abc import Iterator

import numpy as np

from propter._io.files import Location
from propter._support.arrays import Array
from propter._support.workers import Workers
from propter.causation.check import check
from propter.causation.pertinence.scoring import MEASURES
from propter.causation.pertinence.simplicity import expression
from propter.causation.rank import Ranked, rank
from propter.studies.fitting.rankings import Agreement, agreement
from propter.studies.replications.jam_story import QUESTIONS, Question
from propter.studies.replications.report import Figure, Replication

_SWAPPED_IN_Q6 = {
    "likelihood": "log_ratio",
    "map": "normalised_difference",
    "log_ratio": "likelihood",
    "normalised_difference": "map",
}
_MISPRINTED = ("Q6d",)  # in Table 2. Any other mismatch is a fault of ours
_ROUNDING = 0.0051
# The kinds of thing whose costs the paper expects to differ.
_ROLES = {
    "motivation": ("C(greedy)", "C(hungry)@3", "C(hungry)@4"),
    "prohibition": ("C(banned)",),
    "background": ("C(broom)", "C(gravity)"),
}
_NOTES = (
    "Misprints. Table 1 swaps the upper and lower halves of row Q6; they are put back here. The "
    "caption's garbled parameter is p(T | the event behind T) = 0.2, which holds for passages 1 "
    "and 2; passage 5 needs 0.9, and an edge from hunger to entering that the text denies. "
    "Table 2's Q6d does not follow from the paper's own rules.",
    "The bundled costs and the default measure were chosen after seeing the ratings, so their rows "
    "are in sample. "
    "With eight questions, a difference of .05 means little.",
)

Answers = dict[str, list[Ranked]]


def _answers(question: Question) -> list[Ranked]:
    names = question.answers.split()
    model = f"jam-{question.passage}"
    ranking = rank(model, effect=question.effect, candidate=names, measure="all")
    return sorted(ranking, key=lambda each: names.index(each.candidate))


def _table_1(answers: Answers) -> Iterator[Figure]:
    matches = []
    for column, (name, question) in itertools.product(_SWAPPED_IN_Q6, QUESTIONS.items()):
        printed = getattr(question, _SWAPPED_IN_Q6[column] if name == "Q6" else column)
        own = [each.scores[column.replace("_", "-")] for each in answers[name]]
        matches += list(np.isclose(own, printed, rtol=0, atol=_ROUNDING, equal_nan=True))
        cells = (" ".join(f"{value:4.2f}" for value in row) for row in (printed, own))
        yield Figure(
            f"Table 1, {column}",
            name,
            next(cells),
            next(cells),
            "swapped in print" * (name == "Q6"),
        )
    yield Figure("Table 1", "values that agree", len(matches), int(sum(matches)))


def _table_2(answers: Answers) -> Iterator[Figure]:
    matches = []
    for name, question in QUESTIONS.items():
        for letter, printed, answer in zip("abcdef", question.drops, answers[name], strict=False):
            own = expression(answer.terms or {})
            matches.append(set(own.split(" + ")) == set(printed.split(" + ")))
            shown = "the same" if matches[-1] else own
            note = "misprint" if name + letter in _MISPRINTED else "propter differs"
            yield Figure("Table 2, drops", name + letter, printed, shown, note * (not matches[-1]))
    yield Figure("Table 2", "cells that agree", len(matches), sum(matches))


def _counterfactual_tests() -> Iterator[Figure]:
    asked = [
        (q, answer)
        for q in QUESTIONS.values()
        for answer in q.answers.split()
        if answer != q.effect
    ]
    for method in ("but-for", "active-route"):
        verdicts = (check(f"jam-{q.passage}", a, effect=q.effect, method=method) for q, a in asked)
        accepted = sum(bool(verdict.is_cause) for verdict in verdicts)
        yield Figure("Answers accepted", method, len(asked), accepted, "Q2b is the effect itself")


def _role_counts(answers: Answers) -> Array:
    """Answer x (each role, then all else): how many times a drop holds that cost."""
    rows = []
    for name, question in QUESTIONS.items():
        for answer in answers[name]:
            terms = answer.terms or {}
            counts = [
                sum(n for s, n in terms.items() if s in own or f"{s}@{question.passage}" in own)
                for own in _ROLES.values()
            ]
            rows.append([*counts, sum(terms.values()) - sum(counts)])
    return np.array(rows, float)


def _fitted(counts: Array, ratings: Array, questions: list[str]) -> tuple[Agreement, Agreement]:
    """Costs by least squares within questions: in sample, and leaving each question out."""
    from scipy.optimize import nnls

    members = [np.array(questions) == name for name in QUESTIONS]
    design = counts.copy()
    target = ratings.copy()
    for own in members:
        design[own] -= design[own].mean(axis=0)
        target[own] -= target[own].mean()
    held_out = np.zeros(len(ratings))
    for own in members:
        held_out[own] = counts[own] @ nnls(design[~own], target[~own])[0]
    fitted = counts @ nnls(design, target)[0]
    return agreement(fitted, ratings, questions), agreement(held_out, ratings, questions)


def _against_people(answers: Answers) -> Iterator[Figure]:
    flat = [answer for own in answers.values() for answer in own]
    ratings = np.array([rating for question in QUESTIONS.values() for rating in question.ratings])
    questions = [name for name, own in answers.items() for _ in own]
    scores = {measure: np.array([each.scores[measure] for each in flat]) for measure in MEASURES}
    motivation, prohibition, background, rest = _role_counts(answers).T
    results = {measure: agreement(own, ratings, questions) for measure, own in scores.items()}
    for name, columns in (
        ("3 costs", (motivation, background, prohibition + rest)),
        ("4 costs", (motivation, background, prohibition, rest)),
    ):
        fitted, left_out = _fitted(np.column_stack(columns), ratings, questions)
        results[f"simplicity, {name} fitted"] = fitted
        results[f"simplicity, {name}, leaving one question out"] = left_out
    for name, result in results.items():
        yield Figure("Mean Spearman with Table 3", name, None, result.spearman)
    for name, result in results.items():
        yield Figure("Top answers, of 8", name, None, f"{result.top:.3g}")


def replicate(data: Location | None, seed: int, workers: Workers) -> Replication:
    answers = {name: _answers(question) for name, question in QUESTIONS.items()}
    figures = (
        *_table_1(answers),
        *_table_2(answers),
        *_counterfactual_tests(),
        *_against_people(answers),
    )
    return Replication(
        "Sileno and Dessalles (2018), Qualifying causes as pertinent", figures, _NOTES
    )
