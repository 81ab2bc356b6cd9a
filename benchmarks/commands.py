"""Every command, through the command line and Python, at its usual size and at ten times that."""

import gzip
import json
import shutil
import tempfile
from functools import partial, reduce
from pathlib import Path

from common import best_seconds, command, data, hardware
from fitting import random_ratings
from random_models import layered
from random_trials import mixed_trials

import propter

SEED = 4217  # of inputs that nothing was tuned to


def jobs(folder, scale):
    """Each command's name, what it is given, its arguments and its options."""

    def saved(name, content):
        path = folder / name
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    scenes = saved("scenes.json", mixed_trials(30 * scale, SEED))
    few = saved("few.json", mixed_trials(scale, SEED))
    responses = folder / "responses.csv"
    propter.respond(scenes, people=60).write(responses)
    content = layered(30 * scale, SEED)
    model = saved("model.json", content)
    root, spec = next(iter(content["variables"].items()))
    treebank = gzip.decompress(data("treebanks/english_ewt.conllu.gz").read_bytes())
    corpus = saved("corpus.conllu", treebank * scale)
    counts = folder / "counts.csv"
    propter.verbs.count(corpus).write(counts)
    verbs = [row["verb"] for row in propter.verbs.count(corpus).rows()][: 10 * scale]

    for name in ("simulate", "aspects", "predict", "explain"):
        yield name, "30 scenes", [scenes], {}
    yield "infer", "30 scenes", ["enabled", scenes], {}
    yield "respond", "30 scenes, 60 people", [scenes], {"people": 60}
    yield "power", "30 scenes", [scenes], {"speaker": ["default", "journal"]}
    yield "experiment", "30 scenes", [scenes], {"output": folder / "study", "force": True}
    yield "fit", "30 scenes, 60 people", [scenes, responses], {}
    yield "compare", "30 scenes, 60 people", [scenes, responses], {}
    yield "design", "10 launches", [], {"want": "launch", "count": 10 * scale, "budget": 600}
    for kind in ("pdf", "mp4"):
        yield "render", f"a scene as {kind}", [few], {"output": folder / f"a.{kind}", "force": True}
    for name in ("explain", "causes", "rank"):
        yield name, "30 variables", [model], {}
    yield "check", "30 variables", [model, f"{root}={spec['value']}"], {}
    yield "score", "1,000 people", ["jam-1", random_ratings(folder, 1000 * scale)], {}
    yield "verbs count", "250,000 words", [corpus], {}
    yield "verbs implicit", "250,000 words", [corpus], {}
    yield "verbs fit", "their counts", [counts], {}
    yield "verbs show", "10 verbs", [verbs], {}
    if scale == 1:
        yield "benchmark", "", [], {}
        yield "examples", "", [], {}
        yield "schema", "", ["model"], {}
        for paper in ("pertinence", "verbs"):
            yield "replicate", paper, [paper], {}
        yield "replicate", "language", ["language"], {"data": data("")}


def as_list(value):
    return value if isinstance(value, list) else [value]


def timed(name, arguments, options):
    line = [*name.split(), *(own for argument in arguments for own in as_list(argument))]
    for key, value in options.items():
        for own in as_list(value):
            line += [f"--{key}"] if own is True else [f"--{key}", own]
    seconds, megabytes = command(*line, repeats=1)
    function = partial(reduce(getattr, name.split(), propter), *arguments, **options)
    within = best_seconds(function, repeats=2 if seconds < 4 else 1)
    return f"{seconds:.1f} s, {megabytes:.0f} MB | {within:.2g} s"


def main():
    print(hardware())
    rows = {}
    for scale in (1, 10):
        folder = Path(tempfile.mkdtemp())
        for name, given, arguments, options in jobs(folder, scale):
            rows.setdefault(f"`{name}` | {given}", []).append(timed(name, arguments, options))
        shutil.rmtree(folder)
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join([*cells, ' | '][:2])} |")


if __name__ == "__main__":
    main()
