"""Counts of verbs' uses: as `verbs count` gives them, and as users keep them in tables."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import polars as pl

from propter._io.files import Location
from propter._io.results import Result, Row, format_rows, write_table
from propter._io.tables.reading import TableSource, read_table
from propter._io.tables.table import Table, is_missing, to_count, to_number
from propter._support.errors import InputError, choose
from propter.verbs.forms import FORMS
from propter.verbs.names import VERB_COLUMNS, Listed, members, tidy_name
from propter.verbs.uses import FORM

_HEADINGS = {
    "causative": ("causative", "caus", "transitive"),
    "anticausative": ("anticausative", "acaus", "intransitive", "inchoative"),
    "passive": ("passive", "pass"),
}
_SPELLINGS = {name: form for form, names in _HEADINGS.items() for name in names}
_SPELLINGS |= {form[0]: form for form in FORMS} | {"reflexive": "reflexive"}
_KNOWN = (*VERB_COLUMNS, *_SPELLINGS.keys() - set("capr"), "form", "n", "count")


@dataclass(frozen=True, eq=False)
class Counts(Result):
    """`tally` has `n` for each verb and combination of forms: `form`, `de_form` and so on.

    In rows and JSON, `anticausative` includes the uses that a reflexive marks.
    """

    verbs: Sequence[str]
    tally: pl.DataFrame
    alternating: frozenset[str] | None = None
    weights: dict[str, float] = field(default_factory=dict)
    words: int = 0
    concordance: pl.DataFrame | None = None

    @property
    def languages(self) -> list[str]:
        return [name.removesuffix("_form") for name in self.tally.columns if name.endswith("_form")]

    def pooled(self, names: Sequence[str]) -> "Counts":
        """With a row for each name that has none, such as `learn/teach`, made of its parts."""
        have = {frozenset(members(verb)) for verb in self.verbs}
        listed = Listed([name for name in names if frozenset(members(name)) not in have])
        pools = {verb: listed.rows_for(verb) for verb in self.verbs}
        renamed = {verb: rows[0] for verb, rows in pools.items() if rows}
        if not renamed:
            return self
        weights = {verb: self.weights.get(verb, 1) for verb in renamed}
        weight = pl.col("verb").replace_strict(weights, default=1)
        tally = self.tally.with_columns(
            pl.col("verb").replace(renamed), n=(pl.col("n") * weight).round().cast(pl.Int64)
        )
        verbs = list(dict.fromkeys(renamed.get(verb, verb) for verb in self.verbs))
        return replace(self, verbs=verbs, tally=tally)

    def by_verb(self) -> list[Row]:
        rows: dict[str, Row] = {
            verb: {"verb": verb} | dict.fromkeys(FORMS, 0) for verb in self.verbs
        }
        for verb, form, count in self.tally.select("verb", "form", "n").iter_rows():
            rows[verb][form] += count
            if form == "reflexive":
                rows[verb]["anticausative"] += count
        if self.alternating is not None:
            for verb, row in rows.items():
                row["alternates"] = verb in self.alternating
        return list(rows.values())

    def rows(self) -> list[Row]:
        return self.tally.to_dicts() if self.languages else self.by_verb()

    def document(self) -> Any:
        rows = {row["verb"]: row for row in self.by_verb()}
        if self.languages:
            for cell in self.tally.to_dicts():
                verb = cell.pop("verb")
                rows[verb].setdefault("translations", []).append(cell)
        return list(rows.values())

    def __str__(self) -> str:
        linked = f" translated into {' and '.join(self.languages)}" if self.languages else ""
        total = f"{self.tally['n'].sum():,} uses{linked} in {self.words:,} words."
        return "\n".join(filter(None, [format_rows(self.by_verb()), total]))

    def write_concordance(self, path: Location, *, force: bool = False) -> None:
        if self.concordance is None:
            raise InputError("These counts have no concordance. Count with concordance=True.")
        write_table(self.concordance, path, force=force)


def _cells(table: Table) -> tuple[list[str], list[tuple[int, tuple[str, ...], str]]]:
    """The form columns' names, and each count with its row and forms."""
    cells = []
    nested = table.find(["translations"])
    if nested is not None:
        entries = [
            (row, entry)
            for row, text in enumerate(table.column(nested))
            for entry in _translations(text)
        ]
        keys = entries[0][1] if entries else ["form"]
        names = [name for name in keys if name != "n"]
        for row, entry in entries:
            forms = tuple(str(entry.get(name)) for name in names)
            cells.append((row, forms, str(entry.get("n"))))
        return names, cells
    if table.find(["form", "en_form"]) is not None:
        first = table.require(["form", "en_form"])
        others = [i for i, key in enumerate(table.keys) if key.endswith("_form") and i != first]
        counts = table.find(["n", "count"])  # a concordance has none: each row is one use
        for row, values in enumerate(table.rows):
            forms = tuple(values[index] for index in (first, *others))
            cells.append((row, forms, "1" if counts is None else values[counts]))
        return ["form", *(table.keys[index] for index in others)], cells
    columns = {form: table.require(names) for form, names in _HEADINGS.items()}
    for row, values in enumerate(table.rows):
        cells += [(row, (form,), values[index]) for form, index in columns.items()]
    return ["form"], cells


def _translations(text: str) -> list[dict[str, Any]]:
    try:
        return [dict(cell) for cell in json.loads(text or "[]")]
    except (ValueError, TypeError):
        raise InputError(
            "The `translations` column is not as `verbs count` writes it. Count again."
        ) from None


def read_counts(source: "TableSource | Counts") -> Counts:
    """Rows of the same verb add up. A `weight` is how many uses each counted one stands for."""
    if isinstance(source, Counts):
        return source
    table = read_table(source, _KNOWN)
    verbs = list(map(tidy_name, table.column(table.require(VERB_COLUMNS))))
    names, cells = _cells(table)
    weighing = table.find(["weight"])
    rows = []
    weights = {}
    problems = []
    for row, forms, count in cells:
        try:
            if not verbs[row]:
                raise InputError("the verb is missing. Fill it in, or remove the row.")
            if count and is_missing(count) and count != "-":
                raise InputError(f"the count is {count!r}. Give a number, or 0.")
            known = (_SPELLINGS[choose("form", form, _SPELLINGS)] for form in forms)
            is_blank = not count.strip("-")
            rows.append((verbs[row], *known, 0 if is_blank else to_count(count)))
            if weighing is not None:
                weights[verbs[row]] = max(to_number(table.rows[row][weighing] or "1"), 0)
        except InputError as error:
            problems.append(f"{table.place(row)}: {error}")
    if not problems and not any(row[-1] for row in rows):
        name = Path(source) if isinstance(source, str | os.PathLike) else "counts"
        problems.append(f"{name}: counts no use of any verb. Count a larger corpus.")
    if problems:
        raise InputError(*dict.fromkeys(problems))
    schema = {"verb": pl.String(), **dict.fromkeys(names, FORM), "n": pl.Int64()}
    return Counts(
        list(dict.fromkeys(verbs)), pl.DataFrame(rows, schema, orient="row"), weights=weights
    )
