"""The alerts of a site, past and present."""

import json
from collections.abc import Collection
from datetime import date

from riskward.types.alert import Alert, Episode
from riskward.warehouse.db.database import Database


def read_episodes(
    database: Database, outcome: str | None, kinds: Collection[str], since: date
) -> list[Episode]:
    """Return the episodes that cleared on or after a day, and then those that stand."""
    rows = database.rows("alerts/known", outcome=outcome, kinds=list(kinds), since=since)
    return [
        Episode(alert_id, Alert(kind, severity, cause, whose, subject, json.loads(facts)), *life)
        for alert_id, kind, severity, cause, whose, subject, facts, *life in rows
    ]


def save_episode(database: Database, episode: Episode, message: str) -> None:
    """Store a new or changed episode with its message."""
    alert = episode.alert
    values = {**vars(episode), **vars(alert), "facts": json.dumps(dict(alert.facts))}
    database.run("alerts/save", **values, branch=alert.branch, state=episode.state, message=message)
