"""What was read from a response file, and what was left out."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from propter._io.tables.column import Flags
from propter._io.tables.table import Table
from propter._support.errors import some_of

UNNEEDED = "not needed"


@dataclass
class Account:
    """`roles` says where each role was found. `rows` and `people` count those dropped, by reason.

    `columns` and `questions` give, for each that was left out, the reason.
    """

    form: str = "a table"
    roles: dict[str, str] = field(default_factory=dict)
    rows: Counter[str] = field(default_factory=Counter)
    people: Counter[str] = field(default_factory=Counter)
    columns: dict[str, str] = field(default_factory=dict)
    questions: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def drop_rows(self, table: Table, unwanted: Flags, reason: str) -> Table:
        if unwanted.any():
            self.rows[reason] += int(np.count_nonzero(unwanted))
        return table.keep(~unwanted)

    def drop_people(self, table: Table, unwanted: Flags, reason: str, who: Any = None) -> Table:
        """`who` numbers each row's person. Without it, a row is one."""
        if unwanted.any():
            count = np.count_nonzero(unwanted) if who is None else len(np.unique(who[unwanted]))
            self.people[reason] += int(count)
        return table.keep(~unwanted)

    def dropped(self) -> str:
        parts = [f"{_so_many(n, 'person', 'people')} ({why})" for why, n in self.people.items()]
        parts += [f"{_so_many(n, 'row', 'rows')} ({why})" for why, n in self.rows.items()]
        return f"Dropped {', '.join(parts)}." if parts else "No row was dropped."

    def lines(self) -> list[str]:
        roles = "; ".join(f"{role}: {place}" for role, place in self.roles.items())
        lines = [f"Read as {self.form}. {roles[:1].upper()}{roles[1:]}.", self.dropped()]
        for kind, own in (("Questions", self.questions), ("Columns", self.columns)):
            by_reason: dict[str, list[str]] = {}
            for name, reason in own.items():
                by_reason.setdefault(reason, []).append(repr(name))
            groups = [f"{some_of(names)} ({reason})" for reason, names in by_reason.items()]
            lines += [f"{kind} left out: {'; '.join(groups)}."] if groups else []
        return [*lines, *self.notes]

    def document(self) -> dict[str, Any]:
        left_out = {"columns_left_out": self.columns, "questions_left_out": self.questions}
        return {"form": self.form, "roles": self.roles, **left_out, "notes": self.notes}


def _so_many(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"
