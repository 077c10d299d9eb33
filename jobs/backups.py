"""A backup: one zip file that holds a whole state of the site, and is checked once written."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from hashlib import file_digest
from itertools import count
from pathlib import Path

from riskward.config.folder import PRIVATE_FILE, PRIVATE_FOLDER, SiteFolder, make_folder, replacing
from riskward.errors import InputError
from riskward.jobs.inbox import ready_files
from riskward.version import __version__
from riskward.warehouse.forgotten import LIST, UNFINISHED

MANIFEST = "riskward-backup.json"


def back_up(folder: SiteFolder, destination: Path) -> Path:
    """Under the lock, with the working database closed. A folder gets a file with a new name."""
    if destination.is_dir():
        destination = next(path for path in _names(folder, destination) if not path.exists())
    if destination.exists():
        raise InputError(f"{destination} exists. Choose another name, or give a folder.")
    if not destination.parent.is_dir():
        raise InputError(f"There is no folder {destination.parent}. Make it, or choose another.")
    with replacing(destination, PRIVATE_FILE) as draft:
        with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
            files = {}
            for path in _contents(folder):
                name = path.relative_to(folder.root).as_posix()
                with path.open("rb") as file:
                    files[name] = [file_digest(file, "sha256").hexdigest(), path.stat().st_mtime]
                archive.write(path, name, zipfile.ZIP_DEFLATED, compresslevel=1)
            archive.writestr(MANIFEST, json.dumps({"riskward": __version__, "files": files}))
        with verified(draft):
            return destination


def back_up_in_site(folder: SiteFolder, kept: int | None = None) -> Path:
    make_folder(folder.backups, PRIVATE_FOLDER)
    backup = back_up(folder, folder.backups)
    if kept:
        for old in sorted(folder.backups.glob("*.zip"), key=lambda p: p.stat().st_mtime)[:-kept]:
            old.unlink()
    return backup


def back_up_first(folder: SiteFolder) -> Path | None:
    """Before a migration or a restore, unless that would preserve somebody who is being erased."""
    return None if (folder.private / UNFINISHED).exists() else back_up_in_site(folder)


@contextmanager
def verified(backup: Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, float]]]:
    """The archive, and each of its files with the time that it was last changed."""
    try:
        archive = zipfile.ZipFile(backup)
        files = json.loads(archive.read(MANIFEST))["files"]
        for name, (digest, _) in files.items():
            with archive.open(name) as file:
                if file_digest(file, "sha256").hexdigest() != digest:  # type: ignore[call-overload]
                    raise ValueError(name)
    except (FileNotFoundError, IsADirectoryError):
        raise InputError(f"There is no file {backup}. Check the path.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError):
        raise InputError(
            f"{backup} is damaged, or is not a riskward backup. Use another copy."
        ) from None
    with archive:
        yield archive, {name: modified for name, (_, modified) in files.items()}


def _contents(folder: SiteFolder) -> Iterator[Path]:
    """Snapshots and worklists are made again from these."""
    wanted = (folder.settings, folder.working, folder.working.with_suffix(".duckdb.wal"))
    yield from filter(Path.exists, (*wanted, folder.private / LIST, folder.private / UNFINISHED))
    for place in (folder.cells, folder.archive, folder.set_aside, folder.reports):
        yield from sorted(path for path in place.rglob("*") if path.is_file())
    if folder.inbox.is_dir():
        yield from ready_files(folder.inbox)


def _names(folder: SiteFolder, place: Path) -> Iterator[Path]:
    stem = f"{folder.root.resolve().name}-{datetime.now():%Y%m%d-%H%M%S}"
    yield place / f"{stem}.zip"
    yield from (place / f"{stem}-{again}.zip" for again in count(2))
