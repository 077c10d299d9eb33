"""What a method's fit returns, and how a registered method is loaded."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar

from riskward.config.methods import METHODS
from riskward.config.model import ModelSettings
from riskward.models.data.sample import Floats, Sample
from riskward.models.scorecard.additive import Additive


@dataclass(frozen=True)
class Members:
    """A set of models fitted on the same records. Calibration weighs them and adds them up."""

    score: Callable[[Floats], Floats]
    kept: Floats | None = None
    """If it selects: for each feature, 1 or 0, or the share of its bags that kept it."""
    names: tuple[str, ...] = ()
    """One for each member, or none if there is only one."""
    selected: tuple[int, ...] = ()
    """The columns that a member selected for itself, in the order that it chose them."""
    facts: Mapping[str, Floats] = field(default_factory=dict)
    """Its own figures for a study to report, each with a value or NaN for each feature."""
    by_bags: Callable[[Floats], Floats] | None = None
    """If it is bagged: gives a row of logits for its first bag, its first two, and so on."""

    def logits(self, values: Floats) -> Floats:
        """Return a row for each record and a column for each member."""
        return self.score(values).reshape(len(values), -1)


@dataclass(frozen=True, kw_only=True)
class AdditiveMembers(Members):
    """A set of members whose weighted sum is a scorecard, as the night needs."""

    combined: Callable[[Floats], Additive]
    """From the members' weights to that sum."""


def single(model: Additive, kept: Floats | None = None) -> AdditiveMembers:
    """Return one additive model as the only member of a method."""
    return AdditiveMembers(model.logits, kept, combined=lambda by: model.scaled(float(by[0])))


M_co = TypeVar("M_co", bound=Members, covariant=True)


@dataclass(frozen=True)
class Method(Generic[M_co]):
    """A function that fits, with the flags of its `MethodSpec`."""

    fit: Callable[[Sample, ModelSettings], M_co]
    fills: bool = False
    selects: bool = False


def method_named(name: str, **arguments: Any) -> Method[Any]:
    """Import a method of the registry, and bind these further arguments to its function."""
    spec = METHODS[name]
    fit = partial(resolve_name(spec.fit), **spec.arguments, **arguments)
    return Method(fit, spec.fills, spec.selects)
