"""Why did that happen? What made a difference, which cause to mention, and in which words.

>>> import propter
>>> propter.explain("launch")[0].sentence
'A caused B to go through the exit.'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from propter.catalogue import examples as examples
    from propter.counterfactuals.measure import aspects as aspects
    from propter.counterfactuals.world import Draws as Draws
    from propter.counterfactuals.world import Runs as Runs
    from propter.counterfactuals.world import World as World
    from propter.errors import InputError as InputError
    from propter.explanation.explain import explain as explain
    from propter.explanation.infer import infer as infer
    from propter.language.speaker import Speaker as Speaker
    from propter.language.speaker import load_speaker as load_speaker
    from propter.models.model import Model as Model
    from propter.models.reading import load_model as load_model
    from propter.pertinence.causes import causes as causes
    from propter.pertinence.causes import check as check
    from propter.pertinence.rank import rank as rank
    from propter.physics.reading import load_scenes as load_scenes
    from propter.physics.scene import Scene as Scene
    from propter.physics.simulation import simulate as simulate
    from propter.schemas import schema as schema
    from propter.studies.compare import compare as compare
    from propter.studies.fit import fit as fit
    from propter.studies.replicate import replicate as replicate
    from propter.studies.score import score as score

# Names load on first use, so that `import propter` and `propter --help` stay instant.
_HOMES = {
    "Draws": "counterfactuals.world",
    "InputError": "errors",
    "Model": "models.model",
    "Runs": "counterfactuals.world",
    "Scene": "physics.scene",
    "Speaker": "language.speaker",
    "World": "counterfactuals.world",
    "aspects": "counterfactuals.measure",
    "causes": "pertinence.causes",
    "check": "pertinence.causes",
    "compare": "studies.compare",
    "examples": "catalogue",
    "explain": "explanation.explain",
    "fit": "studies.fit",
    "infer": "explanation.infer",
    "load_model": "models.reading",
    "load_scenes": "physics.reading",
    "load_speaker": "language.speaker",
    "rank": "pertinence.rank",
    "replicate": "studies.replicate",
    "schema": "schemas",
    "score": "studies.score",
    "simulate": "physics.simulation",
}
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'propter' has no attribute {name!r}")
        return getattr(import_module(f"propter.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
