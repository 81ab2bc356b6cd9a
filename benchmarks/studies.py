"""A whole study on scenes designed here: its timings, model recovery and intervals' coverage."""

import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from common import command, hardware

import propter
from propter.studies.compare import BUNDLED

STRUCTURES = ("launch", "clearing", "deflection", "preemption", "overdetermination", "prevention")
SPEAKERS = [name for name in BUNDLED if name != "ordinal"]
STUDIES = 200


def designed(folder):
    start = time.perf_counter()
    for want in STRUCTURES:
        command(
            "design",
            "--want",
            want,
            "--count",
            4,
            "--seed",
            11,
            "-o",
            folder / f"{want}.yml",
            repeats=1,
        )
    scenes = folder / "scenes.yaml"
    scenes.write_text("".join((folder / f"{want}.yml").read_text() for want in STRUCTURES))
    command("experiment", scenes, "-o", folder / "study", repeats=1)
    print(f"From six wishes to a 24-clip experiment: {time.perf_counter() - start:.1f} s")
    return scenes


def timings(scenes, folder):
    speakers = [part for name in SPEAKERS for part in ("--speaker", name)]
    big = folder / "big.csv"
    for name, line in {
        "power, six speakers": ["power", scenes, *speakers],
        "respond, a million": ["respond", scenes, "--people", 41_667, "-o", big, "--force"],
        "fit, a million": ["fit", scenes, big],
    }.items():
        print("{}: {:.1f} s, {:.0f} MB".format(name, *command(*line, repeats=2)), flush=True)


def recovery(scenes):
    people = propter.power(scenes, speaker=SPEAKERS).people
    print(f"power advises {people} people")
    for name in SPEAKERS:
        many = propter.respond(scenes, speaker=name, people=1000)
        fixed = propter.fit(scenes, many, speaker=name, fixed=True)
        studies = (propter.respond(scenes, speaker=name, people=people, seed=n) for n in range(20))
        picks = Counter(
            propter.compare(scenes, own, speaker=SPEAKERS, folds=2).best for own in studies
        )
        print(
            f"{name}: r = {fixed.r:.3f} with 1,000 people; picked {picks[name]} of 20", flush=True
        )


def coverage(scenes):
    for name in ("default", "journal", "paper"):
        speaker = propter.load_speaker(name)
        truth = speaker.parameters | {"noise": speaker.noise, "lambda": speaker.optimality}
        covered, unknown = Counter(), Counter()
        for seed in range(STUDIES):
            data = propter.respond(scenes, speaker=name, people=40, seed=seed)
            fit = propter.fit(scenes, data, speaker=name, folds=2)
            unknown.update(fit.unidentified)
            covered.update(
                {key: low <= truth[key] <= high for key, (low, high) in fit.intervals.items()}
            )
        shares = {key: float(np.round(own / STUDIES, 3)) for key, own in covered.items()}
        print(f"{name}: covered {shares}; not identified {dict(unknown)}", flush=True)


if __name__ == "__main__":
    print(hardware())
    with tempfile.TemporaryDirectory() as scratch:
        path = designed(Path(scratch))
        timings(path, Path(scratch))
        if "--statistics" in sys.argv:
            recovery(path)
            coverage(path)
