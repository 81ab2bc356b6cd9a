"""Telling which verbs alternate, as "break" does and "eat" and "bloom" do not."""

from collections.abc import Collection

import polars as pl

_LEAST_USES = 3
_LEAST_SHARE = 0.02


def alternating_verbs(arguments: pl.DataFrame, known: Collection[str]) -> frozenset[str]:
    """Verbs used both ways, whose intransitive subjects are more like objects than like agents.

    The idea is Merlo and Stevenson's (2001) causativity. It misses many, so a verb that is `known`
    to alternate need only be used both ways. Roles are numbered: intransitive subject, transitive
    subject, object.
    """
    counts = [pl.col("n").filter(role=role).sum().alias(str(role)) for role in range(3)]
    alone, agent, patient = (pl.col(str(role)) / pl.col(str(role)).sum() for role in range(3))
    rarer = pl.min_horizontal(pl.col("0").sum(), pl.col("2").sum())
    uses = (pl.col("0") + pl.col("2")).sum()
    both_ways = (rarer >= _LEAST_USES) & (rarer >= _LEAST_SHARE * uses)
    patient_lead = (pl.min_horizontal(alone, patient) - pl.min_horizontal(alone, agent)).sum()
    verbs = (
        arguments.group_by("verb", "bucket")
        .agg(counts)
        .group_by("verb")
        .agg(rarer=rarer, both=both_ways, patient_like=patient_lead > 1e-9)
    )
    is_known = pl.col("verb").is_in(list(known)) & (pl.col("rarer") > 0)
    return frozenset(verbs.filter((pl.col("both") & pl.col("patient_like")) | is_known)["verb"])
