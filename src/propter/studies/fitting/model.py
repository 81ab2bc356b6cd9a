"""What a model must do to be fitted and scored."""

from typing import NamedTuple, Protocol

from propter._support.arrays import Array
from propter.studies.responses.data import Summary


class Trained(NamedTuple):
    """One entry for each problem: `parameters` by name, and problem x unit x cell predictions."""

    parameters: dict[str, Array]
    predictions: Array


class ResponseModel(Protocol):
    def train(self, problems: Summary) -> Trained:
        """Fit each problem on its own. A unit of size 0 is hidden from that problem."""
        ...
