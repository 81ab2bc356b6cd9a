"""Where the files that come with propter are, by kind."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
FOLDERS = {
    "scene": _PACKAGE / "physics" / "gallery",
    "model": _PACKAGE / "models" / "gallery",
    "speaker": _PACKAGE / "language" / "speakers",
    "lexicon": _PACKAGE / "language" / "lexicons",
}
