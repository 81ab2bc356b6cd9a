"""`replicate`: a paper's published figures beside propter's."""

from importlib import import_module

from propter._io.files import Location
from propter._support.arguments import checked
from propter._support.errors import choose
from propter._support.workers import Workers
from propter.studies.replications.report import Replication

PAPERS = ("language", "pertinence", "verbs")


@checked
def replicate(
    paper: str, *, data: Location | None = None, seed: int = 0, workers: Workers = None
) -> Replication:
    """Recompute a paper's figures, and set them beside the published ones.

    Parameters
    ----------
    paper : {"language", "pertinence", "verbs"}
        Beller, Bennett and Gerstenberg (2020), Sileno and Dessalles (2018), or Samardžić and
        Merlo (2014).
    data : path, optional
        A folder that holds the paper's inputs. Without it, "language" downloads the authors'
        files and "verbs" uses bundled counts. "pertinence" needs none.
    seed : int
        Seeds the simulations of "language", and the starts and permutations of "verbs".
    workers : int, str or Executor, optional
        A number of local workers, a Dask scheduler's address or an executor. Every core by default.

    Returns
    -------
    Replication
        Each figure as published and as propter finds it, with notes on where they differ.

    Examples
    --------
    >>> replicate("pertinence").paper
    'Sileno and Dessalles (2018), Qualifying causes as pertinent'
    """
    module = import_module(f"propter.studies.replications.{choose('paper', paper, PAPERS)}")
    result: Replication = module.replicate(data, seed, workers)
    return result
