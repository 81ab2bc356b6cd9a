"""How the default speaker's meanings were chosen, and the score of choosing.

Every combination of the options below is a variant. An inner cross-validation picks one on each of
the study's 100 training halves. For each slot, the default takes the option picked most often.

    python tools/choose_speaker.py DATA/language-2020
"""

import itertools
import re
import sys
from collections import Counter

import propter
from propter.studies.replications import language

# The level that Gerstenberg et al. (2021) fitted to counterfactual ratings of other scenes.
NOISE = 1.0
SPELLINGS = propter.load_speaker("paper").lexicon.words
ACTIVE = "how and (moving or sigma)"
SLOTS = {
    "a_cause": {
        "paper": f"decisive and {ACTIVE}",
        "direct": f"decisive and {ACTIVE} and (direct or sigma)",
        "last": f"decisive and {ACTIVE} and (last or sigma)",
        "last-tau": f"decisive and {ACTIVE} and (last or tau)",
        "pushed": f"(decisive or last and impact) and {ACTIVE}",
        "pushed-last": f"(decisive or last and impact) and {ACTIVE} and (last or sigma)",
    },
    "enabled": {
        "paper": "decisive",
        "no-push": "decisive and not (kappa and direct and moving)",
        "not-last": "decisive and not (kappa and last and moving)",
    },
    "affected": {"paper": "how", "any": "how or decisive", "near": "how and (direct or not kappa)"},
    "no_difference": {
        "paper": "not decisive and not (rho and how)",
        "impact": "not decisive and not (impact and how)",
        "both": "not decisive and not ((impact or rho) and how)",
    },
}


def variant(options):
    formulas = {slot: SLOTS[slot][option] for slot, option in zip(SLOTS, options, strict=True)}
    free = sorted(set(re.findall("rho|sigma|tau|kappa", " ".join(formulas.values()))))
    shared = {"decisive": "whether or sufficient", "a_cause": formulas.pop("a_cause")}
    meanings = {"caused": "a_cause / max(1, total(a_cause))", **formulas}
    lexicon = {
        "parameters": {name: {} for name in free},
        "let": shared,
        "words": {
            word: {"means": formula, "also": SPELLINGS[word].also}
            for word, formula in meanings.items()
        },
    }
    return propter.Speaker(name="/".join(options), rule="exponential", lexicon=lexicon)


def compared(data):
    """`data` is a folder that holds the 2020 study's files, or None to download them."""
    variants = [variant(options) for options in itertools.product(*SLOTS.values())]
    return propter.compare(
        language.SCENES.locate(data),
        language.RESPONSES.locate(data),
        speaker=variants,
        nested=True,
        noise=NOISE,
        splits=language.SPLITS.locate(data),
        samples=20_000,
    )


def main(data=None):
    comparison = compared(data)
    nested = comparison.rows()[-1]
    print(f"Nested: r {nested['held_out_r']:.3f}", end=", ")
    print(f"RMSE {nested['held_out_rmse']:.3f}")
    for position, slot in enumerate(SLOTS):
        picks = (name.split("/")[position] for name in Counter(comparison.chosen).elements())
        print(slot, dict(Counter(picks).most_common()))


if __name__ == "__main__":
    main(*sys.argv[1:])
