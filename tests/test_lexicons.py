import pytest

import propter

GERMAN = """\
parameters:
  weak: {value: 0.3}
words:
  verursacht: {means: whether and how, says: "{cause} hat es verursacht"}
  egal: {means: not whether and (not how or weak), says: "{cause} war egal"}
"""


def test_a_lexicon_file_is_a_speaker(write):
    causes = propter.explain("bystander", speaker=write("de.yaml", GERMAN))[0].causes
    assert [cause.sentence for cause in causes] == ["A hat es verursacht.", "D war egal."]


def test_a_lexicon_extends_another(write):
    path = write("more.yaml", "extends: paper\nwords:\n  affected: null\n  helped: {means: how}")
    assert propter.load_speaker(path).words == ["caused", "enabled", "no_difference", "helped"]
    with pytest.raises(propter.InputError, match="loop"):
        propter.load_speaker(write("loop.yaml", "extends: loop.yaml\nwords: {}"))


def test_problems_name_their_lines(write):
    bad = GERMAN.replace("whether and how", "wether and how").replace("{cause} war", "{caus} war")
    with pytest.raises(propter.InputError) as caught:
        propter.load_speaker(write("de.yaml", bad))
    first, second = caught.value.problems
    assert "line 4" in first
    assert "Did you mean 'whether'?" in first
    assert "line 5" in second


def test_an_undefined_meaning_is_an_error_not_zero(write):
    path = write("nan.yaml", GERMAN.replace("whether and how", "whether / how"))
    with pytest.raises(propter.InputError, match="undefined"):
        propter.explain("bystander", speaker=path)


def test_the_listener_follows_word_and_prior():
    scenes = [propter.load_scenes(name)[0] for name in ("launch", "clearing", "near-miss")]
    for word, likeliest in [("caused", 0), ("Enabled", 1), ("made no difference", 2)]:
        shares = [belief.probability for belief in propter.infer(word, scenes)]
        assert shares.index(max(shares)) == likeliest
        assert sum(shares) == pytest.approx(1)
    even, skewed = (propter.infer("enabled", scenes, prior={"launch": w}) for w in (1, 3))
    odds = [beliefs[0].probability / beliefs[1].probability for beliefs in (even, skewed)]
    assert odds[1] == pytest.approx(3 * odds[0])


def test_a_words_name_is_no_template(write):
    lexicon = write("braces.yaml", "words:\n  'did{}': {means: how}\n  other: {means: not how}\n")
    assert propter.explain("launch", speaker=lexicon)[0].sentence == "A: did{}."


def test_a_name_too_long_for_a_file_is_an_input_error(write):
    with pytest.raises(propter.InputError):
        propter.explain("launch", speaker=write("long.yaml", f"extends: {'x' * 400}"))
