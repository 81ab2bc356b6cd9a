"""Action schemes as equations.

intent      = motivation and motive
preparation = intent
affordance  = preparation
action      = intent and affordance and not inhibition
consequence = action and affordance
"""

from collections.abc import Iterable

from propter._io.documents.entries import Report
from propter._io.documents.tree import KeyPath
from propter.models.model import Action, Model, Variable


def _all_of(names: Iterable[str], none_of: Iterable[str] = ()) -> str:
    return " and ".join([*(f"`{name}`" for name in names), *(f"not `{name}`" for name in none_of)])


def expand_actions(model: Model, report: Report) -> tuple[dict[str, Variable], dict[str, KeyPath]]:
    """The model's variables with those that its actions imply, and where each new one is named.

    A role that nothing defines is a root: present, unless it is an inhibition.
    """
    ways: dict[str, list[str]] = {}
    roots: dict[str, int] = {}
    places: dict[str, KeyPath] = {}
    served = {action.preparation: name for name, action in model.actions.items()}
    for name, action in model.actions.items():
        intent = _intent(name, model.actions, served, ways)
        means = action.affordance or ((action.preparation,) if action.preparation else ())
        if action.preparation:
            if action.preparation not in model.actions and intent:
                ways.setdefault(action.preparation, []).append(_all_of(intent))
            if action.affordance:
                ways.setdefault(action.affordance[0], []).append(_all_of([action.preparation]))
        if equation := _all_of([*intent, *means], action.inhibition):
            ways.setdefault(name, []).append(equation)
        for consequence in action.consequence:
            ways.setdefault(consequence, []).append(_all_of([name, *action.affordance]))
        places[name] = ("actions", name)
        roots[name] = 1
        for role, given in action:
            for each in [given] if isinstance(given, str) else given or ():
                places.setdefault(each, ("actions", name, role))
                roots.setdefault(each, int(role != "inhibition"))

    variables = dict(model.variables)
    for name, value in roots.items():
        own = variables.get(name, Variable())
        if name in ways and own.equation:
            report(("variables", name), f"{name} has an equation, and an action gives it another.")
        elif name in ways:
            equation = " or ".join(dict.fromkeys(ways[name]))
            variables[name] = own.model_copy(update={"equation": equation})
        elif own.equation is None and own.value is None:
            variables[name] = own.model_copy(update={"value": value})
    return variables, {name: place for name, place in places.items() if name not in model.variables}


def _intent(
    name: str, actions: dict[str, Action], served: dict[str | None, str], ways: dict[str, list[str]]
) -> tuple[str, ...]:
    """What drives an action. A preparatory action borrows that from the action that it serves."""
    seen = {name}
    while True:
        action = actions[name]
        drives = (*action.motivation, *action.motive)
        if action.intent and drives:
            ways.setdefault(action.intent, []).append(_all_of(drives))
        if action.intent or drives or served.get(name, name) in seen:
            return (action.intent,) if action.intent else drives
        seen.add(name := served[name])
