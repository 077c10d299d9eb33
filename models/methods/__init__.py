"""The methods that the night can serve, a file each.

To add one, write a file here that defines `METHOD`, and add its name to `MethodName`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Generic, Protocol, TypeVar

from riskward.config.model import MethodName, ModelSettings
from riskward.models.data.sample import Floats, Sample
from riskward.models.scorecard.additive import Additive


class Members(Protocol):
    """Models fitted on the same records. Calibration weighs them and adds them up."""

    @property
    def names(self) -> tuple[str, ...]:
        """One for each member, or none if there is only one."""

    @property
    def selected(self) -> tuple[int, ...]:
        """The columns that a member selected for itself, in the order that it chose them."""

    def logits(self, values: Floats) -> Floats:
        """A row for each record and a column for each member."""


class AdditiveMembers(Members, Protocol):
    """Members whose sum is a scorecard, as the night needs."""

    def combined(self, weights: Floats) -> Additive:
        """The weighted sum of the members."""


M_co = TypeVar("M_co", bound=Members, covariant=True)


@dataclass(frozen=True)
class Single:
    """The only member of a method that is not a blend."""

    model: Additive
    names: tuple[str, ...] = ()
    selected: tuple[int, ...] = ()

    def logits(self, values: Floats) -> Floats:
        """A row for each record, in one column."""
        return self.model.logits(values)[:, None]

    def combined(self, weights: Floats) -> Additive:
        """The model times its weight."""
        return self.model.scaled(float(weights[0]))


@dataclass(frozen=True)
class Method(Generic[M_co]):
    """How to fit, and what must be done to the records first."""

    fit: Callable[[Sample, ModelSettings], M_co]
    """Takes clipped records with both classes. The logits need not be calibrated."""
    fills: bool = False
    """It needs a value in every cell, so it leaves out features that are often missing."""
    selects: bool = False
    """It gets forward selection unless the settings say otherwise."""


def method_named(name: MethodName) -> Method[AdditiveMembers]:
    """The method that the settings name."""
    method: Method[AdditiveMembers] = import_module(f"{__name__}.{name.replace('-', '_')}").METHOD
    return method
