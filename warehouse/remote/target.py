"""A table in another database that holds the current risks."""

import secrets
from hashlib import sha256

from riskward.config.databases import TargetSettings
from riskward.config.resources import ResourceSettings
from riskward.paths import PRIVATE_FILE, SiteFolder, replacing
from riskward.warehouse.db.database import Database
from riskward.warehouse.remote.child import Address, call_in_child

KEY_FILE = "target-key"


def push(
    published: Database,
    folder: SiteFolder,
    target: TargetSettings,
    limits: ResourceSettings,
    *,
    take_over: bool = False,
) -> None:
    """Send what has changed, or raise `InputError`. `take_over` claims another site's table."""
    wanted = published.frame("databases/risks")
    address, site = Address.of(target, folder.root, limits), _site_id(folder)
    call_in_child("sending:send", limits, address, target.table, wanted, site, take_over)


def _site_id(folder: SiteFolder) -> str:
    """Return what only this site knows. A backup lacks the key, and a copy has another path."""
    key = folder.private / KEY_FILE
    if not key.exists():
        with replacing(key, PRIVATE_FILE) as draft:
            draft.write_text(secrets.token_hex(32))
    return sha256(key.read_bytes() + bytes(folder.root.resolve())).hexdigest()[:32]
