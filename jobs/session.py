"""A site that is open for changes: locked, migrated, and in line with its settings."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from riskward.config.settings import Settings, read_settings
from riskward.errors import SiteError
from riskward.jobs.backup_files import back_up_first
from riskward.jobs.erasure.forget import finish_erasure
from riskward.jobs.erasure.originals import clear_later_files
from riskward.jobs.runtime.open_site import OpenSite, catch_up, locked
from riskward.jobs.runtime.recovery import recover
from riskward.jobs.runtime.retention import delete_expired
from riskward.paths import SiteFolder
from riskward.warehouse.db import undo
from riskward.warehouse.db.migrations import latest_version
from riskward.warehouse.erasure.forgotten import Forgotten
from riskward.warehouse.upkeep.upgrade import upgrade
from riskward.warehouse.working import Warehouse


@contextmanager
def open_site(folder: SiteFolder, holder: str = "another command") -> Iterator[OpenSite]:
    """Lock the site and open it for changes. `holder` is shown to a command that is refused."""
    with locked(folder, holder) as version, changing_site(folder, version) as site:
        yield site


@contextmanager
def changing_site(folder: SiteFolder, version: int) -> Iterator[OpenSite]:
    """Open a locked site. If the block fails or is killed before it publishes, it is all undone."""
    settings = read_settings(folder.settings)
    if not folder.working.exists():
        raise SiteError(f"{folder.working} is missing. Bring it back with `riskward restore`.")
    folder.make_folders()
    if version < latest_version():
        back_up_first(folder)
        upgrade(folder, settings)
    _finish_any_erasure(folder, settings)
    with _undoable(folder, settings) as site:
        yield site
    _finish_any_erasure(folder, settings)


def _finish_any_erasure(folder: SiteFolder, settings: Settings) -> None:
    """Finish an erasure that was cut short, or that a load has shown to reach further."""
    if Forgotten(folder.private).being_erased():
        with _undoable(folder, settings) as site:
            finish_erasure(site)


@contextmanager
def _undoable(folder: SiteFolder, settings: Settings) -> Iterator[OpenSite]:
    try:
        with ThreadPoolExecutor(1) as thread, Warehouse.open(folder.private, settings) as warehouse:
            site = OpenSite(folder, warehouse, copying=thread.submit(undo.begin, folder))
            catch_up(warehouse)
            yield site
            site.commit()
            clear_later_files(folder, warehouse)
            delete_expired(folder, warehouse)
    except BaseException:
        recover(folder)
        raise
