import json
from typing import Literal

import propter


def schema(kind: Literal["scene", "model", "lexicon", "speaker"] = "scene", /) -> None:
    """Print the JSON Schema of a file format, for editors and validators."""
    print(json.dumps(propter.schema(kind), indent=2))
