"""Fit the towers' noise to each of the six sets of judgements, and score it on held-out towers.

Run with PROPTER_TEST_DATA set, as for the tests.
"""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from published_scenes import rows_of, towers

import propter

GRID = {"position": [3, 6, 9], "impulse": [300, 469], "collision": [0, 23]}


def main():
    data = Path(os.environ["PROPTER_TEST_DATA"])
    trials = {f"{t['experiment']}-{t['trial']}": t for t in rows_of(data / "towers/trials.csv")}
    for experiment in "12":
        chosen = {s["name"]: (s, rows) for s, rows in towers(data) if s["name"][0] == experiment}
        selections = [
            {"scene": name, "target": brick, "rating": row["p_selected"]}
            for name, (_, rows) in chosen.items()
            for brick, row in rows.items()
        ]
        tasks = {"selection": (selections, "whether")}
        for task, predictor in (("prediction", "whether * targets"), ("responsibility", "whether")):
            tasks[task] = [{"scene": n, "rating": trials[n][task]} for n in chosen], predictor
        scenes = [scene for scene, _ in chosen.values()]
        for task, (ratings, predictor) in tasks.items():
            fit = propter.fit(scenes, ratings, predictor=predictor, vary=GRID, folds=5, bootstrap=0)
            print(f"{experiment} {task}: r = {fit.r:.3f} in sample, {fit.held_out.r:.3f} held out")


if __name__ == "__main__":
    main()
