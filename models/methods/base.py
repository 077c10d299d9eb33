"""What a method's fit returns, and how a registered method is loaded."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import Any, Generic, Protocol, TypeVar

from riskward.config.methods import METHODS
from riskward.config.model import ModelSettings
from riskward.models.data.sample import Floats, Sample
from riskward.models.scorecard.additive import Additive


class Members(Protocol):
    """A set of models fitted on the same records. Calibration weighs them and adds them up."""

    @property
    def names(self) -> tuple[str, ...]:
        """Return a name for each member, or none if there is only one."""

    @property
    def selected(self) -> tuple[int, ...]:
        """Return the columns that a member selected for itself, in the order that it chose them."""

    @property
    def kept(self) -> Floats | None:
        """Return each feature's share of the bags that kept it, or None if no bag selects."""

    def logits(self, values: Floats) -> Floats:
        """Return a row for each record and a column for each member."""


class AdditiveMembers(Members, Protocol):
    """A set of members whose sum is a scorecard, as the night needs."""

    def combined(self, weights: Floats) -> Additive:
        """Return the weighted sum of the members."""


M_co = TypeVar("M_co", bound=Members, covariant=True)


@dataclass(frozen=True)
class Single:
    """A lone additive model, as any method but a blend fits."""

    model: Additive
    kept: Floats | None = None
    names: tuple[str, ...] = ()
    selected: tuple[int, ...] = ()

    def logits(self, values: Floats) -> Floats:
        """Return a row for each record, in one column."""
        return self.model.logits(values)[:, None]

    def combined(self, weights: Floats) -> Additive:
        """Return the model times its weight."""
        return self.model.scaled(float(weights[0]))


@dataclass(frozen=True)
class Scorer:
    """A set of members that need not add up to a scorecard."""

    score: Callable[[Floats], Floats]
    kept: Floats | None = None
    names: tuple[str, ...] = ()
    selected: tuple[int, ...] = ()

    def logits(self, values: Floats) -> Floats:
        """Return a row for each record and a column for each member."""
        return self.score(values).reshape(len(values), -1)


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
