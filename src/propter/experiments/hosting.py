"""Where a study gets jsPsych, where its data go, and where participants go afterwards."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from propter._io.files import Location, read_bytes
from propter._support.errors import InputError, quoted

JSPSYCH_VERSION = "8.3.0"
JSPSYCH_SCRIPT = {
    "src": f"https://unpkg.com/jspsych@{JSPSYCH_VERSION}/dist/index.browser.min.js",
    "integrity": "sha384-PPMNzYQfqrWFhrOxhpwxXmKK+LDH//fBCLsvA/JIRHOfiuOcZ2j8wJhqo87V4R4B",
    "crossorigin": "anonymous",
}
_PROLIFIC = "https://app.prolific.com/submissions/complete?cc="
_IN_A_PACKAGE = "dist/index.browser.min.js"
_PLACES = (f"node_modules/jspsych/{_IN_A_PACKAGE}", f"jspsych/{_IN_A_PACKAGE}", _IN_A_PACKAGE)
_PLACES_IN_A_RELEASE = ("jspsych.js", "dist/jspsych.js", "index.browser.min.js")


def local_jspsych(folder: Location) -> bytes:
    """From npm's package, or from a release's archive."""
    for place in (*_PLACES, *_PLACES_IN_A_RELEASE):
        path = Path(folder, place)
        if path.is_file():
            script = read_bytes(path, 2**24)
            if not re.search(rb"""["']8\.\d+\.\d+["']""", script):
                raise InputError(f"{path}: is not jsPsych 8. Install jspsych@{JSPSYCH_VERSION}.")
            return script
    raise InputError(
        f"{folder}: holds no jsPsych. Run npm install jspsych@{JSPSYCH_VERSION} there."
    )


def _address(option: str, text: str) -> str:
    try:
        parts = urlsplit(text)
    except ValueError:
        parts = urlsplit("")
    is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    if not (is_local or (parts.scheme == "https" and parts.hostname)):
        raise InputError(f"{option} is {quoted(text)}. Give an address that starts with https://.")
    return text


def completion_link(given: str | None) -> str | None:
    if given is None:
        return None
    return (
        _PROLIFIC + given
        if re.fullmatch(r"[A-Za-z0-9]{4,40}", given)
        else _address("`completion=`", given)
    )


def destination(datapipe: str | None, server: str, jatos: bool) -> dict[str, Any]:
    if datapipe is not None and jatos:
        raise InputError("`datapipe=` and `jatos=` each take the data. Keep one.")
    if datapipe is None:
        return {"kind": "jatos" if jatos else "download"}
    if not re.fullmatch(r"[\w-]{4,64}", datapipe):
        raise InputError(f"`datapipe=` is {quoted(datapipe)}. Give the experiment's ID.")
    return {"kind": "datapipe", "id": datapipe, "server": _address("`server=`", server).rstrip("/")}
