import sys
from typing import Annotated, Literal

from cyclopts import Parameter

import propter
from propter._support.defaults import DESIGN_FORMATS, DESIGN_SECONDS, DESIGNS, SPEAKER
from propter.cli.options import PRINT, Cluster, NoiseLevel, Output, Seed, SpeakerName, WorkerCount
from propter.cli.printing import say


def design(
    *,
    want: Annotated[
        str,
        Parameter(
            help='Conditions such as "whether<0.1,how>0.9"; or launch, clearing, deflection, '
            "preemption, overdetermination, prevention or support.",
            show_default=False,
        ),
    ] = "",
    count: Annotated[int, Parameter(help="Scenes to find.")] = DESIGNS,
    candidate: Annotated[str, Parameter(help="Who the wish is about.")] = "A",
    arena: Literal["door", "plain", "table"] = "door",
    start: Annotated[str | None, Parameter(help="Make minimal pairs with this scene.")] = None,
    scene: Annotated[str | None, Parameter(help="Which scene of --start's file.")] = None,
    disagree: Annotated[
        list[str] | None,
        Parameter(help="Two speakers that should differ most.", consume_multiple=True),
    ] = None,
    speaker: SpeakerName = SPEAKER,
    speed: Annotated[
        float | None, Parameter(help="The moving bodies' mean speed, in px/s.")
    ] = None,
    beside: Annotated[
        str | None, Parameter(help="Earlier scenes, to differ from and write first.")
    ] = None,
    noise: NoiseLevel = None,
    budget: Annotated[float, Parameter(help="Seconds to search at most.")] = DESIGN_SECONDS,
    seed: Seed = 0,
    workers: WorkerCount = None,
    cluster: Cluster = None,
    output: Output = PRINT,
) -> int:
    """Search for scenes that have a wanted causal structure.

    The exit status is 1 if the time runs out before enough are found.
    """
    found = output.compute(
        lambda: propter.design(
            want,
            count=count,
            candidate=candidate,
            arena=arena,
            start=start,
            scene=scene,
            disagree=disagree or (),
            speaker=speaker,
            speed=speed,
            beside=beside,
            noise=noise,
            budget=budget,
            seed=seed,
            workers=cluster or workers,
        ),
        # The lab's JSON format has no towers.
        [each for each in DESIGN_FORMATS if (each, arena) != (".json", "table")],
    )
    (output if len(found) else Output(json=output.json)).show(found)
    if output.output and len(found) and not found.complete:
        say(found, file=sys.stderr)
    return int(not found.complete)
