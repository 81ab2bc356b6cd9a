"""`design`: search for scenes that meet a wish."""

import hashlib
import itertools
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic
from typing import Any

from propter._io.documents.tree import write_yaml
from propter._io.files import Location
from propter._io.results import ResultList, Row, format_rows
from propter._support import defaults, progress
from propter._support.arguments import checked
from propter._support.errors import InputError, choose, require_between
from propter._support.workers import Workers, jobs_in_flight, local_processes, run_jobs
from propter.core.aspects import ASPECTS, CORE
from propter.core.measuring import MOST_NOISE, require_candidates
from propter.explanation.speakers import ready_speaker
from propter.language.speaker import Speaker
from propter.physics.lab import to_trial
from propter.physics.materials import without_materials
from propter.physics.reading import SceneSource, load_scenes
from propter.physics.scene import Scene
from propter.physics.world import worlds_of
from propter.stimuli.search import Judged, Search, SearchSpec, change_from, judge, search
from propter.stimuli.staging import mean_speed
from propter.stimuli.watchable import SPEEDS, has_plain_speeds, is_watchable
from propter.stimuli.wishes import Wish

_SEARCHES_TO_COMPARE = 12  # before settling for the best so far, or for simultaneous events
_LETTERS = "bcdfghjkmnpqrstvwxz"  # which spell no word
_DISTINCT = 120.0
_DISTINCT_FROM_ONE_START = 10.0


@dataclass(frozen=True)
class Designs(ResultList[Scene]):
    """The scenes found. `-o` and `write` save them as YAML, or as JSON in the lab's format.

    `measures` has a row for each. If there are too few, `nearest` is the best that fell short.
    """

    formats = defaults.DESIGN_FORMATS

    wanted: int
    measures: tuple[Row, ...]
    nearest: Scene | None
    nearest_measures: Row
    unmet: tuple[str, ...]
    earlier: tuple[Scene, ...] = ()

    @property
    def complete(self) -> bool:
        return len(self) >= self.wanted

    def rows(self) -> list[Row]:
        return list(self.measures)

    def document(self) -> Any:
        scenes = [
            row | {"definition": _keys(scene)}
            for row, scene in zip(self.measures, self, strict=True)
        ]
        miss = None
        if self.nearest:
            miss = self.nearest_measures | {"unmet": self.unmet, "definition": _keys(self.nearest)}
        return {"complete": self.complete, "scenes": scenes, "nearest_miss": miss}

    def _write(self, path: Path, extension: str) -> None:
        scenes = [*self.earlier, *self]
        if extension == ".json":
            names = (str(scene.name) for scene in self.earlier)
            free = itertools.count(
                1 + max((int(own) for own in names if own.isdecimal()), default=-1)
            )
            numbers = [
                int(own) if own.isdecimal() else next(free) for own in (str(s.name) for s in scenes)
            ]
            trials = list(map(to_trial, scenes, numbers))
            path.write_text(json.dumps(trials, indent=2) + "\n", encoding="utf-8")
        else:
            write_yaml(list(map(_keys, scenes)), path)

    def __str__(self) -> str:
        lines = [format_rows(self.rows())] if self.items else []
        if not self.complete:
            lines.append(
                f"Found {len(self)} of {self.wanted} scenes in time. Wish less, or raise --budget."
            )
        if self.nearest:
            why = f"fails {', '.join(self.unmet)}" if self.unmet else "does not hold up when nudged"
            lines += [f"The nearest miss {why}:", format_rows([self.nearest_measures])]
            lines.append(json.dumps(_keys(self.nearest)))
        return "\n".join(lines)


def _keys(scene: Scene) -> dict[str, Any]:
    stated = without_materials(scene.model_dump(mode="json", exclude_defaults=True))
    return {"version": 1, "arena": scene.arena} | stated


def _search_spec(
    want: str,
    candidate: str,
    speaker: Location | Speaker,
    disagree: Sequence[Location | Speaker],
    noise: float | None,
    arena: str,
    start: Scene | None,
) -> SearchSpec:
    if not (want or disagree):
        raise InputError(
            'Say what to look for, as in `want="whether<0.1,how>0.9"` or `want=preemption`.'
        )
    rivals = tuple(map(ready_speaker, disagree))
    if rivals and (len(rivals) != 2 or rivals[0].words != rivals[1].words):
        raise InputError("`disagree=`: name two speakers that have the same words.")
    voice = ready_speaker(speaker)
    arena = start.arena if start else choose("arena", arena, ("door", "plain", "table"))
    is_tower = arena == "table"
    wish = Wish.of(
        want, candidate, [*ASPECTS, *voice.words], "not happened" if is_tower else "happened"
    )
    cast = {candidate, *(whose for whose, _ in wish.names.values())}
    watchable = True
    if start:
        world, *others = worlds_of(start)
        if others:
            raise InputError(f"`start=` has {len(others) + 1} targets. Keep one.")
        require_candidates([world], cast, "`want=`")
        watchable = has_plain_speeds(start) and is_watchable(world)
    else:
        strangers = cast - ({"A", "D"} if is_tower else {"A", "D", "box"})
        if strangers:
            raise InputError(
                f"`want=`: new scenes hold A, D and perhaps a box, but no {min(strangers)}. "
                "Use those, or `start=`."
            )
    asked = [what for _, what in wish.names.values()]
    shown = ("whether", "how") if is_tower else CORE  # a tower's alternatives take long to find
    aspects = tuple(dict.fromkeys([*shown, *(name for name in asked if name in ASPECTS)]))
    speaking = voice if set(asked) - set(ASPECTS) else None
    noises = () if noise is None else (noise,)
    return SearchSpec(wish, candidate, aspects, speaking, rivals, noises, arena, start, watchable)


def _best_distinct(
    spec: SearchSpec, found: list[Judged], count: int, earlier: Sequence[Scene]
) -> list[Judged]:
    start = spec.start
    least = _DISTINCT_FROM_ONE_START if start else _DISTINCT
    chosen = list[Judged]()

    def order(each: Judged) -> tuple[float, ...]:
        change = change_from(start, each.scene) if start else 0
        return -round(each.disagreement, 2), each.is_simultaneous, change

    def apart(one: Scene, other: Scene) -> float:
        return change_from(one, other) if list(one.bodies) == list(other.bodies) else math.inf

    for each in sorted(found, key=order):
        others = (*earlier, *(other.scene for other in chosen))
        if len(chosen) < count and all(apart(each.scene, other) >= least for other in others):
            chosen.append(each)
    return chosen


def _name_for(spec: SearchSpec, scene: Scene) -> str:
    """From what it holds, so that the scenes of several runs can share a file."""
    digest = hashlib.sha256(json.dumps(_keys(scene)).encode()).digest()
    letters = "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:6])
    return f"{(*spec.wish.structures, 'design')[0]}-{letters}"


def _row(spec: SearchSpec, judged: Judged, name: str) -> Row:
    row: Row = {"scene": name, "bodies": " ".join(judged.scene.bodies)}
    row |= {
        aspect: judged.values[spec.candidate][aspect] for aspect in CORE if aspect in spec.aspects
    }
    row |= {key: judged.values[whose][what] for key, (whose, what) in spec.wish.names.items()}
    if mean_speed(judged.scene):
        row["speed"] = round(mean_speed(judged.scene))
    if spec.rivals:
        row["disagreement"] = judged.disagreement
    if spec.start:
        row["change"] = change_from(spec.start, judged.scene)
    return row


@checked
def design(
    want: str = "",
    *,
    count: int = defaults.DESIGNS,
    candidate: str = "A",
    arena: str = "door",
    start: SceneSource | None = None,
    scene: str | None = None,
    disagree: Sequence[Location | Speaker] = (),
    speaker: Location | Speaker = defaults.SPEAKER,
    speed: float | None = None,
    beside: SceneSource | None = None,
    noise: float | None = None,
    budget: float = defaults.DESIGN_SECONDS,
    seed: int = 0,
    workers: Workers = None,
) -> Designs:
    """Find scenes that differ, can be followed by eye, and keep their structure when nudged.

    Parameters
    ----------
    want : str
        Conditions between commas, as in "whether<0.1, how>0.9", or a structure such as
        "preemption". The target must go through, or stay on the table, unless a condition
        mentions `happened`.
    count : int
        How many scenes to find.
    candidate : str
        Who the wish is about. In a condition, `D.how` is another candidate's aspect.
    arena : {"door", "plain", "table"}
        The arena of new scenes. With `start`, that scene's arena stays.
    start : path, name or Scene, optional
        Make minimal pairs: each is this scene with one body changed, the smallest change first.
    scene : str, optional
        Which scene of `start`, if that holds several.
    disagree : two names, paths or Speakers
        Find the scenes on which these speakers' word choices differ most. `want` may then be empty.
    speaker : name, path or Speaker
        Whose probabilities the words in `want` stand for.
    speed : float, optional
        The mean speed of each scene's moving bodies, in px/s. Noise grows with time, so give every
        condition of a study the same.
    beside : path, name or scenes, optional
        Earlier scenes. The new ones differ from them too, and are written after them.
    noise : float
        The level at which aspects are judged, as for `aspects`.
    budget : float
        Seconds to search for. One short search always finishes, however small this is.
    seed : int
        A seed gives the same scenes whenever the budget suffices.
    workers : int, str or Executor, optional
        A number of local workers, a Dask scheduler's address or an executor. Every core by default.

    Returns
    -------
    Designs
        A sequence of scenes, with a row of measures for each. `complete` is False if time ran
        out first. If none was found, `nearest` is the best that fell short.

    Examples
    --------
    >>> len(design("launch", count=1))
    1
    """
    deadline = monotonic() + budget
    require_between("`count=`", count, 1, 10_000)
    require_between("`budget=`", budget, 0, 10**6)
    require_between("`noise=`", noise or 0, 0, MOST_NOISE)
    starts = [] if start is None else load_scenes(start, scene)
    if len(starts) > 1:
        raise InputError(f"`start=` holds {len(starts)} scenes. Pick one with `scene=`.")
    spec = _search_spec(want, candidate, speaker, disagree, noise, arena, next(iter(starts), None))
    if speed is not None:
        require_between("`speed=`", speed, *SPEEDS)
        if starts or spec.arena == "table":
            raise InputError("`speed=` is for new scenes of billiards. Leave it out.")
        spec = replace(spec, speed=speed)
    earlier = tuple(() if beside is None else load_scenes(beside))

    jobs = (Search(spec, f"{seed}/{number}") for number in itertools.count())
    results = run_jobs(
        search, jobs, workers, None, local=local_processes, in_flight=jobs_in_flight(workers)
    )
    found = list[Judged]()
    nearest: Judged | None = None
    chosen = list[Judged]()
    with progress.task("Searching for scenes", count) as task:
        began = monotonic()
        for searches, finds in enumerate(results, 1):
            found += finds.confirmed
            if finds.nearest and (nearest is None or finds.nearest.loss < nearest.loss):
                nearest = finds.nearest
            apart = [each for each in found if not each.is_simultaneous]
            has_compared = searches >= _SEARCHES_TO_COMPARE
            chosen = _best_distinct(
                spec, found if has_compared and not apart else apart, count, earlier
            )
            task.done = len(chosen)
            is_enough = len(chosen) == count and (has_compared or not (spec.start or spec.rivals))
            seconds_a_search = (monotonic() - began) / searches
            if is_enough or monotonic() + 2 * seconds_a_search > deadline:
                break
        results.close()
    if len(chosen) < count:
        chosen = _best_distinct(spec, found, count, earlier)

    purpose = want or "speakers disagree"
    scenes = tuple(
        Scene.model_validate(
            _keys(each.scene) | {"name": _name_for(spec, each.scene), "description": purpose}
        )
        for each in chosen
    )
    rows = tuple(
        _row(spec, judged, str(named.name)) for judged, named in zip(chosen, scenes, strict=True)
    )
    miss = judge(spec, nearest.scene, defaults.SAMPLES, seed) if nearest and not chosen else None
    if miss is None:
        return Designs(scenes, count, rows, None, {}, (), earlier)
    unmet = tuple(text for text, margin in spec.wish.margins(miss.values).items() if margin <= 0)
    return Designs(scenes, count, rows, miss.scene, _row(spec, miss, "nearest"), unmet)
