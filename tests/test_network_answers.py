"""What every command says of a Bayesian network, against enumeration."""

import itertools
import math
import random
from pathlib import Path

import pytest

import propter
from propter.models import inference, network_model

CASES = Path(__file__).parent / "cases" / "networks"


class RandomNetwork:
    """Tables are in sixty-fourths, which a file holds exactly. Some rows hold zeros."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.names = [f"n{index}" for index in range(rng.randint(3, 6))]
        self.size = {name: rng.choice([2, 2, 3]) for name in self.names}
        self.parents = {}
        self.tables = {}
        for index, name in enumerate(self.names):
            self.parents[name] = rng.sample(self.names[:index], min(index, rng.randint(0, 3)))
            is_fixed = self.parents[name] and rng.random() < 0.2
            rows = itertools.product(*(range(self.size[p]) for p in self.parents[name]))
            self.tables[name] = {row: self._row(rng, self.size[name], is_fixed) for row in rows}
        self.joint = [(world, p) for world, p in self._worlds() if p]
        (actual,) = rng.choices(*zip(*self.joint, strict=True))
        self.effect = rng.choice(self.names[-2:])
        self.seen = {n: actual[n] for n in self.names if n == self.effect or rng.random() < 0.5}

    @staticmethod
    def _row(rng, size, is_fixed):
        if is_fixed:
            cuts = sorted(rng.choice([0, 64]) for _ in range(size - 1))
        else:
            cuts = sorted(rng.sample(range(0 if rng.random() < 0.2 else 1, 64), size - 1))
        return [(high - low) / 64 for low, high in itertools.pairwise([0, *cuts, 64])]

    def row(self, name, world):
        return self.tables[name][tuple(world[parent] for parent in self.parents[name])]

    def _worlds(self):
        for states in itertools.product(*(range(self.size[name]) for name in self.names)):
            world = dict(zip(self.names, states, strict=True))
            yield world, math.prod(self.row(name, world)[world[name]] for name in self.names)

    def chance(self, given):
        return sum(p for world, p in self.joint if given.items() <= world.items())

    def _fails(self, world, other, candidate, contrast):
        """From the counterfactual world `other` so far, each variable in turn."""
        if self.effect in other:
            return other[self.effect] != world[self.effect]
        name = self.names[len(other)]
        before, after, state = self.row(name, world), self.row(name, other), world[name]
        stays = min(1, after[state] / before[state])
        gains = [max(0, new - old) for old, new in zip(before, after, strict=True)]
        chances = [(1 - stays) * gain / (sum(gains) or 1) for gain in gains]
        chances[state] = stays
        return sum(
            p * self._fails(world, other | {name: k}, candidate, contrast)
            for k, p in enumerate(contrast if name == candidate else chances)
            if p
        )

    def whether(self, name, given):
        usual = [self.chance({name: k}) for k in range(self.size[name])]
        total = 0
        for world, p in self.joint:
            if given.items() <= world.items():
                others = [k != world[name] for k in range(len(usual))]
                weights = [u * other for u, other in zip(usual, others, strict=True)]
                weights = weights if any(weights) else others
                total += p * self._fails(world, {}, name, [w / sum(weights) for w in weights])
        return total / self.chance(given)

    def save(self, path, state=lambda name, k: f"s{k}", order=list):
        """Returns the options that ask about it."""
        lines = ["network n { }"]
        for name in order(self.names):
            states = ", ".join(state(name, k) for k in order(range(self.size[name])))
            lines.append(
                f"variable {name} {{ type discrete [ {self.size[name]} ] {{ {states} }}; }}"
            )
        for name in order(self.names):
            given = " | " + ", ".join(self.parents[name]) if self.parents[name] else ""
            lines.append(f"probability ( {name}{given} ) {{")
            for row, chances in self.tables[name].items():
                heading = f"({', '.join(map(state, self.parents[name], row))})" if row else "table"
                lines.append(f"  {heading} {', '.join(map(str, order(chances)))};")
            lines.append("}")
        path.write_text("\n".join(lines) + "\n")
        return {"effect": self.effect, "evidence": {n: state(n, k) for n, k in self.seen.items()}}


@pytest.mark.parametrize("block", range(3))
def test_every_number_equals_enumeration(tmp_path, block):
    verdicts = []
    for seed in range(block * 400, (block + 1) * 400):
        net = RandomNetwork(seed)
        model = propter.load_model(tmp_path / "n.bif", **net.save(tmp_path / "n.bif"))
        (answer,) = propter.explain(model, workers=1).document()
        listed = propter.causes(model)
        ranking = propter.rank(model)
        shown = {cause["candidate"]: int(cause["value"][1]) for cause in answer["causes"]}
        assert net.chance(shown | net.seen) > 0, seed
        assert net.chance({r.candidate: int(r.value[1]) for r in ranking} | net.seen) > 0, seed
        for cause in answer["causes"]:
            name = cause["candidate"]
            expected = net.whether(name, net.seen)
            assert cause["aspects"]["whether"] == pytest.approx(expected, abs=1e-9), seed
            assert cause["observed"] == (name in net.seen)
            given = net.seen | {name: shown[name]}
            assert cause["probability"] == pytest.approx(net.chance(given) / net.chance(net.seen))
            for finding in cause["findings"]:
                if finding["kind"] == "whether_if_so":
                    assert finding["value"] == pytest.approx(net.whether(name, given), abs=1e-9)
            if cause["is_cause"] is False:
                assert expected < 1e-12 and name not in listed.responsibility, seed
            elif cause["is_cause"]:
                assert name in listed.responsibility and name not in listed.undecided, seed
            else:
                assert name in listed.undecided and cause["word"] is None, seed
            if cause["is_cause"] is False:
                assert cause["word"] == "no_difference", seed
            elif cause["word"] == "no_difference":
                assert expected < 1e-12 and "given the rest" in cause["sentence"], seed
            assert propter.check(model, name).is_part == cause["is_cause"], seed
            verdicts.append(cause["is_cause"])

        order = [cause["candidate"] for cause in answer["causes"] if cause["is_cause"] is not False]
        ranked = [each.candidate for each in ranking if each.candidate in order]
        assert (
            order == ranked
            or "scores higher" in " ".join(answer["notes"])
            or ranking[0].score == pytest.approx(answer["causes"][0]["pertinence"])
        ), seed
        if any(cause["is_cause"] for cause in answer["causes"]):
            assert answer["causes"][0]["is_cause"]
    assert min(verdicts.count(each) for each in (True, False, None)) > 50


def test_names_and_order_of_states_change_nothing(tmp_path):
    def figures(net, **spelling):
        options = net.save(tmp_path / "n.bif", **spelling)
        causes = propter.explain(tmp_path / "n.bif", workers=1, **options)[0].causes
        return {c.candidate: (c.is_cause, c.word, round(c.aspects.whether, 7)) for c in causes}

    for seed, net in enumerate(map(RandomNetwork, range(200))):
        misleading = {"state": lambda name, k: ["no", "none", "off"][k]}
        backward = {"order": lambda items: list(items)[::-1]}
        assert figures(net) == figures(net, **misleading), seed
        assert figures(net) == figures(net, **backward), seed


@pytest.mark.parametrize(
    "limit", [(network_model, "_EXACT_EFFORT", -1), (inference, "MOST_CELLS", 4)]
)
def test_sampling_is_marked_and_within_its_error(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(*limit)
    gaps = []
    for net in map(RandomNetwork, range(100)):
        for cause in propter.explain(tmp_path / "n.bif", **net.save(tmp_path / "n.bif"))[0].causes:
            found = cause.findings["whether"]
            expected = net.whether(cause.candidate, net.seen)
            if found.basis == "exact":
                assert found.value == pytest.approx(expected)
            elif found.basis == "sampled":
                gaps.append(abs(found.value - expected) / (found.error + 1e-3))
            else:
                assert expected < 0.005 and cause.is_cause is not False
    assert len(gaps) > 50
    assert max(gaps) < 4.5


@pytest.mark.parametrize(
    ("name", "chance", "is_cause"), [("small", 6 / 11, True), ("large", 4 / 9, None)]
)
def test_a_risk_gives_its_probability_of_necessity(name, chance, is_cause):
    (answer,) = propter.explain(CASES / f"{name}-risk.bif", effect="ill", evidence=["exposed=yes"])
    assert answer.causes[0].aspects.whether == pytest.approx(chance, abs=1e-6)
    assert answer.causes[0].is_cause is is_cause
    assert f"a chance of {chance:.0%} that" in answer.causes[0].reasons[0]


def test_a_chance_node_in_between_is_a_candidate(write):
    words = {"infection": {"label": "the infection test"}, "travel": {"default": "no"}}
    model = {"network": str(CASES / "infection.bif"), "effect": "cough", "variables": words}
    (answer,) = propter.explain(model, evidence={"infection": "yes", "travel": "no"})
    assert [(c.candidate, c.is_cause) for c in answer.causes] == [
        ("infection", True),
        ("travel", False),
    ]
    assert answer.sentence.startswith("The infection test was yes, which probably caused")


def test_unobserved_faults_are_ranked_and_marked(cli):
    path = CASES / "three-faults.bif"
    rows = cli("rank", path, "--effect", "down", "--json").json
    assert [
        (r["candidate"], r["value"], r["observed"], round(r["probability"], 2)) for r in rows
    ] == [
        ("disk", "yes", False, 0.40),
        ("power", "yes", False, 0.34),
        ("net", "yes", False, 0.27),
    ]
    assert "power = yes (unobserved, 34% likely)" in cli("explain", path, "--effect", "down").out
    assert "Unobserved: disk" in cli("causes", path, "--effect", "down").out
    (answer,) = propter.explain(path, effect="down", evidence=["disk=no", "power=no"])
    assert answer.sentence == "net = yes caused down = yes."


@pytest.mark.parametrize("name", ["alarm", "hepar2", "andes", "link", "munin"])
def test_the_fields_networks_are_explained(data, name):
    path = data / f"bnlearn/{name}.bif.gz"
    effect = {"alarm": "BP=LOW", "hepar2": "ggtp=a640_70", "andes": "SNode_151=true"}.get(name)
    effect = effect or {"link": "D0_56_d_p=a", "munin": "L_SUR_CV_CA=M_S20"}[name]
    (answer,) = propter.explain(path, effect=effect)
    assert answer.causes[0].is_cause is not False
    assert all(0 <= c.aspects.whether <= 1 or c.is_cause is None for c in answer.causes)
