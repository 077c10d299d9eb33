"""What a reader must know before believing a study's figures."""

from collections.abc import Mapping, Sequence

import numpy as np

from riskward.config.methods import METHODS
from riskward.config.study import StudyOptions
from riskward.models.data.sample import Sample, count_distinct
from riskward.models.selection.screening import unusable
from riskward.models.study.recipes import Recipe
from riskward.models.training.cautions import NEAR_PERFECT_AUC, question_sample_size
from riskward.models.training.leaks import find_leaks
from riskward.types.alert import Alert
from riskward.types.figures import CHANCE
from riskward.types.study import MethodResult

SUSPICIOUS_KS = 0.75
MAX_NAMED = 6


def cautions(
    sample: Sample, names: Sequence[str], methods: Sequence[MethodResult], leaks: Mapping[str, str]
) -> list[Alert]:
    """Return the warnings, gravest first. `leaks` were left out; any other was vouched for."""
    best = min(methods, key=lambda method: method.standing)
    sharpest = max(methods, key=lambda method: method.metrics["ks"].value)
    ks, area = sharpest.metrics["ks"].value, best.metrics["auc"]
    kept = [names[leak.column] for leak in find_leaks(sample)]
    found = [Alert("leak", "action", "study_leak_kept", subject=name) for name in kept]
    if area.lower <= CHANCE:
        found.append(Alert("discrimination", "action", "study_chance", subject=best.name))
    if is_near_perfect := area.value >= NEAR_PERFECT_AUC and not kept:
        facts = {"auc": area.value}
        found.append(Alert("near_perfect", "action", "study_near_perfect", None, best.name, facts))
    found += [Alert("leak", "watch", f"study_leak_{by}", None, name) for name, by in leaks.items()]
    if ks > SUSPICIOUS_KS and not (kept or is_near_perfect):
        found.append(Alert("leak", "watch", "study_high_ks", None, sharpest.name, {"ks": ks}))
    parameters = int(np.maximum(sample.levels - 1, 1).sum())
    # People are counted, since their visits are not independent.
    people, positives = map(count_distinct, (sample.persons, sample.persons[sample.labels]))
    return found + question_sample_size(parameters, people, positives, area.value)


def often_missing(
    sample: Sample, names: Sequence[str], recipes: Sequence[Recipe], options: StudyOptions
) -> list[Alert]:
    """Say so, if the models that fill missing values go without some features."""
    limit = options.model.max_missing
    missing = [names[column] for column in unusable(sample, limit)]
    models = list(dict.fromkeys(recipe.model for recipe in recipes if METHODS[recipe.model].fills))
    if not (missing and models):
        return []
    listed = ", ".join(missing[:MAX_NAMED]) + (", …" if missing[MAX_NAMED:] else "")
    facts = {"count": len(missing), "limit": limit, "models": models}
    return [Alert("missingness", "watch", "study_often_missing", None, listed, facts)]
