"""`explain_function`: why a function or a fitted estimator gave its answer."""

from collections.abc import Iterable, Mapping
from typing import Any

from propter.core.outcomes import Clause
from propter.explanation.explain import explain
from propter.explanation.results import Explanations
from propter.models.numeric.function import load_function


def explain_function(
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
    seed: int = 0,
) -> Explanations:
    """Explain a function's decision in one case, or its number's passing a threshold.

    Parameters
    ----------
    function, case, background, above, below, rather_than, names, labels, outcome, batched
        As for `load_function`.
    seed
        For the worlds that rank the inputs.

    Returns
    -------
    Explanations
        As from `explain`, with one item.

    Examples
    --------
    >>> def is_refused(income, debt):
    ...     return debt > income / 2
    >>> past = [[50, 5], [42, 10], [61, 20], [38, 4]]
    >>> explain_function(is_refused, [45, 30], past, outcome="the loan was refused")[0].sentence
    'debt = 30 caused the loan to be refused.'
    """
    model = load_function(
        function,
        case,
        background,
        above=above,
        below=below,
        rather_than=rather_than,
        names=names,
        labels=labels,
        outcome=outcome,
        batched=batched,
    )
    return explain(model, seed=seed)
