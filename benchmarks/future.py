"""Are the risks of an outcome in the future right, when visits are irregular and people drop out?

Each case is a real site. People join over ten years, fall ill at a rate that their values set, and
stay ill. A visit after that day shows it. A checkup's true risk is the chance that a visit within
the window would show it, had the person never dropped out. The first night sees seven years, and
the truth is taken for the checkups of the last two of them, from which it cannot have learned.
With --nights, the other three years follow month by month, and the alerts are counted.
"""

import argparse
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import polars as pl

from riskward import Site

START, YEAR, WINDOW = date(2012, 1, 1), 365, 730
FIRST_NIGHT, END = START + timedelta(7 * YEAR), START + timedelta(10 * YEAR)
OUTCOME = f"hba1c>=6.5 within {WINDOW} days"
MAX_VISITS = 60
YEARS_BEFORE = 4
"""People start to come this long before the records do, so that these open on a steady centre."""


class Habits(NamedTuple):
    """How people come back."""

    gap: int
    """The mean days between visits."""
    shape: float
    """Of the gaps' gamma distribution: 1 is wholly at random, and 30 is within about two months."""
    dropout: float
    """The rate of leaving for good, a year."""
    by_risk: float = 0
    """How much faster those with a high BMI leave, as a log rate ratio per SD."""


CASES = {
    "yearly": Habits(365, 30, 0.15),
    "roughly yearly": Habits(365, 4, 0.15),
    "at random": Habits(365, 1, 0.15),
    "at random, many leave": Habits(365, 1, 0.35),
    "twice a year, many leave": Habits(180, 4, 0.35),
    "the ill leave sooner": Habits(365, 4, 0.2, by_risk=0.7),
}


def simulate(habits: Habits, people: int, seed: int) -> pl.DataFrame:
    """Return the visits, with the true risk of showing as a case and that of falling ill."""
    random = np.random.default_rng(seed)
    bmi, sugar = random.normal(size=(2, people, 1))
    rate = np.exp(-2.9 + 0.5 * bmi + 0.7 * sugar) / YEAR
    joined = random.uniform(-YEARS_BEFORE * YEAR, (END - START).days, (people, 1))
    gaps = random.gamma(habits.shape, habits.gap / habits.shape, (people, MAX_VISITS))
    days = (joined + np.ceil(gaps).cumsum(axis=1)).astype(int)
    onset = joined + random.exponential(1 / rate)
    left = joined + random.exponential(YEAR / habits.dropout / np.exp(habits.by_risk * bmi))
    # From each visit to the last one in its window that the person would have made.
    reach = np.zeros(days.shape)
    for ahead in range(1, MAX_VISITS):
        later = days[:, ahead:] - days[:, :-ahead]
        reach[:, :-ahead] = np.where(later <= WINDOW, later, reach[:, :-ahead])
    healthy = np.minimum(5.5 + 0.28 * sugar + random.normal(0, 0.05, days.shape), 6.4)
    columns = {
        "person_id": np.arange(people)[:, None],
        "date": days,
        "bmi": (26 + 3.5 * bmi + random.normal(0, 0.3, days.shape)).round(1),
        "hba1c": np.where(days >= onset, random.uniform(6.5, 8, days.shape), healthy).round(2),
        "true_risk": np.where(reach > 0, 1 - np.exp(-rate * reach), np.nan),
        "onset_risk": 1 - np.exp(-rate * WINDOW),
    }
    came = (days < left) & (days >= 0) & (days < (END - START).days)
    visits = {name: np.broadcast_to(each, days.shape)[came] for name, each in columns.items()}
    return pl.DataFrame(visits, nan_to_null=True).with_columns(
        pl.format("p{}", "person_id").alias("person_id"), date=START + pl.duration(days="date")
    )


def records_between(visits: pl.DataFrame, after: date, night: date) -> pl.DataFrame:
    """Return what the centre recorded in that time."""
    arrived = visits.filter(pl.col("date").is_between(after, night, "right"))
    return arrived.drop("true_risk", "onset_risk")


def first_night(folder: Path, visits: pl.DataFrame) -> Site:
    """Return a site that has seen the first seven years."""
    site = Site(folder / "site")
    site.init(records_between(visits, date.min, FIRST_NIGHT), outcome=OUTCOME)
    site.run(as_of=FIRST_NIGHT)
    return site


def observed_over_expected(site: Site, visits: pl.DataFrame) -> dict[str, float]:
    """Return the true risks over the site's, for the checkups whose windows are still open."""
    risks = site.sql(
        "select risk, tier, person_id, checkup_date as date from current_risk "
        "semi join (from results where not complete) using (outcome, record_id)"
    )
    both = risks.join(visits, ["person_id", "date"]).drop_nulls("true_risk")

    def ratio(rows: pl.DataFrame, truth: str = "true_risk") -> float:
        return float(rows[truth].sum() / rows["risk"].sum())

    high = both.filter(tier="high")
    return {"all": ratio(both), "high tier": ratio(high), "onsets": ratio(both, "onset_risk")}


def later_nights(site: Site, visits: pl.DataFrame) -> str:
    """Play three more years, and return what monitoring made of them."""
    night = FIRST_NIGHT
    while (night := night + timedelta(30)) < END:
        site.ingest(records_between(visits, night - timedelta(30), night))
        site.run(as_of=night)
    alerts = site.rows("select severity, kind, count(*) from alerts group by all order by all").rows
    [(ratio,)] = site.rows("select observed_expected from recent_calibration").rows
    return f"its own observed over expected {ratio:.2f}, alerts {alerts}"


def main() -> None:
    """Print each case's figures: the mean over the seeds, and their range."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=20_000)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--nights", action="store_true")
    options = parser.parse_args()
    for name in options.cases:
        figures = []
        for seed in range(options.seeds):
            visits = simulate(CASES[name], options.people, seed)
            with TemporaryDirectory() as folder:
                site = first_night(Path(folder), visits)
                figures.append(observed_over_expected(site, visits))
                if options.nights:
                    print(f"{name}, seed {seed}: {later_nights(site, visits)}", flush=True)
        told = [
            f"{each.name} {each.mean():.2f} ({each.min():.2f} to {each.max():.2f})"
            for each in pl.DataFrame(figures)
        ]
        print(f"{name}, {len(visits):,} checkups: {', '.join(told)}", flush=True)


if __name__ == "__main__":
    main()
