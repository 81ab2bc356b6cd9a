"""From an Open-PSA file to nodes: basic events are roots, and gates have equations."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from xml.etree.ElementTree import Element

from propter._io.files import read_unpacked
from propter._io.xml import parse_xml
from propter._support.errors import InputError, suggest
from propter._support.formulas import MOST_NESTING
from propter.models.circuit import FALSE, TRUE, Circuit
from propter.models.compiled import Node
from propter.models.model import MOST_VARIABLES, Variable

_MOST_BYTES = 64 * 2**20
_CONTAINERS = ("define-fault-tree", "define-component", "model-data")
_DEFINITIONS = ("define-gate", "define-basic-event", "define-house-event", "define-parameter")
_REFERENCES = frozenset(["event", "gate", "basic-event", "house-event"])
_REMARKS = ("label", "attributes")
_TRUTHS = {"true": TRUE, "1": TRUE, "false": FALSE, "0": FALSE}
_ARITIES = {"not": 1, "iff": 2, "imply": 2}
_SIGNS = {"and": 1, "or": 1, "atleast": 1, "not": -1, "nand": -1, "nor": -1}
_NO_WORDS = Variable()


@dataclass(frozen=True)
class FaultTree:
    """Parents come before children. `tops` are the gates that nothing refers to."""

    path: Path
    nodes: list[Node]
    index: dict[str, int]
    size: int
    tops: list[str]
    written_order: list[str]


def _unknown(element: Element, place: str) -> InputError:
    return InputError(
        f"{place} has <{element.tag}>, which propter cannot read. Put plain gates or "
        f"a <float> in its place."
    )


def _definitions(root: Element) -> Iterator[Element]:
    waiting = list(reversed(root))
    while waiting:
        element = waiting.pop()
        if element.tag in _CONTAINERS:
            waiting += reversed(element)
        elif element.tag in _DEFINITIONS:
            yield element
        elif element.tag not in _REMARKS:
            raise _unknown(element, "it")


def _content(definition: Element) -> Element | None:
    parts = [part for part in definition if part.tag not in _REMARKS]
    if len(parts) > 1:
        raise InputError(f"{definition.get('name')} has {len(parts)} definitions. Keep one.")
    return parts[0] if parts else None


class _Reader:
    def __init__(self, root: Element) -> None:
        self.events: dict[str, Element] = {}
        self.parameters: dict[str, Element] = {}
        for element in _definitions(root):
            name = element.get("name", "").strip()
            known = self.parameters if element.tag == "define-parameter" else self.events
            if not name or name in known:
                raise InputError(f"a <{element.tag}> needs a name of its own, not {name!r}.")
            known[name] = element
        if len(self.events) > MOST_VARIABLES:
            raise InputError(f"it has over {MOST_VARIABLES:,} events. Split the file.")
        self.circuit = Circuit()
        self.nodes: list[Node] = []
        self.index: dict[str, int] = {}

    def inputs_of(self, name: str) -> list[str]:
        found = [
            e.get("name", "").strip() for e in self.events[name].iter() if e.tag in _REFERENCES
        ]
        for each in found:
            if each not in self.events:
                hint = suggest(each, self.events)
                raise InputError(f"{name} refers to {each!r}, which is not defined. {hint}")
        return found

    def add(self, name: str) -> None:
        definition = self.events[name]
        label = " ".join(definition.findtext("label", "").split())
        spec = Variable(label=label) if label else _NO_WORDS
        node = Node(name, (0, 1), self.circuit.new_variable(2), spec, default=0)
        content = _content(definition)
        if content is None and definition.tag != "define-house-event":
            raise InputError(f"{name} has no probability or formula. Give it one.")
        if content is not None and definition.tag == "define-basic-event":
            chance = self._number(content, name)
            if not 0 <= chance <= 1:
                raise InputError(f"{name} has the probability {chance:g}. It should be 0 to 1.")
            node.prior = (1 - chance, chance)
        else:
            signs: dict[int, int] = {}
            literal = FALSE if content is None else self._formula(content, name, signs, 1, 0)
            node.parents, node.signs = tuple(signs), tuple(signs.values())
            node.says = (-literal, literal)
            node.gates = self.circuit.take_gates([literal])
        self.index[name] = len(self.nodes)
        self.nodes.append(node)

    def _number(self, element: Element, name: str, depth: int = 0) -> float:
        if depth > MOST_NESTING:
            raise InputError(f"the probability of {name} refers to itself, or is nested too deep.")
        if element.tag == "parameter":
            definition = self.parameters.get(element.get("name", "").strip())
            content = None if definition is None else _content(definition)
            if content is None:
                raise InputError(f"{name} needs the parameter {element.get('name')!r}. Define it.")
            return self._number(content, name, depth + 1)
        if element.tag == "exponential" and len(element) == 2 and not depth:
            rate, time = (self._number(part, name, depth + 1) for part in element)
            return -math.expm1(-abs(rate * time)) if min(rate, time) >= 0 else math.nan
        if element.tag not in ("float", "int"):
            raise _unknown(element, name)
        try:
            return float(element.get("value", ""))
        except ValueError:
            raise InputError(f"{name} has {element.get('value')!r}, which is no number.") from None

    def _formula(
        self, element: Element, name: str, signs: dict[int, int], sign: int, depth: int
    ) -> int:
        """Its literal. Each event in it goes into `signs`, with the trend that it gives."""
        tag = element.tag
        if tag in _REFERENCES:
            index = self.index[element.get("name", "").strip()]
            signs[index] = sign if signs.get(index, sign) == sign else 0
            return self.nodes[index].holds[1]
        if tag in ("constant", "bool") and element.get("value", "").lower() in _TRUTHS:
            return _TRUTHS[element.get("value", "").lower()]
        if tag not in (*_SIGNS, "xor", "iff", "imply", "cardinality"):
            raise _unknown(element, name)
        if not len(element) or len(element) != _ARITIES.get(tag, len(element)):
            raise InputError(f"in {name}, <{tag}> has {len(element)} inputs, which it cannot take.")
        if depth > MOST_NESTING:
            raise InputError(f"{name} is nested over {MOST_NESTING} deep. Name its parts.")
        inner = sign * _SIGNS.get(tag, 0)
        parts = [self._formula(part, name, signs, inner, depth + 1) for part in element]
        return self._connected(element, name, parts)

    def _connected(self, element: Element, name: str, parts: Sequence[int]) -> int:
        circuit = self.circuit
        tag = element.tag
        if tag in ("and", "nand", "not"):
            return circuit.all_of(parts) * _SIGNS[tag]
        if tag in ("or", "nor"):
            return circuit.any_of(parts) * _SIGNS[tag]
        if tag == "imply":
            return circuit.any_of([-parts[0], parts[1]])
        if tag in ("xor", "iff"):
            odd = FALSE
            for part in parts:
                odd = circuit.any_of([circuit.all_of([odd, -part]), circuit.all_of([-odd, part])])
            return odd if tag == "xor" else -odd
        limits = [element.get(key, "").strip() for key in ("min", "max")[: 1 + (tag != "atleast")]]
        if not all(each.isdecimal() and int(each) <= len(parts) for each in limits):
            raise InputError(
                f"in {name}, <{tag}> needs a whole `min`, up to its {len(parts)} inputs."
            )
        if len(set(parts)) < len(parts):
            raise InputError(f"in {name}, <{tag}> counts an input twice. List each once.")
        least = circuit.at_least(int(limits[0]), parts)
        most = (-circuit.at_least(int(each) + 1, parts) for each in limits[1:])
        return circuit.all_of([least, *most])


def read_fault_tree(path: Path) -> FaultTree:
    root = parse_xml(read_unpacked(path, _MOST_BYTES), path)
    try:
        if root.tag != "opsa-mef":
            raise InputError(f"holds <{root.tag}>, not the <opsa-mef> of an Open-PSA fault tree.")
        reader = _Reader(root)
        inputs = {name: reader.inputs_of(name) for name in reader.events}
        try:
            order = list(TopologicalSorter(inputs).static_order())
        except CycleError as error:
            cycle = " -> ".join(error.args[1][:12])
            raise InputError(f"these gates form a cycle: {cycle}. Break it.") from None
        for name in order:
            reader.add(name)
        used = {each for own in inputs.values() for each in own}
        gates = (name for name, own in reader.events.items() if own.tag == "define-gate")
        tops = [name for name in gates if name not in used]
        if not tops:
            raise InputError("defines no gate. Check that it is whole.")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return FaultTree(
        path, reader.nodes, reader.index, reader.circuit.size, tops, list(reader.events)
    )
