from typing import Annotated

from cyclopts import Parameter

import propter
from propter._support.defaults import SAMPLES, SPEAKER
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


def infer(
    word: Annotated[str, Parameter(help="What the speaker said, such as enabled.")],
    scenes: Scenes,
    /,
    *,
    candidate: Annotated[str | None, Parameter(help="Who it was said of; A by default.")] = None,
    speaker: SpeakerName = SPEAKER,
    prior: Annotated[
        dict[str, float] | None, Parameter(help="--prior.SCENE WEIGHT, against 1 for the others.")
    ] = None,
    scene: SceneNames = None,
    samples: Samples = SAMPLES,
    seed: Seed = 0,
    workers: WorkerCount = None,
    output: Output = PRINT,
) -> None:
    """Infer which scene a speaker saw from the word that they chose."""
    output.deliver(
        lambda: propter.infer(
            word,
            scenes,
            candidate=candidate,
            speaker=speaker,
            prior=prior,
            scene=scene,
            samples=samples,
            seed=seed,
            workers=workers,
        )
    )
