"""`rank`: which cause is most worth mentioning?"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from propter._io.results import ResultList, Row, format_rows
from propter._support.arguments import Pairs, as_list, checked
from propter._support.defaults import PLOTTED_FORMATS
from propter._support.errors import InputError, choose
from propter.causation.inquiry import part_verdicts
from propter.causation.numeric.inquiry import NumericInquiry
from propter.causation.pertinence.importance import IMPORTANCES
from propter.causation.pertinence.scoring import MEASURES, SIMPLICITY, Scorer
from propter.causation.pertinence.simplicity import expression, orderings
from propter.causation.sources import WorldSource, load_causal
from propter.core.candidates import State
from propter.core.findings import Finding
from propter.models.interface import CausalModel
from propter.models.numeric.interface import NumericModel
from propter.models.tables import standard_errors

_MOST_EXPRESSIONS = 200


@dataclass(frozen=True)
class Ranked:
    """`score` is the first measure's. `errors` are standard errors, where a network was sampled.

    `terms` gives the drop in generation complexity as a multiple of each cost. `probability` is an
    unobserved variable's chance of having had this value. `is_cause` says, where that was settled,
    whether it is part of an actual cause, and `is_undecided` that the search was cut short.
    `is_denied` says that the label is of what did not happen.
    """

    candidate: str
    value: State
    label: str | None
    score: float
    scores: dict[str, float]
    errors: dict[str, float]
    terms: dict[str, int] | None
    probability: float | None = None
    is_cause: bool | None = None
    is_undecided: bool = False
    is_denied: bool = False


@dataclass(frozen=True)
class Ranking(ResultList[Ranked]):
    """Best first. In each of `orderings`, the first drops as much or more for any costs.

    `effect_probability` comes with the measures of importance.
    """

    formats = PLOTTED_FORMATS

    measures: tuple[str, ...]
    orderings: tuple[tuple[str, str], ...]
    notes: tuple[str, ...]
    effect_probability: float | None = None

    def rows(self) -> list[Row]:
        several = len(self.measures) > 1
        has_unobserved = any(each.probability is not None for each in self)
        has_undecided = any(each.is_undecided for each in self)
        rows = []
        for each in self:
            row: Row = {"candidate": each.candidate, "value": str(each.value), "score": each.score}
            row |= each.scores if several else {}
            row |= {f"{name if several else 'score'}_se": own for name, own in each.errors.items()}
            if has_unobserved:
                row["observed"] = each.probability is None
                row["probability"] = 1.0 if each.probability is None else each.probability
            if has_undecided:
                row["is_cause"] = each.is_cause
            if each.terms is not None:
                row["expression"] = expression(each.terms)
            if self.effect_probability is not None:
                row["effect_probability"] = self.effect_probability
            if each.label:
                row["label"] = each.label
            rows.append(row)
        return rows

    def __str__(self) -> str:
        hidden = ("score", "expression", "label") if len(self.measures) > 1 else ()
        shown = (row.items() for row in self.rows())
        rows = [{k: v for k, v in row if k not in (*hidden, "effect_probability")} for row in shown]
        for row, each in zip(rows, self, strict=True):
            if type(each.value) is float:
                row["value"] = f"{each.value:.6g}"
            if "label" in row and each.is_denied:
                row["label"] = f"not so: {each.label}"
            if "is_cause" in row:
                row["is_cause"] = {True: "yes", False: "no", None: "undecided"}[row["is_cause"]]
        lines = [
            format_rows(rows) or "The effect has no actual cause. See its ancestors with --all."
        ]
        if self.orderings and len(self.measures) == 1:
            pairs = ", ".join(f"{more} >= {less}" for more, less in self.orderings)
            lines.append(f"For any costs: {pairs}.")
        return "\n".join([*lines, *self.notes])


@checked
def rank(
    model: WorldSource,
    *,
    effect: str | None = None,
    measure: str | Iterable[str] = "default",
    candidate: str | Iterable[str] = (),
    all_ancestors: bool = False,
    interventional: bool = False,
    evidence: Pairs = (),
    scene: str | None = None,
    seed: int = 0,
) -> Ranking:
    """Rank the parts of actual causes by how much they are worth mentioning.

    Parameters
    ----------
    model
        A causal model or network, a scene or a `World`: a file, a bundled name or an object.
    effect, evidence, scene
        As for `load_model`.
    measure
        One or several of the measures of pertinence, or "all". The first sets the order.
    candidate
        Rank just these variables, causes or not.
    all_ancestors
        Rank every ancestor. A network that leaves open what happened always does.
    interventional
        Use P(E | do C) in place of P(E | C).
    seed
        For a model that is too wide for exact inference.

    Returns
    -------
    Ranking
        A sequence of `Ranked`, best first.

    Examples
    --------
    >>> [each.candidate for each in rank("oxygen")]
    ['match', 'oxygen']
    """
    measures = chosen_measures(measure)
    loaded = load_causal(model, scene, effect, evidence)
    named = loaded.indices_of("`candidate=`", as_list(candidate))
    if isinstance(loaded, NumericModel):
        if interventional or (measures != ("default",) and measures != MEASURES):
            raise InputError(
                f"{loaded.name} has numbers with no `range`, which only the default measure ranks. "
                "Leave out `measure=` and `interventional=`"
            )
        return _of_numbers(NumericInquiry(loaded, seed), named, all_ancestors)
    only_causes = loaded.is_certain and not (named or all_ancestors)
    wanted = named or [i for i in loaded.scored if not (only_causes and loaded.is_idle_gate(i))]
    if not wanted:
        return Ranking((), measures, (), ())
    scorer = Scorer(loaded, wanted, interventional, seed)
    ranked = _scored(scorer, measures)
    if only_causes or "default" in measures:
        ranked = _with_verdicts(loaded, ranked, measures[0], only_causes)

    notes = _doubts(ranked)
    chance = None
    if not IMPORTANCES.keys().isdisjoint(measures):
        chance = scorer.tables.effect_chance
        errors = standard_errors(chance)
        basis = "exactly" if errors is None else f"sampled, with a standard error of {errors:.2g}"
        figure = "undecided" if math.isnan(chance[0]) else f"{chance[0]:.6g} ({basis})"
        notes.insert(0, f"Before any evidence, the effect's probability is {figure}.")
    pairs: list[tuple[str, str]] = []
    if ranked and ranked[0].terms is not None:
        if scorer.simplicity[0].had_choice:
            notes.append(
                "There are several derivations, so the expressions hold only for these costs."
            )
        else:
            pairs = orderings({each.candidate: each.terms or {} for each in ranked})
    probability = None if chance is None else float(chance[0])
    return Ranking(tuple(ranked), measures, tuple(pairs), tuple(notes), probability)


def _of_numbers(inquiry: NumericInquiry, named: Sequence[int], all_ancestors: bool) -> Ranking:
    """Every input of a function is ranked, with no search for whole causes."""
    model = inquiry.model
    ranked = []
    for index in {**inquiry.tiers, **dict.fromkeys(named, 0)}:
        cause = None if model.is_opaque else inquiry.causes.get(index, Finding("cause", 0.0))
        is_out = cause is not None and cause.verdict is False
        if named and model.is_gate(index):
            raise InputError(f"`candidate=`: {model.names[index]} is only a link. Give it a label.")
        if index not in named if named else is_out and not all_ancestors:
            continue
        score = Finding("pertinence", 0.0, error=0.0) if is_out else inquiry.pertinence[index]
        ranked.append(
            Ranked(
                model.names[index],
                model.value(index),
                model.specs[index].label,
                score.value,
                {"default": score.value},
                {"default": math.nan if score.error is None else score.error},
                None,
                is_cause=cause.verdict if cause else None,
                is_undecided=cause is not None and cause.verdict is None,
                is_denied=model.variables[index].is_boolean and not model.value(index),
            )
        )
    ranked.sort(key=lambda each: each.is_cause is False)
    return Ranking(tuple(ranked), ("default",), (), ())


def chosen_measures(measure: str | Iterable[str]) -> tuple[str, ...]:
    names = [choose("measure", name, ("all", *MEASURES)) for name in as_list(measure)]
    return MEASURES if "all" in names else tuple(dict.fromkeys(names)) or ("default",)


def _scored(scorer: Scorer, measures: Sequence[str]) -> list[Ranked]:
    model = scorer.model
    scores = {}
    errors = {}
    for measure in measures:
        replicates = scorer.scores(measure)
        scores[measure] = replicates[0].tolist()
        spread = standard_errors(replicates)
        if spread is not None:
            errors[measure] = spread.tolist()
    terms: Sequence[dict[str, int] | None] = [None] * len(scorer.candidates)
    if "simplicity" in measures and len(scorer.candidates) <= _MOST_EXPRESSIONS:
        simplicity, drops = scorer.simplicity
        terms = [simplicity.terms(drop) for drop in drops] or terms

    ranked = {}
    for column, (index, belief) in enumerate(scorer.beliefs.items()):
        ranked[index] = Ranked(
            model.names[index],
            model.values[index][belief.state],
            model.specs[index].label,
            scores[measures[0]][column],
            {measure: own[column] for measure, own in scores.items()},
            {measure: own[column] for measure, own in errors.items()},
            terms[column],
            belief.chance,
            is_denied=tuple(model.values[index]) == (0, 1) and not belief.state,
        )
    return [ranked[index] for index in scorer.tiers(measures[0], scores[measures[0]])]


def _with_verdicts(
    model: CausalModel, ranked: list[Ranked], measure: str, only_causes: bool
) -> list[Ranked]:
    """What is no part of a cause is left out, or else has a default score of 0.

    The best are settled first, in case the search cannot settle all.
    """
    by_index = {model.index[each.candidate]: each for each in ranked}
    verdicts = part_verdicts(model, list(by_index))
    kept = []
    for index, each in by_index.items():
        if verdicts[index] is not False:
            kept.append(
                replace(
                    each,
                    is_cause=verdicts[index],
                    is_undecided=model.is_certain and verdicts[index] is None,
                )
            )
        elif not only_causes:
            scores = each.scores | {"default": 0.0}
            errors = each.errors | ({"default": 0.0} if "default" in each.errors else {})
            kept.append(
                replace(each, score=scores[measure], scores=scores, errors=errors, is_cause=False)
            )
    if measure == "default":
        kept.sort(key=lambda each: verdicts[model.index[each.candidate]] is False)
    return kept


def _doubts(ranked: Sequence[Ranked]) -> list[str]:
    notes = []
    if any(each.errors for each in ranked):
        notes.append(
            "The model is too wide for exact inference, so scores with an error were sampled."
        )
        if any(math.isnan(each.score) for each in ranked):
            notes.append("A score is undecided where the sample saw too few such cases.")
    if any(math.isnan(each.scores.get(name, 0)) for each in ranked for name in SIMPLICITY):
        notes.append("The search for the cheapest derivation was cut short, so that is undecided.")
    if any(each.probability is not None for each in ranked):
        notes.append("An unobserved variable has the value shown with the probability shown.")
    undecided = sum(each.is_undecided for each in ranked)
    if undecided:
        notes.append(f"The search could not tell if {undecided:,} of these are parts of causes.")
    return notes
