"""`experiment`: a static jsPsych study, from scenes."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

from jinja2 import Environment, FileSystemLoader

from propter._io.files import Location, replacing
from propter._io.results import Result, Row
from propter._io.tables.reading import TableSource
from propter._support import defaults, progress
from propter._support.arguments import Pairs, as_list, checked
from propter._support.errors import InputError, choose, require_between
from propter.experiments import hosting, trials
from propter.experiments.trials import Asked, Trial
from propter.language.english.mentions import thing_name
from propter.language.speaker import Speaker, load_speaker
from propter.physics.reading import SceneSource, load_scenes
from propter.physics.scene import Scene
from propter.physics.trimming import dressed
from propter.physics.world import worlds_of
from propter.studies.respond import asked_about
from propter.studies.responses.data import TASKS
from propter.studies.responses.matching import code_of

_TEMPLATES = Path(__file__).with_name("templates")
_SHARED = Path(__file__).parents[1] / "views" / "report" / "page" / "stage.js"
_VERSIONS_OF_A_LIST = 4  # two mirrorings, by two colourings
_SECONDS_TO_ANSWER = 6
_SECONDS_TO_READ = 120
_MOST_TRIALS = 5000


@dataclass(frozen=True)
class Experiment(Result):
    """`conditions` is the number to give DataPipe. As a table, each scene's code and list."""

    folder: Path
    task: str
    lists: int
    conditions: int
    trials: int
    minutes: int
    destination: str
    codes: tuple[Row, ...]

    def rows(self) -> list[Row]:
        return list(self.codes)

    def document(self) -> Any:
        return vars(self) | {"folder": str(self.folder)}

    def __str__(self) -> str:
        going = {
            "download": "Each session's data download as a file.",
            "datapipe": (
                f"In DataPipe, turn on data collection, and set {self.conditions} conditions."
            ),
            "jatos": (
                "Copy the folder to JATOS as a study's assets, with index.html as its component."
            ),
        }
        return (
            f"Wrote {self.folder / 'index.html'}: {self.trials} trials a person, "
            f"about {self.minutes} "
            f"minutes.\nEdit its consent, instructions and debrief. {going[self.destination]}"
        )


def _asked(scenes: Sequence[Scene], candidates: Sequence[str]) -> list[Asked]:
    names: Sequence[str | None] = [*candidates] or [None]
    worlds = {world.title: world for scene in scenes for world in worlds_of(scene)}
    units = (own for name in names for own in asked_about(list(worlds.values()), name))
    return [Asked(worlds[unit.scene], unit.candidate) for unit in units]


def _for_practice(scenes: Sequence[Scene], candidates: Sequence[str]) -> list[Asked]:
    found = []
    for number, scene in enumerate(scenes):
        world = worlds_of(scene.model_copy(update={"name": f"practice {number}"}))[0]
        wanted = (
            name for name in (*candidates, "A", *world.candidates) if name in world.candidates
        )
        found += [Asked(world, name) for name in list(wanted)[:1]]
    if not found:
        raise InputError("`practice=`: these scenes have no candidate to ask about.")
    return found


def _names_in(asked: Sequence[Asked]) -> dict[str, list[str]]:
    """Those that the instructions give, and that the comprehension check asks for."""
    causes = {thing_name(own.world.describe_candidate(own.candidate)): None for own in asked}
    targets = {thing_name(own.world.describe_outcome().about): None for own in asked}
    return {"causes": list(causes), "targets": list(targets)}


@checked
def experiment(
    scenes: SceneSource,
    output: Location,
    *,
    task: str = "choices",
    speaker: Location | Speaker = defaults.SPEAKER,
    candidate: str | Iterable[str] = (),
    question: str | None = None,
    pairs: TableSource | None = None,
    practice: SceneSource | None = None,
    checks: int = 2,
    lists: int = 1,
    mirror: bool = True,
    colour: Pairs = (),
    name: Pairs = (),
    datapipe: str | None = None,
    server: str = defaults.DATAPIPE,
    jatos: bool = False,
    completion: str | None = None,
    jspsych: Location | None = None,
    scene: str | Iterable[str] | None = None,
    seed: int = 0,
    force: bool = False,
) -> Experiment:
    """Write a study as a folder of static files, whose data `fit` reads with no options.

    Parameters
    ----------
    scenes, scene
        As for `load_scenes`.
    output, force
        The folder; and whether to write over an earlier study in it.
    task
        "choices" of a sentence, "listener" pairs, or "ratings".
    speaker
        Whose words and sentences are offered.
    candidate
        Who is asked about: A, or the only one, by default. Each of several gets its own trials.
    question
        In place of the usual one. It may hold a sentence's slots, such as {cause} and {outcome}.
    pairs
        For the listener task, a table of word, scene_a and scene_b. By default they are chosen.
    practice
        Scenes to practise on. By default, bundled ones.
    checks
        How many attention checks.
    lists
        Deal the trials into so many lists, of which a person gets one.
    mirror
        Show half of the clips mirrored. It is off where a sentence says left or right.
    colour, name
        By part, its colour and its name. Bodies with no colour swap theirs between people.
    datapipe, server, jatos
        Where the data go: DataPipe, by the experiment's ID and the server's address; or JATOS. With
        neither, they download.
    completion
        Prolific's completion code, or any link to end on.
    jspsych
        A folder with jsPsych 8 to copy, so that the study runs offline.
    seed
        For the lists and the pairs.

    Returns
    -------
    Experiment

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     study = experiment("launch", f"{folder}/study")
    ...     Path(folder, "study", "index.html").exists()
    True
    """
    task = choose("task", task, TASKS)
    require_between("`checks=`", checks, 0, 100)
    unused = {
        "pairs": pairs is not None and task != "listener",
        "question": question and task == "listener",
    }
    for option in filter(unused.get, unused):
        raise InputError(f"`{option}=` has no part in the task {task}. Leave it out.")
    upload = hosting.destination(datapipe, server, jatos)
    link = hosting.completion_link(completion)
    library = None if jspsych is None else hosting.local_jspsych(jspsych)
    folder = _checked_folder(Path(output), force)

    voice = load_speaker(speaker)
    own = load_scenes(scenes, scene)
    has_gravity = any(worlds_of(own[0])[0].layout.scene.gravity)
    bundled = ["tower"] if has_gravity else ["launch", "clearing"]
    others = (
        load_scenes(practice)
        if practice is not None
        else [load_scenes(each)[0] for each in bundled]
    )
    every = dressed(own, colour, name, others)
    asked = _asked(every[: len(own)], as_list(candidate))
    warm_up = _for_practice(every[len(own) :], as_list(candidate))
    main, rehearsal = _trials(task, asked, warm_up, voice, question, pairs, seed)
    require_between("The number of trials", len(main), 1, _MOST_TRIALS)
    require_between("`lists=`", lists, 1, len(main))
    Random(seed).shuffle(main)

    worlds = {code_of(each.world.title): each.world for each in (*asked, *warm_up)}
    clips = {}
    with progress.task("Making clips", len(worlds)) as making:
        for code in sorted(worlds):
            clips[code] = trials.clip_of(worlds[code], asked[0].candidate)
            making.done += 1
    said = json.dumps([(own["question"], own.get("options")) for own in main])
    has_sides = re.search(r"\b(left|right)", said, re.IGNORECASE)
    study: dict[str, Any] = {
        "task": task,
        "lists": [main[start::lists] for start in range(lists)],
        "clips": clips,
    }
    study["id"] = code_of(json.dumps([task, sorted(json.dumps(own) for own in main)]))
    study |= {"practice": rehearsal, "checks": checks, "mirror": mirror and not has_sides}
    study["has_exit"] = all(own.world.layout.scene.exit for own in asked)
    study |= {"upload": upload, "completion": link, **_names_in(asked)}
    _write(folder, study, library)

    dealt = main[::lists]
    watching = sum(
        max(clips[code]["steps"] / clips[code]["rate"] for code in own["clips"]) for own in dealt
    )
    seconds = _SECONDS_TO_READ + watching + _SECONDS_TO_ANSWER * (len(dealt) + checks)
    codes = tuple(
        {"list": place % lists + 1, "scene": worlds[code].title, "code": code}
        for place, own in enumerate(main)
        for code in own["clips"]
    )
    conditions = lists * _VERSIONS_OF_A_LIST
    return Experiment(
        folder, task, lists, conditions, len(dealt), round(seconds / 60), upload["kind"], codes
    )


def _trials(
    task: str,
    asked: Sequence[Asked],
    practice: Sequence[Asked],
    speaker: Speaker,
    question: str | None,
    pairs: TableSource | None,
    seed: int,
) -> tuple[list[Trial], list[Trial]]:
    """The study's own, and those for practice."""
    if task == "listener":
        listed = (
            trials.chosen_pairs(asked, speaker, seed)
            if pairs is None
            else trials.given_pairs(pairs, asked, speaker)
        )
        first = trials.listener_trial(practice[0], practice[-1], speaker.words[0], speaker)
        return [trials.listener_trial(*own, speaker) for own in listed], [first]
    made = [
        trials.choice_trial(each, speaker, question)
        if task == "choices"
        else trials.rating_trial(each, question)
        for each in (*asked, *practice)
    ]
    return made[: len(asked)], made[len(asked) :]


def _checked_folder(folder: Path, force: bool) -> Path:
    if not folder.is_dir() and (folder.exists() or folder.suffix in (".html", ".zip")):
        raise InputError(f"{folder}: a study is a folder. Name one.")
    if not folder.parent.is_dir():
        raise InputError(f"{folder}: there is no folder {folder.parent}. Create it first.")
    if not force and folder.is_dir() and any(folder.iterdir()):
        raise InputError(
            f"{folder}: is not empty. Name another, or write over its study with `force=`."
        )
    return folder


def _write(folder: Path, study: Mapping[str, Any], library: bytes | None) -> None:
    templates = Environment(
        loader=FileSystemLoader(_TEMPLATES), autoescape=True, keep_trailing_newline=True
    )
    script = {"src": "jspsych.js"} if library else hosting.JSPSYCH_SCRIPT
    files = {path.name: path.read_bytes() for path in _TEMPLATES.glob("*.[jc]s*")}
    # A page that is opened from a folder may load no modules.
    files[_SHARED.name] = _SHARED.read_bytes().replace(b"\nexport ", b"\n")
    files |= {"jspsych.js": library} if library else {}
    files["study.js"] = f"const STUDY = {json.dumps(study, separators=(',', ':'))};\n".encode()
    page = templates.get_template("index.html").render(study=study, jspsych=script).encode()
    earlier = folder / "index.html"
    if earlier.is_file() and earlier.read_bytes() != page:  # it may hold the user's own texts
        free = next(
            own for n in range(1, 10**6) if not (own := folder / f"index.html.{n}.bak").exists()
        )
        files[free.name] = earlier.read_bytes()
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made ({error.strerror}). Name another.") from None
    for name, content in (files | {"index.html": page}).items():
        with replacing(folder / name) as draft:
            draft.write_bytes(content)
