"""Why did that happen? What made a difference, which cause to mention, and in which words.

>>> import propter
>>> propter.explain("launch")[0].sentence
'A caused B to go through the exit.'
"""

from typing import TYPE_CHECKING

from propter._support.lazy import lazy_names

if TYPE_CHECKING:
    from propter import verbs as verbs
    from propter._support.errors import InputError as InputError
    from propter.catalogue.examples import examples as examples
    from propter.catalogue.schemas import schema as schema
    from propter.causation.causes import causes as causes
    from propter.causation.check import check as check
    from propter.causation.rank import rank as rank
    from propter.core.checking import check_world as check_world
    from propter.core.findings import Finding as Finding
    from propter.core.outcomes import Clause as Clause
    from propter.core.world import Draws as Draws
    from propter.core.world import Runs as Runs
    from propter.core.world import World as World
    from propter.experiments.experiment import experiment as experiment
    from propter.explanation.aspects import aspects as aspects
    from propter.explanation.explain import explain as explain
    from propter.explanation.functions import explain_function as explain_function
    from propter.explanation.infer import infer as infer
    from propter.explanation.predict import predict as predict
    from propter.explanation.simulate import simulate as simulate
    from propter.language.speaker import Speaker as Speaker
    from propter.language.speaker import load_speaker as load_speaker
    from propter.models.model import Model as Model
    from propter.models.numeric.function import load_function as load_function
    from propter.models.reading import load_model as load_model
    from propter.physics.reading import load_scenes as load_scenes
    from propter.physics.scene import Scene as Scene
    from propter.stimuli.design import design as design
    from propter.studies.benchmark import benchmark as benchmark
    from propter.studies.compare import compare as compare
    from propter.studies.fit import fit as fit
    from propter.studies.power import power as power
    from propter.studies.replicate import replicate as replicate
    from propter.studies.respond import respond as respond
    from propter.studies.score import score as score
    from propter.views.render import render as render

_HOMES = {
    "Clause": "core.outcomes",
    "Draws": "core.world",
    "Finding": "core.findings",
    "InputError": "_support.errors",
    "Model": "models.model",
    "Runs": "core.world",
    "Scene": "physics.scene",
    "Speaker": "language.speaker",
    "World": "core.world",
    "aspects": "explanation.aspects",
    "benchmark": "studies.benchmark",
    "causes": "causation.causes",
    "check": "causation.check",
    "check_world": "core.checking",
    "compare": "studies.compare",
    "design": "stimuli.design",
    "examples": "catalogue.examples",
    "experiment": "experiments.experiment",
    "explain": "explanation.explain",
    "explain_function": "explanation.functions",
    "fit": "studies.fit",
    "infer": "explanation.infer",
    "load_function": "models.numeric.function",
    "load_model": "models.reading",
    "load_scenes": "physics.reading",
    "load_speaker": "language.speaker",
    "power": "studies.power",
    "predict": "explanation.predict",
    "rank": "causation.rank",
    "render": "views.render",
    "replicate": "studies.replicate",
    "respond": "studies.respond",
    "schema": "catalogue.schemas",
    "score": "studies.score",
    "simulate": "explanation.simulate",
    "verbs": "verbs",
}
if not TYPE_CHECKING:
    __all__, __getattr__, __dir__ = lazy_names(__name__, _HOMES)
