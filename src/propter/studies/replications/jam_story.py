"""The figures that Sileno and Dessalles (2018) print, keyed to the bundled jam stories."""

import math
from typing import NamedTuple


class Question(NamedTuple):
    """Each tuple has one entry for each answer. `drops` is Table 2, in propter's symbols."""

    passage: int
    effect: str
    answers: str
    ratings: tuple[float, ...]
    likelihood: tuple[float, ...]
    map: tuple[float, ...]
    log_ratio: tuple[float, ...]
    normalised_difference: tuple[float, ...]
    drops: tuple[str, ...]


QUESTIONS = {
    "Q1": Question(
        1,
        "jam_gone",
        "greedy eats stored",
        ratings=(3.5, 4.5, 0.7),
        likelihood=(0.15, 0.53, 0.11),
        map=(0.03, 0.05, 0.05),
        log_ratio=(0.83, 3.42, 0.23),
        normalised_difference=(0.28, 0.83, 0.08),
        drops=(
            "C(greedy)",
            "C(greedy) + C(stored) + C(jam_there) + C(in_reach) + 3 C0",
            "C(stored)",
        ),
    ),
    "Q2": Question(
        1,
        "eats",
        "greedy eats stored",
        ratings=(4.5, 1.1, 1.1),
        likelihood=(0.16, 1, 0.11),
        map=(0.03, 0.1, 0.05),
        log_ratio=(0.9, math.inf, 0.26),
        normalised_difference=(0.3, 1.0, 0.09),
        drops=("C(greedy)", "0", "C(stored)"),
    ),
    "Q3": Question(
        1,
        "enters",
        "greedy wants_jam stored",
        ratings=(3.1, 3.8, 3.7),
        likelihood=(0.18, 0.9, 0.12),
        map=(0.04, 0.06, 0.06),
        log_ratio=(0.98, 4.17, 0.28),
        normalised_difference=(0.33, 0.89, 0.1),
        drops=("C(greedy)", "C(greedy) + C(stored) + C(jam_there) + C0", "C(stored)"),
    ),
    "Q4": Question(
        2,
        "fishes_out",
        "wants_hook greedy stored banned broom gravity",
        ratings=(4.4, 3.1, 2.1, 4.4, 0.9, 0.7),
        likelihood=(0.67, 0.13, 0.11, 0.12, 0.11, 0.11),
        map=(0.06, 0.03, 0.05, 0.07, 0.1, 0.11),
        log_ratio=(3.69, 0.42, 0.11, 0.54, 1.01, math.nan),
        normalised_difference=(0.86, 0.15, 0.04, 0.18, 0.34, math.nan),
        drops=(
            "C(greedy) + C(stored) + C(jam_there) + C(banned) + 2 C0",
            "C(greedy)",
            "C(stored)",
            "C(banned)",
            "C(broom)",
            "C(gravity)",
        ),
    ),
    "Q5": Question(
        3,
        "raids",
        "hungry stored salmon_there",
        ratings=(4.1, 2.4, 3.5),
        likelihood=(0.33, 0.18, 0.19),
        map=(0.07, 0.09, 0.09),
        log_ratio=(2.01, 1.01, 1.18),
        normalised_difference=(0.6, 0.34, 0.39),
        drops=("C(hungry)", "C(stored)", "C(stored) + C(salmon_there)"),
    ),
    "Q6": Question(
        4,
        "raids",
        "hungry stored salmon_there banned teases",
        ratings=(4.0, 2.8, 3.6, 0.6, 0.5),
        likelihood=(0.94, 0.4, 0.47, 0.16, 0.66),
        map=(0.31, 0.14, 0.16, 0.06, 0.22),
        log_ratio=(0.11, 0.08, 0.08, 0.07, 0.1),
        normalised_difference=(0.02, 0.04, 0.04, 0.06, 0.01),
        drops=(
            "C(hungry)",
            "C(stored)",
            "C(stored) + C(salmon_there)",
            "C(teases) + C(banned) + 5 C0",
            "C(teases)",
        ),
    ),
    "Q7": Question(
        5,
        "enters",
        "hungry greedy permits forgot late",
        ratings=(3.8, 2.9, 4.2, 2.3, 2.5),
        likelihood=(0.14, 0.15, 0.14, 0.12, 0.13),
        map=(0.04, 0.03, 0.04, 0.04, 0.04),
        log_ratio=(1.49, 1.28, 1.47, 1.08, 1.27),
        normalised_difference=(0.48, 0.42, 0.47, 0.36, 0.41),
        drops=(
            "C(forgot) + C(late) + C(hungry)",
            "C(greedy)",
            "C(forgot) + C(late) + C(hungry) + C(permits)",
            "C(forgot)",
            "C(forgot) + C(late)",
        ),
    ),
    "Q8": Question(
        5,
        "eats",
        "hungry greedy permits forgot late",
        ratings=(3.6, 4.2, 1.8, 1.9, 2.1),
        likelihood=(0.13, 0.16, 0.12, 0.11, 0.12),
        map=(0.04, 0.03, 0.04, 0.03, 0.04),
        log_ratio=(1.06, 1.34, 1.04, 0.78, 0.91),
        normalised_difference=(0.35, 0.43, 0.35, 0.26, 0.3),
        drops=(
            "C(forgot) + C(late) + C(hungry)",
            "C(greedy)",
            "C(forgot) + C(late) + C(hungry) + C(permits)",
            "C(forgot)",
            "C(forgot) + C(late)",
        ),
    ),
}
