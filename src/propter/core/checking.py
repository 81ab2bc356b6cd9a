"""`check_world`, and the stand-in through which a user's own world is run."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, Self

import numpy as np

from propter._support.arguments import as_mapping, as_plain
from propter._support.errors import InputError, quoted, suggest
from propter.core.alternatives import Removal
from propter.core.aspects import HOW_NUDGE, HOW_SAMPLES, differs
from propter.core.findings import Finding
from propter.core.outcomes import Clause
from propter.core.world import Draws, Runs, World, changed_copy

_TRIAL_SAMPLES = 64
_TRIAL_NOISE = 1.0
_MOST_REMOVALS_TRIED = 3
# With so many samples unlike the commonest, two seeds agree by chance less than once in 1e12.
_VARIED = 16


def check_world(world: World) -> None:
    """Check that a world of your own keeps the promises on which its explanations rest.

    `explain`, `aspects`, `causes` and the rest do this too. Call it in your own tests.

    Parameters
    ----------
    world
        An instance of a subclass of `World`.

    Raises
    ------
    InputError
        If its candidates or priors are malformed; if `run` does not give one result a sample;
        if equal requests get different answers; if it varies but ignores the seed; or if, with no
        noise and no change, it does not always give the same.

    Returns
    -------
    None
        It passed.

    Examples
    --------
    >>> class Lazy(World):
    ...     candidates = ["rain"]
    ...     def run(self, draws):
    ...         return Runs(np.array(["rain" not in self.removed]))
    >>> try:
    ...     check_world(Lazy())
    ... except InputError as error:
    ...     print(error)
    Lazy.run gave an outcome of shape (1,) for 64 samples. Give one entry for each of draws.samples.
    """
    CheckedWorld(world)


class CheckedWorld(World):
    """A user's world, with its attributes in plain types and every run's shape checked.

    Copies share the runs without noise, which several searches ask for.
    """

    needs_checking = False

    def __init__(self, world: World) -> None:
        if not isinstance(world, World):
            raise InputError(
                f"{quoted(world)} is not a world. Pass an instance of a World subclass."
            )
        self.kind = type(world).__name__
        self.candidates = self._read_candidates(world)
        self.name = str(world.name)
        self.target = str(world.target)
        self.priors = self._read_priors(world)
        self.inner = changed_copy(world, candidates=self.candidates, priors=self.priors)
        self.effect = world.effect
        self.removed = world.removed
        if not isinstance(self.effect, Clause) or not self.effect.predicate.strip():
            raise InputError(
                f"{self.kind}.effect is {quoted(self.effect)}. "
                'Give a subject and what it does, as in Clause("the dam", "overflow").'
            )
        self._settled: dict[Removal, tuple[bool, Collection[str]]] = {}
        self._idle: frozenset[str] | None = None
        self._check_repeatable()
        self._check_actual()

    def _read_candidates(self, world: World) -> tuple[str, ...]:
        given: Any = as_plain(getattr(world, "candidates", None))
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise InputError(f"{self.kind}.candidates is {quoted(given)}. Give a list of names.")
        names = tuple(given)
        for name in names:
            if not isinstance(name, str) or not name.strip():
                raise InputError(f"{self.kind}.candidates holds {quoted(name)}. Names are text.")
        if len(set(names)) < len(names):
            twice = next(name for name in names if names.count(name) > 1)
            raise InputError(f"{self.kind}.candidates holds {twice!r} twice. Rename one.")
        if world.target in names:
            raise InputError(f"{self.kind}: {world.target!r} is both target and candidate.")
        return names

    def _read_priors(self, world: World) -> dict[str, float]:
        priors = as_mapping(f"{self.kind}.priors", world.priors)
        for name, prior in priors.items():
            if name not in self.candidates:
                hint = suggest(str(name), self.candidates)
                raise InputError(
                    f"{self.kind}.priors names {name!r}, which is no candidate. {hint}"
                )
            if not isinstance(prior, int | float) or not 0 < prior <= 1:
                raise InputError(
                    f"{self.kind}.priors gives {name} {quoted(prior)}. "
                    "Give its chance of being there, above 0 and up to 1."
                )
        return priors

    def _trials(self) -> Iterator[Self]:
        yield self
        yield self.perturb(*self.candidates, size=HOW_NUDGE)
        yield from map(self.remove, self.candidates[:_MOST_REMOVALS_TRIED])
        yield self.remove(*self.candidates)

    def _check_repeatable(self) -> None:
        draws = Draws(range(_TRIAL_SAMPLES), 1, _TRIAL_NOISE, need="detail")
        advice = "Take all randomness from draws.generator()."
        before = _as_rows(self.run(draws))
        for trial in self._trials():
            first = _as_rows(trial.run(draws))
            if differs(_as_rows(trial.run(draws)), first).any():
                raise InputError(f"{self.kind}.run gave two answers to one request. {advice}")
            commonest = np.unique(np.nan_to_num(first), axis=0, return_counts=True)[1].max()
            if len(first) - commonest >= _VARIED:
                reseeded = _as_rows(trial.run(draws._replace(seed=2)))
                if not differs(reseeded, first).any():
                    raise InputError(f"{self.kind}.run is random, but ignores its seed. {advice}")

        if differs(_as_rows(self.run(draws)), before).any():
            raise InputError(
                f"{self.kind}.run answers otherwise once a candidate has been removed. "
                "Copies of a world share its attributes, so do not change them in `run`."
            )

    def _check_actual(self) -> None:
        actual = _as_rows(self.run(Draws(range(1), need="detail")))
        again = self.run(Draws(range(_TRIAL_SAMPLES), seed=1, need="detail"))
        if differs(_as_rows(again), actual).any():
            raise InputError(
                f"With no noise and no change, {self.kind}.run should give what happened, but its "
                "samples differ. Scale its randomness by draws.noise."
            )
        faithful = self.run(Draws(range(1), need="faithful")).faithful
        if faithful is not None and not faithful.all():
            raise InputError(
                f"With no noise and no change, {self.kind}.run is not `faithful` to what happened. "
                "Make it true where nothing happens that did not actually happen."
            )

    def run(self, draws: Draws) -> Runs:
        runs = self.inner.run(draws)
        if not isinstance(runs, Runs):
            raise InputError(f"{self.kind}.run gave {quoted(runs)}. Return Runs(outcome=...).")
        count = len(draws.samples)
        return Runs(
            self._flags("an outcome", runs.outcome, count),
            None if runs.detail is None else self._numbers("a detail", runs.detail, count),
            None if runs.faithful is None else self._flags("a `faithful`", runs.faithful, count),
        )

    def _numbers(self, what: str, given: Any, count: int) -> Any:
        try:
            numbers = np.asarray(given, float)
        except (TypeError, ValueError):
            raise InputError(
                f"{self.kind}.run gave {what} of {quoted(given)}. Give an array of numbers."
            ) from None
        if numbers.shape[:1] != (count,):
            raise InputError(
                f"{self.kind}.run gave {what} of shape {numbers.shape} for {count} samples. "
                "Give one entry for each of draws.samples."
            )
        return numbers

    def _flags(self, what: str, given: Any, count: int) -> Any:
        numbers = self._numbers(what, given, count)
        if numbers.size != count or not ((numbers == 0) | (numbers == 1)).all():
            raise InputError(
                f"{self.kind}.run gave {what} that is not one true or false a sample. "
                "Compare it with a threshold, and put other numbers in `detail`."
            )
        return numbers.reshape(count) == 1

    def remove(self, *names: str) -> Self:
        changed = super().remove(*names)
        changed.inner = self.inner.remove(*names)
        return changed

    def perturb(self, *names: str, size: float) -> Self:
        changed = super().perturb(*names, size=size)
        changed.inner = self.inner.perturb(*names, size=size)
        return changed

    def exact_aspect(self, aspect: str, candidate: str) -> Finding | None:
        return self.inner.exact_aspect(aspect, candidate)

    def feature(self, name: str, candidate: str) -> float:
        return self.inner.feature(name, candidate)

    def settle(self) -> tuple[bool, Collection[str]]:
        if self.removed not in self._settled:
            self._settled[self.removed] = super().settle()
        return self._settled[self.removed]

    def idle_candidates(self) -> frozenset[str]:
        if self._idle is None:
            self._idle = super().idle_candidates()
        return self._idle

    def leaves_trace(self, name: str) -> bool | None:
        without = self.remove(name)
        faithful = without.run(Draws(range(1), need="faithful")).faithful
        if faithful is not None and not faithful[0]:
            return True
        actual = self.run(Draws(range(1), need="detail"))
        changes = (
            without.run(Draws(range(1), need="detail")),
            self.perturb(name, size=HOW_NUDGE).run(Draws(range(HOW_SAMPLES), need="detail")),
        )
        if any(differs(_as_rows(runs), _as_rows(actual)).any() for runs in changes):
            return True
        return None if actual.detail is None and faithful is None else False


def _as_rows(runs: Runs) -> Any:
    """Sample x (the outcome, and then the detail)."""
    details = [] if runs.detail is None else [runs.detail.reshape(len(runs.outcome), -1)]
    return np.column_stack([runs.outcome, *details]).astype(float)
