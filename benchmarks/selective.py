"""Do the figures describe everyone, when doctors test those who look ill?

Each case is a real site. Its first night reports on a selective history, and a later night on a
year in which the doctors go on choosing. The truth is each record's true risk.
"""

import argparse
import itertools
import os
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from riskward import Site

START = date(2024, 1, 1)
RULES = ("looks ill", "thresholds", "other values", "by branch")


def simulate(rule: str, tested: float, prevalence: float, n: int, seed: int) -> pl.DataFrame:
    """Return two years of n checkups each, with the true risks and the results of those tested."""
    random = np.random.default_rng([seed, RULES.index(rule), n, int(100 * tested)])
    age, (bmi, wbc, crp, hgb, sbp) = (
        random.uniform(-1.7, 1.7, 2 * n),
        random.normal(size=(5, 2 * n)),
    )
    branch, noise = random.integers(3, size=2 * n), random.logistic(size=2 * n)
    logit = 0.7 * age + 0.6 * bmi + 0.5 * wbc + 0.4 * np.maximum(crp, 0) + 0.2 * branch
    levels = np.linspace(-6, 1, 141)
    means = [(1 / (1 + np.exp(-logit - level))).mean() for level in levels]
    risk = 1 / (1 + np.exp(-logit - np.interp(prevalence, means, levels)))
    concern = {
        "looks ill": age + 1.2 * bmi + noise,
        "thresholds": np.where(random.random(2 * n) < 0.03, 9, np.maximum(wbc, bmi)),
        "other values": 1.5 * sbp + age + noise,
        "by branch": 1.5 * branch + 0.7 * wbc + noise,
    }[rule]
    is_tested = concern >= np.quantile(concern, 1 - tested)
    return pl.DataFrame(
        {
            "id": [f"c{row:06}" for row in range(2 * n)],
            "day": [START + timedelta(row * 365 // n) for row in range(2 * n)],
            "age": (55 + 17 * age).round(),
            "bmi": (25 + 3.5 * bmi).round(1),
            "wbc": np.exp(1.8 + 0.2 * wbc).round(1),
            "crp": np.exp(0.5 + 0.6 * crp).round(1),
            "hgb": (140 + 12 * hgb).round(),
            "sbp": (125 + 15 * sbp).round(),
            "branch": np.array(["north", "east", "south"])[branch],
            "ill": np.where(is_tested, random.random(2 * n) < risk, np.nan),
            "true_risk": risk,
        },
        nan_to_null=True,
    ).cast({"ill": pl.Int8})


def errors(site: Site, year: pl.DataFrame) -> dict[str, float]:
    """Return the worst tier's error in its share of cases, and the low tier's true share."""
    tiers = site.sql(
        "select record_id as id, arg_min(tier, score_id) as tier from scores group by 1"
    )
    cases = year.join(tiers, "id").group_by("tier").agg(pl.col("true_risk").sum())
    truth = {tier: total / year["true_risk"].sum() for tier, total in cases.rows()}
    told = dict(site.rows("select tier, case_share from recent_tier_outcomes").rows)
    [(rate,)] = site.rows("select observed_rate from recent_calibration").rows
    return {
        "error": max(abs((told.get(tier) or 0) - share) for tier, share in truth.items()),
        "low": truth.get("low", 0),
        "prevalence": abs(rate - year["true_risk"].mean()),
    }


def play(records: pl.DataFrame, *, dated: bool) -> list[dict]:
    """Run both nights, and return the errors of each."""
    years = records[: len(records) // 2], records[len(records) // 2 :]
    first, second = (year.drop("true_risk", *[] if dated else ["day"]) for year in years)
    with TemporaryDirectory(prefix="riskward-benchmark-") as folder:
        site = Site(Path(folder) / "site")
        site.init(first, outcome="ill", id="id")
        site.run(START + timedelta(365))
        found = [{"night": "first", **errors(site, years[0])}]
        second.write_parquet(path := site.folder.inbox / "second.parquet")
        os.utime(path, (0, 0))  # The night would wait a moment for a file that is so new.
        site.run(START + timedelta(765))
        return [*found, {"night": "later", **errors(site, years[1])}]


def main() -> None:
    """Print the errors in points, by size, share tested and night."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--sizes", type=int, nargs="+", default=[3000, 10_000, 30_000])
    parser.add_argument("--tested", type=float, nargs="+", default=[0.1, 0.25, 0.5])
    options = parser.parse_args()
    rows = []
    cases = itertools.product(options.sizes, options.tested, RULES, range(options.seeds))
    for place, (n, tested, rule, seed) in enumerate(cases):
        # In turns of five and of three, so that each rule meets each prevalence and both layouts.
        prevalence, dated = (0.08, 0.15, 0.3, 0.12, 0.2)[place % 5], place % 3 > 0
        case = {"n": n, "tested": tested, "rule": rule, "true": prevalence, "dated": dated}
        for found in play(simulate(rule, tested, prevalence, n, seed), dated=dated):
            rows.append(case | found)
            print(
                *(f"{v:.3f}" if isinstance(v, float) else v for v in rows[-1].values()), flush=True
            )
    summary = pl.DataFrame(rows).group_by("n", "tested", "night", maintain_order=True)
    with pl.Config(tbl_rows=-1, tbl_cols=-1, float_precision=2):
        print(
            summary.agg(
                sites=pl.len(),
                within_5=(pl.col("error") <= 0.05).sum(),
                mean_error=100 * pl.col("error").mean(),
                worst_error=100 * pl.col("error").max(),
                worst_low=100 * pl.col("low").max(),
                prevalence_error=100 * pl.col("prevalence").mean(),
            )
        )


if __name__ == "__main__":
    main()
