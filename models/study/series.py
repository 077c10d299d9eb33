"""Held-out AUC along a series: of bags, of a search's parts, of principal components."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from riskward.config.methods import BAGGING
from riskward.config.model import ModelSettings
from riskward.models.data.sample import Floats, Sample
from riskward.models.learners.gaussian import linear_bayes
from riskward.models.learners.naive_bayes import BayesFits
from riskward.models.methods.base import Members, Method
from riskward.models.methods.bayes import bagged_bayes
from riskward.models.preprocessing.bags import Sampler, draw_bags
from riskward.models.preprocessing.preparation import Preparation
from riskward.models.scorecard.additive import Additive
from riskward.models.selection import tolerance
from riskward.models.selection.criteria import bayes_criterion
from riskward.models.study.intervals import Replicates
from riskward.models.study.testing import NOTHING
from riskward.models.study.trials import Trial, auc_in
from riskward.models.training.crossfit import fit_once
from riskward.types.study import Variant

MAX_COMPONENTS = 20

Step = tuple[str, Replicates, float]
"""A variant in one trial."""


@dataclass(frozen=True)
class Variants(Members):
    """A model for each step of a series."""

    amounts: Sequence[float] = ()


def by_bags(sample: Sample, settings: ModelSettings, sampler: Sampler, select: bool) -> Variants:
    """Fit bagged naive Bayes, stopped after each bag."""
    bags = draw_bags(sample, sampler, settings.n_bags, settings.seed)
    fits, kept = bagged_bayes(sample, bags, select, settings.var_smoothing, settings.term_limit)
    counts = range(1, len(bags) + 1)
    shares = np.tril(np.ones((len(bags), len(bags)))) * len(bags) / np.array(counts)[:, None]
    models = [fits.mean(kept * share[:, None]) for share in shares]
    return Variants(_side_by_side(models), names=tuple(map(str, counts)), amounts=counts)


def ablation(sample: Sample, settings: ModelSettings) -> Variants:
    """Fit naive Bayes on every feature, and on what each form of the tolerance search keeps."""
    criterion, candidates = bayes_criterion(settings), tolerance.candidates_of(sample)
    subsets = {"none": list(range(sample.width))} | {
        name: tolerance.select_by_tolerance(
            sample, criterion, settings.seed, search, None, candidates
        )
        for name, search in tolerance.ABLATIONS.items()
    }
    kept = np.array([np.isin(np.arange(sample.width), subset) for subset in subsets.values()])
    fits = BayesFits.on_all(sample, settings.var_smoothing, settings.term_limit)
    return Variants(
        lambda values: (kept @ fits.terms(0, values)).T,
        names=tuple(subsets),
        amounts=kept.sum(axis=1).tolist(),
    )


def components(sample: Sample, settings: ModelSettings) -> Variants:
    """Fit linear Bayes on the first principal components, noting the variance they explain."""
    from sklearn.decomposition import PCA

    preparation = Preparation.of(sample, settings.fill)
    matrix = preparation(sample.values)
    if not (rank := np.linalg.matrix_rank(matrix)):
        return Variants(NOTHING.score, names=("1",), amounts=[1])
    pca = PCA(min(rank, MAX_COMPONENTS), svd_solver="covariance_eigh").fit(matrix)
    counts = range(1, pca.n_components_ + 1)
    numbers = np.zeros(pca.n_components_, dtype=np.intp)
    rotated = Sample(pca.transform(matrix), numbers, sample.labels, sample.weights, sample.persons)
    models = [linear_bayes(rotated.columns(list(range(count))), 0) for count in counts]

    def score(values: Floats) -> Floats:
        return _side_by_side(models)(pca.transform(preparation(values)))

    explained = pca.explained_variance_ratio_.cumsum().tolist()
    return Variants(score, names=tuple(map(str, counts)), amounts=explained)


def _side_by_side(models: Sequence[Additive]) -> Callable[[Floats], Floats]:
    return lambda values: np.column_stack([model.logits(values) for model in models])


SERIES: dict[str, Callable[[Sample, ModelSettings], Variants]] = {
    **{name: partial(by_bags, **how) for name, how in BAGGING.items()},
    "ablation": ablation,
    "components": components,
}


def run_series(sample: Sample, trial: Trial, name: str, given: ModelSettings) -> list[Step]:
    """Run one series in one trial. Components are of the features that forward selection keeps."""
    selection = "forward" if name == "components" else "none"
    settings = given.model_copy(
        update={"selection": selection, "imbalance": "threshold", "max_correlation": 1}
    )

    def fit(train: Sample, _: ModelSettings) -> Variants:
        return SERIES[name](train, settings) if train.width else Variants(NOTHING.score)

    fitted = fit_once(sample.rows(trial.train), settings, Method(fit))
    logits = fitted.logits(sample.rows(trial.test).values).T
    return [
        (step, auc_in(trial, sample.labels, column), amount)
        for step, column, amount in zip(
            fitted.members.names, logits, fitted.members.amounts, strict=False
        )
    ]


def summarise(runs: Sequence[Sequence[Step]], trials: float) -> list[Variant]:
    """Average the trials up to the median one's length. A shorter one stays at its last step."""
    runs = sorted(runs, key=len)
    if not runs[0]:
        return []  # Some training fold had no usable feature.
    variants = []
    for at, (name, _, _) in enumerate(runs[len(runs) // 2]):
        _, aucs, amounts = zip(*(run[min(at, len(run) - 1)] for run in runs), strict=True)
        area = Replicates.mean(aucs).share(trials)
        variants.append(Variant(name, area, float(np.mean(amounts))))
    return variants
