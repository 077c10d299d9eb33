"""Who was forgotten, as keyed hashes that lie outside the database and are never published.

Ids are short enough to guess, so a hash without a secret key would give them away.
"""

import json
import secrets
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2s
from pathlib import Path
from typing import Self

from riskward.paths import PRIVATE_FILE, replacing

LIST, UNFINISHED = "forgotten.json", "forgetting.json"


@dataclass
class People:
    """The ids of some people, by kind, since person 17 and record 17 may be strangers."""

    persons: set[str] = field(default_factory=set)
    records: set[str] = field(default_factory=set)
    details: set[str] = field(default_factory=set)
    """Their names, phones and the like, which are known only while they are being erased."""

    def __ior__(self, other: Self) -> Self:
        self.persons |= other.persons
        self.records |= other.records
        self.details |= other.details
        return self

    @property
    def ids(self) -> set[str]:
        """Return the ids of both kinds."""
        return self.persons | self.records


class Forgotten:
    """The list of forgotten ids. It has several secret keys only after a restore."""

    def __init__(self, private: Path) -> None:
        self._file, self._unfinished = private / LIST, private / UNFINISHED
        stored = json.loads(self._file.read_bytes()) if self._file.exists() else {}
        self._hashes: dict[str, set[str]] = {key: set(hashes) for key, hashes in stored.items()}

    def __bool__(self) -> bool:
        return bool(self._hashes)

    def among(self, people: People) -> People:
        """Return those of the ids that are on the list."""
        return People(
            set(self._known("person", people.persons)), set(self._known("record", people.records))
        )

    def add(self, people: People) -> None:
        """Put the hashes of their ids on the list."""
        key = next(iter(self._hashes), None) or secrets.token_hex(32)
        self._hashes.setdefault(key, set()).update(_hashes_of(key, people))
        _write(self._file, self._hashes)

    def merge(self, other: Self) -> None:
        """Add everybody who is on another list, such as a backup's."""
        for key, hashes in other._hashes.items():
            self._hashes.setdefault(key, set()).update(hashes)
        if self:
            _write(self._file, self._hashes)

    def begin_erasure(self, people: People) -> None:
        """Keep their ids and details until it ends, so that any later command can finish it."""
        people |= self.being_erased() or People()
        _write(self._unfinished, vars(people))

    def being_erased(self) -> People | None:
        """Return the people of an erasure that has begun and not ended."""
        if not self._unfinished.exists():
            return None
        return People(*map(set, json.loads(self._unfinished.read_bytes()).values()))

    def end_erasure(self) -> None:
        """Delete the last copy of their ids and details."""
        self._unfinished.unlink()

    def _known(self, kind: str, ids: set[str]) -> Iterator[str]:
        for key, hashes in self._hashes.items():
            pairs = zip(ids, _hashed(key, kind, ids), strict=True)
            yield from (each for each, hashed in pairs if hashed in hashes)


def _hashes_of(key: str, people: People) -> set[str]:
    return {*_hashed(key, "person", people.persons), *_hashed(key, "record", people.records)}


def _hashed(key: str, kind: str, ids: Iterable[str]) -> Iterator[str]:
    keyed = blake2s(key=bytes.fromhex(key), person=kind.encode(), digest_size=16)
    for each in ids:
        hashed = keyed.copy()
        hashed.update(each.encode())
        yield hashed.hexdigest()


def _write(path: Path, sets: dict[str, set[str]]) -> None:
    with replacing(path, PRIVATE_FILE) as draft:
        draft.write_text(json.dumps(sets, default=sorted))
