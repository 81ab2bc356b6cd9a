from typing import Annotated

from cyclopts import Parameter

import propter
from propter._support.defaults import NOISE, SAMPLES
from propter.cli.model_options import Effect, Evidence
from propter.cli.options import (
    PRINT,
    Cluster,
    Output,
    Samples,
    SceneNames,
    Scenes,
    Seed,
    WorkerCount,
)


def aspects(
    scenes: Scenes,
    /,
    *,
    candidate: Annotated[list[str] | None, Parameter(help="Only this one. Repeatable.")] = None,
    noise: Annotated[
        tuple[float, ...],
        Parameter(help="Standard deviation of each step's turn, in degrees. Repeatable."),
    ] = (NOISE,),
    samples: Samples = SAMPLES,
    also: Annotated[
        list[str] | None,
        Parameter(help="A further aspect, such as difference or robust, or all. Repeatable."),
    ] = None,
    effect: Effect = None,
    evidence: Evidence = (),
    scene: SceneNames = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    cluster: Cluster = None,
    output: Output = PRINT,
) -> None:
    """Measure whether, how, sufficient and moving for each candidate cause."""
    output.deliver(
        lambda: propter.aspects(
            scenes,
            candidate=candidate,
            noise=noise,
            samples=samples,
            also=also or (),
            effect=effect,
            evidence=evidence,
            scene=scene,
            seed=seed,
            workers=cluster or workers,
        )
    )
