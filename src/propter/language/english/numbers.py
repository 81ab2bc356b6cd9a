"""How sentences give a number, a bound and a range."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from propter.core.candidates import Candidate, State
from propter.core.outcomes import Bound

_DIGITS = 4
_DIGITS_AS_TYPED = 8
_PASSING = {">": "exceed", ">=": "reach", "<": "be below", "<=": "be at most"}
_CURRENCIES = ("$", "\u20ac", "\u00a3", "\u00a5")


def number_text(value: State) -> str:
    """As typed, if it looks typed, and otherwise to four digits.

    >>> [number_text(each) for each in (912.53, 2 / 3, 123456.789012, 1e-7, 3)]
    ['912.53', '0.6667', '123457', '1e-07', '3']
    """
    if type(value) is not float:
        return str(value)
    typed = float(f"{value:.{_DIGITS_AS_TYPED}g}")
    if math.isclose(typed, value, rel_tol=1e-13):
        return f"{typed:.15g}"
    if 1e4 <= abs(value) < 1e15:
        return f"{value:.0f}"
    is_near_a_round_one = float(f"{value:.{_DIGITS}g}") == float(f"{value:.{_DIGITS - 1}g}")
    return f"{value:.{_DIGITS + 2 * is_near_a_round_one}g}"  # so that 0.99895 is not 0.999


def amount(quantity: Candidate, value: State) -> str:
    unit = (quantity.unit or "").strip()
    if unit in _CURRENCIES:
        has_cents = isinstance(value, float) and abs(value) >= 1 and not value.is_integer()
        text = f"{value:.2f}" if has_cents else number_text(value)
        return f"-{unit}{text[1:]}" if text.startswith("-") else f"{unit}{text}"
    return f"{number_text(value)}{'' if unit in ('', '%') else ' '}{unit}"


def passing(quantity: Candidate, bound: Bound) -> str:
    """
    >>> passing(Candidate("total", 1022.5, unit="ms"), Bound(">", 1000.0))
    'exceed 1000 ms'
    """
    if not bound.is_observed:
        return f"{_PASSING[bound.relation]} {amount(quantity, f'{bound.threshold:.15g}')}"
    side = "high" if bound.relation == ">=" else "low"
    return f"be as {side} as {amount(quantity, quantity.value or 0)}"


def _rounded_toward(end: float, target: float, limit: float) -> float:
    """To four digits, or to as many as keep it from moving a tenth of the way to either number."""
    if len(Decimal(repr(end)).normalize().as_tuple().digits) <= _DIGITS:
        return end
    room = min(abs(target - end), abs(limit - end)) / 10
    rounding = ROUND_CEILING if target > end else ROUND_FLOOR
    options = (
        float(Context(digits, rounding).plus(Decimal(repr(end)))) for digits in range(_DIGITS, 17)
    )
    return next((own for own in options if abs(own - end) <= room), end)


def span_text(quantity: Candidate, low: float, high: float, usual: float | None) -> str:
    """What follows "had it", for a range of values. Ends are rounded inward, so it stays true.

    >>> span_text(Candidate("load", 97.0), -math.inf, 90.0, 60.0)
    'stayed under 90'
    """
    actual = float(quantity.value or 0)
    verb = "stayed" if usual is not None and low < usual < high else "been"
    is_whole = isinstance(low, int) or isinstance(high, int)
    if low == high:
        return f"been {amount(quantity, low)}"
    if math.isfinite(low - high):
        ends = (_rounded_toward(low, high, actual), _rounded_toward(high, low, actual))
        return f"{verb} between {ends[0]:.15g} and {amount(quantity, f'{ends[1]:.15g}')}"
    is_under = math.isinf(low)
    end = high if is_under else low
    if is_whole:
        return f"been {amount(quantity, end)} or {'less' if is_under else 'more'}"
    if end == actual:
        return f"been any {'lower' if is_under else 'higher'}"
    shown = _rounded_toward(end, low if is_under else high, actual)
    return f"{verb} {'under' if is_under else 'over'} {amount(quantity, f'{shown:.15g}')}"
