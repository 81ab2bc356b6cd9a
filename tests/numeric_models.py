"""Seeded numeric models with injected shocks, and a simulator of them that owes propter nothing."""

import numpy as np

KINDS = ("one", "harmless", "both", "either")


class Network:
    """Each node is a mildly nonlinear sum of its parents, plus a noise of its own."""

    def __init__(self, size, seed):
        self.rng = rng = np.random.default_rng([size, seed])
        self.size = size
        self.links = [[] for _ in range(size)]
        for node in range(size - 3):  # the last two feed the outcome, and the one before nothing
            children = [
                *range(node + 1, min(node + 1 + max(size // 3, 4), size - 3)),
                size - 2,
                size - 1,
            ]
            for child in rng.choice(children, rng.integers(1, 3), replace=False):
                weight = round(float(rng.uniform(0.5, 1.2) * rng.choice([1, 1, 1, -1])), 2)
                self.links[child].append((node, weight))
        self.links[size - 3] = [(0, 1.0)]
        self.scales = rng.uniform(0.5, 1.5, size).round(2)

    def nodes(self, noise):
        values = []
        for node, links in enumerate(self.links):
            terms = (w * (values[p] + 0.3 * np.tanh(values[p])) for p, w in links)
            values.append(sum(terms) + noise[..., node])
        return np.stack(values, axis=-1)

    def outcome(self, noise, join="sum"):
        ends = self.nodes(noise)[..., -2:]
        return getattr(np, join)(ends, axis=-1)

    def draw(self, count):
        return self.rng.normal(0, self.scales, (count, self.size))

    def model(self, noise, join="sum", effect="y"):
        variables = {}
        for node, links in enumerate(self.links):
            prior = f"normal(0, {self.scales[node]})"
            variables[f"n{node}"] = {"value": float(noise[node]), "prior": prior}
            terms = [f"{w} * (x{p} + 0.3 * tanh(x{p}))" for p, w in links]
            variables[f"x{node}"] = " + ".join([*terms, f"n{node}"])
        ends = f"x{self.size - 2}", f"x{self.size - 1}"
        variables["y"] = " + ".join(ends) if join == "sum" else f"{join}({', '.join(ends)})"
        return {"effect": effect, "variables": variables}

    def gains(self):
        """Node x end: how far a deviation of each noise moves each of the last two nodes."""
        return (self.nodes(np.diag(self.scales * 8)) / 8)[:, -2:]


def shocked(size, seed, kind):
    """A network, its noises, how the ends join, the effect, and the noises that were to blame.

    A shock is 4 to 12 deviations. It goes where it puts the outcome 3 deviations out or more.
    """
    for attempt in range(5000):
        network = Network(size, seed * 5000 + attempt)
        rng = network.rng
        join = "max" if kind == "either" else "sum"
        usual = network.outcome(network.draw(2000), join)
        quiet = network.draw(1)[0]
        gains = network.gains()
        direction = np.sign(gains.sum(axis=1))
        strong = np.flatnonzero(12 * np.abs(gains.sum(axis=1)) > 3 * usual.std())
        if len(strong) < 2:
            continue
        culprits = rng.choice(strong, 1 + (kind in ("both", "either")), False)
        noise = quiet.copy()
        noise[culprits] = (direction * network.scales)[culprits] * rng.uniform(4, 12, len(culprits))
        alone = np.tile(quiet, (len(culprits), 1))
        alone[range(len(culprits)), culprits] = noise[culprits]
        base, each, whole = (network.outcome(own, join) for own in (quiet, alone, noise))
        if (each - base).min() < 3 * usual.std() or abs(base - usual.mean()) > 2 * usual.std():
            continue
        if kind == "harmless":
            noise[size - 3] = 15 * network.scales[size - 3]
        effect = "y"
        if kind == "either":  # midway between the usual and the lesser of the two
            effect = f"y > {(each.min() + max(base, usual.mean() + 2 * usual.std())) / 2:.3f}"
        if whole > usual.mean() + 3 * usual.std() and each.min() > usual.mean() + 3 * usual.std():
            return network, noise, join, effect, {f"n{node}" for node in culprits}
    raise AssertionError("no such case")
