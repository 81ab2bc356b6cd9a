"""`score`: how well each measure of pertinence predicts people's ratings."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Unpack

import numpy as np

from propter._io.results import Result, Row, format_rows
from propter._io.tables.reading import TableSource
from propter._support import progress
from propter._support.arguments import Pairs, checked
from propter._support.arrays import Array
from propter._support.defaults import PLOTTED_FORMATS
from propter.causation.inquiry import part_verdicts
from propter.causation.pertinence.scoring import Scorer
from propter.causation.rank import chosen_measures
from propter.models.interface import CausalModel
from propter.models.reading import ModelSource, load_models
from propter.studies.fitting.rankings import agreement, comparable, summaries
from propter.studies.fitting.ratings import LinearModel
from propter.studies.fitting.scores import ceiling, evaluate
from propter.studies.fitting.splits import Splits, chosen_splits
from propter.studies.responses.context import Reading, ReadingOptions
from propter.studies.responses.data import Responses
from propter.studies.responses.reading import read_responses


@dataclasses.dataclass(frozen=True)
class Scores(Result):
    """As a table, one row for each answer: people's summaries, and each measure's score."""

    formats = PLOTTED_FORMATS

    measures: list[Row]
    answers: list[Row]
    responses: Responses

    def rows(self) -> list[Row]:
        return self.answers

    def document(self) -> Any:
        limit = ceiling(self.responses)._asdict()
        return {"measures": self.measures, "ceiling": limit, "answers": self.answers}

    def __str__(self) -> str:
        names = {row["measure"] for row in self.measures}
        answers = [{key: row[key] for key in row if key not in names} for row in self.answers]
        return "\n\n".join(
            [format_rows(answers), format_rows(self.measures), self.responses.description()]
        )


def _questions(models: Sequence[CausalModel]) -> dict[str, CausalModel]:
    """Each model by its name. A lone one also answers for each of its variables as the effect."""
    questions = {model.name: model for model in models}
    if len(models) == 1:
        (model,) = models
        for name, index in model.index.items():
            question = model.about(index)
            if question:
                questions.setdefault(name, question)
    return questions


def measure_scores(
    questions: Mapping[str, CausalModel],
    responses: Responses,
    measures: Sequence[str],
    interventional: bool = False,
    seed: int = 0,
) -> dict[str, Array]:
    asked: dict[str, list[int]] = {}
    for row, unit in enumerate(responses.units):
        asked.setdefault(unit.scene, []).append(row)
    scores = {measure: np.zeros(len(responses.units)) for measure in measures}
    with progress.task("Scoring questions", len(asked)) as task:
        for name, rows in asked.items():
            model = questions[name]
            candidates = [model.index[responses.units[row].candidate] for row in rows]
            scorer = Scorer(model, candidates, interventional, seed)
            for measure in measures:
                scores[measure][rows] = scorer.scores(measure)[0]
            if "default" in measures:
                verdicts = part_verdicts(model, candidates)
                scores["default"][rows] *= [verdicts[index] is not False for index in candidates]
            task.done += 1
    return scores


def _measure_row(measure: str, scores: Array, responses: Responses, splits: Splits | None) -> Row:
    # A regression needs finite scores, so infinite ones count as the most extreme of the others.
    finite = scores[np.isfinite(scores)]
    bounded = np.clip(comparable(scores), finite.min(initial=np.inf), finite.max(initial=-np.inf))
    bounded = np.nan_to_num(bounded, posinf=0, neginf=0)
    line = evaluate(LinearModel({measure: bounded[None]}), responses, splits)
    order = agreement(scores, responses.summary().means[:, 0], responses.groups)
    return {
        "measure": measure,
        "r": line.score.r * float(np.sign(line.parameters[measure])),
        "rmse": line.score.rmse,
        "held_out_rmse": line.held_out.rmse if line.held_out else None,
        **order._asdict(),
    }


@checked
def score(
    models: ModelSource,
    ratings: TableSource,
    *,
    measure: str | Iterable[str] = "all",
    interventional: bool = False,
    effect: str | None = None,
    evidence: Pairs = (),
    splits: TableSource | None = None,
    folds: int | None = None,
    seed: int = 0,
    **reading: Unpack[ReadingOptions],
) -> Scores:
    """Score measures against a table of question, candidate and rating.

    Parameters
    ----------
    models, effect, evidence
        As for `load_model`. A question names one of the models or, if there is one, its effect.
    ratings
        A table, read as `fit` reads it, with the same further options.
    measure, interventional
        As for `rank`.
    splits, folds, seed
        What is held out, as for `fit`.

    Returns
    -------
    Scores

    Examples
    --------
    >>> ratings = [
    ...     {"question": "oxygen", "candidate": "match", "rating": 95},
    ...     {"question": "oxygen", "candidate": "oxygen", "rating": 20},
    ... ]
    >>> [row["candidate"] for row in score("oxygen", ratings).answers]
    ['match', 'oxygen']
    """
    measures = chosen_measures(measure)
    loaded = load_models(models, effect, evidence)
    questions = _questions(loaded)
    candidates = {name: model.index for name, model in questions.items()}
    only = loaded[0].name if len(loaded) == 1 else None
    responses = read_responses(ratings, candidates, None, Reading(**reading), only)
    held = chosen_splits(responses.groups, list(questions), splits, folds, seed)
    scores = measure_scores(questions, responses, measures, interventional, seed)
    answers = [
        row | {name: float(own[index]) for name, own in scores.items()}
        for index, row in enumerate(summaries(responses))
    ]
    rows = [_measure_row(name, own, responses, held) for name, own in scores.items()]
    return Scores(rows, answers, responses)
