"""`schema`: the JSON Schema of each file that users write."""

from typing import Any

from pydantic import TypeAdapter

from propter._support.arguments import checked
from propter._support.errors import choose
from propter.language.lexicon import Lexicon
from propter.language.speaker import Speaker
from propter.models.model import Model
from propter.physics.scene import Scene

_FORMATS: dict[str, Any] = {
    "scene": Scene | list[Scene],
    "model": Model,
    "lexicon": Lexicon,
    "speaker": Speaker,
}


@checked
def schema(kind: str = "scene") -> dict[str, Any]:
    """The JSON Schema of a file format, for editors and validators.

    Parameters
    ----------
    kind
        "scene", "model", "lexicon" or "speaker".

    Returns
    -------
    dict

    Examples
    --------
    >>> schema("lexicon")["required"]
    ['words']
    """
    described = TypeAdapter(_FORMATS[choose("format", kind, _FORMATS)]).json_schema()
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **described}
