"""YAML and JSON as plain lists and dicts that remember their lines."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from propter._io.files import read_bytes
from propter._support.errors import InputError, quoted

MOST_BYTES = 32 * 2**20
MOST_DEPTH = 50
MOST_ALIASED_VALUES = 1_000_000

KeyPath = Sequence[str | int]
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_PLAIN_TAGS = [f"tag:yaml.org,2002:{kind}" for kind in ("int", "float", "bool", "null")]
_TEXT_TAG = "tag:yaml.org,2002:str"
_WORDED_KEYS = ("label", "negation", "agent", "outcome", "patient")
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,17})(\.\d+)?", re.ASCII)


class _Mapping(dict[str, Any]):
    __slots__ = ("lines",)
    lines: dict[str, int]


class _Sequence(list[Any]):
    __slots__ = ("lines",)
    lines: list[int]


@dataclass
class Document:
    """A file's content, and the problems found in it so far."""

    source: str
    content: Any
    problems: list[str] = field(default_factory=list)

    def place(self, steps: KeyPath) -> str:
        """The file, and the line of the deepest value along `steps` that the file holds."""
        node = self.content
        line: int | None = None
        for step in steps:
            if isinstance(node, _Mapping):
                keys = [step] if step in node else [k for k in node if field_name(k) == step]
                if not keys:
                    break
                node, line = node[str(keys[0])], node.lines.get(str(keys[0]), line)
            elif isinstance(node, _Sequence) and isinstance(step, int) and step < len(node):
                node, line = node[step], node.lines[step]
            else:
                break
        return self.source if line is None else f"{self.source}, line {line}"

    def report(self, steps: KeyPath, message: str) -> None:
        self.problems.append(f"{self.place(steps)}: {message}")

    def raise_problems(self) -> None:
        if self.problems:
            raise InputError(*dict.fromkeys(self.problems))


def field_name(key: str) -> str:
    return key.strip().lower().replace("-", "_").replace(" ", "_")


def read_document(path: Path) -> Document:
    """Parse a file. Several YAML documents in one file become a list."""
    content = read_bytes(path, MOST_BYTES)
    document = Document(str(path), None)
    parse = _parse_json if path.suffix.lower() == ".json" else _parse_yaml
    document.content = parse(content, document)
    if document.content is None:
        raise InputError(f"{path}: the file is empty. Check that it was saved.")
    return document


def write_yaml(content: Any, path: Path) -> None:
    text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True, default_flow_style=None)
    path.write_text(text, encoding="utf-8")


def _parse_json(content: bytes, document: Document) -> Any:
    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result = dict(pairs)
        if len(result) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            document.report((), f"{key!r} appears twice in {quoted(result)}. Remove one.")
        return result

    try:
        return json.loads(content, object_pairs_hook=mapping) if content.strip() else None
    except json.JSONDecodeError as error:
        cut_off = error.pos >= len(error.doc.rstrip()) or "Unterminated" in error.msg
        fix = "The file looks cut off; save it again." if cut_off else "Fix the punctuation there."
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{document.source}, {place}: not JSON ({error.msg}). {fix}") from None
    except UnicodeDecodeError as error:
        raise _not_text(document, error.start) from None
    except (RecursionError, ValueError):
        raise InputError(
            f"{document.source}: holds absurdly deep nesting or a huge number. Remove it."
        ) from None


def _not_text(document: Document, position: int) -> InputError:
    return InputError(
        f"{document.source}, byte {position}: not UTF-8 text. Save the file as plain UTF-8."
    )


def _parse_yaml(content: bytes, document: Document) -> Any:
    content = content.replace("\u00a0".encode(), b" ")  # pasted text brings no-break spaces
    try:
        documents = _TreeBuilder(document, content).build(yaml.parse(content, yaml.CBaseLoader))
    except yaml.reader.ReaderError as error:
        raise _not_text(document, error.position) from None
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f", line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise InputError(
            f"{document.source}{place}: not YAML ({error.problem}). Check that the file is whole, "
            "its brackets and quotes are closed, and it is indented with spaces, not tabs."
        ) from None
    return documents if len(documents) > 1 else documents[0] if documents else None


def _scalar(text: str) -> Any:
    """Keep `yes`, `no`, `007` and `1.10` as text: number fields read them, names stay as typed."""
    if _NUMBER.fullmatch(text):
        number = float(text) if "." in text else int(text)
        return number if str(number) == text else text
    return _WORDS.get(text.lower(), text)


@dataclass(slots=True)
class _Open:
    node: _Mapping | _Sequence
    anchor: str | None = None
    values_before: int = 0
    key: str | None = None
    key_line: int = 0


def _new_node(is_mapping: bool) -> _Mapping | _Sequence:
    node = _Mapping() if is_mapping else _Sequence()
    node.lines = {} if is_mapping else []
    return node


class _TreeBuilder:
    """Builds from libyaml's events, which lets it keep lines and enforce limits as it goes."""

    def __init__(self, document: Document, content: bytes) -> None:
        self.document = document
        self.hashed_lines = {
            number: line.decode(errors="replace")
            for number, line in enumerate(content.splitlines() if b" #" in content else ())
            if b" #" in line
        }
        self.open = [_Open(_new_node(is_mapping=False))]
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = self.aliased = 0

    def build(self, events: Iterable[Any]) -> Any:
        for event in events:
            kind = type(event)
            line = event.start_mark.line + 1
            self.values += 1
            if kind is yaml.ScalarEvent:
                top = self.open[-1]
                is_key = top.key is None and type(top.node) is _Mapping
                is_text = is_key or event.style or event.tag == _TEXT_TAG
                value = event.value if is_text else _scalar(event.value)
                if event.tag or event.end_mark.line in self.hashed_lines:
                    self._check_nothing_lost(event, top.key, line)
                if event.anchor:
                    self.anchors[event.anchor] = value, 1
                self._add(value, line)
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                if len(self.open) > MOST_DEPTH:
                    raise self._refusal(line, f"nested over {MOST_DEPTH} deep. Flatten it.")
                node = _new_node(kind is yaml.MappingStartEvent)
                self._add(node, line)
                self.open.append(_Open(node, event.anchor, self.values))
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                self._close(self.open.pop())
            elif kind is yaml.AliasEvent:
                self._add(self._aliased(event.anchor, line), line)
        return self.open[0].node

    def _check_nothing_lost(self, scalar: Any, key: str | None, line: int) -> None:
        """YAML takes a leading ! as a tag, and # as a comment, and would drop them in silence."""
        if scalar.tag and scalar.tag not in (*_PLAIN_TAGS, _TEXT_TAG):
            typed = quoted(f"{scalar.tag} {scalar.value}".strip())
            self.document.problems.append(
                f"{self.document.source}, line {line}: YAML drops the ! that starts {typed}. "
                "Write `not` in its place, or put the whole value in quotes."
            )
        rest = self.hashed_lines.get(scalar.end_mark.line, "")[scalar.end_mark.column :]
        is_words = field_name(key or "") in _WORDED_KEYS and not scalar.style
        if is_words and re.match(r" #\w", rest):
            self.document.problems.append(
                f"{self.document.source}, line {line}: YAML takes {quoted(rest.strip())} as a "
                f"comment. Put the whole {key} in quotes or, for a comment, a space after the #."
            )

    def _refusal(self, line: int, message: str) -> InputError:
        return InputError(f"{self.document.source}, line {line}: {message}")

    def _aliased(self, anchor: str, line: int) -> Any:
        if anchor not in self.anchors:
            raise self._refusal(line, f"*{anchor} has no complete &{anchor} above it. Add one.")
        value, size = self.anchors[anchor]
        self.values += size
        self.aliased += size
        if self.aliased > MOST_ALIASED_VALUES:
            raise self._refusal(
                line, f"aliases repeat over {MOST_ALIASED_VALUES:,} values. Use fewer."
            )
        return value

    def _close(self, closed: _Open) -> None:
        node = closed.node
        if isinstance(node, _Mapping) and isinstance(node.get("<<"), _Mapping):
            merged = node.pop("<<")
            node.lines = merged.lines | node.lines
            node.update(merged | node)
        if closed.anchor:
            self.anchors[closed.anchor] = node, self.values - closed.values_before

    def _add(self, value: Any, line: int) -> None:
        top = self.open[-1]
        if isinstance(top.node, _Sequence):
            if value is not None or len(self.open) > 1:  # a stray `---` is not a document
                top.node.append(value)
                top.node.lines.append(line)
        elif top.key is None:
            if not isinstance(value, str):
                raise self._refusal(line, "a key must be a name. Put this one in quotes.")
            top.key = value
            top.key_line = line
        else:
            if top.key in top.node:
                self.document.problems.append(
                    f"{self.document.source}, line {top.key_line}: {quoted(top.key)} already "
                    f"appears on line {top.node.lines[top.key]}. Rename or remove one."
                )
            top.node[top.key] = value
            top.node.lines[top.key] = top.key_line
            top.key = None
