"""Dropping the people who failed a check that the user names."""

from collections import Counter

import numpy as np

from propter._io.tables.column import Column, Flags, combinations
from propter._io.tables.table import Table
from propter._support.arguments import as_pairs
from propter._support.errors import InputError
from propter.studies.responses.context import Context
from propter.studies.responses.data import Indices


def attentive(
    table: Table, context: Context, scenes: list[str], unit: Indices, cell: Indices, is_kept: Flags
) -> Flags:
    """Which rows are left without the checks, and without those who failed or missed one."""
    if context.keeps_the_inattentive:
        return is_kept
    checks = as_pairs("`attention_check=`", context.options.attention_check)
    if not checks:
        return is_kept
    people = table.marks.get("person")
    if not (context.words and people and all(people.values)):
        raise InputError(
            "`attention_check=` needs chosen words, and to know whose each one is. "
            "Add a participant column, or give one file for each person."
        )
    try:
        right = {
            context.scenes.require(scene): context.words.names.index(context.words.require(word))
            for scene, word in checks.items()
        }
    except InputError as error:
        raise InputError(f"`attention_check=`: {error}") from None
    wanted = np.array([right.get(scene, -1) for scene in scenes])[unit]
    is_check = (wanted >= 0) & is_kept
    count = len(people.values)
    failed = np.bincount(people.codes[is_check & (cell != wanted)], minlength=count) > 0
    scene_numbers = Column.of(scenes).codes[unit]
    taken = combinations(people.codes[is_check], scene_numbers[is_check])[0]
    absent = ~failed & (np.bincount(people.codes[is_check][taken], minlength=count) < len(right))
    is_out = (failed | absent)[people.codes] & is_kept
    account = context.account
    account.people += Counter(
        {
            "failed an attention check": int(failed.sum()),
            "missed an attention check": int(absent.sum()),
        }
    )
    account.rows += Counter(
        {
            "from dropped people": int(is_out.sum()),
            "attention checks": int((is_check & ~is_out).sum()),
        }
    )
    return np.asarray(is_kept & ~is_out & ~is_check)
