"""Seeded random causal models, with their equations also as Python functions."""

import itertools
import math
import random


def _formula(rng, parents, ranges, depth):
    """A Boolean formula's text, and a function of the values that computes it."""
    if depth == 0 or rng.random() < 0.25:
        name = rng.choice(parents)
        if len(ranges[name]) == 2:
            return name, lambda values: bool(values[name])
        bound = rng.choice(ranges[name])
        if rng.random() < 0.5:
            return f"{name} == {bound}", lambda values: values[name] == bound
        return f"{name} >= {bound}", lambda values: values[name] >= bound
    (left, first), (right, second) = (_formula(rng, parents, ranges, depth - 1) for _ in range(2))
    return rng.choice(
        [
            (f"({left} and {right})", lambda values: first(values) and second(values)),
            (f"({left} or {right})", lambda values: first(values) or second(values)),
            (f"({left} or {right})", lambda values: first(values) or second(values)),
            (f"({left} and not {right})", lambda values: first(values) and not second(values)),
            (f"(({left}) != ({right}))", lambda values: first(values) != second(values)),
        ]
    )


class RandomModel:
    def __init__(self, seed, most=7, multi_valued=True):
        rng = random.Random(seed)
        self.names = [f"v{index}" for index in range(rng.randint(3, most))]
        self.effect, roots = self.names[-1], rng.randint(1, len(self.names) - 1)
        self.ranges, self.functions, self.parents, self.priors, variables = {}, {}, {}, {}, {}
        for index, name in enumerate(self.names):
            values = self.ranges[name] = (
                [0, 1, 2] if multi_valued and rng.random() < 0.3 else [0, 1]
            )
            variables[name] = {"range": values, "cost": rng.randint(0, 5)}
            if index < roots:
                weights = [rng.uniform(0.1, 1) for _ in values]
                self.priors[name] = [weight / sum(weights) for weight in weights]
                variables[name] |= {"value": rng.choice(values), "prior": self.priors[name]}
                self.functions[name], self.parents[name] = (
                    lambda _, v=variables[name]["value"]: v,
                    [],
                )
                continue
            parts = [_formula(rng, self.names[:index], self.ranges, 2) for _ in values[1:]]
            text = variables[name]["equation"] = " + ".join(f"({text})" for text, _ in parts)
            self.functions[name] = lambda given, parts=parts: sum(part(given) for _, part in parts)
            self.parents[name] = [other for other in self.names if other in text]
        self.source = {"effect": self.effect, "variables": variables}
        self.actual = self.run({})

    def run(self, forced):
        values = {}
        for name in self.names:
            values[name] = forced[name] if name in forced else self.functions[name](values)
        return values

    def fails(self, forced):
        return self.run(forced)[self.effect] != self.actual[self.effect]

    def settings(self, names):
        for values in itertools.product(*(self.ranges[name] for name in names)):
            yield dict(zip(names, values, strict=True))

    def worlds(self, forced=None):
        """Every world and its probability."""
        for setting in self.settings(list(self.priors)):
            chance = math.prod(self.priors[name][value] for name, value in setting.items())
            yield self.run(setting | (forced or {})), chance

    def held(self, names):
        return {name: self.actual[name] for name in names}


def subsets(items):
    for size in range(len(items) + 1):
        yield from itertools.combinations(items, size)


def halpern_by_brute_force(model):
    """Each minimal set, with the size of its smallest witness."""
    found, others = {}, model.names[:-1]
    for cause in subsets(others):
        if cause and not any(set(smaller) < set(cause) for smaller in found):
            for witness in subsets([name for name in others if name not in cause]):
                if any(model.fails(each | model.held(witness)) for each in model.settings(cause)):
                    found[cause] = len(witness)
                    break
    return found


def or_tree(depth):
    """A full binary tree of ORs over true leaves. Node 1 is the effect."""
    count = 2**depth
    variables = {
        f"n{i}": 1 if 2 * i >= count else f"n{2 * i} or n{2 * i + 1}"
        for i in range(count - 1, 0, -1)
    }
    return {"effect": "n1", "variables": variables}


def chain(length):
    variables = {"n0": 1} | {f"n{index}": f"n{index - 1}" for index in range(1, length)}
    return {"effect": f"n{length - 1}", "variables": variables}


def layered(count, seed, reach=30):
    """Half roots, and each other variable an AND or OR of three earlier ones."""
    rng, variables = random.Random(seed), {}
    for index in range(count):
        if index < 3 or (index % 2 and index < count - 1):
            variables[f"v{index}"] = {
                "value": int(rng.random() < 0.8),
                "prior": rng.uniform(0.1, 0.9),
            }
        else:
            earlier = [index - 1, index - 2, rng.randrange(max(0, index - reach), index)]
            a, b, c = (f"v{each}" for each in earlier)
            variables[f"v{index}"] = rng.choice(
                [f"{a} and {b} or {c}", f"({a} or {c}) and {b}", f"{b} or {a} and not {c}"]
            )
    variables[f"v{count - 1}"] = {"equation": variables[f"v{count - 1}"], "range": [0, 1]}
    return {"effect": f"v{count - 1}", "variables": variables}
