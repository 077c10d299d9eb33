"""Simulated people who come back about once a year, for the measurements of history."""

import numpy as np
import polars as pl


def visits(people: int, rows: int, labs: int = 5, rise: float = 1.0, seed: int = 0) -> pl.DataFrame:
    """Each person has a level of their own in each lab, and the risk follows today's values.

    It also follows the rise in lab0 since the last visit, by `rise` logits for each SD of a rise.
    """
    random = np.random.default_rng(seed)
    person = np.sort(np.r_[np.arange(people), random.integers(people, size=rows - people)])
    number = np.arange(rows) - person.searchsorted(person)
    left = np.bincount(person)[person] - number - 1
    days = 365 * left + random.integers(300, size=people)[person] + random.integers(60, size=rows)
    frame = {
        "id": pl.Series(np.arange(rows)).cast(pl.String).str.zfill(8),
        "patient_id": "P" + pl.Series(person).cast(pl.String),
        "date": np.datetime64("2025-12-31") - days,
    }
    logit = np.full(rows, -2.0)
    for lab in range(labs):
        value = 0.9 * random.normal(size=people)[person] + 0.45 * random.normal(size=rows)
        logit += 0.5 * (-1) ** lab * value * (lab < 5)
        if lab == 0:
            logit += rise * np.where(number > 0, value - np.roll(value, 1), 0) / 0.64
        value[random.random(rows) < 0.03] = np.nan
        frame[f"lab{lab}"] = pl.Series((50 + 8 * value).round(1), nan_to_null=True)
    frame["ill"] = (logit + random.logistic(size=rows) > 0).astype(np.int8)
    return pl.DataFrame(frame).sort("date", "id")
