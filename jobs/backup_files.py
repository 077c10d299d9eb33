"""A backup: one zip file that holds a whole state of the site, and is checked once written."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from hashlib import file_digest
from itertools import count
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from riskward.errors import InputError
from riskward.jobs.steps.inbox import ready_files
from riskward.paths import PRIVATE_FILE, PRIVATE_FOLDER, SiteFolder, make_folder, replacing
from riskward.version import __version__
from riskward.warehouse.db.file_names import FILE_NAMES
from riskward.warehouse.erasure.forgotten import LIST, UNFINISHED

MANIFEST = "riskward-backup.json"
PACKED = (".parquet", ".xlsx", ".gz")
"""Packing these again would take long, and save little."""


class Member(NamedTuple):
    """One file of a backup, as the manifest lists it."""

    sha256: str
    modified: float
    path: str | None = None
    """Its place in the site, if that is not its name in the zip file."""


def back_up(folder: SiteFolder, destination: Path) -> Path:
    """Write a backup to a file, or into a folder. Call it under the lock, with no database open."""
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
                name = place = path.relative_to(folder.root).as_posix()
                if not place.isprintable():
                    # A zip file's names are text, and a name on disk may be any bytes, such as GBK.
                    name = f"escaped/{quote(os.fsencode(place))}"
                with path.open("rb") as file:
                    digest = file_digest(file, "sha256").hexdigest()
                files[name] = Member(digest, path.stat().st_mtime, place if name != place else None)
                packing = zipfile.ZIP_STORED if path.suffix in PACKED else zipfile.ZIP_DEFLATED
                archive.write(path, name, packing, compresslevel=1)
            archive.writestr(MANIFEST, json.dumps({"riskward": __version__, "files": files}))
        with verified(draft):
            return destination


def back_up_in_site(folder: SiteFolder, kept: int | None = None) -> Path:
    """Write a backup to the site's own folder for them, and keep only the newest `kept`."""
    make_folder(folder.backups, PRIVATE_FOLDER)
    backup = back_up(folder, folder.backups)
    if kept:
        for old in sorted(folder.backups.glob("*.zip"), key=lambda p: p.stat().st_mtime)[:-kept]:
            old.unlink()
    return backup


def back_up_first(folder: SiteFolder) -> Path | None:
    """Back up before a migration or a restore, unless somebody is being erased."""
    return None if (folder.private / UNFINISHED).exists() else back_up_in_site(folder)


@contextmanager
def verified(backup: Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, Member]]]:
    """Open a backup and check its sums. Yields the archive and its manifest."""
    try:
        archive = zipfile.ZipFile(backup)
        manifest = json.loads(archive.read(MANIFEST))
        files = {name: Member(*facts) for name, facts in manifest["files"].items()}
        for name, (digest, _, place) in files.items():
            if Path(place or name).is_absolute() or ".." in Path(place or name).parts:
                raise ValueError(name)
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
        yield archive, files


def _contents(folder: SiteFolder) -> Iterator[Path]:
    """Yield the files to back up. Snapshots and worklists are made again from these."""
    wanted = (folder.settings, folder.working, folder.working.with_suffix(".duckdb.wal"))
    lists = (folder.private / name for name in (LIST, UNFINISHED, FILE_NAMES))
    yield from filter(Path.exists, (*wanted, *lists))
    yield from sorted(folder.cells.glob("*.parquet"))
    for place in (folder.archive, folder.set_aside, folder.reports):
        yield from sorted(path for path in place.rglob("*") if path.is_file())
    if folder.inbox.is_dir():
        yield from ready_files(folder.inbox)


def _names(folder: SiteFolder, place: Path) -> Iterator[Path]:
    stem = f"{folder.root.resolve().name}-{datetime.now():%Y%m%d-%H%M%S}"
    yield place / f"{stem}.zip"
    yield from (place / f"{stem}-{again}.zip" for again in count(2))
