"""psiTurk's `trialdata.csv`, and its database's `datastring` column."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from propter._io.tables.reading import table_of
from propter._io.tables.table import Table
from propter._support.errors import InputError
from propter.studies.responses.context import Context
from propter.studies.responses.shapes import selected

_FINISHED = {"3", "4", "5", "7"}  # completed, submitted, credited and bonused


def _record(person: str, trial: Any) -> dict[str, Any]:
    return {**(trial if isinstance(trial, dict) else {}), "uniqueid": person}


def unpacked(table: Table, context: Context) -> Table:
    """Each trial's JSON as columns. Any other table comes back as it is."""
    is_trial_data = len(table.header) == 4 and table.header[1].isdecimal()
    is_trial_data = is_trial_data and table.header[3].startswith(("{", '"'))
    if not (is_trial_data or {"uniqueid", "datastring"} <= set(table.keys)):
        return table
    context.account.form = "psiTurk's data"
    context.has_steps = True
    records: list[Mapping[str, Any]] = []
    numbers = []
    if is_trial_data:  # it has no header, so that is its first trial
        rows = [tuple(table.header), *table.rows]
        cells = [(1 + place, row[0], row[3]) for place, row in enumerate(rows)]
    else:
        table = selected(table, context, only_known=True)
        if "mode" in table.keys and "mode" not in context.selecting:
            is_live = table.columns[table.require(["mode"])].test("live".__eq__)
            if is_live.any():
                table = context.account.drop_people(table, ~is_live, "debug or sandbox")
        if "status" in table.keys and "status" not in context.selecting:
            unfinished = ~table.columns[table.require(["status"])].test(_FINISHED.__contains__)
            table = context.account.drop_people(table, unfinished, "unfinished")
        own = (table.column(table.require([name])) for name in ("uniqueid", "datastring"))
        cells = list(zip(table.numbers.tolist(), *own, strict=True))
    debugging = {person for _, person, _ in cells if person.startswith("debug")}
    if is_trial_data and debugging and any(person not in debugging for _, person, _ in cells):
        context.account.people["debug or sandbox"] += len(debugging)
        cells = [own for own in cells if own[1] not in debugging]
    for number, person, text in cells:
        try:
            data = json.loads(text)
            trials = [data] if is_trial_data else [each["trialdata"] for each in data["data"]]
        except (ValueError, RecursionError, KeyError, TypeError):
            raise InputError(
                f"{table.source}, row {number}: psiTurk's JSON is not whole. Export it again."
            ) from None
        records += (_record(person, trial) for trial in trials)
        numbers += [number] * len(trials)
    return replace(table_of(table.source, records), numbers=np.array(numbers, np.intp))
