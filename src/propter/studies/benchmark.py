"""`benchmark`: every measure and speaker against every study."""

import inspect
import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from propter._io.files import Location
from propter._support import progress
from propter._support.arguments import as_list, checked
from propter._support.errors import InputError
from propter._support.workers import Workers, local_processes, run_jobs
from propter.causation.pertinence.scoring import MEASURES
from propter.causation.rank import chosen_measures
from propter.explanation.speakers import ready_speaker, speaker_for
from propter.language.speaker import Speaker
from propter.studies.benchmarking.listings import Listing, listings
from propter.studies.benchmarking.predictions import (
    Scored,
    Setting,
    score_measures,
    score_theory,
    settings_of,
)
from propter.studies.benchmarking.result import Benchmark, Standing, WordScore
from propter.studies.benchmarking.sets import read_set
from propter.studies.benchmarking.words import (
    Agreement,
    has_words,
    score_speakers,
    speaker_settings,
)

SPEAKERS = (
    "default",
    "paper",
    "journal",
    "enabled-excludes-how",
    "no-pragmatics",
    "force-dynamics",
)
_MOST_SETTINGS = 10_000


class _Job(NamedTuple):
    listing: Listing
    design_keys: bool
    measures: Sequence[str]
    speakers: Sequence[Speaker]


class _SetScores(NamedTuple):
    measures: dict[str, Scored] | None
    speakers: list[Agreement]
    reading: str


@checked
def benchmark(
    *,
    study: Location | Sequence[Location] = (),
    bundled: bool = True,
    measure: str | Iterable[str] = "all",
    speaker: Sequence[Location | Speaker] = SPEAKERS,
    theory: Callable[..., Any] | Sequence[Callable[..., Any]] = (),
    grid: Mapping[str, Any] | None = None,
    design_keys: bool = True,
    workers: Workers = None,
) -> Benchmark:
    """Score measures of pertinence, speakers and your own theories against people's judgments.

    Parameters
    ----------
    study
        Folders of your own, each with `models.yaml` and `ratings.csv`.
    bundled
        Also use the studies that come with propter.
    measure, speaker
        Which to score; all by default.
    theory
        Functions that take a `Model` and return a score for each variable, by name.
    grid
        The values to try for theories' keyword parameters. Each source is scored with those that
        do best on the others.
    design_keys
        Whether to heed the models' `goal`, `time` and `should`.
    workers
        As for `explain`.

    Returns
    -------
    Benchmark

    Examples
    --------
    >>> round(benchmark(measure="effect-size", speaker=[])["effect-size"].sources["morris"], 2)
    0.67
    """
    folders = [study] if isinstance(study, str | PathLike) else study
    found = listings(folders, bundled)
    if not found:
        raise InputError("There is no study to score. Name a folder with `study=`.")
    theories = _theories(theory if isinstance(theory, Sequence) else [theory], grid or {})
    measures = chosen_measures(measure) if as_list(measure) else ()
    speakers = [speaker_for([], ready_speaker(each)) for each in speaker]
    # The largest first, so that the workers end together.
    jobs = [
        _Job(each, design_keys, measures, speakers)
        for each in sorted(found, key=_size, reverse=True)
    ]
    done = run_jobs(_score_set, jobs, workers, "Scoring studies", len(jobs), local_processes)
    results = dict(zip((job.listing.name for job in jobs), done, strict=True))
    rated = [each for each in found if results[each.name].measures is not None]

    standings = [
        _standing(
            name,
            rated,
            [(results[own.name].measures or {})[name] for own in rated],
            settings_of(name),
        )
        for name in measures
    ]
    with progress.task("Scoring theories", len(theories) * len(rated)) as task:
        sets = [read_set(each, design_keys) for each in rated] if theories else []
        for name, function, settings in theories:
            scored = []
            for judgments in sets:
                scored.append(score_theory(judgments, name, function, settings))
                task.done += 1
            standings.append(_standing(name, rated, scored, settings))
    standings.sort(key=lambda each: -each.mean)

    words: list[WordScore] = []
    parameters: Setting = {}
    for place, voice in enumerate(speakers):
        agreements = {
            each.name: results[each.name].speakers[place]
            for each in found
            if results[each.name].speakers
        }
        scores, best = _word_scores(voice, agreements)
        words += scores
        parameters |= best
    return Benchmark(
        tuple(standings),
        _given("published fits", rated, [each.published for each in rated]),
        _given("ceiling", rated, [each.ceiling for each in rated]),
        tuple(words),
        {each.name: each.source for each in found},
        parameters,
        {each.name: results[each.name].reading for each in found if not each.is_bundled},
    )


def _size(listing: Listing) -> int:
    return sum(path.stat().st_size for path in listing.folder.glob("models.*"))


def _score_set(job: _Job) -> _SetScores:
    judgments = read_set(job.listing, job.design_keys)
    return _SetScores(
        None if judgments.kind == "words" else score_measures(judgments, job.measures),
        score_speakers(judgments, job.speakers) if has_words(judgments) else [],
        f"{len(judgments.items):,} rows of {', '.join(judgments.people)}, as kind {judgments.kind}",
    )


def _theories(
    functions: Iterable[Callable[..., Any]], grid: Mapping[str, Any]
) -> list[tuple[str, Callable[..., Any], list[Setting]]]:
    """Each with its name, and every setting of the grid's parameters that it takes."""
    theories: list[tuple[str, Callable[..., Any], list[Setting]]] = []
    used = set[str]()
    taken = {*MEASURES, "published fits", "ceiling"}
    for function in functions:
        names = [name for name in grid if name in inspect.signature(function).parameters]
        values = [_values(grid[name]) for name in names]
        if not 0 < math.prod(map(len, values)) <= _MOST_SETTINGS:
            raise InputError(f"`grid=` should give from 1 to {_MOST_SETTINGS:,} settings in all.")
        points = itertools.product(*values) if names else ()
        settings = [dict(zip(names, point, strict=True)) for point in points]
        title = getattr(function, "__name__", "theory")
        if title in taken:
            title = f"{title} (theory {len(theories) + 1})"
        taken.add(title)
        theories.append((title, function, settings))
        used.update(names)
    for name in grid.keys() - used:
        raise InputError(f"`grid=` names {name!r}, which no theory takes. Add it, or remove it.")
    return theories


def _values(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _by_source(sets: Sequence[Listing], values: Sequence[Any]) -> dict[str, Any]:
    grouped: dict[str, list[Any]] = {}
    for each, value in zip(sets, values, strict=True):
        grouped.setdefault(each.source, []).append(value)
    return {source: np.mean(own, axis=0) for source, own in grouped.items()}


def _given(name: str, sets: Sequence[Listing], values: Sequence[float]) -> Standing:
    by_set = {each.name: value for each, value in zip(sets, values, strict=True)}
    return Standing(
        name, by_set, {source: float(r) for source, r in _by_source(sets, values).items()}
    )


def _standing(
    name: str, sets: Sequence[Listing], scored: Sequence[Scored], settings: Sequence[Setting]
) -> Standing:
    plain = _given(name, sets, [each.r for each in scored])
    if not settings or not sets:  # nothing is fitted, so every source is unseen
        return Standing(name, plain.sets, plain.sources, plain.sources)
    by_source = _by_source(sets, [each.by_setting for each in scored])
    total = np.sum(list(by_source.values()), axis=0)
    held_out = {source: float(own[np.argmax(total - own)]) for source, own in by_source.items()}
    best = int(np.argmax(total))
    if name not in MEASURES:  # a theory is shown at its best setting
        plain = _given(name, sets, [float(each.by_setting[best]) for each in scored])
    held_out = held_out if len(by_source) > 1 else {}
    return Standing(name, plain.sets, plain.sources, held_out, len(settings), settings[best])


def _word_scores(
    speaker: Speaker, agreements: Mapping[str, Agreement]
) -> tuple[list[WordScore], Setting]:
    errors = {name: own.errors for name, own in agreements.items() if own.errors.size}
    total = np.sum(list(errors.values()), axis=0)
    scores = []
    for name, own in agreements.items():
        is_fitted = name in errors and len(errors) > 1
        held_out = int(own.by_setting[np.argmin(total - errors[name])]) if is_fitted else None
        scores.append(WordScore(speaker.name, name, own.items, own.agreed, held_out))
    return scores, speaker_settings(speaker)[int(np.argmin(total))] if errors else {}
