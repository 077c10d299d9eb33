"""The names of the loaded files, which stay outside the database: one may be a patient's."""

import json
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from riskward.paths import PRIVATE_FILE, replacing
from riskward.types.load import LoadSummary

FILE_NAMES = "file-names.json"
GONE = "(forgotten)"


class FileNames:
    """A map from each label that the warehouse shows, such as `file 3`, to the real name."""

    def __init__(self, private: Path) -> None:
        self._path = private / FILE_NAMES
        stored = self._path.read_bytes() if self._path.exists() else "{}"
        self.by_label: dict[str, str] = json.loads(stored)

    def label_of(self, name: str) -> str:
        """Return the label of a name, which is the same each time that the name comes."""
        return self.labels_of([name])[0]

    def labels_of(self, names: Sequence[str]) -> list[str]:
        """Return the labels of several names, and write any new ones to the disk at once."""
        labels = {name: label for label, name in reversed(self.by_label.items())}
        if new := [name for name in dict.fromkeys(names) if name not in labels]:
            for name in new:
                labels[name] = f"file {len(self.by_label) + 1}"
                self.by_label[labels[name]] = name
            self.save()
        return [labels[name] for name in names]

    def forget(self, labels: Collection[str]) -> None:
        """Drop the real names behind these labels. The labels stay taken."""
        if known := [label for label in labels if self.by_label.get(label, GONE) != GONE]:
            self.by_label |= dict.fromkeys(known, GONE)
            self.save()

    def save(self) -> None:
        """Write the names to the site's private folder."""
        with replacing(self._path, PRIVATE_FILE) as draft:
            draft.write_text(json.dumps(self.by_label))


def with_file_names(loads: Iterable[LoadSummary], private: Path) -> list[LoadSummary]:
    """Return the loads under their files' real names, if this user may read those."""
    try:
        names = FileNames(private).by_label
    except PermissionError:
        names = {}
    return [load._replace(file=names.get(load.file, load.file)) for load in loads]
