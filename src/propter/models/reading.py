"""From a file, a bundled name or Python objects to checked models."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from propter._io.bundled import FOLDERS
from propter._io.documents.entries import (
    NETWORK_FORMATS,
    Report,
    entries_in,
    extension_of,
    open_source,
    require_kind,
)
from propter._io.documents.schema import validate
from propter._io.documents.tree import Document, KeyPath
from propter._io.files import Location
from propter._support.arguments import Pairs, as_pairs, checked
from propter._support.errors import InputError, pick, suggest
from propter.core.candidates import State
from propter.core.world import World
from propter.models.compiled import check_negation, check_roots_keys, default_state
from propter.models.equation_model import EquationModel, Question
from propter.models.interface import CausalModel
from propter.models.model import Model, Variable
from propter.models.numeric.equations import NumericEquations
from propter.models.numeric.interface import NumericModel

LoadedModel = CausalModel | NumericModel
ModelSource = Location | Model | LoadedModel | Mapping[str, Any] | Iterable[Any]
Named = TypeVar("Named", bound=World | LoadedModel)
_KEYS_FOR_NETWORKS = {
    "label",
    "negation",
    "agent",
    "pronoun",
    "default",
    "should",
    "time",
    "cost",
    "cost_if_not",
    "description_cost",
}


def open_models(source: Any, kind: str, *galleries: Path) -> Document:
    """As `open_source`, where a network file and a loaded model are entries too."""
    if isinstance(source, LoadedModel):
        return Document(source.name, source)
    if isinstance(source, str | os.PathLike) and extension_of(Path(source)) in NETWORK_FORMATS:
        path = Path(source)
        return Document(
            str(path), Model(name=path.name.partition(".")[0] or None, network=path.name)
        )
    return open_source(source, kind, *galleries)


def load_models(
    source: ModelSource, effect: str | None = None, evidence: Pairs = ()
) -> list[CausalModel]:
    document = open_models(source, "model", FOLDERS["model"])
    return list(with_listed_values(models_in(document, effect, evidence)).values())


def with_listed_values(models: Mapping[str, LoadedModel]) -> dict[str, CausalModel]:
    """All of them, since most measures need every value listed."""
    for name, model in models.items():
        if isinstance(model, NumericModel):
            raise InputError(f"{name} has numbers with no `range`, which only `rank` can score.")
    return {name: model for name, model in models.items() if isinstance(model, CausalModel)}


@checked
def load_model(
    source: ModelSource, effect: str | None = None, evidence: Pairs = (), scene: str | None = None
) -> LoadedModel:
    """Read and check one model, so that several questions can share the work.

    Parameters
    ----------
    source
        A YAML or JSON file, a BIF, XDSL or NET file, a bundled name, a dict or a `Model`.
    effect
        A name, `name=value` or a formula, in place of the model's own.
    evidence
        Observed values, as a mapping or as texts of the form `name=value`.
    scene
        Which model, in a file that holds several.

    Returns
    -------
    CausalModel or NumericModel
        `explain`, `causes`, `check` and `rank` take it, with any other effect or further evidence.

    Examples
    --------
    >>> load_model("forest-fire").names
    ['match', 'lightning', 'fire']
    """
    document = open_models(source, "model", FOLDERS["model"])
    return only_one(list(models_in(document, effect, evidence, scene).values()))


def only_one(found: Sequence[Named]) -> Named:
    if len(found) > 1:
        raise InputError(f"There are {len(found)} entries. Pick one, as in `scene={found[0].name}`")
    return found[0]


def models_in(
    document: Document,
    effect: str | None,
    evidence: Pairs,
    wanted: str | Iterable[str] | None = None,
) -> dict[str, LoadedModel]:
    """The wanted entries by name. Only they are asked about the effect and given the evidence."""
    require_kind(document, "model")
    observed = as_pairs("`evidence=`", evidence)
    entries: dict[str, tuple[str, Model | LoadedModel, Report]] = {}
    for place, entry, default_name in entries_in(document, "model"):
        report: Report = partial(_report, document, place)
        model = entry if isinstance(entry, LoadedModel) else validate(Model, entry, report)
        if model is not None:
            name = model.name or default_name
            if name in entries:
                report((), f"two models are named {name!r}. Rename one.")
            entries[name] = name, model, report
    if wanted is not None:
        document.raise_problems()

    models: dict[str, LoadedModel] = {}
    for name, model, report in (
        entries.values() if wanted is None else pick(entries, wanted, "entry")
    ):
        loaded: LoadedModel | None
        if isinstance(model, LoadedModel):
            loaded = model if effect is None and not observed else model.asked(effect, observed)
        elif model.network:
            folder = Path(document.source).parent
            loaded = _from_file(name, model, folder, effect, observed, report)
        else:
            is_numeric = any(variable.is_number for variable in model.variables.values())
            kind = NumericEquations if is_numeric else EquationModel
            loaded = kind.of(name, Question(model, effect, (model.evidence, observed)), report)
        if loaded:
            models[name] = loaded
    document.raise_problems()
    return models


def _report(document: Document, place: KeyPath, path: KeyPath, message: str) -> None:
    document.report((*place, *path), message)


def _as_text(evidence: Mapping[str, Any]) -> dict[str, str]:
    return {name: str(state) for name, state in evidence.items()}


def _from_file(
    name: str,
    model: Model,
    folder: Path,
    effect: str | None,
    observed: Mapping[str, str],
    report: Report,
) -> CausalModel | None:
    """A network or a fault tree, with the words that the model gives its variables."""
    path = folder / str(model.network)
    evidence = {**_as_text(model.evidence), **observed}
    if extension_of(path) not in NETWORK_FORMATS:
        report(("network",), f"a network's name should end in {', '.join(NETWORK_FORMATS)}.")
        return None
    if model.actions:
        report(("network",), "has both a network and actions. Keep one or the other.")
    if extension_of(path) == ".xml":
        from propter.models.fault_trees.model import FaultTreeModel, observations
        from propter.models.fault_trees.reading import read_fault_tree

        tree = read_fault_tree(path)
        roots = {node.name for node in tree.nodes if node.is_root}
        _check_words(model.variables, dict.fromkeys(tree.index, (0, 1)), roots, report)
        for key in model.variables.keys() & tree.index.keys():
            tree.nodes[tree.index[key]].spec = model.variables[key]
        effect = effect or model.effect
        return FaultTreeModel(name, tree, model, effect, observations(tree, evidence))

    from propter.models.formats.reading import read_network
    from propter.models.network_model import NetworkModel

    file = read_network(path)
    roots = {
        own for own, parents in zip(file.names, file.network.parents, strict=True) if not parents
    }
    words = {file.name_for(key): spec for key, spec in model.variables.items()}
    _check_words(words, dict(zip(file.names, file.states, strict=True)), roots, report)
    return NetworkModel(name, file, model).asked(effect, evidence)


def _check_words(
    words: Mapping[str, Variable],
    states: Mapping[str, Sequence[State]],
    roots: Collection[str],
    report: Report,
) -> None:
    for key, spec in words.items():
        try:
            if key not in states:
                raise InputError(f"the network has no variable {key!r}. {suggest(key, states)}")
            others = sorted(spec.model_fields_set - _KEYS_FOR_NETWORKS)
            if others:
                raise InputError(
                    f"{key} is in a network, so it takes no {others[0]}. Give its state under "
                    "`evidence`, and here only its words."
                )
            default_state(key, states[key], spec)
            check_negation(key, states[key], spec)
            check_roots_keys(key, states[key], spec, key in roots)
        except InputError as error:
            report(("variables", key), str(error))
