"""Whole nights on real checkup files, with a third of the results hidden."""

import os

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

SPLITS = int(os.environ.get("RISKWARD_SPLITS", "2"))


@pytest.mark.parametrize(
    ("file", "encoding", "key", "outcome", "cut", "least_auc"),
    [
        ("nhanes/hpylori_1999.csv", "utf8", "SEQN", "hp_positive", 1, 0.67),
        ("tianchi/d_train_20180102.csv", "gbk", "id", "血糖", 7, 0.79),
    ],
)
def test_hidden_results_are_ranked_and_their_rate_predicted(
    site, data, file, encoding, key, outcome, cut, least_auc
):
    cells = pl.read_csv(data / file, encoding=encoding, infer_schema=False).drop_nulls(outcome)
    labels = cells[outcome].cast(pl.Float64).to_numpy() >= cut
    figures = []
    for split in range(SPLITS):
        hidden = np.random.default_rng(split).permutation(cells.height) % 3 == 0
        blanked = cells.with_columns(pl.when(pl.Series(~hidden)).then(outcome).alias(outcome))
        site.root = site.root.with_name(f"split{split}")
        site.init(blanked, "--id", key, "--outcome", f"{outcome}>={cut}")
        site("run")
        scored = dict(site.rows("select record_id, risk from current_risk where not in_sample"))
        risks = [scored[record] for record in cells.filter(hidden)[key]]
        figures.append(
            [roc_auc_score(labels[hidden], risks), np.mean(risks), labels[hidden].mean()]
        )
    auc, mean_risk, prevalence = np.mean(figures, axis=0)
    print(f"AUC {auc:.3f}, mean risk {mean_risk:.4f}, prevalence {prevalence:.4f}")
    assert auc >= least_auc
    assert mean_risk == pytest.approx(prevalence, rel=0.1)
