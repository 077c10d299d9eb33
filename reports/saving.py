"""Reports and mail reach the disk whole or not at all."""

import os
from pathlib import Path


def save(path: Path, content: bytes) -> Path:
    """For the site's owner to write and its group to read."""
    path.parent.mkdir(mode=0o750, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    with draft.open("wb") as file:
        draft.chmod(0o640)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return draft.replace(path)
