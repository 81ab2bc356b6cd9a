"""From a file, a bundled name or Python objects to checked models."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard, TypeVar

from propter._io.bundled import FOLDERS
from propter._io.documents.entries import Report, entries_in, open_source
from propter._io.documents.schema import validate
from propter._io.documents.tree import Document, field_name
from propter._io.files import Location
from propter._support.errors import InputError, choose
from propter._support.pairs import Pairs, as_pairs
from propter.models.compiled import CompiledModel
from propter.models.compiling import compile_model
from propter.models.model import Model

if TYPE_CHECKING:
    from propter.models.network import ObservedNetwork

Loaded: TypeAlias = "CompiledModel | ObservedNetwork"
ModelSource: TypeAlias = "Location | Model | Mapping[str, Any] | Iterable[Any] | Loaded"
Entry = TypeVar("Entry")
NETWORK_FORMATS = (".bif", ".xdsl", ".net", ".bifxml", ".dsl")


def network_format(path: Path) -> str | None:
    suffixes = [suffix for suffix in map(str.lower, path.suffixes) if suffix != ".gz"]
    return suffixes[-1] if suffixes and suffixes[-1] in NETWORK_FORMATS else None


def is_model(entry: Any) -> bool:
    keys = {field_name(str(key)) for key in entry} if isinstance(entry, Mapping) else set()
    return isinstance(entry, Model) or bool(keys & {"variables", "actions", "network", "effect"})


def is_loaded(source: Any) -> "TypeGuard[Loaded]":
    return hasattr(source, "index") and hasattr(source, "effect")


def load_models(
    source: ModelSource, effect: str | None = None, evidence: Pairs = ()
) -> list[Loaded]:
    """Read and check every model in a file. `effect` replaces their own."""
    if is_loaded(source):
        return [source]
    if isinstance(source, str | Path) and network_format(Path(source)):
        name = Path(source).name.partition(".")[0]
        return models_in(
            Document(str(source), Model(name=name, network=Path(source).name)), effect, evidence
        )
    return models_in(open_source(source, "model", FOLDERS["model"]), effect, evidence)


def load_model(
    source: ModelSource, effect: str | None = None, evidence: Pairs = (), scene: str | None = None
) -> Loaded:
    """Read one model: a YAML file, a BIF, XDSL or NET file, a bundled name, or a `Model`.

    >>> [node.name for node in load_model("forest-fire").nodes]
    ['match', 'lightning', 'fire']
    """
    return one_of({model.name: model for model in load_models(source, effect, evidence)}, scene)


def one_of(found: Mapping[str, Entry], name: str | None) -> Entry:
    if name is None and len(found) > 1:
        raise InputError(
            f"The file holds {len(found)} entries. Pick one, as in --scene {next(iter(found))}"
        )
    return next(iter(found.values())) if name is None else found[choose("entry", str(name), found)]


def models_in(document: Document, effect: str | None, evidence: Pairs) -> list[Loaded]:
    observed = as_pairs("--evidence", evidence)
    models = dict[str, Loaded]()
    for place, entry, default_name in entries_in(document, "model"):

        def report(steps: Any, message: str, place: Any = place) -> None:
            document.report((*place, *steps), message)

        if model := validate(Model, entry, report):
            name = model.name or default_name
            if name in models:
                report((), f"two models are named {name!r}. Rename one.")
            folder = Path(document.source).parent
            if loaded := _check(model, name, folder, effect, observed, report):
                models[name] = loaded
    document.raise_problems()
    return list(models.values())


def _check(
    model: Model,
    name: str,
    folder: Path,
    effect: str | None,
    evidence: Mapping[str, str],
    report: Report,
) -> "Loaded | None":
    given = {**model.evidence, **evidence}
    if model.network:
        from propter.models.network_files import observe

        if model.variables or model.actions:
            report(("network",), "has both a network and variables. Keep one or the other.")
        path = folder / model.network
        if (extension := network_format(path)) is None:
            report(("network",), f"a network's name should end in {', '.join(NETWORK_FORMATS)}.")
            return None
        return observe(name, path, extension, effect or model.effect, given)
    # In a model with equations, evidence sets a root and must agree with any other variable.
    variables = dict(model.variables)
    for key, value in given.items():
        try:
            key = choose("variable", key, variables)
            variables[key] = variables[key].model_copy(update={"value": value})
        except InputError as error:
            report(("evidence", key), str(error))
    return compile_model(model.model_copy(update={"variables": variables}), name, effect, report)
