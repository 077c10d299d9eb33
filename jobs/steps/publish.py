"""What every change ends with: the worklist, the snapshot, and the worklist's files."""

import re
from collections.abc import Sequence
from datetime import date

from riskward.jobs.runtime.open_site import OpenSite
from riskward.paths import replacing
from riskward.reports.i18n.translator import Translator
from riskward.reports.spreadsheet import write_frame
from riskward.warehouse.ingest.private_cells import fetch_for_worklist
from riskward.warehouse.models.service import retire_former_outcomes
from riskward.warehouse.publishing.snapshots import publish_snapshot, save_working_file
from riskward.warehouse.publishing.worklist import read_worklist, refresh_worklist

PHRASES = ("if_given", "if_typical", "if_missing", "raises", "lowers", "between")
SLOTS = {"feature": "{0}", "value": "{1}", "typical": "{2}", "effect": "{3}"}
"""SQL puts the reasons into words, and its format() fills these slots."""


def publish(site: OpenSite, today: date) -> None:
    """Refresh the worklist, publish a snapshot of the warehouse, and write the worklist's files."""
    say = Translator(site.settings.language)
    phrases = {name: say(f"because.{name}", **SLOTS) for name in PHRASES}
    with site.warehouse.transaction():
        former = retire_former_outcomes(site.warehouse)
        refresh_worklist(site.warehouse, phrases)
        fetch_for_worklist(site.warehouse)
    save_working_file(site.warehouse, site.folder)
    publish_snapshot(site.warehouse, site.folder, today)
    _write_worklists(site, former)


def _write_worklists(site: OpenSite, former: Sequence[str]) -> None:
    taken: set[str] = set()
    for outcome in [*site.outcomes, *former]:
        name = re.sub(r"[^\w -]", "_", outcome)[:60]
        while name.lower() in taken:
            name += "_"
        taken.add(name.lower())
        path = site.folder.worklists / f"{name}.csv"
        if outcome in former:
            path.unlink(missing_ok=True)
            continue
        with replacing(path) as draft:
            write_frame(draft, read_worklist(site.warehouse, outcome).lazy(), for_excel=True)
