"""`replicate`: a paper's published figures beside propter's."""

from importlib import import_module

from propter._io.files import Location
from propter._support.errors import choose
from propter._support.workers import Workers
from propter.studies.replications.report import Replication

PAPERS = ("language", "pertinence", "verbs")


def replicate(
    paper: str, *, data: Location | None = None, seed: int = 0, workers: Workers = None
) -> Replication:
    """Recompute a paper from its raw inputs. `data` is a folder that holds the files it needs."""
    module = import_module(f"propter.studies.replications.{choose('paper', paper, PAPERS)}")
    result: Replication = module.replicate(data, seed, workers)
    return result
