"""The towers, Plinko boxes and omissions of the public data sets, as scenes."""

import csv
import json
import math
from itertools import groupby


def rows_of(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def towers(data):
    """Each scene, whose one candidate is `black`, and its other bricks' rows by name."""
    bricks = rows_of(data / "towers/bricks.csv")
    for key, members in groupby(bricks, key=lambda row: (row["experiment"], row["trial"])):
        rows = {"black" if r["role"] == "removed" else f"b{r['brick']}": r for r in members}
        boxes = {
            name: {
                "position": [100 * float(row["x"]), 100 * (6 - float(row["y"]))],
                "angle": -math.degrees(float(row["angle"])),
            }
            for name, row in rows.items()
        }
        del rows["black"]
        scene = {"name": "-".join(key), "arena": "table", "target": list(rows), "boxes": boxes}
        if key[0] == "1":  # its table is rougher
            table = {"position": [400, 108], "size": [300, 20], "friction": 1}
            scene["walls"] = {"table": table}
        yield scene | {"candidates": ["black"]}, rows


def plinko_drops(data):
    """Each scene and its row of means. The study counts corners clockwise, which is the same."""
    holes = json.loads((data / "plinko/world.json").read_text())["holes_x"]
    obstacles = rows_of(data / "plinko/obstacles.csv")
    for mean in rows_of(data / "plinko/means.csv"):
        shapes = {
            row["shape"]: {
                "position": [float(row["x"]), float(row["y"])],
                "sides": int(row["n_sides"]),
                "radius": float(row["radius"]),
                "angle": math.degrees(float(row["rotation"])),
            }
            for row in obstacles
            if row["world"] == mean["world"]
        }
        ball = {"position": [holes[int(mean["hole"]) - 1], 625]}
        scene = {"name": f"{mean['world']}-{mean['hole']}", "arena": "plinko", "target": "ball"}
        yield scene | {"balls": {"ball": ball}, "obstacles": shapes}, mean


def _omission(balls, **more):
    opening = {"position": [0, 300], "width": 200, "anywhere": True}
    return {"target": "B", "steps": 751, "exit": opening, "balls": balls, **more}


def omitted_hit(data, clip, aim):
    """Experiment 1. The study's ball first moves a step after its delay."""
    given = json.loads((data / "omission/scenes.json").read_text())["exp1"]
    shots = given["shots_of_A"]
    could = {"angle": shots["angle_degrees"], "speed": shots["speed"], "aim": aim}
    could["delay"] = shots["delay_steps"] | {"first": 1, "last": 96}
    return _omission(given[clip] | {"A": given[clip]["A"] | {"could": could}})


def omitted_shot(data, has_obstacle, shot=None):
    """Experiment 3: the shot not taken or, given its angle, one that is."""
    given = json.loads((data / "omission/scenes.json").read_text())["exp3"]
    player = dict(given["with_obstacle" if has_obstacle else "without_obstacle"])
    if shot is None:
        player["could"] = {"delay": 1, "angle": given["shots"]["angle_degrees"], "speed": 400}
        player["could"] |= {"aim": given["noise"], "given_contact": False}
    else:
        angle = math.radians(shot)
        player |= {"velocity": [400 * math.cos(angle), 400 * math.sin(angle)], "delay": 1}
    wall = given["obstacle"]
    walls = {"obstacle": {"position": wall["centre"], "size": [wall["width"], wall["height"]]}}
    return _omission({"A": player, "B": given["target"]}, walls=walls)
