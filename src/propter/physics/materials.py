"""What the `table` and `plinko` arenas, and gravity, fill in where a scene says nothing."""

from typing import Any

from pydantic import BaseModel

from propter._io.documents.tree import field_name

Keys = dict[str, Any]

# Zhou et al. (2023) take the root of the product of two frictions, so each part has the root.
TIMBER = {"friction": 0.6**0.5, "elasticity": 0.2**0.5}
BRICK_SIZE = (80, 40)
_BRICK = TIMBER | {"mass": 3.2, "damping": 1 - 1 / 60, "spin_damping": 1.0}
_MARBLE = {"mass": 10.0, "elasticity": 0.9, "friction": 0.9, "damping": 1.0}

LANDING_PLACE = "x(target) if ends_in(target, ground) else never"
_WITH_GRAVITY = "any other, with gravity"
_SETTINGS: dict[str, Keys] = {
    "table": {"gravity": (0, -1000), "rate": 60, "skin": 0.5},
    "plinko": {"gravity": (0, -1500), "rate": 240},
}
_OUTCOMES: dict[str, Keys] = {
    "table": {
        "when": "enters(target, floor)",
        "outcome": "fall off the table",
        "keeps": "on the table",
    },
    "plinko": {"when": LANDING_PLACE, "outcome": "land"},
}
_NOISES: dict[str, Keys] = {
    "table": {"heading": 0, "position": (6, 0), "impulse": 469, "collision": 23},
    "plinko": {"heading": 0, "launch": 17.2, "rebound": 0.7},
    # A turn of heading would set a resting ball rolling for ever.
    _WITH_GRAVITY: {"heading": 0, "position": (3, 0)},
}
_PARTS: dict[str, dict[str, Keys]] = {
    "table": {
        "boxes": _BRICK | {"size": BRICK_SIZE},
        "balls": _BRICK,
        "polygons": _BRICK,
        **dict.fromkeys(("walls", "obstacles", "doors", "buttons"), TIMBER),
    },
    "plinko": {
        "balls": _MARBLE | {"radius": 25, "velocity": (0, -100)},
        "boxes": _MARBLE,
        "polygons": _MARBLE,
        "obstacles": {"elasticity": 0},
    },
    # The usual damping stands for a table's friction, and would make a box fall like a feather.
    _WITH_GRAVITY: {"boxes": {"damping": 1.0}, "polygons": {"damping": 1.0}},
}


def _filled(given: Any, usual: Keys) -> Any:
    """Anything but a set of keys is left for validation to refuse."""
    keys = given.model_dump(exclude_unset=True) if isinstance(given, BaseModel) else given
    if not isinstance(keys, dict):
        return given
    stated = {field_name(str(key)) for key, value in keys.items() if value is not None}
    kept = {k: v for k, v in keys.items() if v is not None or field_name(str(k)) not in usual}
    return {key: value for key, value in usual.items() if key not in stated} | kept


def with_materials(keys: Keys) -> Keys:
    names = {field_name(str(key)): key for key, value in keys.items() if value is not None}
    stated = {name: keys[key] for name, key in names.items()}
    arena = str(stated.get("arena")).strip().lower()
    gravity = stated.get("gravity")
    if arena not in _SETTINGS:
        if not (isinstance(gravity, list | tuple) and any(gravity)):
            return keys
        arena = _WITH_GRAVITY
    outcome = {} if "when" in names else _OUTCOMES.get(arena, {})
    if "outcome" in names:
        outcome = {key: value for key, value in outcome.items() if key == "when"}
    filled: Keys = _filled(keys, _SETTINGS.get(arena, {}) | outcome | {"noise": {}})
    noise = names.get("noise", "noise")
    filled[noise] = _filled(filled[noise], _NOISES[arena])
    for group, usual in _PARTS[arena].items():
        parts = stated.get(group)
        if isinstance(parts, dict):
            filled[names[group]] = {name: _filled(part, usual) for name, part in parts.items()}
    return filled


def without_materials(keys: Keys) -> Keys:
    """A dumped scene, less what its arena would fill in again."""
    arena = keys.get("arena")
    if arena not in _SETTINGS:
        return keys

    def unusual(own: Keys, usual: Keys) -> Keys:
        plain = {
            key: tuple(value) if isinstance(value, list) else value for key, value in own.items()
        }
        return {key: value for key, value in own.items() if plain[key] != usual.get(key)}

    is_usual_outcome = all(keys.get(key) == value for key, value in _OUTCOMES[arena].items())
    kept = unusual(keys, _SETTINGS[arena] | (_OUTCOMES[arena] if is_usual_outcome else {}))
    if noise := unusual(kept.pop("noise", {}), _NOISES[arena]):
        kept["noise"] = noise
    for group in _PARTS[arena].keys() & kept.keys():
        kept[group] = {
            name: unusual(own, _PARTS[arena][group]) for name, own in kept[group].items()
        }
    return kept
