"""What every change ends with: the worklist, the snapshot, and the worklist's files."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import date

from riskward.errors import InputError
from riskward.jobs.runtime.open_site import OpenSite, update_views
from riskward.jobs.steps.earlier import history_wording
from riskward.jobs.steps.push import push_targets
from riskward.jobs.steps.worklist_files import branch_files, unique_name
from riskward.paths import replacing
from riskward.reports.i18n.translator import Translator
from riskward.reports.spreadsheet import write_frame
from riskward.types.terms import KINDS
from riskward.warehouse.ingest.marks import worklist_rows
from riskward.warehouse.ingest.private_cells import fetch_for_worklist
from riskward.warehouse.models.service import retire_former_outcomes
from riskward.warehouse.models.store import has_models
from riskward.warehouse.publishing.snapshots import publish_snapshot, save_working_file
from riskward.warehouse.publishing.views import comment_columns

PHRASES = (
    "if_given",
    "if_typical",
    "if_missing",
    "if_pair",
    "lacking",
    "raises",
    "lowers",
    "between",
)
SLOTS = {"feature": "{0}", "value": "{1}", "typical": "{2}", "effect": "{3}"}
"""SQL puts the reasons into words, and its format() fills these slots."""
MIN_CONTRIBUTION = 0.01
"""A smaller contribution to the logit is no reason worth giving."""


def publish(
    site: OpenSite,
    today: date,
    *,
    meanwhile: AbstractContextManager[object] | None = None,
) -> dict[str, InputError]:
    """Publish a snapshot with a fresh worklist, write the worklist's files, and push to targets.

    Returns the targets that could not be brought up to date. The files are written within
    `meanwhile`, which may read the database as it is being published.
    """
    with site.warehouse.transaction():
        update_views(site.warehouse)
        former = retire_former_outcomes(site.warehouse)
        if has_models(site.warehouse):
            _refresh_worklist(site)
        fetch_for_worklist(site.warehouse)
    comment_columns(site.warehouse)
    site.await_copy()
    save_working_file(site.warehouse, site.folder)
    with meanwhile or nullcontext():
        publish_snapshot(site.warehouse, site.folder, today)
        _write_worklists(site, former)
    return push_targets(site, today)


def _refresh_worklist(site: OpenSite) -> None:
    """Rebuild the stored worklist, and put the reasons of new scores into words."""
    say = Translator(site.settings.language)
    has_pairs = site.warehouse.database.value("worklist/has_pairs")
    site.warehouse.database.run(
        "worklist/refresh",
        stored_columns=site.warehouse.stored_columns(),
        kinds=[kind for kind in KINDS if kind != "pair" or has_pairs],
        wording=history_wording(site.warehouse, say),
        worklist_days=site.settings.worklist_days,
        min_contribution=MIN_CONTRIBUTION,
        **{name: say(f"because.{name}", **SLOTS) for name in PHRASES},
    )


def _write_worklists(site: OpenSite, former: Sequence[str]) -> None:
    taken: set[str] = set()
    for outcome in [*site.outcomes, *former]:
        path = site.folder.worklists / f"{unique_name(outcome, taken)}.csv"
        files = {}
        if outcome not in former:
            people = worklist_rows(site.warehouse, outcome)
            files = {path: people} | branch_files(site.warehouse, path, outcome, people)
        for stale in {path, *path.parent.glob(f"{path.stem}.*.csv")} - files.keys():
            stale.unlink(missing_ok=True)
        for each, rows in files.items():
            with replacing(each) as draft:
                write_frame(draft, rows.lazy(), for_excel=True)
