"""Columns that give an outcome away are left out, unless the settings vouch for them."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

import polars as pl

from riskward.jobs.runtime.open_site import OpenSite
from riskward.jobs.steps.alerts import keep_alerts
from riskward.models.data.encoding import encode_sample
from riskward.models.training.leaks import find_leaks
from riskward.types.alert import Alert
from riskward.types.model import TrainingSet
from riskward.warehouse.working import Warehouse


def find_leaking(warehouse: Warehouse, records: TrainingSet) -> dict[str, str]:
    """Return each leaking feature, and how: by its `values`, a `level`, or being `filled`."""
    if not records.features.width:
        return {}
    sample, encoding = encode_sample(
        records.features, records.labels, records.persons, records.weights
    )
    approved = {field.name for field in warehouse.layout.features if field.rules.feature}
    leaks = {encoding.names[leak.column]: leak.by for leak in find_leaks(sample)}
    return {name: by for name, by in leaks.items() if name not in approved}


def raise_leaks(site: OpenSite, outcome: str, leaking: Mapping[str, str], night: date) -> None:
    """Keep one `leak` alert open for each of these features, and clear the others."""
    alerts = [
        Alert("leak", "watch", f"leak_by_{by}", outcome, name) for name, by in leaking.items()
    ]
    keep_alerts(site, night, outcome, "leaks", alerts)


def leaks_among(site: OpenSite, outcome: str, records: TrainingSet, night: date) -> list[str]:
    """Return the features to leave out, each of which has an alert afterwards.

    Unlike `init` and a study, a night can also tell which columns came only after the results.
    """
    database, fields = site.warehouse.database, site.warehouse.layout.features
    unapproved = [field for field in fields if not field.rules.feature]
    late = database.column("models/late_columns", outcome=outcome, fields=unapproved)
    # A late column must not be what bears out another.
    timely = pl.DataFrame([column for column in records.features if column.name not in late])
    leaking = find_leaking(site.warehouse, replace(records, features=timely))
    leaking |= dict.fromkeys(late, "timing")
    raise_leaks(site, outcome, leaking, night)
    return list(leaking)
