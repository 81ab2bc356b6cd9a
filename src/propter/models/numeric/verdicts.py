"""What is to be explained of a function's answer: a decision, or a number's passing a bound."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propter._support.arguments import as_plain
from propter._support.arrays import Array
from propter._support.errors import InputError, quoted, suggest
from propter.core.outcomes import Bound, Clause
from propter.models.numeric.arithmetic import compare

Call = Callable[[Array], NDArray[Any]]
Bind = Callable[[Callable[..., Any]], Call]
_ROWS_TRIED = 257
_ROWS_WATCHED = 8
_MOST_CLASSES = 10  # a function with more whole answers counts something
_SAME_ANSWER = 1e-5  # relative; single precision differs with the size of a batch


@dataclass(frozen=True)
class Verdict:
    """For coded rows, `result` is the number, or else 1 where the decision stands and 0 where not.

    `degree` rises as the effect grows surer, and is finer than `result` where it can be.
    """

    result: Callable[[Array], Array]
    degree: Callable[[Array], Array]
    actual: float = 1.0
    bound: Bound | None = None
    words: Clause | None = None
    foil: Clause | None = None
    choice: Any = None
    quantity: str = "the output"


def verdict_of(
    function: Any, bind: Bind, rows: Array, bound: Bound | None, rather_than: Any
) -> Verdict:
    """The case is the first of `rows`."""
    if bound and rather_than is not None:
        raise InputError("`rather_than=` is for a decision, and not for a threshold. Keep one.")
    classes = as_plain(getattr(function, "classes_", None))
    graders = (own for own in ("predict_proba", "decision_function") if hasattr(function, own))
    grader = next(graders, None) if classes is not None else None
    scores = bind(getattr(function, grader)) if grader else None
    call = scores if bound and scores else bind(getattr(function, "predict", function))
    answers = call(rows[:_ROWS_TRIED])
    call = _watched(call, rows[:_ROWS_TRIED], answers)
    subject = "the model" if hasattr(function, "predict") else "the function"

    if answers.ndim == 2 and bound:
        if answers.shape[1] != 2:
            raise InputError(
                f"There are {answers.shape[1]} scores for each row. "
                "For a threshold, pass a function that returns one of them."
            )
        found = _of_a_number(lambda rows: call(rows)[:, 1], answers[:, 1], bound)
        return replace(found, quantity=f"the probability of class {classes[1] if classes else 1}")
    if answers.ndim == 2:
        if classes is not None or not np.allclose(answers.sum(axis=1), 1, atol=1e-3):
            raise InputError(
                "There are several answers for each row, which are no probabilities of classes. "
                "Pass a function that returns one of them."
            )
        every = list(range(answers.shape[1]))
        choice = int(answers[0].argmax())
        return _of_a_decision(
            lambda rows: call(rows).argmax(axis=1), call, every, choice, rather_than, "the model"
        )
    is_number = answers.dtype.kind == "f" and not np.isin(answers, (0, 1)).all()
    is_number |= answers.dtype.kind in "iu" and len(np.unique(answers)) > _MOST_CLASSES
    if bound or (is_number and classes is None and rather_than is None):
        return _of_a_number(call, answers, bound)
    return _of_a_decision(call, scores, classes, as_plain(answers[0]), rather_than, subject)


def _watched(call: Call, known: Array, answers: NDArray[Any]) -> Call:
    """Each batch also holds some known rows, whose answers must not change."""
    numbers = answers[np.isfinite(answers)] if answers.dtype.kind == "f" else np.zeros(1)
    slack = _SAME_ANSWER * np.abs(numbers).max(initial=0)

    def watched(rows: Array) -> NDArray[Any]:
        if len(rows) <= len(known) and np.array_equal(rows, known[1 : len(rows) + 1]):
            return answers[1 : len(rows) + 1]
        found = call(np.concatenate([rows, known[:_ROWS_WATCHED]]))
        first, again = answers[:_ROWS_WATCHED], found[len(rows) :]
        if not (
            np.array_equal(first, again) or (slack and np.allclose(first, again, 0, slack, True))
        ):
            raise InputError(
                "The function gave the same row two answers. Fix its seed, and let each row's "
                "answer depend on that row alone."
            )
        return found[: len(rows)]

    return watched


def _of_a_number(call: Call, answers: NDArray[Any], bound: Bound | None) -> Verdict:
    if answers.dtype.kind not in "fiub" or not np.isfinite(answers[0]):
        raise InputError(f"The function gives the case {quoted(answers[0])}, which is no number.")
    actual = float(answers[0])
    if bound is None:
        is_high = np.sum(answers < actual) >= np.sum(answers > actual)
        slack = _SAME_ANSWER * abs(actual) * (answers.dtype.itemsize < 8)
        bound = Bound(">=" if is_high else "<=", actual - slack * (2 * is_high - 1), True)
    sign = 1 if bound.relation.startswith(">") else -1
    if not compare(bound.relation, actual, bound.threshold):
        side = "above" if sign > 0 else "below"
        raise InputError(f"The function gives the case {actual:g}, not {side} {bound.threshold:g}.")
    return Verdict(
        lambda rows: call(rows).astype(float),
        lambda rows: sign * call(rows).astype(float),
        actual,
        bound,
    )


def _of_a_decision(
    call: Call, scores: Call | None, classes: Any, choice: Any, rather_than: Any, subject: str
) -> Verdict:
    if rather_than is not None and classes is not None and rather_than not in classes:
        hint = suggest(str(rather_than), map(str, classes))
        raise InputError(f"`rather_than=`: there is no class {quoted(rather_than)}. {hint}")
    if rather_than is not None and rather_than == choice:
        raise InputError(
            f"`rather_than=` is {quoted(choice)}, which is the decision. Name another."
        )

    def result(rows: Array) -> Array:
        answers = call(rows)
        stands = answers == choice if rather_than is None else answers != rather_than
        return np.asarray(stands, float)

    def margin(rows: Array) -> Array:
        assert scores is not None
        own = scores(rows)
        own = own if own.ndim == 2 else np.stack([-own, own], axis=1)
        if own.shape[1] != len(classes):  # a score for each pair of classes
            return result(rows)
        place = classes.index(choice)
        if rather_than is not None:
            return np.asarray(own[:, place] - own[:, classes.index(rather_than)], float)
        return np.asarray(own[:, place] - np.delete(own, place, axis=1).max(axis=1), float)

    verb = "predict" if subject == "the model" else "return"
    kind = "class " if verb == "predict" and isinstance(choice, int | float) else ""
    words = Clause(subject, f"{verb} {kind}{choice}")
    foil = None if rather_than is None else Clause(subject, f"{verb} {kind}{rather_than}")
    return Verdict(result, margin if scores else result, words=words, foil=foil, choice=choice)
