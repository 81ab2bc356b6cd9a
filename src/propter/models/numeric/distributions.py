"""Reading a prior such as `normal(200, 50)`. The commonest need no SciPy, which is slow to load."""

import math
import re
from collections.abc import Callable, Mapping
from functools import cache
from statistics import NormalDist
from typing import Any

import numpy as np

from propter._support.arrays import Array
from propter._support.errors import InputError, quoted, suggest
from propter.models.numeric.priors import Distribution

_CALL = re.compile(r"\s*(scipy\.)?([\w-]+)\s*\(([^()]*)\)\s*", re.IGNORECASE)
_OF_SCIPY = (
    *("bernoulli", "betabinom", "binom", "geom", "hypergeom", "nbinom", "poisson", "randint"),
    *("beta", "cauchy", "chi2", "erlang", "expon", "f", "gamma", "genextreme", "genpareto"),
    *("gumbel_l", "gumbel_r", "halfnorm", "invgamma", "invgauss", "laplace", "logistic", "t"),
    *("lognorm", "loguniform", "norm", "pareto", "rayleigh", "skewnorm", "triang", "truncexpon"),
    *("truncnorm", "uniform", "weibull_max", "weibull_min"),
)
_SYNONYMS = {"gaussian": "normal", "log_normal": "lognormal", "n": "normal"}
_KEYWORDS = {"std": "sd", "min": "low", "max": "high"}


@cache
def _standard_normal(levels: tuple[float, ...]) -> Array:
    return np.array([NormalDist().inv_cdf(level) for level in levels])


def _normal(mean: float, sd: float) -> Distribution | None:
    width = sd * math.sqrt(2)
    found = Distribution(
        mean,
        lambda rng, count: rng.normal(mean, sd, count),
        lambda levels: mean + sd * _standard_normal(levels),
        lambda value: math.erfc((mean - value) / width) / 2,
        lambda value: math.erfc((value - mean) / width) / 2,
    )
    return found if sd > 0 else None


def _lognormal(mu: float, sigma: float) -> Distribution | None:
    if abs(mu) + 7 * sigma > 100:
        raise InputError("lognormal takes the mean and the deviation of the logarithm.")
    logs = _normal(mu, sigma)
    return logs and Distribution(
        math.exp(mu),
        lambda rng, count: rng.lognormal(mu, sigma, count),
        lambda levels: np.exp(logs.quantiles(levels)),
        lambda value: logs.up_to(math.log(value)) if value > 0 else 0.0,
        lambda value: logs.over(math.log(value)) if value > 0 else 1.0,
    )


def _uniform(low: float, high: float) -> Distribution | None:
    found = Distribution(
        (low + high) / 2,
        lambda rng, count: rng.uniform(low, high, count),
        lambda levels: low + (high - low) * np.array(levels),
        lambda value: min(max((value - low) / (high - low), 0), 1),
        lambda value: min(max((high - value) / (high - low), 0), 1),
    )
    return found if low < high else None


def _exponential(mean: float) -> Distribution | None:
    found = Distribution(
        mean * math.log(2),
        lambda rng, count: rng.exponential(mean, count),
        lambda levels: -mean * np.log1p(-np.array(levels)),
        lambda value: -math.expm1(-max(value, 0) / mean),
        lambda value: math.exp(-max(value, 0) / mean),
    )
    return found if mean > 0 else None


def _as_whole(value: float) -> float:
    """SciPy's counts must be of the type int."""
    return int(value) if float(value).is_integer() and abs(value) < 1e15 else value


def _from_scipy(name: str, *values: float, **named: float) -> Distribution | None:
    from scipy import stats

    family = getattr(stats, name)
    values = tuple(map(_as_whole, values))
    named = {key: _as_whole(value) for key, value in named.items()}
    try:
        with np.errstate(all="ignore"):
            median = float(family.median(*values, **named))
    except TypeError:
        own = ", ".join(filter(None, [family.shapes, "loc"]))
        scale = "" if isinstance(family, stats.rv_discrete) else ", scale"
        raise InputError(f"SciPy's {name} takes ({own}{scale}).") from None
    found = Distribution(
        median,
        lambda rng, count: family.rvs(*values, **named, size=count, random_state=rng) * 1.0,
        lambda levels: family.ppf(levels, *values, **named),
        lambda value: family.cdf(value, *values, **named),
        lambda value: family.sf(value, *values, **named),
        isinstance(family, stats.rv_discrete),
    )
    return found if math.isfinite(median) else None


def _triangular(low: float, mode: float, high: float) -> Distribution | None:
    width = high - low
    return _from_scipy("triang", (mode - low) / width, low, width) if width > 0 else None


_FAMILIES: dict[str, tuple[tuple[str, ...], Callable[..., Distribution | None]]] = {
    "normal": (("mean", "sd"), _normal),
    "lognormal": (("mu", "sigma"), _lognormal),
    "uniform": (("low", "high"), _uniform),
    "exponential": (("mean",), _exponential),
    "gamma": (("shape", "scale"), lambda shape, scale: _from_scipy("gamma", shape, 0, scale)),
    "weibull": (("shape", "scale"), lambda k, scale: _from_scipy("weibull_min", k, 0, scale)),
    "triangular": (("low", "mode", "high"), _triangular),
    "binomial": (("n", "p"), lambda n, p: _from_scipy("binom", n, p)),
    "geometric": (("p",), lambda p: _from_scipy("geom", p)),
}


def _arguments(text: str) -> tuple[list[float], dict[str, float]]:
    values: list[float] = []
    named: dict[str, float] = {}
    for part in text.split(",") if text.strip() else ():
        key, equals, typed = (each.strip() for each in part.rpartition("="))
        try:
            number = float(typed)
        except ValueError:
            number = math.nan
        if math.isnan(number) or key in named or (named and not equals):
            raise InputError(f"{quoted(part.strip())} should be a number, or a new name=number.")
        if equals:
            named[key.lower()] = number
        else:
            values.append(number)
    return values, named


def _of_family(name: str, values: list[float], named: Mapping[str, Any]) -> Distribution | None:
    keys, build = _FAMILIES[name]
    given = dict(zip(keys, values, strict=False))
    given |= {_KEYWORDS.get(key, key): number for key, number in named.items()}
    if len(values) + len(named) != len(keys) or given.keys() != set(keys):
        raise InputError(f"Write it as {name}({', '.join(keys)}).")
    is_finite = all(map(math.isfinite, given.values()))
    return build(*(given[key] for key in keys)) if is_finite else None


def distribution(text: str) -> Distribution:
    """The error's message lacks a place.

    >>> round(distribution("normal(200, sd=50)").over(300), 4)
    0.0228
    """
    call = _CALL.fullmatch(text)
    if not call:
        raise InputError("Write a distribution as in normal(200, 50).")
    name = call[2].lower().replace("-", "_")
    name = _SYNONYMS.get(name, name)
    values, named = _arguments(call[3])
    is_scipys = bool(call[1]) or (name in _OF_SCIPY and bool({"loc", "a"} & named.keys()))
    if name in _FAMILIES and not is_scipys:
        found = _of_family(name, values, named)
    elif name in _OF_SCIPY:
        found = _from_scipy(name, *values, **named)
    else:
        hint = suggest(name, [*_FAMILIES, *_OF_SCIPY])
        raise InputError(f"There is no distribution {quoted(call[2])}. {hint}")
    if found is None:
        raise InputError("Its parameters are out of range.")
    return found
