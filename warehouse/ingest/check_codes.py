"""The code at the end of each row of a worklist, which `sql/worklist/rows.sql` writes.

A spreadsheet turns 007 into 7 and a long id into 1.2E+17, so a row is matched by its code. What is
left of its id and its rank must then agree, or the code has been parted from its row.
"""

import re
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple, Self

from riskward.config.follow_up import STATUSES
from riskward.warehouse.erasure.matching import shape

PATTERN = r"(rw[0-9a-f]{10})\.([0-9a-f]{4})([0-4])([0-9a-f]{3})"
RANKS = 4096
NUMBER = re.compile(r"[-+]?\d+(\.\d*)?(e[-+]?\d{1,3})?", re.IGNORECASE | re.ASCII)
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE_LIKE = re.compile(rf"\d+[-/.:年月][-/.:年月日\d ]*|[-\d ]*{MONTH}[-\d ]*", re.IGNORECASE)
DIGITS_KEPT = 15
"""A spreadsheet turns any further digits of a number into zeros."""


class CheckCode(NamedTuple):
    """Which record a row is, and what the row said when it was written."""

    key: str
    night: date
    status: str | None
    rank: int

    @classmethod
    def parse(cls, cell: str) -> Self | None:
        """Return the code in a cell, or None if it is not one."""
        if not (parts := re.fullmatch(PATTERN, cell.lower())):
            return None
        days, status, rank = (int(part, 16) for part in parts.groups()[1:])
        return cls(parts[1], date(1970, 1, 1) + timedelta(days), (None, *STATUSES)[status], rank)

    def belongs_beside(self, record_id: str, typed_id: str, typed_rank: str) -> bool:
        """Return whether a row with this id and rank is the one that the code was written in."""
        rank = _number(typed_rank)
        has_rank = rank is not None and abs(rank) < 2**63 and rank % RANKS == self.rank
        # A number may be exactly one id, and also what is left of another.
        if typed_id in (record_id, f"'{record_id}"):
            return has_rank or _number(typed_id) is None
        return has_rank and _could_become(record_id, typed_id)


def _could_become(record_id: str, typed: str) -> bool:
    """Return whether a spreadsheet may have made this of the id, as a number or as a date."""
    real, shown = _number(record_id), _number(typed)
    if real is not None and shown is not None:
        last_shown = int(shown.as_tuple().exponent) if "e" in typed.lower() else -DIGITS_KEPT
        return abs(real - shown) < Decimal(10) ** max(last_shown, real.adjusted() + 1 - DIGITS_KEPT)
    are_dates = DATE_LIKE.fullmatch(record_id) and DATE_LIKE.fullmatch(typed)
    return bool(are_dates) and shape(record_id) != shape(typed)


def _number(cell: str) -> Decimal | None:
    plain = cell.replace(",", ".")
    return Decimal(plain) if NUMBER.fullmatch(plain) else None
