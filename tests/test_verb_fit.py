import itertools

import numpy as np
import pytest
from scipy.stats import dirichlet_multinomial

import propter
from propter.verbs.estimates import CLASSES, Verb
from propter.verbs.estimators import network
from propter.verbs.estimators.mixture import Mixture, class_support
from propter.verbs.evaluation import HASPELMATH, evaluate

SHAPES = np.array([[2.0, 20, 1], [9, 2, 6]])


def simulated(rng, shapes, verbs=400):
    classes = rng.integers(len(shapes), size=verbs)
    rates = np.array([rng.dirichlet(shapes[own]) for own in classes])
    return classes, rates, rng.multinomial(rng.choice([3, 30, 300], verbs), rates).astype(float)


def test_the_mixture_recovers_what_was_simulated():
    classes, rates, uses = simulated(np.random.default_rng(0), SHAPES, 3000)
    mixture = Mixture.fit(uses, 2)
    assert mixture.shapes == pytest.approx(SHAPES, rel=0.2)
    assert np.mean(mixture.classes(uses).argmax(axis=1) == classes) > 0.95
    mean, low, high = mixture.rates(uses).T
    truth = 1 - rates[:, 1]
    assert np.mean((low <= truth) & (truth <= high)) == pytest.approx(0.95, abs=0.015)
    rare = uses.sum(axis=1) == 3
    assert (
        np.square(mean - truth)[rare].mean()
        < 0.9 * np.square(1 - uses[:, 1] / 3 - truth)[rare].mean()
    )
    joint = mixture.weights * [
        dirichlet_multinomial.pmf([1, 2, 0], own, 3) for own in mixture.shapes
    ]
    assert mixture.classes(np.array([[1.0, 2, 0]]))[0] == pytest.approx(joint / joint.sum())


@pytest.mark.parametrize("count", [1, 2, 3])
def test_held_out_verbs_tell_how_many_classes_there_are(count):
    shapes = np.array([*SHAPES, [30, 25, 1]])[:count]
    assert class_support(simulated(np.random.default_rng(1), shapes)[2])[0] == count


@pytest.mark.parametrize("languages", [1, 2, 3])
def test_the_papers_em_climbs_and_recovers_the_classes(languages, monkeypatch):
    rng = np.random.default_rng(languages)
    forms = np.array([[0, 1.0, 0], [0.6, 0, 0.4]])
    echoes = rng.dirichlet(np.ones(3), (languages - 1, 2, 3))
    cells = np.array(list(itertools.product(range(3), repeat=languages)))
    emissions = forms[:, cells[:, 0]]
    for other, echo in enumerate(echoes, 1):
        emissions = emissions * echo[:, cells[:, 0], cells[:, other]]
    shares = np.linspace(0, 1, 60)
    counts = rng.multinomial(5000, np.column_stack([shares, 1 - shares]) @ emissions).astype(float)
    monkeypatch.setattr(network, "ITERATIONS", 1000)
    fitted = network.fit_network(counts, cells, 2, rng)
    assert np.diff(fitted.history).min() > -1e-6
    assert fitted.forms[:, :3] == pytest.approx(forms, abs=0.02)
    assert fitted.classes[:, 0] == pytest.approx(shares, abs=0.04)


@pytest.mark.parametrize("size", [2, 3])
def test_evaluation_equals_brute_force(size):
    labels = np.random.default_rng(size).integers(size, size=7)
    names = list("abcdefg")
    verbs = [
        Verb(n, CLASSES[size][k], float(k), uses=1) for n, k in zip(names, labels, strict=True)
    ]

    def best(order):
        cuts = itertools.combinations(range(6), size - 1)
        return max(sum(sum(i > c for c in own) == k for i, k in enumerate(order)) for own in cuts)

    evaluation = evaluate(verbs, names, size)
    assert evaluation.best == best(labels)
    exact = np.mean([best(order) >= best(labels) for order in set(itertools.permutations(labels))])
    assert evaluation.p == pytest.approx(exact, abs=0.02)


def test_a_constant_classifier_is_exposed():
    evaluation = evaluate(
        [Verb(name, "external", 1.0, uses=9) for name in HASPELMATH], HASPELMATH, 2
    )
    assert (evaluation.best, evaluation.fixed, evaluation.p) == (25, 18, 1)
    assert evaluation.class_sizes == {"internal": 0, "external": 26}


def test_counts_files_and_unused_verbs(cli, write):
    clean = "verb,causative,anticausative,passive\nmelt,5,1200,2\nclose,50,4,400\nnever,0,0,0\n"
    typed = "My counts\nVerb;Transitive;Intransitive;Passive\n"
    typed += "Melt;5;1.200;2\nclose;50;4;400\nnever;;;\n"
    fits = [
        cli("verbs", "fit", write(f"{n}.csv", text), "--json").json
        for n, text in enumerate([clean, typed])
    ]
    assert fits[0] == fits[1]
    assert [row["class"] for row in fits[0]["verbs"]] == ["internal", "external", None]
    assert (
        "row 2: '-5' is not a count"
        in cli("verbs", "fit", write("b.csv", clean.replace("5,", "-5,", 1))).err
    )


def test_show_keeps_the_order_and_gives_null_for_the_unknown(cli):
    rows = cli(
        "verbs", "show", "close", "zzz", "wake up", "learn/teach", "Stabilise", "--json"
    ).json["verbs"]
    assert [row["verb"] for row in rows] == ["close", "zzz", "wake up", "learn/teach", "Stabilise"]
    assert (rows[1]["class"], rows[1]["external"]) == (None, None)
    assert rows[0]["external"] > 0.5 > rows[2]["external"]
    assert rows[3]["uses"] == sum(each.uses for each in propter.verbs.show(["learn", "teach"]))
    assert rows[4]["uses"] > 0


@pytest.mark.parametrize(("last", "verbs"), [("total,9,2,0", 3), ("Total,259,59,158", 2)])
def test_a_verb_called_total_is_no_total(write, last, verbs):
    table = f"verb,causative,anticausative,passive\nmelt,5,42,2\nfill,254,17,156\n{last}\n"
    assert len(propter.verbs.fit(write("c.csv", table))) == verbs
