from typing import Annotated

from cyclopts import Parameter

import propter
from propter._support.defaults import SAMPLES
from propter.cli.options import (
    PRINT,
    Output,
    Samples,
    SceneNames,
    Scenes,
    Seed,
    WorkerCount,
    repeatable,
)
from propter.cli.study_options import Asked, Lapse


def power(
    scenes: Scenes,
    /,
    *,
    speaker: Annotated[
        tuple[str, ...], repeatable("Two or more to tell apart, or one to fit.")
    ] = (),
    parameter: Annotated[str | None, Parameter(help="The speaker's parameter to pin down.")] = None,
    within: Annotated[float, Parameter(help="Half the width of its 95% interval.")] = 0.05,
    target: Annotated[float, Parameter(help="The share of studies that must pick rightly.")] = 0.95,
    clips: Annotated[int | None, Parameter(help="Choose so many of the scenes.")] = None,
    lapse: Lapse = 0.0,
    candidate: Asked = None,
    scene: SceneNames = None,
    samples: Samples = SAMPLES,
    seed: Seed = 0,
    workers: WorkerCount = None,
    output: Output = PRINT,
) -> None:
    """Say how many people, and which scenes, tell speakers apart or pin a parameter down."""
    output.deliver(
        lambda: propter.power(
            scenes,
            speaker=speaker,
            parameter=parameter,
            within=within,
            target=target,
            clips=clips,
            lapse=lapse,
            candidate=candidate,
            scene=scene,
            samples=samples,
            seed=seed,
            workers=workers,
        )
    )
