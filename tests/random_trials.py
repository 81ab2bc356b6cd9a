"""Seeded random trials in the lab's format."""

import math
import random


def random_trial(rng, number, balls=2, boxes=0, door=False):
    """Balls enter from the right, aimed at the arena, or rest inside it."""
    placed = []

    def free_spot(x_range, y_range, radius):
        while True:
            spot = [rng.uniform(*x_range), rng.uniform(*y_range)]
            if all(math.dist(spot, other) > radius + size + 1 for other, size in placed):
                placed.append((spot, radius))
                return spot

    def ball(name):
        if rng.random() < (0.0 if name == "A" else 0.3):
            return {
                "name": name,
                "position": free_spot((100, 700), (60, 540), 30),
                "velocity": [0, 0],
            }
        x, y = free_spot((830, 900 + 40 * balls), (60, 540), 30)
        angle = math.atan2(rng.uniform(150, 450) - y, rng.uniform(200, 500) - x)
        speed = rng.uniform(0.8, 1.4)
        velocity = [speed * math.cos(angle), speed * math.sin(angle)]
        return {"name": name, "position": [x, y], "velocity": velocity}

    def box(name):
        position = free_spot((100, 700), (75, 525), 50)
        return {"name": name, "position": position, "angle": rng.uniform(0, 90)}

    names = ["A", "B", "D", *(f"ball{index}" for index in range(4, balls + 1))][:balls]
    trial = {"trial": number, "balls": [ball(name) for name in names]}
    if boxes:
        trial["boxes"] = [box(f"box{index or ''}") for index in range(boxes)]
    if door:
        trial["gate"] = {"start_pos": rng.choice(["top", "middle", "bottom"])}
    return trial


def random_trials(count, seed, **kind):
    rng = random.Random(seed)
    return [random_trial(rng, number, **kind) for number in range(count)]


def mixed_trials(count, seed):
    """Two to four balls and up to two boxes, half of them with the door."""
    rng = random.Random(seed)
    return [
        random_trial(rng, number, rng.randint(2, 4), rng.randint(0, 2), door=number % 2 == 1)
        for number in range(count)
    ]
