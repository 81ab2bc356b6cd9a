"""Counts of verbs' uses: as `verbs count` gives them, and as users keep them in tables."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from propter._io.files import Location
from propter._io.results import Result, Row, format_rows, write_table
from propter._io.tables.reading import TableSource, read_table
from propter._io.tables.table import Table, is_missing, to_count, to_number
from propter._support.arrays import Array
from propter._support.errors import InputError, choose
from propter.verbs.forms import ANTICAUSATIVE, FORMS, LEFT_OUT, REFLEXIVE
from propter.verbs.names import VERB_COLUMNS, Listed, members, tidy_name
from propter.verbs.uses import FORM

_HEADINGS = {
    "causative": ("causative", "caus", "transitive"),
    "anticausative": ("anticausative", "acaus", "intransitive", "inchoative"),
    "passive": ("passive", "pass"),
}
_SPELLINGS = {name: form for form, names in _HEADINGS.items() for name in names}
_SPELLINGS |= {form[0]: form for form in FORMS} | {"reflexive": "reflexive"}
_NOT_COUNTED = (LEFT_OUT, "none", "other", "x")
_KNOWN = (*VERB_COLUMNS, *_SPELLINGS.keys() - set("capr"), "form", "n", "count")


def form_named(text: str) -> str:
    """A form as a user may write it in a concordance, or `LEFT_OUT`."""
    return _SPELLINGS.get(choose("form", text, [*_SPELLINGS, *_NOT_COUNTED]), LEFT_OUT)


@dataclass(frozen=True, eq=False)
class Counts(Result):
    """`tally` has `n` for each verb and combination of forms: `form`, `de_form` and so on.

    It may also have a `genre`. Every verb token is either `counted` or `left_out` for a reason.

    In rows and JSON, `anticausative` includes the uses that a reflexive marks.
    """

    verbs: Sequence[str]
    tally: pl.DataFrame
    alternating: frozenset[str] | None = None
    weights: dict[str, float] = field(default_factory=dict)
    words: int = 0
    concordance: pl.DataFrame | None = None
    counted: int = 0
    left_out: Mapping[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def genres(self) -> list[str]:
        return sorted(self.tally["genre"].unique()) if "genre" in self.tally.columns else []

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

    def genre_table(self) -> Array:
        """Verb x genre x form, with reflexives among the anticausatives."""
        places = [
            self.tally[column].replace_strict(names, range(len(names))).to_numpy()
            for column, names in (("verb", list(self.verbs)), ("genre", self.genres))
        ]
        forms = self.tally["form"].to_physical().to_numpy()
        table = np.zeros((len(self.verbs), len(self.genres), REFLEXIVE))
        np.add.at(
            table,
            (*places, np.where(forms == REFLEXIVE, ANTICAUSATIVE, forms)),
            self.tally["n"].to_numpy(),
        )
        return table

    def by_genre(self) -> list[Row]:
        return [
            {"verb": row["verb"], "genre": genre} | row
            for genre in self.genres
            for row in replace(self, tally=self.tally.filter(genre=genre)).by_verb()
            if any(row[form] for form in FORMS)
        ]

    def rows(self) -> list[Row]:
        if self.languages:
            return self.tally.to_dicts()
        order = {verb: place for place, verb in enumerate(self.verbs)}
        return sorted(self.by_genre(), key=lambda row: order[row["verb"]]) or self.by_verb()

    def document(self) -> Any:
        if not self.languages:
            return self.rows()
        rows = {row["verb"]: row for row in self.by_verb()}
        for cell in self.tally.to_dicts():
            verb = cell.pop("verb")
            rows[verb].setdefault("translations", []).append(cell)
        return list(rows.values())

    def account(self) -> str:
        """What became of every verb token, and how the corpus was read."""
        linked = f" translated into {' and '.join(self.languages)}" if self.languages else ""
        lines = [f"{self.tally['n'].sum():,} uses{linked} in {self.words:,} words."]
        others = sum(self.left_out.values())
        reasons = ", ".join(f"{name.replace('_', ' ')} {n:,}" for name, n in self.left_out.items())
        if self.words:
            lines.append(
                f"Verb tokens: {self.counted + others:,}. Counted: {self.counted:,}. "
                f"Left out: {others:,}{f' ({reasons})' if reasons else ''}."
            )
        return "\n".join([*lines, *self.notes])

    def __str__(self) -> str:
        table = format_rows(self.by_verb() if self.languages else self.rows())
        return "\n".join(filter(None, [table, self.account()]))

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
    genres = table.find(["genre"])
    rows: list[tuple[Any, ...]] = []
    weights = {}
    problems = []
    for row, forms, count in cells:
        try:
            is_left_out = form_named(forms[0]) == LEFT_OUT
            if not verbs[row] and not is_left_out:
                raise InputError("the verb is missing. Fill it in, or remove the row.")
            if count and is_missing(count) and count != "-":
                raise InputError(f"the count is {count!r}. Give a number, or 0.")
            if is_left_out:
                continue
            known = (_SPELLINGS[choose("form", form, _SPELLINGS)] for form in forms)
            genre = [] if genres is None else [table.rows[row][genres].strip().lower()]
            is_blank = not count.strip("-")
            rows.append((verbs[row], *genre, *known, 0 if is_blank else to_count(count)))
            if weighing is not None:
                weights[verbs[row]] = max(to_number(table.rows[row][weighing] or "1"), 0)
        except InputError as error:
            problems.append(f"{table.place(row)}: {error}")
    if not problems and not any(row[-1] for row in rows):
        name = Path(source) if isinstance(source, str | os.PathLike) else "counts"
        problems.append(f"{name}: counts no use of any verb. Count a larger corpus.")
    if problems:
        raise InputError(*dict.fromkeys(problems))
    texts = dict.fromkeys(["verb"] if genres is None else ["verb", "genre"], pl.String())
    schema = {**texts, **dict.fromkeys(names, FORM), "n": pl.Int64()}
    return Counts(
        list(dict.fromkeys(row[0] for row in rows)),
        pl.DataFrame(rows, schema, orient="row"),
        weights=weights,
    )
