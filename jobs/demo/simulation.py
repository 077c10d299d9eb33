"""A simulated H. pylori screening centre, for the demo. Nobody in it is real."""

from datetime import date

import numpy as np
import polars as pl

CHECKUPS_A_DAY = 30
RETURNING = 0.6
"""The share of checkups that are of somebody who came a year before."""
BRANCHES = {"Central": 0.45, "Riverside": 0.35, "Hillside": 0.2}
"""Each one's share of the people, who keep to their own."""
NEW_ANALYSER_IN, NEW_ANALYSER_BIAS = "Riverside", 1.4
"""That branch's new analyser reads pepsinogen II this much higher."""


def simulate(first_day: date, last_day: date, new_analyser_on: date, seed: int = 0) -> pl.DataFrame:
    """Return one row per checkup, with the breath test's result and the day that it comes."""
    random = np.random.default_rng(seed)
    days = np.repeat(np.arange((last_day - first_day).days + 1), CHECKUPS_A_DAY)
    n, year = len(days), 365 * CHECKUPS_A_DAY
    person = np.arange(n)
    for row in np.flatnonzero(random.random(n) < RETURNING):
        person[row] = person[row - year] if row >= year else row

    def lasting() -> np.ndarray:
        """Draw a trait that a person keeps from visit to visit."""
        return random.normal(size=n)[person]

    def varying() -> np.ndarray:
        return np.asarray(0.8 * lasting() + 0.6 * random.normal(size=n))

    winter = np.cos(2 * np.pi * (days + first_day.timetuple().tm_yday - 15) / 365)
    age = np.clip(48 + 12 * lasting(), 18, 88) + (days - days[person]) / 365
    male, smokes = lasting() > 0, lasting() > 0.7
    # Whoever tests positive is treated, but some are more prone to the infection than others.
    odds = np.exp(-2 + 0.025 * (age - 48) + 0.15 * male + 0.3 * smokes + 0.7 * lasting())
    infected = random.random(n) < odds / (1 + odds)
    branch = random.choice(list(BRANCHES), n, p=list(BRANCHES.values()))[person]
    checkup_date = np.datetime64(first_day) + days
    is_new = (branch == NEW_ANALYSER_IN) & (checkup_date >= np.datetime64(new_analyser_on))
    stomach, build = lasting(), varying()
    # Each person has a level of their own, so a rise since last year says more than one reading.
    pgii = 11 * np.exp(0.22 * stomach + 0.3 * varying() + 0.38 * infected)
    checkups = {
        "checkup_id": [f"C{row + 1:06}" for row in range(n)],
        "person_id": [f"P{row + 1:06}" for row in person],
        "checkup_date": checkup_date,
        "branch": branch,
        "age": age.astype(int),
        "sex": np.where(male, "M", "F"),
        "smoker": np.where(smokes, "yes", "no"),
        "bmi": (23.5 + 0.8 * male + 3.2 * build + 0.2 * winter).round(1),
        "systolic": (120 + 0.4 * (age - 48) + 4 * build + 12 * varying() + 2.5 * winter).round(),
        "wbc": (6.2 * np.exp(0.22 * varying() + 0.07 * infected + 0.03 * winter)).round(1),
        "hgb": (133 + 17 * male - 4 * infected + 11 * varying() + 1.2 * winter).round(),
        "platelets": (240 + 8 * infected + 52 * varying()).round(),
        "hdl": (1.4 * np.exp(0.2 * varying() - 0.08 * build - 0.04 * infected)).round(2),
        "crp": (1.1 * np.exp(0.9 * varying() + 0.2 * infected + 0.1 * winter)).round(1),
        "pgi": (66 * np.exp(0.25 * stomach + 0.2 * varying() + 0.08 * infected)).round(1),
        "pgii": (pgii * np.where(is_new, NEW_ANALYSER_BIAS, 1)).round(1),
        "h_pylori": np.where(infected, "positive", "negative"),
        # Positives are phoned through, and negatives come by post.
        "result_date": checkup_date + random.integers(2, np.where(infected, 8, 15)),
    }
    return _as_typed(pl.DataFrame(checkups), random)


def _as_typed(checkups: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    """Add the typos, blanks and remarks that a laboratory and a front desk leave."""

    def sometimes(name: str, share: float, typed: pl.Expr) -> pl.Expr:
        chosen = pl.Series(random.random(len(checkups)) < share)
        return pl.when(chosen).then(typed).otherwise(pl.col(name).cast(pl.String)).alias(name)

    return checkups.with_columns(
        sometimes("sex", 0.01, pl.col("sex").str.to_lowercase()),
        sometimes("bmi", 0.03, pl.lit(None)),
        sometimes("hgb", 0.001, (pl.col("hgb") * 10).cast(pl.String)),
        sometimes("hdl", 0.01, pl.lit("not done")),
        sometimes("wbc", 0.005, pl.format("{} haemolysed", "wbc")),
        sometimes("h_pylori", 0.005, pl.lit("equivocal")),
        crp=pl.when(pl.col("crp") < 0.2)
        .then(pl.lit("<0.2"))
        .otherwise(pl.col("crp").cast(pl.String)),
    )
