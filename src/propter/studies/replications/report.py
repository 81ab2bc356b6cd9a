"""A replication's result."""

from dataclasses import asdict, dataclass
from itertools import groupby

from propter._io.results import Result, Row, format_rows


@dataclass(frozen=True)
class Figure:
    """`published` is None where propter goes past the paper."""

    table: str
    figure: str
    published: float | str | None
    propter: float | str | None
    note: str = ""


@dataclass(frozen=True)
class Replication(Result):
    paper: str
    figures: tuple[Figure, ...]
    notes: tuple[str, ...] = ()

    def document(self) -> Row:
        return {
            "paper": self.paper,
            "figures": list(map(asdict, self.figures)),
            "notes": self.notes,
        }

    def rows(self) -> list[Row]:
        rows = list(map(asdict, self.figures))
        columns = ("published", "propter")
        if any(isinstance(row[key], str) for row in rows for key in columns):
            for row in rows:  # a column holds one type
                row.update({key: str(row[key]) for key in columns if row[key] is not None})
        return rows

    def __str__(self) -> str:
        parts = [self.paper]
        for table, figures in groupby(self.figures, key=lambda each: each.table):
            rows = [
                {table: each.figure, "published": each.published, "propter": each.propter}
                | {"": each.note}
                for each in figures
            ]
            parts.append(format_rows(rows))
        return "\n\n".join([*parts, *self.notes])
