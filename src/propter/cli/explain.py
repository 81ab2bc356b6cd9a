from typing import Annotated

from cyclopts import Parameter

import propter
from propter._support.defaults import EXAMPLE, EXPLANATION_FORMATS, SPEAKER
from propter.cli.model_options import Effect, Evidence
from propter.cli.options import (
    PRINT,
    Cluster,
    Output,
    SceneNames,
    Scenes,
    Seed,
    SpeakerName,
    WorkerCount,
)


def explain(
    scenes: Scenes = EXAMPLE,
    /,
    *,
    speaker: SpeakerName = SPEAKER,
    candidate: Annotated[
        str | None, Parameter(help="Say why this is, or is not, the answer.")
    ] = None,
    all_candidates: Annotated[
        bool, Parameter(name="--all", help="Print every candidate, with all its reasons.")
    ] = False,
    effect: Effect = None,
    why: Annotated[
        str | None,
        Parameter(help="Explain this variable in the effect's place: why that, in turn."),
    ] = None,
    evidence: Evidence = (),
    scene: SceneNames = None,
    samples: Annotated[
        int | None,
        Parameter(help="Simulations of each counterfactual: 1000, or fewer in a large scene."),
    ] = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    cluster: Cluster = None,
    output: Output = PRINT,
) -> None:
    """Say what made a difference, in the words that people would use, and why.

    -o NAME.html writes a page that replays each scene beside its counterfactuals.
    """
    output.deliver(
        lambda: propter.explain(
            scenes,
            speaker=speaker,
            candidate=candidate,
            all_candidates=all_candidates,
            effect=effect,
            why=why,
            evidence=evidence,
            scene=scene,
            samples=samples,
            seed=seed,
            workers=cluster or workers,
        ),
        EXPLANATION_FORMATS,
    )
