"""Which column plays which role, and the user's filters and look-up table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from propter._io.tables.table import Table, column_key
from propter._support.arguments import Pairs, as_pairs
from propter._support.errors import InputError, choose

_SCENE = "scene trial clip video stimulus stim item question effect model"
ROLES = {
    role: tuple(names.split())
    for role, names in {
        "participant": "participant participant_id subject subject_id subj sub pid ppt "
        "prolific_pid prolific_id workerid worker_id responseid response_id run_id person id",
        "scene": " ".join(f"{n} {n}_id {n}_name {n}_number" for n in _SCENE.split()),
        "candidate": "candidate ball cause object variable",
        "target": "target",
        "response": "response answer choice word utterance selection button_pressed resp verb",
        "choices": "choices buttons options button_order",
        "count": "count n freq frequency",
        "rating": "rating rating_b mean_b mean mean_rating slider responsibility judgment score",
        "sd": "sd std",
        "word": "word utterance",
        "scene_a": "scene_a trial_a video_a clip_a",
        "scene_b": "scene_b trial_b video_b clip_b",
        "pair": "pair",
    }.items()
}
KNOWN_COLUMNS = frozenset(
    [*(name for names in ROLES.values() for name in names), "trial_type", "startdate", "finished"]
)


@dataclass(frozen=True)
class Columns:
    """`chosen` maps a role to the column that the user named for it."""

    chosen: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, given: Pairs) -> "Columns":
        pairs = as_pairs("`column=`", given).items()
        return cls({choose("column role", role, ROLES): name for role, name in pairs})

    def find(self, table: Table, role: str) -> int | None:
        if role in self.chosen:
            return table.require([self.chosen[role]])
        return table.find(ROLES[role])

    def find_all(self, table: Table, role: str) -> list[int]:
        if role in self.chosen or column_key(role) in table.keys:
            return [self.require(table, role)]
        indices = (table.find([name]) for name in ROLES[role])
        return [index for index in indices if index is not None]

    def require(self, table: Table, role: str) -> int:
        index = self.find(table, role)
        if index is None:
            raise InputError(
                f"{table.source}: no column holds the {role}. Head one {role!r}, or name it with "
                f"`column={role}=NAME`."
            )
        return index

    def cells(self, table: Table, role: str) -> list[str]:
        index = self.find(table, role)
        return [""] * len(table.rows) if index is None else table.column(index)


def matching_rows(table: Table, conditions: Mapping[str, str]) -> Table:
    tests = [(table.require([name]), value.lower()) for name, value in conditions.items()]
    return table.keep(
        index
        for index, row in enumerate(table.rows)
        if all(row[column].lower() == value for column, value in tests)
    )


def with_items(table: Table, items: Table) -> Table:
    """Add the columns of `items`, matching rows on its first column that the table also has."""
    shared = next((key for key in items.keys if key and key in table.keys), None)
    if shared is None:
        raise InputError(
            f"{items.source}: shares no column with {table.source}. Give the column that "
            "identifies an item the same heading in both."
        )
    in_table = table.require([shared])
    in_items = items.require([shared])
    # A summary such as a mean's n describes the item, not one person's response to it.
    skipped = {*table.keys, *ROLES["count"], *ROLES["sd"], *ROLES["rating"]}
    added = [index for index, key in enumerate(items.keys) if key not in skipped]
    by_item = {row[in_items].lower(): [row[index] for index in added] for row in items.rows}
    if len(by_item) < len(items.rows):
        raise InputError(f"{items.source}: two rows have the same {shared}. Keep one for each.")
    blank = [""] * len(added)
    rows = [[*row, *by_item.get(row[in_table].lower(), blank)] for row in table.rows]
    header = [*table.header, *(items.header[index] for index in added)]
    return Table(table.source, header, rows, table.numbers)
