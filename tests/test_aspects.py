import itertools
import tracemalloc

import numpy as np
import polars as pl
import pytest
from random_trials import mixed_trials, random_trials

import propter
from propter.causation.sources import load_worlds
from propter.core import alternatives


def z_scores(published, own):
    """The published values are from 1,000 samples; the floor allows for shares near 0 and 1."""
    own = own.to_numpy()
    return (published.to_numpy() - own) / np.sqrt((own * (1 - own) + 4e-3) / 1000)


def test_published_aspects_at_every_noise_level(data, study_scenes):
    published = pl.read_csv(data / "language-2020/aspects.csv")
    own = propter.aspects(
        study_scenes, noise=published["noise"].unique(), samples=20_000
    ).to_table()
    both = own.with_columns(trial=pl.col("scene").cast(int)).join(
        published, on=["trial", "noise", "candidate"], suffix="_published"
    )
    assert len(both) == 12 * 57
    for name in ("how", "moving"):
        assert (both[name] == both[f"{name}_published"]).all()
    for name in ("whether", "sufficient"):
        scores = both.with_columns(z=z_scores(both[f"{name}_published"], both[name]))
        assert scores["z"].abs().max() < 4.5
        # Twelve noise levels together show a bias that one would hide.
        assert scores.group_by("trial", "candidate").agg(pl.mean("z"))["z"].abs().max() < 1.2


def test_published_alternatives_and_uniqueness(data, study_scenes):
    worlds = load_worlds(study_scenes)
    for trial, name, causer, _ in pl.read_csv(data / "language-2020/alternative_status.csv").rows():
        assert (name in worlds[trial].alternatives().names) == causer
    unique = pl.read_csv(data / "language-journal/unique.csv").filter(candidate="A")["unique"]
    own = propter.aspects(worlds, candidate="A", also="unique", samples=1)
    assert [each.values["unique"] for each in own] == unique.to_list()


@pytest.mark.parametrize(("experiment", "noise"), [("2ball", 1), ("teleport", 0.9), ("3ball", 2)])
def test_published_2021_aspects(data, experiment, noise):
    published = pl.read_csv(
        data / "csm-2021/published_model_best_noise.csv", infer_schema_length=None
    ).filter(experiment=experiment)
    scenes = data / f"csm-2021/{experiment}_trials.json"
    own = propter.aspects(scenes, noise=noise, also="all", samples=5000).to_table()
    own = own.with_columns(trial=pl.col("scene").cast(int), ball="candidate")
    own = own.with_columns(sufficient="sufficient_alone")
    both = own.join(published, on=["trial", "ball"], suffix="_published")
    assert len(both) == len(published) >= 18
    three_ball = ["how", "difference", "sufficient", "robust"] if experiment == "3ball" else []
    for name in ["whether", *three_ball]:
        assert np.abs(z_scores(both[f"{name}_published"], both[name])).max() < 4.5


def test_pruned_search_equals_trying_every_removal():
    found = 0
    for world in load_worlds(random_trials(60, seed=5, balls=5, boxes=1, door=True)):
        names = world.candidates
        subsets = [s for size in range(len(names) + 1) for s in itertools.combinations(names, size)]
        outcome = {frozenset(s): world.remove(*s).settle()[0] for s in subsets}
        actual = outcome[frozenset()]
        expected = {
            name
            for removal, result in outcome.items()
            for name in names
            if result == actual != outcome[removal | {name}]
        }
        assert world.alternatives()[:2] == (expected, True)
        found += len(expected)
    assert found > 30


def test_a_cut_search_says_so(monkeypatch):
    monkeypatch.setattr(alternatives, "MOST_RUNS", 2)
    assert not propter.aspects("preemption")[0].alternatives_complete
    assert "cut short" in str(propter.explain("preemption"))


@pytest.mark.parametrize(
    ("scene", "candidate", "whether", "how", "sufficient"),
    [
        ("launch", "A", 1, 1, 1),
        ("chain", "A", 1, 1, 1),
        ("clearing", "A", 1, 0, 1),
        ("preemption", "A", 0, 1, 1),
        ("preemption", "D", 0, 0, 0),
        ("overdetermination", "D", 0, 1, 1),
        ("double-prevention", "A", 1, 0, 1),
        ("near-miss", "A", 0, 1, 0),
        ("prevention", "A", 1, 1, 1),
        ("bystander", "D", 0, 0, 0),
        ("button", "A", 1, 0, 1),
    ],
)
def test_bundled_scenes_have_their_structure(scene, candidate, whether, how, sufficient):
    own = propter.aspects(scene, candidate=candidate)[0]
    wanted = (whether, how, sufficient)
    assert (own.whether, own.how, own.sufficient) == pytest.approx(wanted, abs=0.1)


def test_workers_and_neighbours_never_change_a_result():
    trials = mixed_trials(12, seed=6)
    options = {"samples": 9000, "also": "all", "noise": [0.5, 2]}
    one = propter.aspects(trials, workers=1, **options)
    assert one == propter.aspects(trials, workers=5, **options)
    assert one != propter.aspects(trials, seed=1, **options)
    assert [e for e in one if e.scene == "7"] == list(propter.aspects(trials[7:8], **options))


def test_standard_errors_match_the_spread_over_seeds():
    runs = [propter.aspects("chain", candidate="D", seed=seed)[0] for seed in range(200)]
    spread = np.std([run.whether for run in runs])
    assert runs[0].errors["whether"] == pytest.approx(spread, rel=0.2)


def test_memory_does_not_grow_with_samples():
    def peak(samples):
        tracemalloc.start()
        propter.aspects("chain", samples=samples, workers=1)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(10)
    assert peak(400_000) < 1.5 * peak(20_000)


def test_any_world_can_be_measured():
    class FiringSquad(propter.World):
        candidates = ("first", "second", "onlooker")

        def run(self, draws):
            shots = sum(name not in self.removed for name in ("first", "second"))
            return propter.Runs(np.full(len(draws.samples), shots > 0))

    own = propter.aspects(FiringSquad())
    assert [(each.whether, each.sufficient) for each in own] == [(0, 1), (0, 1), (0, 0)]
