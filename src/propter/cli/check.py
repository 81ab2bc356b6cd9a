from typing import Annotated

from cyclopts import Parameter

import propter
from propter.cli.model_options import Definition, Effect, Entry, Evidence, ModelFile
from propter.cli.options import PRINT, Output


def check(
    model: ModelFile,
    cause: Annotated[list[str], Parameter(help="Variables, each as NAME or NAME=VALUE.")],
    /,
    *,
    effect: Effect = None,
    method: Definition = "halpern",
    limit: Annotated[int | None, Parameter(help="Causes to search for one it is part of.")] = None,
    evidence: Evidence = (),
    scene: Entry = None,
    output: Output = PRINT,
) -> None:
    """Check one proposed cause, and give its degree of responsibility."""
    output.deliver(
        lambda: propter.check(
            model, cause, effect=effect, method=method, limit=limit, evidence=evidence, scene=scene
        )
    )
