"""Qualtrics: up to three rows of headings, and then a row for each sitting."""

import re
from dataclasses import replace

import numpy as np

from propter._io.tables.table import Table, column_key
from propter._support.errors import InputError
from propter.studies.responses.context import Context

_OWN_COLUMNS = {"responseid", "startdate", "finished", "ipaddress", "recordeddate"}
_NOT_REAL_BITS = 1 | 2 | 8 | 256  # of a numeric status: preview, test, spam and synthetic
_NOT_REAL = re.compile(
    r"preview|test|spam|synthetic|vorschau|aper[cç]u|indésirable|vista previa|prueba|no deseado"
    r"|anteprima|prova|voorbeeld|visualiza|förhands",
    re.IGNORECASE,
)
_REAL = re.compile(r"(?<![a-z])ip(?![a-z])|^$|^normal$|^ex$|offline|import", re.IGNORECASE)
_TRUE = "true 1 wahr vrai verdadero vero verdadeiro waar sant sand sann tosi prawda истина"
_FALSE = "false 0 falsch faux falso onwaar falskt falsk usann epätosi fałsz ложь"
_NO_QUESTION = re.compile(r"_DO($|_)|(?i:(first|last)[ _]click|page[ _]submit|click[ _]count)")


def wrote(table: Table) -> bool:
    first = (column_key(column[0][:100]) for column in table.columns) if len(table) else ()
    has_ids = bool(table.columns) and any("ImportId" in own for own in table.columns[0].values[:3])
    return has_ids or len(_OWN_COLUMNS.intersection([*table.keys, *first])) >= 2


def without_headings(table: Table, context: Context) -> Table:
    """The second row has the questions, in the account's language, and the third their ids."""
    context.account.form = "a Qualtrics export"
    context.first_code = 1
    if not len(table):
        return table
    is_ids = table.columns[0].test(lambda cell: "ImportId" in cell)
    texts = [column[0] for column in table.columns]
    date = table.find(["startdate", "recordeddate", "enddate"])
    has_texts = is_ids[1:2].any() or bool(
        _OWN_COLUMNS & {own.lower().replace(" ", "") for own in texts}
    )
    has_texts |= date is not None and not (is_ids[0] or re.search(r"\d", texts[date]))
    ids = [column[int(is_ids.argmax())] if is_ids.any() else "" for column in table.columns]
    if not has_texts:
        texts = [""] * len(texts)
    header = [  # old exports head their own columns V1, V2...
        text if re.fullmatch(r"V\d+", name) and "finished" not in table.keys and text else name
        for name, text in zip(table.header, texts, strict=True)
    ]
    context.question_texts |= dict(zip(map(column_key, header), texts, strict=True))
    is_heading = is_ids
    if has_texts:
        is_heading = is_ids | (table.columns[0].codes == table.columns[0].codes[0])
    records = [
        index
        for index, own in enumerate(zip(header, texts, ids, strict=True))
        if _NO_QUESTION.search(own[0]) or _NO_QUESTION.search(own[2].rstrip('"}'))
    ]
    context.account.columns |= {header[index]: "timing or display order" for index in records}
    return replace(table, header=header).without(records).keep(~is_heading)


def _is_not_real(status: str) -> bool:
    return bool(int(status) & _NOT_REAL_BITS if status.isdecimal() else _NOT_REAL.search(status))


def tidy(table: Table, context: Context) -> Table:
    """Keep the people who finished. A column that `where` names is left to it."""
    account = context.account
    selected = context.selecting
    for key in ("status", "distributionchannel"):
        index = None if key in selected else table.find([key])
        if index is None:
            continue
        unwanted = table.columns[index].test(_is_not_real)
        table = account.drop_people(table, unwanted, "preview, test or spam")
        kinds = table.columns[index].values
        is_known = all(own.isdecimal() or _REAL.search(own) for own in kinds)
        if key == "status" and len(kinds) > 1 and not is_known:
            raise _unknown(table, index)
        context.used.add(key)
    index = None if "finished" in selected else table.find(["finished"])
    if index is None:
        return table
    context.used.add("finished")
    finished = table.columns[index].map(str.lower)
    unwanted = finished.test(_FALSE.split().__contains__)
    if not set(finished.values) <= {"", *_TRUE.split(), *_FALSE.split()}:
        progress = table.find(["progress"])
        if progress is None and len(finished.values) > 1:
            raise _unknown(table, index)
        unwanted = (
            np.zeros_like(unwanted)
            if progress is None
            else ~table.columns[progress].test("100".__eq__)
        )
    return account.drop_people(table, unwanted, "unfinished")


def _unknown(table: Table, index: int) -> InputError:
    name = table.header[index]
    return InputError(
        f"{table.source}: column {name!r} is in a language that propter does not know. Export "
        f"numeric values, or say which rows to keep with `where={name}=VALUE`."
    )
