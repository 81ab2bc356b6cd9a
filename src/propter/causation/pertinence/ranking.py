"""Candidates in order of pertinence."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from propter._io.results import ResultList, Row, format_rows
from propter._support.defaults import PLOTTED_FORMATS
from propter._support.errors import choose
from propter._support.pairs import as_list
from propter.causation.actual.halpern import parts_of_causes
from propter.causation.pertinence.estimates import standard_errors
from propter.causation.pertinence.scoring import MEASURES, Scorer
from propter.causation.pertinence.simplicity import expression, orderings
from propter.models.compiled import CompiledModel, ancestors
from propter.models.model import State
from propter.models.reading import Loaded

_MOST_EXPRESSIONS = 200


@dataclass(frozen=True)
class Ranked:
    """`score` is the first measure's. `errors` are standard errors, where a network was sampled.

    `terms` gives the drop in generation complexity as a multiple of each cost.
    """

    candidate: str
    value: State
    label: str | None
    score: float
    scores: dict[str, float]
    errors: dict[str, float]
    terms: dict[str, int] | None


@dataclass(frozen=True)
class Ranking(ResultList[Ranked]):
    """Best first. In each of `orderings`, the first drops as much or more for any costs."""

    formats = PLOTTED_FORMATS

    measures: tuple[str, ...]
    orderings: tuple[tuple[str, str], ...]
    notes: tuple[str, ...]

    def rows(self) -> list[Row]:
        several = len(self.measures) > 1
        return [
            {"candidate": each.candidate, "value": str(each.value), "score": each.score}
            | (each.scores if several else {})
            | {f"{name if several else 'score'}_se": error for name, error in each.errors.items()}
            | ({} if each.terms is None else {"expression": expression(each.terms)})
            | ({"label": each.label} if each.label else {})
            for each in self
        ]

    def __str__(self) -> str:
        rows = self.rows()
        if len(self.measures) > 1:
            hidden = ("score", "expression", "label")
            rows = [{key: row[key] for key in row if key not in hidden} for row in rows]
        lines = [
            format_rows(rows) or "The effect has no actual cause. See its ancestors with --all."
        ]
        if self.orderings and len(self.measures) == 1:
            lines.append(
                "For any costs: " + ", ".join(f"{a} >= {b}" for a, b in self.orderings) + "."
            )
        return "\n".join([*lines, *self.notes])


def upstream(model: Loaded) -> list[int]:
    if isinstance(model, CompiledModel):
        return sorted(model.relevant[:-1], key=model.position.__getitem__)
    return ancestors(model.network.parents, model.network.parents[model.effect])


def _actual_causes(model: CompiledModel, ranked: list[Ranked], notes: list[str]) -> list[Ranked]:
    """The best are settled first, in case the search cannot settle all."""
    parts, undecided = parts_of_causes(model, [model.index[each.candidate] for each in ranked])
    kept = [
        each for each in ranked if (i := model.index[each.candidate]) in parts or i in undecided
    ]
    if unsure := [each.candidate for each in kept if model.index[each.candidate] in undecided]:
        notes.append(
            f"The search could not tell if {len(unsure):,} of these are actual causes. "
            f"The highest of them is {unsure[0]}."
        )
    return kept


def rank_candidates(
    model: Loaded,
    candidates: Sequence[int],
    measures: Sequence[str],
    interventional: bool = False,
    seed: int = 0,
    only_causes: bool = False,
) -> Ranking:
    notes: list[str] = []
    if not candidates:
        return Ranking((), tuple(measures), (), tuple(notes))
    scorer = Scorer(model, candidates, interventional, seed)
    table = {measure: scorer.scores(measure) for measure in measures}
    scores = {measure: own[0].tolist() for measure, own in table.items()}
    errors = {m: own.tolist() for m in table if (own := standard_errors(table[m])) is not None}
    if errors:
        notes.append("The network is too wide for exact inference, so it was sampled.")
    terms: Sequence[dict[str, int] | None] = [None] * len(candidates)
    if "simplicity" in measures and len(candidates) <= _MOST_EXPRESSIONS:
        simplicity, _, drops = scorer.simplicity
        terms = [simplicity.terms(drop) for drop in drops]

    ranked = []
    for column, (index, state) in enumerate(scorer.states.items()):
        if isinstance(model, CompiledModel):
            node = model.nodes[index]
            about = (node.name, node.value, node.spec.label)
        else:
            about = (model.names[index], model.states[index][state], None)
        own_scores = {measure: values[column] for measure, values in scores.items()}
        own_errors = {measure: values[column] for measure, values in errors.items()}
        ranked.append(
            Ranked(*about, own_scores[measures[0]], own_scores, own_errors, terms[column])
        )
    # An undefined score goes last, and rounding keeps equal scores in the order written.
    ranked.sort(
        key=lambda each: math.inf if math.isnan(each.score) else -float(f"{each.score:.12g}")
    )

    if only_causes and isinstance(model, CompiledModel):
        ranked = _actual_causes(model, ranked, notes)

    pairs: list[tuple[str, str]] = []
    if terms[0] is not None and scorer.simplicity[0].had_choice:
        notes.append("There are several derivations, so the expressions hold only for these costs.")
    elif terms[0] is not None:
        pairs = orderings({each.candidate: each.terms or {} for each in ranked})
    return Ranking(tuple(ranked), tuple(measures), tuple(pairs), tuple(notes))


def chosen_measures(measure: str | Iterable[str]) -> tuple[str, ...]:
    names = [choose("measure", name, ("all", *MEASURES)) for name in as_list(measure)]
    return MEASURES if "all" in names else tuple(dict.fromkeys(names)) or ("default",)
