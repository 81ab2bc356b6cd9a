"""`simulate`: what happens in a scene, or what would have happened in a model."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from propter._io.documents.entries import NETWORK_FORMATS, extension_of
from propter._io.results import ResultList, Row
from propter._support.arguments import Pairs, as_list, as_pairs, checked
from propter._support.errors import InputError
from propter.causation.sources import WorldSource, holds_models, open_worlds
from propter.explanation.what_if import WhatIf, what_would_have_happened
from propter.models.reading import models_in

if TYPE_CHECKING:
    from propter.explanation.scene_runs import Simulations


class WhatIfs(ResultList[WhatIf]):
    """As a table, one row for each model and variable."""

    def rows(self) -> list[Row]:
        return [row for each in self for row in each.rows()]

    def document(self) -> Any:
        return [each.document() for each in self]

    def __str__(self) -> str:
        if len(self) == 1:
            return str(self[0])
        return "\n\n".join(f"Scene {each.scene}\n{each}" for each in self)


@checked
def simulate(
    scenes: WorldSource,
    *,
    without: str | Iterable[str] = (),
    set: Pairs = (),
    effect: str | None = None,
    evidence: Pairs = (),
    scene: str | Iterable[str] | None = None,
    seed: int = 0,
) -> "Simulations | WhatIfs":
    """Run each scene to its last step, without noise; or a model, with some variables otherwise.

    Parameters
    ----------
    scenes, scene
        As for `load_scenes` or `load_model`.
    without
        In a scene, parts to leave out, wherever they appear.
    set
        In a model, the values to force on any variables, as a mapping or as `name=value`.
    effect, evidence
        As for `load_model`. A network file's effect is by default its last piece of evidence.
    seed
        For a network that is too wide for exact inference.

    Returns
    -------
    Simulations or WhatIfs
        One `Simulation` for each scene, or one `WhatIf` for each model.

    Examples
    --------
    >>> simulate("launch")[0].outcome, simulate("launch", without="A")[0].outcome
    (True, False)
    >>> simulate("rock-throwing", set={"suzy": 0})[0].final["billy_hits"]
    1
    """
    document = open_worlds(scenes)
    if not holds_models(document):
        if set or effect is not None or evidence:
            raise InputError("`set=`, `effect=` and `evidence=` are for models. Use `without=`")
        from propter.explanation.scene_runs import run_scenes

        return run_scenes(document, scene, without)
    for name in as_list(without):
        raise InputError(f"`without=` is for scenes. Give it a value, as in `set={name}=0`")
    is_network = extension_of(Path(document.source)) in {*NETWORK_FORMATS} - {".xml"}
    if is_network and effect is None:
        effect = next(reversed(as_pairs("`evidence=`", evidence)), None)
    models = models_in(document, effect, evidence, scene).values()
    settings = as_pairs("`set=`", set)
    return WhatIfs(tuple(what_would_have_happened(model, settings, seed) for model in models))
