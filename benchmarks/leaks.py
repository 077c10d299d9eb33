"""Both errors of the leak rule on the public tables: honest columns dropped, and leaks missed.

python benchmarks/leaks.py DATA [--draws 3]

A planted column marks each positive with one chance and each negative with another. It is written
in turn as a flag, as a dose that is 0 for everybody else, and as a test that only the marked have.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from tables import SOURCES, Table, tables

from riskward.models.data.encoding import Encoding
from riskward.models.data.sample import Sample
from riskward.models.training.leaks import find_leaks

PLANTED = {
    "Leak": [(0.9, 0), (0.7, 0), (0.4, 0), (0.2, 0), (0.9, 0.01), (0.6, 0.005), (0.3, 0.002)],
    "Honest marker": [(0.9, 0.05), (0.6, 0.03), (0.3, 0.02), (0.8, 0.1)],
}
"""The shares of the positives and of the negatives that are marked."""
LARGE = 1000
MAX_RECORDS = 6000
"""Columns are planted in a draw of so many records of a larger table."""


def as_sample(table: Table) -> Sample:
    """Encode the table, with each record a person."""
    encoding, labels = Encoding.of(table.features), table.labels.to_numpy() == 1
    values = encoding.encode(table.features)
    return Sample(values, encoding.levels, labels, np.ones(len(labels)), np.arange(len(labels)))


def is_left_out(sample: Sample, shares: tuple[float, float], form: int, seed: list[int]) -> bool:
    """Plant one column, and say whether the rule finds it."""
    random = np.random.default_rng(seed)
    marked = random.random(len(sample)) < np.where(sample.labels, *shares)
    amounts = random.lognormal(size=len(sample))
    column = [marked * 1.0, marked * amounts, np.where(marked, amounts, np.nan)][form % 3]
    planted = replace(
        sample, values=np.column_stack([sample.values, column]), levels=np.append(sample.levels, 0)
    )
    return sample.width in [leak.column for leak in find_leaks(planted)]


def main() -> None:
    """Print each table's own columns that are dropped, then how often each planted one is."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the tables")
    parser.add_argument("--draws", type=int, default=3, help="for each table and planted column")
    options = parser.parse_args()
    rows = [(kind, shares) for kind, each in PLANTED.items() for shares in each]
    found = defaultdict(list)
    for number, table in enumerate(tables(options.data, list(SOURCES))):
        sample = as_sample(table)
        dropped = [table.features.columns[leak.column] for leak in find_leaks(sample)]
        sample = sample.rows(np.random.default_rng(0).permutation(len(sample))[:MAX_RECORDS])
        counts = []
        for place, row in enumerate(rows):
            draws = range(options.draws)
            caught = [is_left_out(sample, row[1], draw, [number, place, draw]) for draw in draws]
            found[row, len(sample) >= LARGE] += caught
            counts.append(sum(caught))
        print(f"{table.name}: of {sample.width} dropped {dropped}; planted {counts}", flush=True)
    print("\n| Planted | Positives marked | Negatives marked | Small tables | Large tables |")
    print("| --- " * 5 + "|")
    for row in rows:
        kind, (positives, negatives) = row
        cells = [f"{sum(found[row, large])} of {len(found[row, large])}" for large in (False, True)]
        print(f"| {kind} | {positives:.0%} | {negatives:.1%} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
