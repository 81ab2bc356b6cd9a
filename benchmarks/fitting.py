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
        large = random_study(folder, 300, 3000)
        show("`fit` default, 300 scenes, 900,000 responses", "fit", *large, repeats=1)


if __name__ == "__main__":
    main()
