"""The user's word on how to read a file, and what the reader knows as it goes."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypedDict

from propter._io.tables.column import Column
from propter._io.tables.reading import TableSource
from propter._io.tables.table import Table, column_key, is_missing
from propter._support.arguments import Pairs, as_pairs
from propter._support.errors import InputError, choose, suggest
from propter.language.spellings import Words
from propter.studies.responses.account import Account
from propter.studies.responses.columns import ROLES
from propter.studies.responses.data import TASKS, Task
from propter.studies.responses.matching import Names, listed_in
from propter.studies.responses.privacy import heading
from propter.studies.responses.selecting import Condition, conditions_in


class ReadingOptions(TypedDict, total=False):
    task: str | None
    candidate: str | None
    column: Pairs
    choices: str | Sequence[str]
    items: TableSource | None
    where: Pairs
    attention_check: Pairs
    question: str | Iterable[str]
    repeats: str | None
    missing: str | float | Iterable[str | float]


@dataclass(frozen=True)
class Reading:
    """Each field is the `fit` option of its name."""

    task: str | None = None
    candidate: str | None = None
    column: Pairs = ()
    choices: str | Sequence[str] = ()
    items: TableSource | None = None
    where: Pairs = ()
    attention_check: Pairs = ()
    question: str | Iterable[str] = ()
    repeats: str | None = None
    missing: str | float | Iterable[str | float] = ()
    by: str | None = None


@dataclass
class Context:
    """`candidates` lists each scene's, and `targets` the title of each of a scene's targets.

    Without `words`, the responses are ratings. `first_code` is the first button's number, where the
    software fixes that. `has_steps` says that some rows are instructions and the like. `used` has
    the keys of the columns that were read.
    """

    options: Reading
    candidates: Mapping[str, Collection[str]]
    targets: Mapping[str, Mapping[str, str]]
    words: Words | None
    account: Account = field(default_factory=Account)
    first_code: int | None = None
    has_steps: bool = False
    question_texts: dict[str, str] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)

    @cached_property
    def scenes(self) -> Names:
        return Names("scene", self.candidates, has_codes=True)

    @cached_property
    def chosen(self) -> dict[str, str]:
        """By role, the column that the user named."""
        pairs = as_pairs("`column=`", self.options.column).items()
        return {choose("column role", role, ROLES): name for role, name in pairs}

    @cached_property
    def conditions(self) -> list[Condition]:
        return conditions_in(self.options.where)

    @cached_property
    def selecting(self) -> set[str]:
        """The keys of the columns that `where` names. No rule of the reader's touches those."""
        return {column_key(each.column) for each in self.conditions}

    @cached_property
    def choices(self) -> list[str]:
        given = self.options.choices
        return listed_in(given) if isinstance(given, str) else list(given)

    @cached_property
    def task(self) -> Task | None:
        """As far as the options tell."""
        if self.options.task:
            return choose("task", self.options.task, TASKS)
        return "ratings" if self.words is None else None

    @property
    def keeps_the_inattentive(self) -> bool:
        given = self.options.attention_check
        return [given] == ["none"] or list(given) == ["none"]

    def require(self, table: Table, name: str) -> int:
        index = table.find([name])
        if index is None:
            shown = (heading(table, index) for index in range(len(table.header)))
            hint = suggest(name, (each for each in shown if not each.startswith("number ")))
            raise InputError(f"{table.source}: there is no column {name!r}. {hint}")
        return index

    def all_for(self, table: Table, role: str) -> list[int]:
        """The user's column, or else each that is headed as the role is and holds anything."""
        if self.chosen.get(role, "").lower() == "none" and "none" not in table.keys:
            return []
        if role in self.chosen:
            return [self.require(table, self.chosen[role])]
        taken = set(map(column_key, self.chosen.values()))
        names = (name for name in ROLES[role] if name in table.keys and name not in taken)
        found = (table.find([name]) for name in names)
        return [i for i in found if i is not None and not is_empty(table.columns[i])]

    def find(self, table: Table, role: str) -> int | None:
        return next(iter(self.all_for(table, role)), None)

    def read(self, table: Table, role: str, index: int) -> Column:
        """Note that this column has this role."""
        self.account.roles.setdefault(role, f"column {heading(table, index)!r}")
        self.used.add(table.keys[index])
        return table.columns[index]

    def cells(self, table: Table, role: str) -> Column:
        """Blank where no column has the role."""
        index = self.find(table, role)
        return Column.filled("", len(table)) if index is None else self.read(table, role, index)

    def required_cells(self, table: Table, role: str) -> Column:
        if self.find(table, role) is None and len(table):
            raise no_column(table, role)
        return self.cells(table, role)


def is_empty(column: Column) -> bool:
    return all(cell.lower() != "none" and is_missing(cell) for cell in column.values)


def no_column(table: Table, role: str) -> InputError:
    return InputError(
        f"{table.source}: no column holds the {role}. Head one {role!r}, or name it with "
        f"`column={role}=NAME`."
    )
