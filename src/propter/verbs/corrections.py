"""Corrected rows of a concordance, fed back into the counts."""

from collections.abc import Sequence
from pathlib import PurePath

import polars as pl

from propter._io.tables.reading import TableSource, read_table
from propter._io.tables.table import to_count
from propter._support.errors import InputError
from propter.verbs.counts import form_named
from propter.verbs.forms import LEFT_OUT
from propter.verbs.names import tidy_name
from propter.verbs.uses import REASON

TOKEN_KEY = ("file", "line", "position")
_COLUMNS = (*TOKEN_KEY, "verb", "form")
_SCHEMA = {
    "file": pl.String,
    "line": pl.Int64,
    "position": pl.Int64,
    **dict.fromkeys(("new_verb", "new_form", "old_word", "place"), pl.String),
}


def _same_file(named: str, files: Sequence[str]) -> str:
    """The corpus may have been reached by another path, so a path's end decides."""
    parts = PurePath(named.replace("\\", "/")).parts
    for length in range(len(parts), 0, -1):
        alike = [file for file in files if PurePath(file).parts[-length:] == parts[-length:]]
        if len(alike) == 1:
            return alike[0]
    raise InputError(f"{named} is not one file of this corpus. Count the same files as before.")


def read_corrections(source: TableSource, files: Sequence[str]) -> pl.DataFrame:
    table = read_table(source, _COLUMNS)
    columns = [table.column(table.require([name])) for name in _COLUMNS]
    word = table.find(["word"])
    words = [""] * len(columns[0]) if word is None else table.column(word)
    paths: dict[str, str] = {}
    rows = []
    problems = []
    for row, (file, line, position, verb, form) in enumerate(zip(*columns, strict=True)):
        try:
            if not (file and line[:1].isdecimal() and position[:1].isdecimal()):
                raise InputError(
                    "it lacks its file, line or position. Put that back or, for a "
                    "use that the parser missed, remove the row: none can be added."
                )
            if file not in paths:
                paths[file] = _same_file(file, files)
            key = (paths[file], to_count(line), to_count(position))
            rows.append((*key, tidy_name(verb), form_named(form), words[row], table.place(row)))
        except InputError as error:
            problems.append(f"{table.place(row)}: {error}")
    if problems:
        raise InputError(*problems)
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def corrected(lines: pl.DataFrame, corrections: pl.DataFrame) -> pl.DataFrame:
    """`lines` is a concordance of every verb token."""
    found = corrections.join(lines.select(*TOKEN_KEY, "word").unique(), on=TOKEN_KEY, how="left")
    is_other = (pl.col("old_word") != "") & (
        pl.col("old_word").str.to_lowercase() != pl.col("word").str.to_lowercase()
    )
    strays = found.filter(pl.col("word").is_null() | is_other)["place"]
    if len(strays):
        raise InputError(
            *(f"{place}: the corpus has no such verb there. Has it changed?" for place in strays)
        )
    # A use that counts toward two listed verbs has two rows, which are corrected together.
    edits = corrections.select(*TOKEN_KEY, "new_verb", "new_form").unique(maintain_order=True)
    lines = lines.with_row_index()
    edited = lines.unique(TOKEN_KEY, keep="first").join(edits, on=TOKEN_KEY)
    is_dropped = pl.col("new_form") == LEFT_OUT
    edited = edited.with_columns(
        verb=pl.when(pl.col("new_verb") != "").then("new_verb").otherwise("verb"),
        form="new_form",
        reason=pl.when(is_dropped).then(pl.col("reason").fill_null(pl.lit("corrected", REASON))),
    )
    untouched = lines.join(edits, on=TOKEN_KEY, how="anti")
    return pl.concat([untouched, edited.select(lines.columns)]).sort("index").drop("index")
