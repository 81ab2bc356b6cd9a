"""Fitting: the published study, and random studies of its size and of ten times that."""

import json
import random
import tempfile
from pathlib import Path

from common import data, heading, show
from random_trials import mixed_trials

WORDS = ("caused", "enabled", "affected", "no_difference")


def random_study(folder, scenes, people):
    rng, paths = random.Random(0), (Path(folder, "trials.json"), Path(folder, "responses.csv"))
    rows = (f"{p},{s},{rng.choice(WORDS)}\n" for p in range(people) for s in range(scenes))
    paths[0].write_text(json.dumps(mixed_trials(scenes, seed=12)))
    paths[1].write_text("participant,scene,response\n" + "".join(rows))
    return paths


def random_ratings(folder, people):
    rng, path, names = random.Random(0), Path(folder, "ratings.csv"), ("greedy", "eats", "stored")
    rows = (f"{p},jam_gone,{name},{rng.randrange(6)}\n" for p in range(people) for name in names)
    path.write_text("participant,question,candidate,rating\n" + "".join(rows))
    return path


def main():
    study = data("language-2020/experiment_trials.json"), data("language-2020/responses.csv")
    heading()
    show("`replicate language`", "replicate", "language", "--data", data(""))
    show("`compare`, seven models, the published study", "compare", *study)
    show("`infer`, the 32 scenes", "infer", "enabled", study[0])
    with tempfile.TemporaryDirectory() as folder:
        for speaker in ("default", "paper", "journal", "ordinal"):
            options = ("--speaker", speaker)
            show(f"`fit` {speaker}, the published study", "fit", *study, *options)
            for scenes in (30, 300):
                name = f"`fit` {speaker}, {scenes} random scenes, 60 people"
                show(name, "fit", *random_study(folder, scenes, 60), *options, repeats=1)
        for scenes in (30, 300):
            own, picture = random_study(folder, scenes, 60), Path(folder, f"{scenes}.png")
            show(f"`compare`, {scenes} random scenes", "compare", *own, repeats=1)
            show(f"`fit` with its plot, {scenes} scenes", "fit", *own, "-o", picture, repeats=1)
        for people in (1000, 10_000):
            show(f"`score`, {people:,} people", "score", "jam-1", random_ratings(folder, people))
        large = random_study(folder, 300, 3000)
        show("`fit` default, 300 scenes, 900,000 responses", "fit", *large, repeats=1)


if __name__ == "__main__":
    main()
