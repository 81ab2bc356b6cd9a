"""Cross-validation splits. Units of one group, such as a scene, never part."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from propter._io.tables.reading import TableSource, read_table
from propter._support.errors import InputError, quoted, require_between
from propter.studies.responses.columns import ROLES
from propter.studies.responses.data import Indices
from propter.studies.responses.matching import Names

HALVES = 100
_FOLDS_IN_ALL = 100
_GROUP_COLUMNS = ("pair", *ROLES["scene"])
_ROLES = {"train": 0, "training": 0, "test": 1, "testing": 1}


class Splits(NamedTuple):
    """`train` and `test` are split x unit. The test sets of one `round` are scored together."""

    train: NDArray[np.bool_]
    test: NDArray[np.bool_]
    round: Indices
    description: str


def group_numbers(groups: Sequence[str]) -> tuple[list[str], Indices]:
    number = {name: index for index, name in enumerate(dict.fromkeys(groups))}
    return list(number), np.array([number[group] for group in groups])


def random_splits(groups: Sequence[str], folds: int | None, seed: int) -> Splits | None:
    """Half splits, or repeated k-fold. None where there are too few groups to split."""
    names, group = group_numbers(groups)
    rng = np.random.default_rng(abs(seed))
    count = len(names)
    if folds is None:
        test = np.array([rng.permutation(count)[group] < count // 2 for _ in range(HALVES)])
        halves = Splits(~test, test, np.arange(HALVES), f"{HALVES} random half splits")
        return halves if count >= 4 else None
    require_between("`folds=`", folds, 2, count)
    rounds = 1 if folds == count else max(1, _FOLDS_IN_ALL // folds)
    assigned = [rng.permutation(count)[group] % folds for _ in range(rounds)]
    test = np.array([unit_folds == fold for unit_folds in assigned for fold in range(folds)])
    description = f"{rounds} round(s) of {folds}-fold cross-validation"
    return Splits(~test, test, np.arange(rounds).repeat(folds), description)


def read_splits(source: TableSource, groups: Sequence[str], known: Sequence[str]) -> Splits:
    """Read rows of split, scene and role, or rows of train and test lists.

    `known` names further scenes that a file may list although nobody rated them.
    """
    table = read_table(source, {"split", "role", "train", "test", *_GROUP_COLUMNS})
    entries: list[tuple[int, str, str, str]] = []
    if table.find(["role", "set"]) is None and table.find(["train"]) is not None:
        for role in ("train", "test"):
            for row, cell in enumerate(table.column(table.require([role]))):
                listed = re.findall(r"[^\s,;\[\]]+", cell)
                entries += [(row, str(row), name, role) for name in listed]
    else:
        columns = (table.require(names) for names in (["split"], _GROUP_COLUMNS, ["role", "set"]))
        cells = zip(*map(table.column, columns), strict=True)
        entries = [(row, split, name, role) for row, (split, name, role) in enumerate(cells)]

    names, group = group_numbers(groups)
    finder = Names("scene or pair", dict.fromkeys([*names, *known]))
    position = {name: index for index, name in enumerate(names)}
    split_names = dict.fromkeys(split for _, split, _, _ in entries)
    splits = {split: index for index, split in enumerate(split_names)}
    member = np.zeros((2, len(splits), len(names)), bool)
    problems = []
    for row, split, cell, role in entries:
        try:
            if role.lower() not in _ROLES:
                raise InputError(f"the role is {quoted(role)}. It should be train or test.")
            name = finder.require(cell)
            if name in position:
                member[_ROLES[role.lower()], splits[split], position[name]] = True
                if member[:, splits[split], position[name]].all():
                    raise InputError(f"{name} is in both halves of split {split}. Keep it in one.")
        except InputError as error:
            problems.append(f"{table.place(row)}: {error}")
    if not problems and not (splits and member.any(axis=2).all()):
        problems.append(f"{table.source}: every split needs rated scenes to train and test on.")
    if problems:
        raise InputError(*problems)
    train, test = member[:, :, group]
    return Splits(train, test, np.arange(len(splits)), f"the {len(splits)} given splits")


def chosen_splits(
    groups: Sequence[str],
    known: Sequence[str],
    source: TableSource | None,
    folds: int | None,
    seed: int,
) -> Splits | None:
    if source is not None and folds is not None:
        raise InputError("`splits=` and `folds=` each set the splits. Give only one.")
    if source is None:
        return random_splits(groups, folds, seed)
    return read_splits(source, groups, known)
