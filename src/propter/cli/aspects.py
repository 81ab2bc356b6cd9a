from typing import Annotated

from cyclopts import Parameter

import propter
from propter._support.defaults import SAMPLES
from propter.cli.model_options import Effect, Evidence
from propter.cli.options import (
    NOISE_HELP,
    PRINT,
    Cluster,
    Output,
    Samples,
    SceneNames,
    Scenes,
    Seed,
    WorkerCount,
    repeatable,
)


def aspects(
    scenes: Scenes,
    /,
    *,
    candidate: Annotated[list[str] | None, Parameter(help="Only this one. Repeatable.")] = None,
    noise: Annotated[tuple[float, ...], repeatable(NOISE_HELP)] = (),
    samples: Samples = SAMPLES,
    also: Annotated[
        list[str] | None,
        Parameter(help="A further aspect, such as difference or robust, or all. Repeatable."),
    ] = None,
    only: Annotated[tuple[str, ...], repeatable("Just this aspect, which is faster.")] = (),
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
            only=only,
            effect=effect,
            evidence=evidence,
            scene=scene,
            seed=seed,
            workers=cluster or workers,
        )
    )
