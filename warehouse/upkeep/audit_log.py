"""The audit log. An entry is stored with what it records, so an undone command leaves none."""

import json
import os
import pwd
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import sha256

from riskward.config.settings import Settings
from riskward.warehouse.working import Warehouse

REASON = "change_reason"


def log(
    warehouse: Warehouse, action: str, subject: str, reason: str | None, *, automatic: bool = False
) -> None:
    """Record a decision, with the time and the system user."""
    warehouse.database.run(
        "audit/add",
        logged_at=datetime.now(UTC),
        system_user=_system_user(),
        sudo_user=os.environ.get("SUDO_USER"),
        action=action,
        subject=subject,
        reason=(reason or "").strip() or None,
        automatic=automatic,
    )


@contextmanager
def watching_model(warehouse: Warehouse, outcome: str) -> Iterator[None]:
    """Record whether a night's block puts a model in service, or leaves the outcome without one."""
    before = dict(warehouse.database.rows("audit/in_service", outcome=outcome))
    yield
    after = dict(warehouse.database.rows("audit/in_service", outcome=outcome))
    for model_id in after.keys() - before.keys():
        log(warehouse, "promotion", f"model {model_id}", after[model_id], automatic=True)
    for model_id in () if after else before:
        log(warehouse, "withdrawal", f"model {model_id}", "None could replace it.", automatic=True)


def log_changed_settings(warehouse: Warehouse) -> None:
    """Record the names of the settings that differ from those last seen."""
    stored, now = warehouse.database.state("logged_settings"), _digests(warehouse.settings)
    before = json.loads(stored) if stored else now
    changed = {name for name in before | now if before.get(name) != now.get(name)}
    if changed:
        # One that has stayed in the file was given for an earlier change.
        reason = warehouse.settings.change_reason if REASON in changed else None
        log(warehouse, "settings", ", ".join(sorted(changed - {REASON})) or REASON, reason)
    warehouse.database.run("site/set", name="logged_settings", value=json.dumps(now))


def _digests(settings: Settings) -> dict[str, str]:
    """Return a digest of each setting that is not at its default, such as `tiers.policy`."""
    values: dict[str, object] = {}
    for name, value in settings.model_dump(mode="json", exclude_defaults=True).items():
        # Alone, a mail address or a user's name could be guessed from its digest.
        is_divided = isinstance(value, dict) and name != "email"
        values |= (
            {f"{name}.{key}": each for key, each in value.items()} if is_divided else {name: value}
        )
    return {
        name: sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
        for name, value in values.items()
    }


def _system_user() -> str:
    """Ask the system, and not the environment. A container's user may have only a number."""
    try:
        return pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        return str(os.getuid())
