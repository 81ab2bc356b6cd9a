from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import propter
from propter._support.defaults import DATAPIPE, SPEAKER
from propter.cli.options import (
    Colours,
    Output,
    PartNames,
    SceneNames,
    Scenes,
    Seed,
    SpeakerName,
    repeatable,
)


def experiment(
    scenes: Scenes,
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"], help="The folder to write.")],
    task: Literal["choices", "listener", "ratings"] = "choices",
    speaker: SpeakerName = SPEAKER,
    candidate: Annotated[tuple[str, ...], repeatable("Who is asked about; A by default.")] = (),
    question: Annotated[str | None, Parameter(help="It may hold {cause} and {outcome}.")] = None,
    pairs: Annotated[Path | None, Parameter(help="A table of word, scene_a and scene_b.")] = None,
    practice: Annotated[str | None, Parameter(help="Scenes to practise on.")] = None,
    checks: Annotated[int, Parameter(help="Attention checks.")] = 2,
    lists: Annotated[int, Parameter(help="Deal the trials into so many lists.")] = 1,
    mirror: Annotated[
        bool, Parameter(help="Mirror half of the clips.", negative="--no-mirror")
    ] = True,
    colour: Colours = (),
    name: PartNames = (),
    datapipe: Annotated[
        str | None, Parameter(help="Send data to this DataPipe experiment.")
    ] = None,
    server: Annotated[str, Parameter(help="DataPipe's address.")] = DATAPIPE,
    jatos: Annotated[bool, Parameter(help="Send data to the JATOS that serves it.")] = False,
    completion: Annotated[
        str | None, Parameter(help="Prolific's completion code, or a link.")
    ] = None,
    jspsych: Annotated[
        Path | None, Parameter(help="Copy jsPsych from here, to run offline.")
    ] = None,
    scene: SceneNames = None,
    seed: Seed = 0,
    force: Annotated[bool, Parameter(help="Write over an earlier study.")] = False,
    json: Annotated[bool, Parameter(help="Print one JSON document.")] = False,
) -> None:
    """Write a jsPsych study of these scenes, whose data `fit` reads with no options."""
    Output(json=json).deliver(
        lambda: propter.experiment(
            scenes,
            output,
            task=task,
            speaker=speaker,
            candidate=candidate,
            question=question,
            pairs=pairs,
            practice=practice,
            checks=checks,
            lists=lists,
            mirror=mirror,
            colour=colour,
            name=name,
            datapipe=datapipe,
            server=server,
            jatos=jatos,
            completion=completion,
            jspsych=jspsych,
            scene=scene,
            seed=seed,
            force=force,
        )
    )
