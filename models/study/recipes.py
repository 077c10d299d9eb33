"""A study's methods by name: a model, after any steps, as in `forward+smote+logistic`."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Self

from riskward.config.methods import (
    DEFAULT_METHODS,
    METHODS,
    PRUNED,
    REBALANCINGS,
    SELECTORS,
    SEQUENTIAL,
)
from riskward.config.model import ModelSettings
from riskward.config.study import StudyOptions
from riskward.errors import SettingsError

STEPS = (PRUNED, *SELECTORS, *REBALANCINGS)
USUAL_CORRELATION = 0.8

EVERYTHING = (
    *DEFAULT_METHODS,
    *METHODS,
    *(f"{step}+naive-bayes" for step in (PRUNED, *SELECTORS)),
    *(f"union-mahalanobis+{model}-bayes" for model in ("linear", "quadratic")),
    "tolerance+lightgbm",
    *(f"{step}+logistic" for step in REBALANCINGS),
)
"""Every model, every step on one model, and the published pairs of a selector and a model."""


@dataclass(frozen=True)
class Recipe:
    """A list of what is done to a training fold, in this order."""

    pruned: bool
    selector: str | None
    rebalancing: str | None
    model: str
    search: str = "full"
    """The form of the tolerance search. Only its ablation has another."""

    @classmethod
    def named(cls, name: str) -> Self:
        """Parse a method's name. The steps may come in any order."""
        *steps, model = (part.strip() for part in name.lower().split("+"))
        if model not in METHODS:
            raise SettingsError(f'--methods: "{model}" is not a model. {_advice(model, METHODS)}')
        for step in steps:
            if step not in STEPS:
                raise SettingsError(f'--methods: "{step}" is not a step. {_advice(step, STEPS)}')
        selectors, rebalancings = (
            [step for step in steps if step in kind] for kind in (SELECTORS, REBALANCINGS)
        )
        if len(selectors) > 1 or len(rebalancings) > 1:
            raise SettingsError(
                f'--methods: "{name}" has two steps of one kind. A method takes one selector and '
                "one way to rebalance; separate methods with commas."
            )
        return cls(PRUNED in steps, [*selectors, None][0], [*rebalancings, None][0], model)

    @property
    def name(self) -> str:
        """Return the steps and the model, joined with `+`."""
        steps = (PRUNED if self.pruned else None, self.selector, self.rebalancing, self.model)
        return "+".join(filter(None, steps))

    def settings(self, given: ModelSettings) -> ModelSettings:
        """Return the settings of a night that would do the same, as far as a night can."""
        return given.model_copy(
            update={
                "method": self.model if METHODS[self.model].is_scorecard else given.method,
                "max_correlation": correlation_limit(given) if self.pruned else 1,
                "selection": "none",
                "imbalance": self.rebalancing or "threshold",
                **SEQUENTIAL.get(self.selector or "", {}),
            }
        )


def correlation_limit(given: ModelSettings) -> float:
    """Return the limit for a pruned method. A night's default, to prune nothing, is no use here."""
    return given.max_correlation if given.max_correlation < 1 else USUAL_CORRELATION


def recipes_of(options: StudyOptions) -> dict[Recipe, bool]:
    """Return each method once, in order, and whether it was asked for by name or only by `all`.

    An option that belongs to a step, if no method names that step, adds it to every method.
    """
    asked = [
        (Recipe.named(name), by_name)
        for word in options.methods
        for by_name in [word.strip().lower() != "all"]
        for name in ([word] if by_name else EVERYTHING)
    ]
    prune = bool(options.model.max_correlation < 1 or options.model.prefer) and not any(
        each.pruned for each, _ in asked
    )
    usual = None if options.model.imbalance == "threshold" else options.model.imbalance
    if "prior" in options.model.model_fields_set and all(
        each.rebalancing != "priors" for each, _ in asked
    ):
        usual = usual or "priors"
    recipes: dict[Recipe, bool] = {}
    for each, by_name in asked:
        recipe = replace(each, pruned=each.pruned or prune, rebalancing=each.rebalancing or usual)
        recipes[recipe] = by_name or recipes.get(recipe, False)
    return recipes


def _advice(word: str, known: Collection[str]) -> str:
    if word in STEPS:
        return f"It is a step, so put a model after it, as in {word}+naive-bayes."
    near = "".join(f'Did you mean "{match}"? ' for match in get_close_matches(word, known, n=1))
    return f"{near}Choose from: {', '.join(known)}."
