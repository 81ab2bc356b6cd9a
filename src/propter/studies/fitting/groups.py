"""One model, fitted to each group or person on its own."""

import math
from collections.abc import Collection

import numpy as np

from propter._io.results import Row
from propter.studies.fitting.model import ResponseModel
from propter.studies.fitting.scores import evaluate, score
from propter.studies.responses.data import Responses

_MOST_WITH_INTERVALS = 12


def fits_by_group(
    model: ResponseModel,
    responses: Responses,
    unidentified: Collection[str],
    bootstrap: int,
    seed: int,
) -> list[Row]:
    """A row for each. A parameter that all the data do not identify is left undefined."""
    from scipy.sparse import eye_array

    labels = responses.labels
    assert labels is not None
    count = len(labels.values)
    problems = responses.totals_by(labels.codes.astype(np.intp))(eye_array(count, format="csr"))
    parameters, predictions = model.train_on_people(problems, None)
    rows = []
    for group in np.argsort(np.unique(labels.codes, return_index=True)[1]).tolist():
        seen = problems.sizes[group] > 0
        r, rmse = score(predictions[group, seen], problems.means[group, seen])
        row: Row = {"group": labels.values[group], "n": int(problems.sizes[group].sum())}
        row |= {"r": r, "rmse": rmse}
        intervals = {}
        unknown = set(unidentified)
        if bootstrap and count <= _MOST_WITH_INTERVALS:
            own = responses.only(labels.codes == group)
            drawn = own.resampled(bootstrap, np.random.default_rng(abs(seed)))
            found = evaluate(model, own, None, drawn and drawn._replace(times=None), is_whole=False)
            intervals = found.intervals
            unknown.update(found.unidentified)
        for name, values in parameters.items():
            if len(model.steps.get(name, ())) != 1:
                row[name] = math.nan if name in unknown else float(values[group])
            if name in intervals:
                row[f"{name}_low"], row[f"{name}_high"] = intervals[name]
        rows.append(row)
    return rows
