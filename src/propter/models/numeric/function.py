"""A Python function or a fitted estimator as a model: its inputs are the roots."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from propter._support.arguments import as_plain, checked
from propter._support.arrays import Array
from propter._support.errors import InputError, quoted, suggest
from propter.core.outcomes import Bound, Clause
from propter.models.model import MOST_VARIABLES, Variable
from propter.models.numeric.arithmetic import Codes
from propter.models.numeric.calling import Caller, parameters_of
from propter.models.numeric.frames import Column, columns_of, row_of
from propter.models.numeric.interface import Changes, NumericModel, Quantity, Values
from propter.models.numeric.kinds import TRUTH
from propter.models.numeric.priors import Choices, PastValues
from propter.models.numeric.verdicts import Verdict, verdict_of

MOST_ROWS = 10_000  # of the background; a longer one is thinned at random
_USUAL_ROWS = 1024
_MOST_CHOICES = 64  # for a number that is missing in the case


class FunctionModel(NumericModel):
    """`background` is row x input. The effect is the last variable."""

    is_opaque = True
    source = None

    def __init__(
        self,
        name: str,
        inputs: Sequence[Quantity],
        background: Array,
        codes: Codes,
        verdict: Verdict,
        result: Variable,
    ) -> None:
        self.name = name
        self.background = background
        self.codes = codes
        self.verdict = verdict
        self.case = np.array([each.actual for each in inputs])
        taken = {each.name for each in inputs}
        output = next(
            own for n in range(len(taken) + 1) if (own := "output" + "'" * n) not in taken
        )
        kind = None if verdict.bound else TRUTH
        effect = Quantity(output, result, verdict.actual, kind, tuple(range(len(inputs))), False)
        self._set_variables([*inputs, effect])
        self.position = range(len(self.names))
        self.effect = len(inputs)
        self.outcome = None
        self.foil = verdict.foil
        self.threshold = 1.0
        if verdict.bound:
            self.bound = verdict.bound
            self.bounded = self.effect
            self.relation = verdict.bound.relation
            self.threshold = verdict.bound.threshold

    def asked(self, effect: str | None, evidence: Mapping[str, str]) -> NumericModel:
        raise InputError(
            "`effect=` and `evidence=` are not for functions. Load it with another case."
        )

    def run(self, changes: Changes, count: int, everything: bool = False) -> Values:
        rows = np.tile(self.case, (count, 1))
        for index, given in changes.items():
            np.copyto(rows[:, index], given, where=~np.isnan(given))
        return [*rows.T, self.verdict.result(rows)]

    def usual_rows(self, roots: Sequence[int]) -> Array:
        return self.background[:: len(self.background) // _USUAL_ROWS + 1, roots]

    def imagine(self, rng: np.random.Generator, count: int, keep: float) -> tuple[Values, Array]:
        """What is not kept comes from one row. Each world is followed by its complement."""
        pairs = count // 2
        drawn = self.background[np.resize(rng.permutation(len(self.background)), pairs)]
        is_kept = rng.random(drawn.shape, np.float32) < keep
        rows = np.empty((2 * pairs, len(self.case)))
        rows[0::2] = np.where(is_kept, self.case, drawn)
        rows[1::2] = np.where(is_kept, drawn, self.case)
        degree = self.verdict.degree(rows)
        return [*rows.T, degree], degree


def _input(column: Column, label: str | None, codes: Codes) -> Quantity:
    actual = float(column.coded[0])
    past = column.coded[1:]
    quantity = Quantity(column.name, Variable(label=label), actual)
    numbers = past[~np.isin(past, list(column.originals))] if column.originals else past
    if column.is_boolean:
        quantity.prior = Choices.among(past, 0.0, 1.0)
        quantity.kind = TRUTH
        quantity.default = 0.0
    elif len(numbers) and actual not in column.originals:
        quantity.prior = PastValues(numbers)
    else:
        if len(numbers) > _MOST_CHOICES:
            past = np.sort(past)[:: len(past) // _MOST_CHOICES]
        quantity.prior = Choices.among(past, actual)
        quantity.kind = tuple(map(codes.state, quantity.prior.values))
    return quantity


def _names(function: Any, case: Any, headings: Any, names: Any, count: int) -> list[str] | None:
    """Those given, or the background's, the case's, the estimator's or the function's own."""
    required = [name for name, is_required in parameters_of(function).items() if is_required]
    case = case if hasattr(case, "columns") else as_plain(case)
    of_case = case if isinstance(case, Mapping) else getattr(case, "columns", None)
    options = (names, headings, getattr(function, "feature_names_in_", None), of_case)
    found = next((own for own in options if own is not None), None)
    if found is None:
        return required if len(required) == count > 1 else None
    found = list(map(str, found))
    if len(set(found)) != count or len(found) != count:
        raise InputError(f"`background=` has {count} columns. Give as many distinct `names=`.")
    return found


@checked
def load_function(
    function: Any,
    case: Any,
    background: Any,
    *,
    above: float | None = None,
    below: float | None = None,
    rather_than: Any = None,
    names: Iterable[str] | None = None,
    labels: Mapping[str, str] | None = None,
    outcome: str | Clause | Mapping[Any, str] | None = None,
    batched: bool | None = None,
) -> FunctionModel:
    """A function's answer in one case, as a model that `explain`, `rank` and the rest take.

    Parameters
    ----------
    function
        A fitted estimator with `predict`, a function of a table of rows, or a function whose
        parameters are named as the inputs. It returns a decision, a number or each class's score.
    case
        The inputs to explain: a list, an array, a mapping, or one row of a table.
    background
        Usual inputs, a row for each: an array, or a pandas or Polars table.
    above, below
        Explain why the number passed this threshold. For a classifier of two classes, that is the
        second's probability. With neither, a number is explained for being so high, or so low.
    rather_than
        Another decision. Only a change to that one then counts.
    names, labels
        The inputs' names, if the data has none; and by name, their words: "the income".
    outcome
        The words for what is explained: "the loan was refused". Or a mapping from each decision to
        its words.
    batched
        Whether the function takes many rows at once. By default it does, unless its parameters are
        named as the inputs.

    Returns
    -------
    FunctionModel

    Examples
    --------
    >>> def is_refused(income, debt):
    ...     return debt > income / 2
    >>> load_function(is_refused, [40, 30], [[50, 5], [42, 10], [61, 20]]).names
    ['income', 'debt', 'output']
    """
    if not (callable(function) or hasattr(function, "predict")):
        raise InputError(f"{quoted(function)} is no function, and has no `predict`.")
    headings, past = columns_of(background)
    if not (0 < len(past) <= MOST_VARIABLES and len(past[0])):
        raise InputError(f"`background=` needs rows, and from 1 to {MOST_VARIABLES:,} columns.")
    known = _names(function, case, headings, names, len(past))
    own_names = known or [f"x{place}" for place in range(len(past))]
    row = row_of(case, list(map(str, headings)) if headings else own_names, bool(known))
    if len(past[0]) > MOST_ROWS:
        kept = np.random.default_rng(0).choice(len(past[0]), MOST_ROWS, replace=False)
        past = [column[kept] for column in past]
    for name in (labels or {}).keys() - own_names:
        raise InputError(f"`labels=`: there is no input {name!r}. {suggest(name, own_names)}")

    codes = Codes()
    columns = [Column.of(*each, codes) for each in zip(own_names, row, past, strict=True)]
    rows = np.stack([column.coded for column in columns], axis=1)
    caller = Caller(background, headings, columns, batched)
    verdict = verdict_of(function, caller.bound, rows, _bound(above, below), as_plain(rather_than))
    inputs = [_input(column, (labels or {}).get(column.name), codes) for column in columns]
    name = getattr(function, "__name__", type(function).__name__).strip("<>")
    is_by_answer = isinstance(outcome, Mapping)
    outcome = _words_for(verdict, outcome)
    result = Variable(label=outcome if isinstance(outcome, str) else verdict.quantity)
    model = FunctionModel(name, inputs, rows[1:], codes, verdict, result)
    model.outcome = None if isinstance(outcome, str) else outcome or verdict.words
    if outcome is not None:
        model.bound = None  # the user's words take its place
        model.decision = (
            None if is_by_answer or verdict.choice in (None, True) else str(verdict.choice)
        )
    return model


def _words_for(verdict: Verdict, outcome: Any) -> str | Clause | None:
    if isinstance(outcome, Mapping):
        if verdict.choice not in outcome:
            raise InputError(f"`outcome=` has no words for the answer {quoted(verdict.choice)}.")
        return str(outcome[verdict.choice])
    if outcome is not None and verdict.choice is False:
        raise InputError(
            f"The answer is False, and {quoted(outcome)} could be the words for that or for True. "
            "Give `outcome=` as a mapping from each answer to its words."
        )
    return outcome if isinstance(outcome, str | Clause) else None


def _bound(above: float | None, below: float | None) -> Bound | None:
    if above is not None and below is not None:
        raise InputError("`above=` and `below=` ask two questions. Keep one.")
    if above is not None:
        return Bound(">", above)
    return None if below is None else Bound("<", below)
