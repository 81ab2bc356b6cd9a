"""Wrapping titles, and shortening them so that different ones stay different."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import count

from rich.cells import cell_len, chop_cells

_MOST_LINES = 6
_CUT = "\u2026"


def wrapped(title: str, width: int) -> list[str]:
    """Broken at spaces and underscores. A very long one loses its middle, and keeps its end.

    >>> wrapped("database_replica_lag_in_europe", 22)
    ['database_replica_lag_', 'in_europe']
    """
    lines = [""]
    for word in re.findall(r"[^\s_]+[\s_]*|[\s_]+", " ".join(title.split())):
        for part in chop_cells(word, width):
            if cell_len((lines[-1] + part).rstrip()) > width:
                lines.append("")
            lines[-1] += part
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 3 : -2] = [_CUT]
    return [line.strip() for line in lines]


def _shortened(title: str, width: int) -> str:
    if len(title) <= width:
        return title
    head = width // 2
    return title[:head] + _CUT + title[head + 1 - width :]


def short_titles(titles: Iterable[str], width: int) -> list[str]:
    """Each loses its middle. Those that would then be alike show where they first differ.

    >>> short_titles(["replica_lag_in_eu_at_noon", "replica_lag_in_us_at_noon", "load"], 12)
    ['repl\u2026eu_at_\u2026', 'repl\u2026us_at_\u2026', 'load']
    """
    titles = list(titles)
    alike = defaultdict(set)
    for title in titles:
        alike[_shortened(title, width)].add(title)
    short = {}
    for shown, group in alike.items():
        if len(group) == 1:
            short[group.pop()] = shown
            continue
        start = next(i for i in count() if len({title[i : i + 1] for title in group}) > 1)
        head = min(width // 3, start)
        # A title may run over its width, rather than be taken for another.
        length = width - head - 2
        while len({title[start : start + length] for title in group}) < len(group):
            length += 1
        for title in group:
            end = _CUT if start + length < len(title) else ""
            short[title] = title[:head] + _CUT + title[start : start + length] + end
    return [short[title] for title in titles]
