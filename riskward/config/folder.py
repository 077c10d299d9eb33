"""Where things live in a site, and who may read them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

# The group is the analysts. Others get nothing.
SHARED_FOLDER, SHARED_FILE, SNAPSHOT_FILE, PRIVATE_FOLDER = 0o750, 0o640, 0o440, 0o700


@dataclass(frozen=True)
class SiteFolder:
    root: Path

    @property
    def settings(self) -> Path:
        return self.root / "riskward.toml"

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def warehouse(self) -> Path:
        return self.root / "warehouse.duckdb"

    @property
    def worklists(self) -> Path:
        return self.root / "worklists"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def outbox(self) -> Path:
        return self.reports / "outbox"

    @property
    def snapshots(self) -> Path:
        return self.root / "snapshots"

    @property
    def private(self) -> Path:
        return self.root / ".riskward"

    @property
    def archive(self) -> Path:
        return self.private / "archive"

    @property
    def set_aside(self) -> Path:
        return self.private / "set-aside"

    def make_folders(self) -> None:
        for folder in (self.root, self.inbox, self.worklists, self.reports, self.snapshots):
            folder.mkdir(SHARED_FOLDER, parents=True, exist_ok=True)
        for folder in (self.private, self.archive, self.set_aside):
            folder.mkdir(PRIVATE_FOLDER, exist_ok=True)


@contextmanager
def replacing(path: Path, mode: int = SHARED_FILE) -> Iterator[Path]:
    """A draft to write, which takes the path's place whole or not at all."""
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)
    draft.touch(0o600)
    try:
        yield draft
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.chmod(mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
