"""Beller, Bennett and Gerstenberg (2020), and its journal version, from the raw scenes."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from propter._io.files import Location
from propter._support.workers import Workers
from propter.causation.sources import load_worlds
from propter.core.world import World
from propter.explanation.aspects import aspects
from propter.language.lexicon_files import load_lexicon
from propter.language.rsa import reason
from propter.studies.compare import Comparison, compare
from propter.studies.fit import fit
from propter.studies.replications.downloads import Published
from propter.studies.replications.report import Figure, Replication

_2020 = ("cicl-stanford/causal_language_public", "d9d0a179bbe5f31f9488a9d93edb7d70a94288a1")
_JOURNAL = ("cicl-stanford/causal_language", "b5060c7070f0a7f4160cb860fd14e969bca7ff4b")
SCENES = Published(
    *_2020,
    "code/python/trialinfo/experiment_trials.json",
    "8654b99d16471ffc10ac735b5df350df1af74ea63bc10df0a8b90f57b40ce52e",
)
RESPONSES = Published(
    *_2020,
    "code/R/aspect_matched_data/noise_0.9.csv",
    "37350d84f45a07d6c0e47adeaf7af4de2998f0c7db6b27dd33bb14e2f48283a1",
)
SPLITS = Published(
    *_2020,
    "code/python/useful_csvs/crossv_splits.csv",
    "0bb04b0a4da32789fcaa78191f5e2292010ba1a6a77c28c96673679dab9ba41f",
)
LISTENERS = Published(
    *_JOURNAL,
    "data/experiment3/participant_means.csv",
    "2f4f07c1e506bff51be0d12ec397f852ef6caae193dfe2a8569486c21fdf907b",
)

_SAMPLES = 5000
_SCORES = ("r", "rmse", "held_out_r", "held_out_rmse")
# Computed from the authors' published predictions, which have more digits than their text.
_PUBLISHED_SCORES = {
    "paper": (0.930, 0.106, 0.905, 0.122),
    "no-pragmatics": (0.825, 0.150, 0.821, 0.152),
    "ordinal": (0.692, 0.191, 0.587, 0.222),
    "enabled-excludes-how": (0.867, 0.160, 0.845, 0.170),
    "journal": (0.904, 0.113, 0.875, 0.129),
}
_PUBLISHED_PARAMETERS = {"noise": 0.9, "rho": 0.5, "sigma": 0.4, "lambda": 1.5}
_PUBLISHED_LISTENERS = {"journal": (0.893, 0.098), "paper": (None, None), "default": (None, None)}
_TABLE_1_TRIALS = (12, 18, 2, 22)
_TABLE_1_SPEAKER = ((0.5, 0, 0, 0), (0.25, 1, 0, 0), (0.25, 0, 0.53, 0), (0, 0, 0.47, 1))
_NOTES = (
    "Held out: medians over the authors' 100 half splits, with everything fitted on the training "
    "half. Other scores are in sample.",
    "The authors chose the ordinal regression's noise on the test half, so their held-out figure "
    "is higher.",
    "The default speaker's meanings were chosen on these data; the manual gives the nested score.",
)


def _table_1(worlds: list[World], seed: int) -> Iterator[Figure]:
    clips = aspects([worlds[trial] for trial in _TABLE_1_TRIALS], candidate="A", seed=seed)
    lexicon = load_lexicon("paper")
    values = {
        name: np.array([[clip.values[name]] for clip in clips]).round() for name in lexicon.aspects
    }
    meanings = np.hstack(lexicon.meanings(values, {"rho": 0.2}))
    said = reason(meanings, 1.0, depth=1).speakers[0].T
    for word, printed, computed in zip(lexicon.words, _TABLE_1_SPEAKER, said, strict=True):
        cells = (" ".join(f"{value:.2f}" for value in row) for row in (printed, computed))
        yield Figure("Table 1d, clips 1-4", word, *cells)


def _speakers(comparison: Comparison) -> Iterator[Figure]:
    fitted = comparison.models["paper"].parameters
    for name, value in _PUBLISHED_PARAMETERS.items():
        yield Figure("Full model's parameters", name, value, fitted[name])
    for column, score in enumerate(_SCORES):
        for row in comparison.rows():
            published = _PUBLISHED_SCORES.get(row["model"], (None,) * len(_SCORES))[column]
            yield Figure(
                f"Speakers: {score.replace('_', ' ')}", row["model"], published, row[score]
            )


def _listeners(worlds: list[World], ratings: Path, seed: int, workers: Workers) -> Iterator[Figure]:
    for name, (r, rmse) in _PUBLISHED_LISTENERS.items():
        fitted = fit(
            worlds, ratings, speaker=name, bootstrap=0, samples=_SAMPLES, seed=seed, workers=workers
        )
        yield Figure("Listeners, 36 pairs", f"{name}: r", r, fitted.r)
        yield Figure("Listeners, 36 pairs", f"{name}: rmse", rmse, fitted.rmse)


def replicate(data: Location | None, seed: int, workers: Workers) -> Replication:
    scenes, responses, splits = (each.locate(data) for each in (SCENES, RESPONSES, SPLITS))
    worlds = load_worlds(scenes)
    comparison = compare(
        worlds,
        responses,
        context="study",
        splits=splits,
        samples=_SAMPLES,
        seed=seed,
        workers=workers,
    )
    figures = [*_table_1(worlds, seed), *_speakers(comparison)]
    notes = list(_NOTES)
    ratings = LISTENERS.fetch() if data is None else LISTENERS.find(data)
    if ratings:
        figures += _listeners(worlds, ratings, seed, workers)
    else:
        notes.append(f"The listener task is left out, since {data} holds no {LISTENERS.name}.")
    title = "Beller, Bennett and Gerstenberg (2020), The language of causation"
    return Replication(title, tuple(figures), tuple(notes))
