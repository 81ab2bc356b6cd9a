"""Gorilla's task data: a row for each event on each screen, from either task builder."""

import re

from propter._io.tables.column import Column, combined
from propter._io.tables.table import Table
from propter.studies.responses.context import Context

# A slider also records each place that it passes, as `response_slider`. The last is its endValue.
_ANSWER = re.compile(r"response$|response_(?!slider(_value)?$)")
_KINDS = ("zone_type", "component_name")
_PLACES = ("display", "screen_name", "screen", "zone_name", "object_name")


def wrote(table: Table) -> bool:
    return "participant_private_id" in table.keys and "response" in table.keys


def _joined(table: Table, keys: tuple[str, ...]) -> Column:
    columns = [table.columns[table.require([key])] for key in keys if key in table.keys]
    blank = Column.filled("", len(table))
    return combined(lambda *cells: " - ".join(filter(None, cells)), blank, *columns)


def tidy(table: Table, context: Context) -> Table:
    account = context.account
    account.form = "Gorilla's data"
    context.has_steps = True
    for key in ("response_type", "zone_type"):  # the older builder leaves the first blank
        if key in table.keys and any((events := table.columns[table.require([key])]).values):
            table = account.drop_rows(table, ~events.test(_ANSWER.match), "not a trial")
            break
    status = table.find(["participant_status"])
    if status is not None and "participant_status" not in context.selecting:
        people = table.columns[table.require(["participant_private_id"])].codes
        unwanted = ~table.columns[status].test(lambda own: own.lower() in ("complete", ""))
        table = account.drop_people(table, unwanted, "unfinished or rejected", people)
    context.used |= {*_KINDS, *_PLACES, "response_type", "participant_status"}
    table = table.marked(kind=_joined(table, _KINDS), wording=_joined(table, _PLACES))
    if "scene" in context.chosen:
        return table
    own_counter = [index for index, key in enumerate(table.keys) if key == "trial_number"]
    account.columns |= {table.header[index]: "the order of presentation" for index in own_counter}
    return table.without(own_counter)
