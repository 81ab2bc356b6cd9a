"""The README's figures for word choice, from data that anyone may download."""

import os

import choose_speaker
import pytest

import propter


@pytest.fixture
def folder(request):
    """None has the files downloaded."""
    return None if os.environ.get("PROPTER_TEST_DOWNLOAD") else request.getfixturevalue("data")


def test_the_default_speaker(folder):
    figures = propter.replicate("language", data=folder).document()["figures"]
    own = {each["table"]: each["propter"] for each in figures if each["figure"] == "default"}
    assert own["Speakers: r"] == pytest.approx(0.945, abs=0.002)
    assert own["Speakers: held out r"] == pytest.approx(0.939, abs=0.002)


@pytest.mark.slow
def test_the_nested_choice(folder):
    nested = choose_speaker.compared(folder).rows()[-1]
    assert nested["held_out_r"] == pytest.approx(0.916, abs=0.003)
