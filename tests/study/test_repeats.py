"""How often a cross-validation is repeated."""

import numpy as np
import pytest

from riskward.config.study import StudyOptions
from riskward.models.data.sample import Sample
from riskward.models.study.trials import plan_trials


@pytest.mark.parametrize(
    ("positives", "visits", "asked", "repeats"),
    [(999, 1, None, 3), (1000, 1, None, 1), (1000, 2, None, 3), (1000, 1, 2, 2)],
)
def test_many_people_of_each_result_need_one_repeat(positives, visits, asked, repeats):
    rows = np.arange(4000)
    sample = Sample(np.empty((4000, 0)), rows[:0], rows < positives, np.ones(4000), rows // visits)
    assert len(plan_trials(sample, None, StudyOptions(repeats=asked))) == 5 * repeats
