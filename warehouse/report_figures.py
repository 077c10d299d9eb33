"""The monitoring views, as the records that a report draws."""

from collections.abc import Mapping
from inspect import signature
from typing import Any, TypeVar

from riskward.records.figures import Estimate

Record = TypeVar("Record")


def build(record: type[Record], row: Mapping[str, Any], **given: Any) -> Record:
    """Each field from the column of its name. With `_lower` and `_upper` it is an estimate."""

    def field(name: str) -> Any:
        if f"{name}_lower" not in row:
            return row[name]
        parts = row[name], row[f"{name}_lower"], row[f"{name}_upper"]
        return None if None in parts else Estimate(*parts)

    names = signature(record).parameters.keys() - given.keys()
    return record(**{name: field(name) for name in names}, **given)
