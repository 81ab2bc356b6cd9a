"""A methods paragraph, from what a fit did."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from propter.studies.fitting.scores import Evaluation
from propter.studies.responses.data import Responses

_TASKS = {"choices": "word choices", "listener": "listener judgements", "ratings": "ratings"}


def data_sentences(responses: Responses, record: Mapping[str, Any]) -> Iterator[str]:
    options = record["options"]
    people = f" from {responses.people:,} participants" if responses.people else ""
    scenes = len({name for unit in responses.units for name in (unit.scene, unit.other) if name})
    yield (
        f"We analysed {responses.weight.sum():,.0f} {_TASKS[responses.task]}{people} "
        f"about {scenes:,} scenes."
    )
    dropped = [f"{count:,} ({reason})" for reason, count in responses.account.people.items()]
    if dropped:
        yield f"Participants excluded before that: {', '.join(dropped)}."
    yield (
        f"Each counterfactual was simulated {options['samples']:,} times with propter "
        f"{record['propter']} (seed {options['seed']})."
    )


def fit_sentences(
    how: str, fitted: Evaluation, responses: Responses, bootstrap: int
) -> Iterator[str]:
    yield how
    values = []
    for name, value in fitted.parameters.items():
        text = f"{name} = {value:.3g}"
        if name in fitted.intervals:
            text += " [{:.3g}, {:.3g}]".format(*fitted.intervals[name])
        text += " (set)" if name in fitted.set_parameters else ""
        values.append(f"{name} not identified" if name in fitted.unidentified else text)
    yield f"Parameters: {'; '.join(values)}."
    if fitted.intervals:
        drawn = "participants" if (responses.people or 0) > 1 else "each item's responses"
        yield (
            f"Brackets give 95% intervals from {bootstrap:,} bootstrap samples of "
            f"{drawn}, extended "
            "to any limit of a parameter's range that the data did not exclude."
        )
    r, rmse = fitted.score
    is_fixed = not fitted.fitted_count
    yield (
        f"{'With nothing fitted' if is_fixed else 'In sample'}, the predictions "
        f"correlated with the "
        f"mean responses at r = {r:.2f} (RMSE {rmse:.3g}; log-likelihood "
        f"{fitted.log_likelihood:.1f}; "
        f"BIC {fitted.bic:.1f})."
    )
    if fitted.held_out and not is_fixed:
        held = fitted.held_out
        yield (
            f"With every parameter refitted on the training scenes, the median held-out r over "
            f"{held.splits} was {held.r:.2f} (RMSE {held.rmse:.3g})."
        )


def page(paragraph: str, record: Mapping[str, Any]) -> str:
    return f"# Methods\n\n{paragraph}\n\n# Record\n\n```json\n{json.dumps(record, indent=2)}\n```\n"
