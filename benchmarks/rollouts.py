"""A noisy rollout in propter and in a lean pymunk loop, on the same random scenes.

counterfactual: what `whether` runs. A is removed, the bodies downstream of it are noisy, and both
    sides stop when the target is out. Only scenes where the target gets noise are used.
worst case: every body is noisy from the first step, so no work can be shared.

pymunk's time leaves out building its space, and it has no callbacks but the door's.
"""

import argparse
import os
import time
from concurrent.futures import ThreadPoolExecutor

from common import best_seconds, hardware
from oracle import Oracle
from random_trials import random_trials

from propter import Draws
from propter.causation.sources import load_worlds
from propter.physics.engine import Variation, roll_out

NOISE = 0.9
KINDS = {
    "two balls": {"balls": 2},
    "two balls, door": {"balls": 2, "door": True},
    "three balls, box, door": {"balls": 3, "boxes": 1, "door": True},
    "ten balls": {"balls": 10},
}


def cases(kind, worst, scenes, seed):
    trials = random_trials(20 * scenes, seed, **kind)
    found = []
    for trial, world in zip(trials, load_worlds(trials), strict=True):
        everything = dict.fromkeys(world.scene.bodies, -1)
        removal = world.runs.variation(frozenset("A"), {}, Draws(range(1), noise=NOISE))
        variation = Variation(noisy_after=everything, heading=NOISE) if worst else removal
        if "B" in variation.noisy_after:
            found.append((trial, world.layout, variation))
    return found[:scenes]


def pymunk_seconds(found, samples=10):
    total = 0.0
    for trial, _, variation in found:
        for _ in range(samples):
            oracle = Oracle(trial, variation.without, log=False)
            start = time.perf_counter()
            oracle.run(variation.noisy_after, NOISE, stop_at_exit=True)
            total += time.perf_counter() - start
    return total / (samples * len(found))


def propter_seconds(found, worst, samples, threads=1):
    def run(case):
        roll_out(case[1], case[2], range(samples), with_endings=worst)

    with ThreadPoolExecutor(threads) as pool:
        return best_seconds(lambda: list(pool.map(run, found))) / (samples * len(found))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=60)
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    cores = os.cpu_count()
    print(hardware())
    print(f"| Scenes | Rollout | pymunk | propter | Ratio | Speed-up on {cores} cores |")
    print("|---|---|--:|--:|--:|--:|")
    for worst in (False, True):
        for name, kind in KINDS.items():
            found = cases(kind, worst, options.scenes, options.seed)
            peer = min(pymunk_seconds(found) for _ in range(2))
            own = propter_seconds(found, worst, options.samples)
            spread = propter_seconds(found, worst, options.samples, cores)
            print(
                f"| {name} | {'worst case' if worst else 'counterfactual'} | {peer * 1e6:,.0f} µs "
                f"| {own * 1e6:.2f} µs | {peer / own:,.0f} | {own / spread:.2f} |"
            )


if __name__ == "__main__":
    main()
