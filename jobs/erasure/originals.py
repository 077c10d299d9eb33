"""Taking forgotten people out of the archived and set-aside files, and out of files' names."""

import os
import re
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path

from riskward.jobs.runtime.recovery import originals_in
from riskward.paths import PRIVATE_FILE, SiteFolder, replacing
from riskward.types.erasure import Remainder
from riskward.warehouse.db.file_names import FileNames
from riskward.warehouse.erasure.erase import RowsByFile
from riskward.warehouse.erasure.forgotten import Forgotten, People
from riskward.warehouse.erasure.matching import Matcher, is_distinctive
from riskward.warehouse.erasure.redaction import SearchResult, is_clear, redact, search
from riskward.warehouse.erasure.stored_files import StoredFile, stored_files, write_copy
from riskward.warehouse.working import Warehouse

# What a file is called in place of its own name, and the copy that replaces an archived file.
NAMELESS, COPY = "name-forgotten", "without-forgotten"


def clear_set_aside(
    folder: SiteFolder, warehouse: Warehouse, matcher: Matcher, searches: Mapping[int, SearchResult]
) -> tuple[list[Path], list[Remainder]]:
    """Take their rows out of each set-aside file, which is the only copy of everybody else's.

    Returns the files that were edited, and those that may still hold them.
    """
    redacted, remainders = [], []
    for load, name, path in list(originals_in(folder.set_aside)):
        found = searches[load]
        if found.is_all_theirs:
            path.unlink()
            continue
        is_named = _is_named(warehouse, matcher, name, holds_them=bool(found.theirs))
        if is_named:
            suffix = "".join(re.findall(r"\.[A-Za-z]{2,7}$", name))
            path = path.replace(path.with_name(f"{load}-{NAMELESS}{suffix}"))
        if found.theirs or found.titles:
            redact(path, warehouse.layout, found)
            redacted.append(path)
            # The rows that stay have new numbers.
            found = search(path, warehouse.layout, matcher)
        if not found.is_complete:
            remainders.append(Remainder(path, "not_searched"))
        elif found.doubtful:
            remainders.append(Remainder(path, "rows", found.doubtful))
        elif is_named and path not in redacted:
            remainders.append(Remainder(path, "named"))
    return redacted, remainders


def clear_archive(
    folder: SiteFolder, warehouse: Warehouse, matcher: Matcher, rows: RowsByFile
) -> None:
    """Replace each archived file that may hold them, be it in a title or on another sheet."""
    files = stored_files(warehouse)
    for load, name, path in list(originals_in(folder.archive)):
        if (file := files.get(load)) is None or file.digest is None:
            continue
        is_original = Path(name).stem != COPY
        if file.digest in rows or (is_original and may_hold(warehouse, matcher, path, name)):
            _replace_with_copy(warehouse, load, file, path, rows.get(file.digest, ()))


def clear_names(
    folder: SiteFolder, warehouse: Warehouse, matcher: Matcher, holding: Collection[int]
) -> None:
    """Drop their names from the list of loaded files. `holding` has the loads with their rows."""
    names, files = FileNames(folder.private), stored_files(warehouse)
    labels = {file.label for load, file in files.items() if load in holding}
    names.forget(
        [
            label
            for label, name in names.by_label.items()
            if _is_named(warehouse, matcher, name, holds_them=label in labels)
        ]
    )


def clear_later_files(folder: SiteFolder, warehouse: Warehouse) -> None:
    """Keep forgotten people out of the archive and the names of files that were loaded since."""
    if not (forgotten := Forgotten(folder.private)):
        return
    names, files = FileNames(folder.private), stored_files(warehouse)

    def has_their_id(name: str) -> bool:
        words = {*re.findall(r"[\w-]+", name), *re.findall(r"[A-Za-z0-9]+", name)}
        ids = set(filter(is_distinctive, words))
        return bool(forgotten.among(People(ids, ids)).ids)

    for load, name, path in list(originals_in(folder.archive)):
        file = files.get(load)
        if file and Path(name).stem != COPY and (file.forgotten_rows or has_their_id(name)):
            _replace_with_copy(warehouse, load, file, path, ())
    # Their details are no longer known, but a file that held nobody else may be named after them.
    alone = {
        file.label for file in files.values() if file.rows and file.forgotten_rows == file.rows
    }
    alone -= {file.label for file in files.values() if file.forgotten_rows != file.rows}
    names.forget({label for label, name in names.by_label.items() if has_their_id(name)} | alone)


def may_hold(warehouse: Warehouse, matcher: Matcher, path: Path, name: str) -> bool:
    """Tell whether a file is named after them, or is not known to be clear of them."""
    is_named = _is_named(warehouse, matcher, name)
    return is_named or not is_clear(path, warehouse.layout, matcher)


def _replace_with_copy(
    warehouse: Warehouse, load: int, file: StoredFile, path: Path, omit: Collection[int]
) -> None:
    """Keep everybody else's rows in a copy, since a restore loads the archived files again."""
    copy = path.with_name(f"{load}-{COPY}{file.suffix}")
    with replacing(copy, PRIVATE_FILE) as draft:
        rows = write_copy(warehouse, file, draft, omit)
        shutil.copystat(path, draft)
    if copy != path:
        path.unlink()
    if not rows:
        copy.unlink()


def _is_named(
    warehouse: Warehouse, matcher: Matcher, name: str, *, holds_them: bool = False
) -> bool:
    """Match a name on disk, whose bytes may be in any of the site's encodings."""
    encodings = ("utf_8", "gb18030", *warehouse.settings.input.encodings)
    spellings = {os.fsencode(name).decode(encoding, "replace") for encoding in encodings}
    return any(matcher.matches_name(each, holds_them=holds_them) for each in spellings)
