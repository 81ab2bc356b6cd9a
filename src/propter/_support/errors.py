"""The one error type, and the phrases that its messages share."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import TypeVar

_MOST_PROBLEMS_SHOWN = 50
_MOST_CHOICES_SHOWN = 12
Choice = TypeVar("Choice", bound=str)
Entry = TypeVar("Entry")


class InputError(ValueError):
    """Bad input. Each of its `problems` names a file, a place, a cause and a fix.

    A parameter is named as `samples=`, which the command line spells as a flag.
    """

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        lines = list(self.problems[:_MOST_PROBLEMS_SHOWN])
        hidden = len(self.problems) - len(lines)
        if hidden:
            lines.append(f"... and {hidden} more problems.")
        return "\n".join(lines)


def some_of(names: Sequence[str], most: int = 8) -> str:
    """
    >>> some_of(["a", "b", "c"], most=2)
    'a, b and 1 more'
    """
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    text = " ".join(repr(value).splitlines())
    return text if len(text) <= 60 else f"{text[:57]}..."


def suggest(given: str, choices: Iterable[str]) -> str:
    """The likely fix for an unknown name.

    >>> suggest("velocty", ["position", "velocity"])
    "Did you mean 'velocity'?"
    """
    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = get_close_matches(given.lower()[:100], by_lower_case, n=1)
    if nearest:
        return f"Did you mean {by_lower_case[nearest[0]]!r}?"
    shown = list(by_lower_case.values())[:_MOST_CHOICES_SHOWN]
    more = ", ..." if len(by_lower_case) > len(shown) else ""
    return f"Choose from: {', '.join(shown)}{more}." if shown else "There is none to choose from."


def choose(kind: str, given: str, choices: Iterable[Choice]) -> Choice:
    """The choice that a user means, whatever its letter case and its dashes or underscores."""
    known = list(choices)
    alike = [choice for choice in known if choice == given] or [
        choice for choice in known if _plain(choice) == _plain(given)
    ]
    if len(alike) != 1:
        raise InputError(f"There is no {kind} {quoted(given)}. {suggest(given, known)}")
    return alike[0]


def _plain(name: str) -> str:
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def require_between(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise InputError(f"{name} is {value}. Give a number from {low:,} to {high:,}.")


def pick(found: Mapping[str, Entry], wanted: str | Iterable[str], kind: str) -> list[Entry]:
    """The entries that `scene=` names."""
    names = [wanted] if isinstance(wanted, str) else list(wanted)
    if not names:
        raise InputError(f"`scene=` names no {kind}. Name one, or leave it out for all.")
    return [found[name] for name in dict.fromkeys(choose(kind, name, found) for name in names)]
