"""The verb that translates each use, by a word alignment."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from propter.verbs.corpus.alignment import read_links
from propter.verbs.corpus.pieces import Piece, Segment
from propter.verbs.language import language_for
from propter.verbs.sides import Plan, Side
from propter.verbs.uses import FORM, REASON, Rules, find_uses


class Translated(NamedTuple):
    piece: Piece
    links: Sequence[Segment]


def with_translation(
    uses: pl.DataFrame, source: Side, language: str, translated: Translated, plan: Plan
) -> pl.DataFrame:
    """Add the translation's verb and form. A use that no verb translates is left out."""
    splitting = plan.splitting[language]
    wanted = np.zeros(len(translated.piece.segments), bool)
    wanted[source.segment[uses.filter(pl.col("reason").is_null())["row"].to_numpy()]] = True
    target = Side(translated.piece, language, wanted.tolist(), plan)
    rules = Rules((), plan.rules.follows_arguments)
    found = find_uses(target.trees, language_for(language), rules).filter(
        pl.col("reason").is_null()
    )
    if not rules.follows_arguments:
        found = found.filter("finite")
    options: dict[int, list[tuple[list[int], str, str]]] = {}
    for *parts, name, form in found.select("row", "subject", "object", "name", "form").iter_rows():
        segment = target.segment[parts[0]]
        if wanted[segment]:
            options.setdefault(segment, []).append((target.slots(parts, splitting), name, form))

    chosen: list[tuple[str | None, str | None]] = []
    for *parts, reason in uses.select("row", "subject", "object", "reason").iter_rows():
        chosen.append((None, None))
        if reason:
            continue
        segment = source.segment[parts[0]]
        source_slots = source.slots(parts, splitting)
        lengths = source.length(segment, splitting), target.length(segment, splitting)
        links = read_links(translated.links[segment], lengths)
        best = (False, 0)
        for target_slots, name, form in options.get(segment, ()):
            verbs_link = (source_slots[0], target_slots[0]) in links
            link_count = sum((i, j) in links for i in source_slots for j in target_slots)
            strength = (verbs_link, link_count)
            if strength > best and (verbs_link or not plan.verb_links_only):
                best = strength
                chosen[-1] = (name, form)
    schema = {f"{language}_verb": pl.String(), f"{language}_form": FORM}
    untranslated = pl.when(pl.col(f"{language}_form").is_null()).then(
        pl.lit("untranslated", REASON)
    )
    uses = uses.hstack(pl.DataFrame(chosen, schema, orient="row"))
    return uses.with_columns(pl.col("reason").fill_null(untranslated))
