"""A site that is open for changes: locked, migrated, and in line with its settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from filelock import FileLock, Timeout

from riskward.config.folder import SiteFolder
from riskward.config.settings import Settings, read_settings
from riskward.errors import SiteError
from riskward.reports.words import Words
from riskward.warehouse.loading import follow_settings
from riskward.warehouse.views import refresh_views
from riskward.warehouse.working import Warehouse


@dataclass(frozen=True)
class OpenSite:
    folder: SiteFolder
    warehouse: Warehouse

    @property
    def settings(self) -> Settings:
        return self.warehouse.settings

    @property
    def outcomes(self) -> list[str]:
        return self.warehouse.outcomes


@contextmanager
def open_site(folder: SiteFolder) -> Iterator[OpenSite]:
    settings = read_settings(folder.settings)
    folder.make_folders()
    with locked(folder), Warehouse.open(folder.private, settings) as warehouse:
        with changing_records(warehouse):
            pass
        yield OpenSite(folder, warehouse)


@contextmanager
def locked(folder: SiteFolder) -> Iterator[None]:
    lock = FileLock(folder.private / "lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise SiteError("Another command is changing this site. Try again when it ends.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def changing_records(warehouse: Warehouse) -> Iterator[None]:
    """One transaction, which ends with the records and the views following the settings."""
    with warehouse.transaction():
        yield
        follow_settings(warehouse)
        say, actions = Words(warehouse.settings.language), warehouse.settings.actions
        refresh_views(warehouse, {name: own or say(f"action.{name}") for name, own in actions})
