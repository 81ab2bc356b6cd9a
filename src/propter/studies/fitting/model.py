"""What a model must do to be fitted and scored."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from propter._support.arrays import Array
from propter.studies.responses.data import Replicates, Summary

Interval = tuple[float, float]


class Trained(NamedTuple):
    """One entry for each problem: `parameters` by name, and problem x unit x cell predictions."""

    parameters: dict[str, Array]
    predictions: Array


class Reach(NamedTuple):
    """A parameter's limits, and whether the data leave it free to be at each."""

    limits: Interval
    is_open: tuple[bool, bool]


ANY_NUMBER = Reach((-math.inf, math.inf), (True, True))


class ResponseModel(ABC):
    @abstractmethod
    def train(self, problems: Summary) -> Trained:
        """Fit each problem on its own. A unit of size 0 is hidden from that problem."""

    def train_on_people(self, problems: Summary, times: Array | None) -> Trained:
        """`times` is problem x person: how often each counts; None if people are not told apart."""
        return self.train(problems)

    def train_on_replicates(self, replicates: Replicates) -> dict[str, Array]:
        """Each parameter's values, from which its interval is taken."""
        return self.train_on_people(*replicates).parameters

    @property
    def steps(self) -> Mapping[str, Sequence[float]]:
        """The values of each parameter that is chosen from a list. With only one, it is set."""
        return {}

    def reaches(self, data: Summary, best: Trained) -> dict[str, Reach]:
        """For one problem and its fit: the parameters that the data may not pin down."""
        return {}
