"""Whole commands on scenes: the published study, and random scenes of several sizes."""

import json
import tempfile
from pathlib import Path

from common import data, heading, show
from random_trials import random_trials


def main():
    study = data("language-2020/experiment_trials.json")
    noises = [part for level in range(5, 17) for part in ("--noise", level / 10)]
    heading()
    with tempfile.TemporaryDirectory() as folder:

        def saved(count, **kind):
            path = Path(folder, "trials.json")
            path.write_text(json.dumps(random_trials(count, seed=11, **kind)))
            return path

        show("`--help`", "--help")
        show("first `explain`, which compiles", "explain", repeats=1, NUMBA_CACHE_DIR=folder)
        show("`explain`, one scene", "explain")
        show("`explain`, the 32 published scenes", "explain", study)
        show("`aspects`, the whole study", "aspects", study, *noises)
        show("the same, one worker", "aspects", study, *noises, "--workers", 1)
        show("`aspects`, 32 scenes, 100,000 samples", "aspects", study, "--samples", 100_000)
        for count in (32, 320):
            for command in (["simulate"], ["aspects"], ["explain"], ["infer", "enabled"]):
                scenes = saved(count, balls=3, door=True)
                show(f"`{command[0]}`, {count} three-ball scenes", *command, scenes, repeats=2)
        many = saved(10_000, balls=3, door=True)
        show("`explain`, 10,000 three-ball scenes", "explain", many, repeats=1)
        show("`explain`, one ten-ball scene", "explain", saved(1, balls=10))


if __name__ == "__main__":
    main()
