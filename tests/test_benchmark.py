import numpy as np
import pytest
import yaml

import propter

PRIORS = (0.1, 0.3, 0.6, 0.9)


@pytest.fixture(scope="module")
def result():
    return propter.benchmark(workers=1)


def test_the_headline_figures(result):
    default = result["default"]
    assert len(default.sources) == 13 and result.measures[0] is default
    assert (round(default.mean, 3), round(default.held_out_mean, 3)) == (0.764, 0.746)
    assert default.sets["morris2019_and"] >= 0.84 and default.sources["morris"] >= 0.70
    words = {
        own.set: (own.agreed, own.held_out, own.items)
        for own in result.words
        if own.speaker == "stories"
    }
    assert words == {
        "cao2023": (6, 6, 7),
        "moca": (36, 36, 48),
        "rose2025": (8, None, 8),
        "teo2026": (19, 19, 24),
    }


def test_without_design_keys():
    default = propter.benchmark(measure="default", speaker=[], design_keys=False)["default"]
    assert (round(default.mean, 3), round(default.held_out_mean, 3)) == (0.735, 0.710)


@pytest.mark.parametrize("name", ["table.csv", "all.json", "plot.svg"])
def test_it_is_written(result, tmp_path, name):
    result.write(tmp_path / name)
    assert "shapley" in (tmp_path / name).read_text()


def study(folder, ratings, rows=None):
    """Conjunctions in which the rated root has each of `PRIORS`."""
    folder.mkdir(parents=True)
    models = [
        {
            "name": f"m{place}",
            "effect": "e",
            "variables": {"a": {"value": 1, "prior": prior}, "b": 1, "e": "a and b"},
        }
        for place, prior in enumerate(PRIORS)
    ]
    (folder / "models.yaml").write_text(yaml.safe_dump(models))
    rows = rows or [f"m{place},a,{rating}" for place, rating in enumerate(ratings)]
    (folder / "ratings.csv").write_text("\n".join(["question,candidate,rating", *rows]))
    return folder


def own(folders, **options):
    return propter.benchmark(study=folders, bundled=False, speaker=[], workers=1, **options)


@pytest.mark.parametrize("measure", ["default", "shapley", "simplicity", "likelihood"])
def test_a_measure_is_scored_as_rank_gives_it(tmp_path, measure):
    people = [9, 5, 6, 1]
    folder = study(tmp_path / "mine", people)
    scores = [
        propter.rank(model, measure=measure, candidate="a")[0].score
        for model in yaml.safe_load((folder / "models.yaml").read_text())
    ]
    expected = np.corrcoef(scores, people)[0, 1] if np.ptp(scores) > 1e-9 else 0
    assert own(folder, measure=measure)[measure].mean == pytest.approx(expected)


def rarity(model, sign=1):
    return {"a": sign * (1 - model.variables["a"].prior)}


def test_a_held_out_source_has_no_say_in_its_setting(tmp_path):
    rising, falling = list(PRIORS), [1 - prior for prior in PRIORS]
    folders = [study(tmp_path / "up", rising), study(tmp_path / "down", falling)]
    found = own(folders, measure=[], theory=rarity, grid={"sign": [1, -1]})["rarity"]
    assert found.held_out == pytest.approx({"up": -1, "down": -1})


def test_sets_of_one_source_count_once(tmp_path):
    for name, sign in (("one", 1), ("two", 1), ("three", -1)):
        study(tmp_path / name, [-sign * prior for prior in PRIORS])
    (tmp_path / "sets.csv").write_text("set,source\none,lab\ntwo,lab\nthree,other\n")
    assert own(tmp_path, measure=[], theory=rarity)["rarity"].mean == pytest.approx(0)


def test_a_theory_from_a_file(cli, write, tmp_path):
    file = write(
        "mine.py", "def rare(model):\n    print(1)\n    return {'a': -model.variables['a'].prior}\n"
    )
    folder = study(tmp_path / "mine", [-prior for prior in PRIORS])
    outcome = cli(
        "benchmark", "--study", folder, "--no-bundled", "--theory", f"{file}:rare", "--json"
    )
    assert {each["name"]: each["mean"] for each in outcome.json["measures"]}[
        "rare"
    ] == pytest.approx(1)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["m0,a,1", "m1,a,2", "m9,a,3"], "m9"),
        (["m0,a,1", "m1,a,2", "m2,c,3"], "'c'"),
        (["m0,a,1", "m0,a,2", "m2,a,3"], "rated twice"),
        (["m0,a,1", "m1,a,", "m2,a,3"], "has no rating"),
        (["m0,a,1", "m1,a,1", "m2,a,1"], "ratings that vary"),
    ],
)
def test_a_faulty_study_is_refused(tmp_path, rows, message):
    with pytest.raises(propter.InputError, match=message):
        own(study(tmp_path / "mine", (), rows))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"theory": lambda model: {"z": 1}}, "lacks"),
        ({"theory": lambda model: {"a": "high"}}, "A score is a finite number"),
        ({"theory": lambda model: {"a": np.nan}}, "A score is a finite number"),
        ({"theory": lambda model: 1 / 0}, "failed on m0: ZeroDivisionError"),
        ({"theory": rarity, "grid": {"power": [1]}}, "no theory takes"),
    ],
)
def test_a_faulty_theory_is_refused(tmp_path, options, message):
    with pytest.raises(propter.InputError, match=message):
        own(study(tmp_path / "mine", [1, 2, 3, 4]), **options)


def test_theories_share_neither_a_model_nor_a_name_and_their_scale_is_nothing(tmp_path):
    theories = [
        lambda model: model.variables.clear() or {},
        lambda model: rarity(model, 1e-14),
        lambda model: rarity(model, 1e200),
    ]
    found = own(study(tmp_path / "mine", [9, 7, 4, 1]), measure=[], theory=theories).measures
    assert [each.mean for each in found] == pytest.approx([1, 1, 0])
    assert len({each.name for each in found}) == 3


def test_no_study_is_lost_or_merged_by_its_name(tmp_path):
    with pytest.raises(propter.InputError, match="have one name"):
        own([study(tmp_path / lab / "exp1", PRIORS) for lab in "xy"])
    with pytest.raises(propter.InputError, match="bundled source"):
        propter.benchmark(study=study(tmp_path / "morris", PRIORS))


def test_a_folder_that_is_not_listed_still_counts(tmp_path):
    for name in ("one", "two"):
        study(tmp_path / name, PRIORS)
    (tmp_path / "sets.csv").write_text("set,kind\none,verdict\n")
    assert own(tmp_path).own_sets == {
        "one": "4 rows of rating, as kind verdict",
        "two": "4 rows of rating, as kind rating",
    }


@pytest.mark.parametrize(
    ("sets", "ratings", "message"),
    [
        ("set\nmien", "rating\nm0,a,1", "Did you mean 'mine'"),
        ("set,ceiling\nmine,85", "rating\nm0,a,1", "ceiling is 85"),
        ("set,kind\nmine,words", "rating\nm0,a,1", "needs some of"),
        ("set,kind\nmine,verdict", "rating\nm0,a,80", "from 0 to 1"),
        ("set\nmine", "caused,enabled\nm0,a,80,20", "from 0 to 1"),
        ("set\nmine", "caused,enabeld\nm0,a,0.8,0.2", "Did you mean 'enabled'"),
    ],
)
def test_a_mistake_in_a_table_is_named(tmp_path, sets, ratings, message):
    folder = study(tmp_path / "mine", PRIORS)
    (folder / "ratings.csv").write_text(f"question,candidate,{ratings}")
    (tmp_path / "sets.csv").write_text(sets)
    with pytest.raises(propter.InputError, match=message):
        own(folder)
