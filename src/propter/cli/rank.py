from typing import Annotated

from cyclopts import Parameter

import propter
from propter._support.defaults import PLOTTED_FORMATS
from propter.cli.model_options import Effect, Entry, Evidence, Interventional, Measures, ModelFile
from propter.cli.options import PRINT, Output, Seed


def rank(
    model: ModelFile,
    /,
    *,
    effect: Effect = None,
    measure: Measures = None,
    candidate: Annotated[list[str] | None, Parameter(help="Rank just these. Repeatable.")] = None,
    all_ancestors: Annotated[
        bool, Parameter(name="--all", help="Rank every ancestor, actual cause or not.")
    ] = False,
    interventional: Interventional = False,
    evidence: Evidence = (),
    scene: Entry = None,
    seed: Seed = 0,
    output: Output = PRINT,
) -> None:
    """Rank the causes of an effect by how much they are worth mentioning."""
    output.deliver(
        lambda: propter.rank(
            model,
            effect=effect,
            measure=measure or (),
            candidate=candidate or (),
            all_ancestors=all_ancestors,
            interventional=interventional,
            evidence=evidence,
            scene=scene,
            seed=seed,
        ),
        PLOTTED_FORMATS,
    )
