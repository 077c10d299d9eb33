"""Comparing the high tier with chance and with the site's simpler rules."""

import numpy as np
import polars as pl

from riskward.jobs.runtime.open_site import OpenSite
from riskward.models.metrics.cases_found import Comparison, compare
from riskward.warehouse.models.baselines import read_baselines

COLUMNS = {
    "place": pl.Int32,
    "baseline": pl.String,
    **dict.fromkeys([*Comparison._fields, "missing_share"], pl.Float64),
}


def compare_baselines(site: OpenSite, outcome: str, is_cross_validated: bool) -> None:
    """Store the comparisons, on the results that monitoring has just summed up."""
    database, layout = site.warehouse.database, site.warehouse.layout
    baselines = read_baselines(database, layout)
    unseen = database.frame(
        "baselines/unseen",
        outcome=outcome,
        layout=layout,
        expressions=list(baselines.values()),
        is_cross_validated=is_cross_validated,
    )
    labels, chosen, weights, people, *scores = (column.to_numpy() for column in unseen)
    # Weights make the tested stand for everyone. Scaled so, the tests are those that were done.
    weights = weights * chosen.sum() / (weights @ chosen or 1)
    people = np.unique(people, return_inverse=True)[1]
    named = zip([*baselines, "chance"], [*scores, np.zeros(len(unseen))], strict=True)
    rows = [
        (place, name, *compare(labels, chosen, score, weights, people), np.isnan(score).mean())
        for place, (name, score) in enumerate(named)
        if chosen.any()
    ]
    database.run(
        "baselines/save",
        outcome=outcome,
        basis="cross-validation" if is_cross_validated else "results",
        has_new=is_cross_validated or len(unseen) > 0,
        comparisons=pl.DataFrame(rows, COLUMNS, orient="row"),
    )
