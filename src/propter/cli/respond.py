from typing import Annotated

from cyclopts import Parameter

import propter
from propter._support.defaults import PEOPLE, SAMPLES, SPEAKER
from propter.cli.options import (
    PRINT,
    Output,
    Samples,
    SceneNames,
    Scenes,
    Seed,
    SpeakerName,
    WorkerCount,
)
from propter.cli.study_options import Asked, Lapse


def respond(
    scenes: Scenes,
    /,
    *,
    speaker: SpeakerName = SPEAKER,
    people: Annotated[int, Parameter(help="How many to simulate.")] = PEOPLE,
    lapse: Lapse = 0.0,
    candidate: Asked = None,
    scene: SceneNames = None,
    samples: Samples = SAMPLES,
    seed: Seed = 0,
    workers: WorkerCount = None,
    output: Output = PRINT,
) -> None:
    """Simulate participants from a speaker. -o saves a table that `fit` reads."""
    output.deliver(
        lambda: propter.respond(
            scenes,
            speaker=speaker,
            people=people,
            lapse=lapse,
            candidate=candidate,
            scene=scene,
            samples=samples,
            seed=seed,
            workers=workers,
        )
    )
