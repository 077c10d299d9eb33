"""Other databases are reached from a child process, so that one which hangs stops no night.

Only the child imports SQLAlchemy and the drivers, which takes half a second.
"""

import os
import re
from dataclasses import dataclass, field
from functools import partial
from math import ceil
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Self

from riskward.config.databases import DIALECTS, SourceSettings, TargetSettings
from riskward.config.resources import ResourceSettings
from riskward.errors import InputError
from riskward.warehouse.readers.isolation import ReaderDiedError, ReaderTimeoutError, call_isolated


@dataclass(frozen=True)
class Address:
    """All that is needed to reach a database."""

    url: str
    root: Path
    """The folder from which a SQLite file's path is counted."""
    password_env: str
    password: str | None = field(repr=False)
    seconds: int
    """How long a statement may take."""

    @classmethod
    def of(
        cls, given: SourceSettings | TargetSettings, root: Path, limits: ResourceSettings
    ) -> Self:
        """Return the address in the settings, with its password from the environment."""
        password, seconds = os.environ.get(given.password_env), ceil(limits.read_limit_minutes * 60)
        return cls(given.url, root.absolute(), given.password_env, password or None, seconds)

    @property
    def dialect(self) -> str:
        """Return the kind of SQL that the database speaks."""
        return DIALECTS[re.split(r"[+:]", self.url)[0]]


@dataclass(frozen=True)
class _Named:
    """A function by its name, which is imported where it is unpickled."""

    name: str

    def __call__(self, *arguments: Any) -> Any:
        return resolve_name(self.name)(*arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return resolve_name, (self.name,)


def call_in_child(function: str, limits: ResourceSettings, *arguments: Any) -> Any:
    """Call this package's `module:function` within the limits, or raise `InputError`."""
    work = partial(_Named(f"{__package__}.{function}"), *arguments)
    try:
        return call_isolated(work, limits.reader_bytes, limits.read_limit_minutes * 60)
    except ReaderTimeoutError:
        raise InputError(
            f"it took over {limits.read_limit_minutes:g} minutes. Look for a lock or a slow query "
            "in the database, or raise read_limit_minutes under [resources]."
        ) from None
    except ReaderDiedError:
        raise InputError(
            f"the work crashed, or needed more than {limits.memory_gb:g} GB of memory. If the "
            "table is large, raise memory_gb under [resources]."
        ) from None
