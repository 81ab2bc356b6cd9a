"""Numeric models beside DoWhy, and classifiers beside SHAP.

Needs `pip install dowhy shap`, in an environment of its own: DoWhy holds SciPy back.
"""

import logging
import sys
import time
import warnings

import numpy as np
from common import hardware
from numeric_models import KINDS, shocked

import propter

CASES = 20


def timed(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def dowhy_model(network, join):
    """With the true mechanisms, as propter has them."""
    import networkx as nx
    import pandas as pd
    from dowhy import gcm
    from scipy import stats

    class Known(gcm.ml.PredictionModel):
        def __init__(self, function):
            self.function = function

        def fit(self, X, Y):
            pass

        def predict(self, inputs):
            return self.function(inputs).reshape(-1, 1)

        def clone(self):
            return Known(self.function)

    names = [f"x{node:03}" for node in range(network.size)]
    graph = nx.DiGraph([(name, "y") for name in names[-2:]])
    for name, links in zip(names, network.links, strict=True):
        graph.add_edges_from((names[parent], name) for parent, _ in links)
    model = gcm.InvertibleStructuralCausalModel(graph)
    for name, links, scale in zip(names, network.links, network.scales, strict=True):
        noise = gcm.ScipyDistribution(stats.norm, loc=0, scale=scale)
        weights = np.array([weight for _, weight in sorted(links)])
        known = Known(lambda inputs, w=weights: (inputs + 0.3 * np.tanh(inputs)) @ w)
        model.set_causal_mechanism(name, gcm.AdditiveNoiseModel(known, noise) if links else noise)
    joined = Known(lambda inputs: getattr(np, join)(inputs, axis=1))
    slight = gcm.ScipyDistribution(stats.norm, loc=0, scale=1e-9)
    model.set_causal_mechanism("y", gcm.AdditiveNoiseModel(joined, slight))

    def table(noise):
        frame = pd.DataFrame(network.nodes(noise), columns=names)
        return frame.assign(y=network.outcome(noise, join))

    gcm.fit(model, table(network.draw(2000)))
    return model, table


def shocks():
    from dowhy import gcm

    gcm.config.disable_progress_bars()
    print("| Nodes | " + " | ".join(KINDS) + " | explain, ms | rank, ms | DoWhy, s |")
    for size in (10, 100):
        right, explaining, ranking = [], [], []
        for kind in KINDS:
            right.append(0)
            for seed in range(CASES):
                network, noise, join, effect, culprits = shocked(size, seed, kind)
                model = network.model(noise, join, effect)
                seconds, answer = timed(propter.explain, model)
                explaining.append(seconds)
                ranking.append(timed(propter.rank, model)[0])
                right[-1] += {c.candidate for c in answer[0].causes[: len(culprits)]} == culprits
        network, noise, join, _, _ = shocked(size, 0, "one")
        peer, table = dowhy_model(network, join)
        seconds, _ = timed(gcm.attribute_anomalies, peer, "y", table(noise[None]))
        own = (f"{np.median(each) * 1e3:.0f}" for each in (explaining, ranking))
        print("|", " | ".join(map(str, [size, *right, *own, f"{seconds:.1f}"])), "|", flush=True)


def flips(model, case, background, top):
    rows = np.tile(case, (len(background), 1))
    rows[:, top] = background[:, top]
    return np.mean(model.predict(rows) != model.predict(case[None]))


def classifiers(inputs, targets):
    import shap
    from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    order = np.random.default_rng(0).permutation(len(inputs))
    cases, training = inputs[order[:CASES]], order[CASES:]
    background = inputs[training[:100]]
    models = {
        "Boosted trees": HistGradientBoostingClassifier(random_state=0),
        "Forest": RandomForestClassifier(random_state=0),
        "Neural net": make_pipeline(StandardScaler(), MLPClassifier(max_iter=500, random_state=0)),
    }
    print("| Model | Method | ms | Flips |")
    for name, model in models.items():
        model.fit(inputs[training], targets[training])
        kernel = shap.KernelExplainer(model.predict_proba, background)
        permutation = shap.PermutationExplainer(model.predict_proba, background, seed=0)

        def by_shap(values, case, model=model):
            return np.argsort(-values[:, model.predict(case[None])[0]])[:5]

        def by_name(found):
            return [int(each.candidate[1:]) for each in found[:5]]

        methods = {
            "explain_function": lambda case, model=model: by_name(
                propter.explain_function(model, case, background)[0].causes
            ),
            "rank": lambda case, model=model: by_name(
                propter.rank(propter.load_function(model, case, background)).items
            ),
            "Kernel": lambda case, own=kernel: by_shap(own.shap_values(case, silent=True), case),
            "Permutation": lambda case, own=permutation: by_shap(
                own(case[None], silent=True).values[0], case
            ),
        }
        for method, top_five in methods.items():
            seconds, tops = zip(*(timed(top_five, case) for case in cases), strict=True)
            share = np.mean(
                [flips(model, c, background, t) for c, t in zip(cases, tops, strict=True)]
            )
            print(
                f"| {name} | {method} | {np.median(seconds) * 1e3:.1f} | {share:.1%} |", flush=True
            )


if __name__ == "__main__":
    from sklearn.datasets import load_breast_cancer

    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    print(hardware())
    if "shocks" in sys.argv or len(sys.argv) == 1:
        shocks()
    if "classifiers" in sys.argv or len(sys.argv) == 1:
        classifiers(*load_breast_cancer(return_X_y=True))
