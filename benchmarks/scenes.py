"""Whole commands on scenes: the published study, and random scenes of several sizes."""

import json
import random
import tempfile
from pathlib import Path

from common import data, heading, show
from random_trials import random_trials


def wall_of_bricks():
    boxes = {
        f"b{level}{place}": {
            "position": [400 + (place - (count - 1) / 2) * 86 + 22 * (level % 2), 138 + 40 * level]
        }
        for level, count in enumerate([3, 3, 3, 3, 2, 2, 2, 1, 1])
        for place in range(count)
    }
    return {"arena": "table", "target": "b80", "boxes": boxes}


def crowd(count):
    rng = random.Random(5)
    balls = {
        f"b{index}": {
            "position": [70 + 66 * (index % 11), 60 + 100 * (index // 11)],
            "velocity": [rng.uniform(-150, 150), rng.uniform(-150, 150)],
            "radius": 20,
        }
        for index in range(count)
    }
    return {"target": "b0", "balls": balls}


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
        show("the same with gravity", "explain", "tower", repeats=1, NUMBA_CACHE_DIR=folder)
        for name, keys in (("a 20-brick tower", wall_of_bricks()), ("50 balls", crowd(50))):
            path = Path(folder, "large.json")
            path.write_text(json.dumps(keys))
            show(f"`explain`, {name}", "explain", path)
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
