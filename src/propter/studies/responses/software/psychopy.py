"""PsychoPy: a row for each pass of a loop, and a column for each component's response."""

import re

from propter._io.tables.column import combined
from propter._io.tables.table import Table
from propter.studies.responses.context import Context, is_empty
from propter.studies.responses.steps import melted

_ANSWER = re.compile(r".+\.(keys|response|rating|clicked_name|clicked_text)")
_LIST_OF_ONE = re.compile(r"""\[['"]?([^'",]*)['"]?\]""")


def wrote(table: Table) -> bool:
    return "psychopyversion" in table.keys or any(own.endswith(".thisN") for own in table.header)


def _alone(cell: str) -> str:
    found = _LIST_OF_ONE.fullmatch(cell)
    return (found[1] if found else cell).removeprefix("num_")


def tidy(table: Table, context: Context) -> Table:
    context.account.form = "PsychoPy's data"
    context.has_steps = True
    answers = {
        index: name
        for index, name in enumerate(table.header)
        if _ANSWER.fullmatch(name) and not is_empty(table.columns[index])
    }
    has_a_zero = any("0" in map(_alone, table.columns[index].values) for index in answers)
    context.first_code = 0 if has_a_zero else 1  # a key has the number that is printed on it
    if not answers or context.chosen.keys() & {"response", "rating"}:
        return table
    table = melted(table, answers)
    wording = table.marks["heading"]
    kind = combined(
        lambda name: "slider" if name.endswith((".response", ".rating")) else "keys", wording
    )
    context.account.roles["response"] = "a component's column"
    return table.marked(answer=table.marks["answer"].map(_alone), kind=kind, wording=wording)
