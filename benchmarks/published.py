"""Each published method beside its baseline, in the same folds of public tables.

python benchmarks/published.py DATA_FOLDER [--baselines NAME ...] [--tables NAME ...] [--repeats N]
"""

import argparse
from pathlib import Path

import numpy as np
from tables import SOURCES, tables

from riskward.config.methods import PRUNED, SELECTORS
from riskward.config.study import StudyOptions
from riskward.jobs.study.comparison import compare_methods
from riskward.types.study import Cohort

CHALLENGERS = {
    "asymmetric-bagging": ["fpusab", "prfs-fpusab"],
    "naive-bayes": [f"{step}+naive-bayes" for step in (PRUNED, *SELECTORS)],
    "linear-bayes": ["union-mahalanobis+linear-bayes"],
    "quadratic-bayes": ["union-mahalanobis+quadratic-bayes"],
    "lightgbm": ["tolerance+lightgbm"],
    "asymmetric-bagging-svm": ["fpusab-svm", "prfs-fpusab-svm"],
}
# The methods were published on a hundred to a few thousand records: every table of under a
# thousand, and the checkup table, which is the most like that of PRFS-FPUSAB's paper.
TABLES = ["hcc", "coronary", "mesothelioma", "kidney", "tumour", "hepatitis", "cervical", "glucose"]


def cell(method) -> str:
    """A baseline's AUC, or a challenger's gain, starred if its interval leaves out zero."""
    if not (gain := method.auc_gain):
        return f"{method.metrics['auc'].value:.3f}"
    return f"{gain.value:+z.3f}" + "*" * (gain.lower > 0 or gain.upper < 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--baselines", nargs="+", choices=CHALLENGERS, default=list(CHALLENGERS))
    parser.add_argument("--tables", nargs="+", choices=SOURCES, default=TABLES)
    parser.add_argument("--repeats", type=int, default=1)
    arguments = parser.parse_args()
    cohorts = [Cohort(*table) for table in tables(arguments.folder, arguments.tables)]
    print(f"| Method | Mean | {' | '.join(arguments.tables)} |\n|{' --- |' * (len(cohorts) + 2)}")
    for baseline in arguments.baselines:
        names = (baseline, *CHALLENGERS[baseline])
        studies = [
            compare_methods(cohort, StudyOptions(methods=names, repeats=arguments.repeats))
            for cohort in cohorts
        ]
        means = np.mean([[m.metrics["auc"].value for m in each.methods] for each in studies], 0)
        for at, name in enumerate(names):
            head = (
                f"`{name}` | {means[at] - means[0]:+z.3f}" if at else f"**{name}** | {means[0]:.3f}"
            )
            cells = " | ".join(cell(each.methods[at]) for each in studies)
            print(f"| {head} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
