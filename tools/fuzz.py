"""Feed a reader damaged files. Anything but a result or an `InputError` is printed, and fails.

python tools/fuzz.py READER CPU-SECONDS [SEED]
"""

import json
import random
import re
import sys
import tempfile
import time
import traceback
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path

import propter
from propter._support import formulas
from propter.models.formats.reading import read_network
from propter.physics.lab import to_trial
from propter.stimuli.wishes import Wish
from propter.studies.responses.context import Reading
from propter.studies.responses.reading import read_responses
from propter.verbs.corpus.alignment import read_links
from propter.verbs.corpus.pieces import Segment

CASES = Path(__file__).parents[1] / "tests" / "cases"
PACKAGE = Path(propter.__file__).parent
SPLICES = [
    *"\0\t\n\r ,;:#'\"`-+*/\\=<>()[]{}&|!%_.0\u00e9\ufeff\u2028\u00b2",
    *[
        "nan",
        ".inf",
        "1e999",
        "-1",
        "9" * 30,
        "1e-320",
        "null",
        "true",
        "[]",
        "{}",
        "---\n",
        "\n\n",
    ],
    *["&a ", "*a", "<<: ", "!!binary ", "? ", " and ", "not ", " if ", " else ", " in ", "1-2"],
]
TREE = (
    "# text = Ann broke it\n1\tAnn\tAnn\tPROPN\t_\t_\t2\tnsubj\t_\t_\n"
    "2-3\tbroke\t_\t_\t_\t_\t_\t_\t_\t_\n2\tbroke\tbreak\tVERB\tVBD\tMood=Ind\t0\troot\t_\t_\n"
    "3\tit\tit\tPRON\t_\t_\t2\tobj\t_\t_\n3.1\tx\tx\tX\t_\t_\t_\t_\t_\t_\n\n"
)
RATINGS = "participant,question,candidate,rating\n" + "".join(
    f"{n},enters,{name},{n + len(name) % 3}\n" for n in (1, 2) for name in ("greedy", "stored")
)
NUMBERS = """effect: total > 1000 rather than total < 200
variables:
  latency: {value: 912.5, prior: "lognormal(5, 0.5)", unit: ms}
  queue: {value: 120, prior: [10, 20.5, 35, 80]}
  retried: {value: 1, prior: 0.2}
  total: max(latency, 3) + sqrt(queue) * 10 if retried else latency / 2
"""
FAULT_TREE = """<opsa-mef><define-fault-tree name="t">
<define-gate name="top"><or><gate name="g"/><basic-event name="c"/></or></define-gate>
<define-gate name="g"><label>two pumps failed</label><atleast min="2"><basic-event name="a"/>
<not><basic-event name="b"/></not><house-event name="h"/></atleast></define-gate>
</define-fault-tree><model-data>
<define-house-event name="h"><constant value="true"/></define-house-event>
<define-parameter name="rate"><float value="1e-4"/></define-parameter>
<define-basic-event name="a"><float value="0.1"/></define-basic-event>
<define-basic-event name="b"><parameter name="rate"/></define-basic-event>
<define-basic-event name="c"><exponential><float value="1e-3"/><int value="10"/></exponential>
</define-basic-event></model-data></opsa-mef>
"""
COUNTS = "verb,causative,anticausative,passive\nmelt,5,42,2\nfill,254,17,156\nrise/raise,9,9,0\n"


def texts(folder):
    return [path.read_text() for path in sorted((PACKAGE / folder).glob("*.yaml"))]


def read_label(path):
    text = path.read_text(errors="replace")
    for value in (0, 1):
        variables = {"a": {"value": value, "label": text}, "e": {"equation": "a", "label": text}}
        str(propter.explain({"effect": f"e={value}", "variables": variables}, workers=1))


def phrase_cases():
    def of_text(read):
        return lambda path: read(path.read_text(errors="replace"))

    formula = "how > 0.9 and not (whether or `D.how` * 2 >= min(1, how)) if how in (1, 2) else -1"
    return [
        (".txt", formula, of_text(formulas.parse)),
        (".txt", f"{formula}, how<1", of_text(lambda text: Wish.of(text, "A", ["how", "whether"]))),
        (
            ".txt",
            "0-0 1-2 3-4",
            of_text(lambda text: read_links(Segment("links", 1, text.encode()), (5, 5))),
        ),
        (".txt", "Suzy's brother has not thrown a rock, and left", read_label),
        (".txt", "the 2 backup pumps were shut down by member 40", read_label),
    ]


def scene_cases():
    trials = json.dumps([to_trial(propter.load_scenes("chain")[0], 0)])
    cases = [(".json", trials), *((".yaml", each) for each in texts("physics/gallery"))]
    return [(*case, propter.simulate) for case in cases]


def model_cases():
    def explain(path):
        return propter.explain(path, samples=8, workers=1).to_html()

    def speak(path):
        return propter.explain("oxygen", speaker=path, samples=8, workers=1)

    return [
        *((".yaml", each, explain) for each in [*texts("models/gallery"), *[NUMBERS] * 6]),
        *((".yaml", each, speak) for each in texts("language/lexicons")),
    ]


def network_cases():
    paths = sorted((CASES / "networks").iterdir())
    cases = []
    for path in paths:
        text = path.read_text()
        with suppress(propter.InputError):
            file = read_network(path)
            effect = f"{file.names[-1]}={file.states[-1][0]}"
            cases.append((path.suffix, text, partial(propter.explain, effect=effect)))
    return cases


def response_cases():
    lexicon = propter.load_speaker().lexicon
    scenes = [*map(str, range(8)), "launch", "chain", "clearing", "prevention"]
    for path in CASES.glob("responses/scenes*.json"):
        scenes += (str(own.name) for own in propter.load_scenes(path))

    def read(path):
        read_responses(path, dict.fromkeys(scenes, ("A", "D")), lexicon, Reading())

    paths = (path for path in CASES.glob("responses/*") if not path.stem.startswith("scenes"))
    return [(path.suffix, path.read_text()[:6000].rpartition("\n")[0], read) for path in paths]


def fault_tree_cases():
    readers = (partial(propter.rank, measure="birnbaum"), lambda path: str(propter.explain(path)))
    return [(".xml", FAULT_TREE, read) for read in readers]


READERS = {
    "networks": network_cases,
    "responses": response_cases,
    "fault-trees": fault_tree_cases,
    "scenes": scene_cases,
    "models": model_cases,
    "tables": lambda: [
        (".csv", RATINGS, lambda path: propter.score("jam-1", path, measure="likelihood")),
        (".csv", COUNTS, propter.verbs.fit),
    ],
    "corpora": lambda: [
        (".conllu", TREE * 2, lambda path: propter.verbs.count(path, concordance=True))
    ],
    "phrases": phrase_cases,
}


def damaged(rng, text):
    parts = re.findall(r"[\w.]+|.", text, re.DOTALL)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(len(parts) + 1)
        new = [rng.choice(SPLICES), rng.choice([*parts, ""]), "", rng.choice(SPLICES) * 70]
        parts[at : at + rng.choice([0, 1, 1, 4])] = rng.choices(new, [5, 5, 2, 0.2])
    content = "".join(parts).encode(rng.choices(["utf-8", "utf-16"], [30, 1])[0])
    return content[: rng.randrange(len(content) + 1)] if rng.random() < 0.05 else content


def main(reader, seconds, seed="0"):
    warnings.simplefilter("ignore", UnicodeWarning)
    rng, cases, faults, tried = random.Random(seed), READERS[reader](), set(), 0
    accepted = 0
    deadline = time.process_time() + float(seconds)
    with tempfile.TemporaryDirectory() as folder:
        while time.process_time() < deadline:
            extension, text, read = rng.choice(cases)
            path, tried = Path(folder, f"input{extension}"), tried + 1
            path.write_bytes(content := damaged(rng, text))
            try:
                read(path)
                accepted += 1
            except propter.InputError:
                pass
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                if (place.filename, place.lineno) not in faults:
                    faults.add((place.filename, place.lineno))
                    print(content, *traceback.format_exception(error, limit=-3), sep="\n")
    print(f"{reader}: {tried:,} inputs, {accepted:,} accepted, {len(faults)} faults")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
