"""What a study from `experiment` saves."""

import numpy as np

from propter._io.tables.table import Table
from propter.studies.responses.context import Context
from propter.studies.responses.software.jspsych import in_sessions


def wrote(table: Table) -> bool:
    return {"propter_study", "phase", "participant"} <= set(table.keys)


def tidy(table: Table, context: Context) -> Table:
    account = context.account
    account.form = "a propter experiment's data"
    table = in_sessions(table, context)
    phase = table.columns[table.require(["phase"])]
    passed = table.find(["passed"])
    if passed is not None and not context.keeps_the_inattentive:
        sessions = table.marks["session"].codes
        failed = phase.test("attention".__eq__) & table.columns[passed].test(
            lambda own: own.lower() == "false"
        )
        is_out = np.isin(sessions, sessions[failed])
        table = account.drop_people(table, is_out, "failed an attention check", sessions)
        phase = table.columns[table.require(["phase"])]
    context.used |= {"phase", "passed"}
    table = account.drop_rows(table, ~phase.test("trial".__eq__), "not a trial")
    table = table.marked(kind=table.columns[table.require(["propter_study"])])
    return table.without(i for i, key in enumerate(table.keys) if key == "stimulus")
