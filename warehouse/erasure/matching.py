"""Recognising the people who are being erased in rows and names that have no trusted key.

Such rows are broken, void or in a file that was set aside. Two people may share a name or a phone,
and 140 may be an id or a lab value, so a row is theirs only if more speaks for it than against it.
"""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from riskward.config.vocabulary import FLOATED_ID, NO_KEY, normalise_name
from riskward.warehouse.columns.layout import Field
from riskward.warehouse.erasure.forgotten import People

# A row is put together again from this many lines at most.
MAX_FRAGMENTS = 6
NOT_A_LETTER_OR_DIGIT = r"[\W_]+"
ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
RECORD_KEY = r"rw[0-9a-f]{10}"
"""The part of a worklist's check code that names the record."""
DECIMAL = re.compile(r"[<>-]?\d*[.,]\d+")
DATE = re.compile(
    r"(19|20)\d\d([-/.]\d\d?[-/.]\d\d?\b|[01]\d[0-3]\d$)|\d\d?[-/.]\d\d?[-/.](19|20)?\d\d( |$)"
)


class RawRow(NamedTuple):
    """A row's cells, the lines that they came from, and the columns of the header."""

    lines: tuple[int, ...]
    cells: Sequence[str]
    columns: Sequence[Field | None]

    def key(self, role: str) -> str | None:
        """Return the id in the column that has this role, `person` or `id`."""
        pairs = zip(self.columns, self.cells, strict=False)
        keys = (normalise_id(cell) for column, cell in pairs if column and column.role == role)
        return next((key for key in keys if key and key not in NO_KEY), None)

    @property
    def people(self) -> People:
        """Return the ids that stand in the columns for them."""
        return People({self.key("person") or ""} - {""}, {self.key("id") or ""} - {""})

    @property
    def private(self) -> list[str]:
        """List the private cells that could tell people apart."""
        return [
            normalise_name(cell)
            for column, cell in zip(self.columns, self.cells, strict=False)
            if is_private(column) and _is_identifying(normalise_name(cell))
        ]


@dataclass(frozen=True)
class Matcher:
    """A test of whether a row, a text or a file's name belongs to some people."""

    people: People
    shared: Collection[str]
    """Those of their details that somebody else has too, compacted."""
    person_shapes: Collection[str]
    """The shapes of the ids that the site gives to people."""

    def matches_row(self, row: RawRow) -> bool | None:
        """Return whether the row is theirs, or None if that cannot be told."""
        text = " ".join(row.cells)
        if not self.has_a_trace(compact(text)):
            return False
        person, record = row.key("person"), row.key("id")
        if person in self.people.persons or record in self.people.records:
            return True
        # Else weigh their ids and details in any cell against signs of somebody else.
        ids = {normalise_id(cell) for cell in row.cells} & self.people.ids
        details = self._details_in(row.cells)
        own, is_mentioned = details.difference(self.shared), bool(self._id_pattern.search(text))
        if self._has_another_id(row, text):
            return None if is_mentioned or len(own) > 1 else False
        if any(map(is_distinctive, ids)) or (ids and own):
            return True
        if clues := len(own) + is_mentioned:
            return clues > self._contradictions(row, own) or None
        return None if ids and not (person or record) else False

    def has_a_trace(self, compacted: str) -> bool:
        """Return whether a compacted text has an id or own detail of theirs, even within a word."""
        return any(term in compacted for term in self._search_terms)

    def matches_text(self, text: str) -> bool:
        """Return whether any text quotes an id of theirs, or a detail that only they have."""
        return bool(self._id_pattern.search(text) or self._details_in([text]) - {*self.shared})

    def matches_name(self, name: str, *, holds_them: bool = False) -> bool:
        """Return whether a file or a sheet is named after them.

        If it holds their rows, then a short id or a part of a name is enough.
        """
        folded = normalise_name(name)
        words = {*_words(folded), *re.findall(r"[a-z]+|\d+", folded)}

        def has(word: str) -> bool:
            return word in words or (not word.isascii() and word in folded)

        ids = self.people.ids if holds_them else self.distinctive_ids
        details = self.people.details if holds_them else self.own_details
        return bool(re.search(mention_pattern(ids), name, re.IGNORECASE)) or any(
            all(map(has, _words(detail)))
            or (len(compact(detail)) >= 8 and compact(detail) in compact(name))
            or (holds_them and any(has(word) for word in _words(detail) if _is_identifying(word)))
            for detail in details
        )

    @cached_property
    def distinctive_ids(self) -> set[str]:
        """Return those of their ids that can be looked for in any text."""
        return set(filter(is_distinctive, self.people.ids))

    @cached_property
    def own_details(self) -> set[str]:
        """Return those of their details that nobody else is known to have."""
        return {each for each in self.people.details if compact(each) not in self.shared}

    @cached_property
    def _search_terms(self) -> set[str]:
        return set(map(compact, self.people.ids | self.own_details))

    @cached_property
    def _id_pattern(self) -> re.Pattern[str]:
        return re.compile(mention_pattern(self.distinctive_ids))

    @cached_property
    def _details(self) -> Mapping[str, str]:
        return {compact(detail): detail for detail in self.people.details}

    def _details_in(self, cells: Sequence[str]) -> set[str]:
        """Find the details that fill a cell, and the long ones that stand inside a sentence."""
        whole, text = set(map(compact, cells)), normalise_name(" , ".join(cells))
        return {
            compacted
            for compacted, detail in self._details.items()
            if compacted in whole
            or (
                len(compacted) >= 8
                and re.search(rf"(?<![\w-]){re.escape(detail)}(?![\w-])", text, re.ASCII)
            )
        }

    def _has_another_id(self, row: RawRow, text: str) -> bool:
        """Look for another person's id in its column, or anywhere by its shape."""
        ids = {word for word in re.findall(r"[\w-]+", text) if shape(word) in self.person_shapes}
        if len(row.cells) == len(row.columns) and self._could_be_an_id(row.key("person") or ""):
            ids.add(row.key("person"))
        return any(
            each not in self.people.ids and compact(each) not in self._details for each in ids
        )

    def _could_be_an_id(self, cell: str) -> bool:
        """Rule out a date, a word or a measurement that has slipped into the column of ids."""
        if DATE.match(cell) or DECIMAL.fullmatch(cell) or not re.search(r"\d", cell):
            return False
        return is_distinctive(cell) or not self.people.persons <= self.distinctive_ids

    def _contradictions(self, row: RawRow, own: set[str]) -> int:
        """Count the cells that are not theirs, and are private or shaped like their numbers."""
        shapes = {shape(each) for each in self._details if re.search(r"\d{7}", each)}
        cells = {each for each in map(compact, row.cells) if shape(each) in shapes}
        private = set(map(compact, row.private))
        # The header says nothing of a row that is cut or shifted.
        if len(row.cells) == len(row.columns) and own <= private:
            cells |= private | {compact(row.key("id") or "")} - {""}
        return len(cells - self._details.keys() - self._search_terms)


def rejoin_fragments(rows: Iterable[RawRow]) -> Iterator[RawRow]:
    """Put each row together again that a line break inside a cell has cut into fragments."""
    following, ahead = iter(rows), deque[RawRow]()
    while ahead := ahead + deque(islice(following, MAX_FRAGMENTS - len(ahead))):
        row, fragments, joined = ahead[0], 1, ahead[0]
        for count, fragment in enumerate(islice(ahead, 1, None), 2):
            if not _continues(joined, fragment):
                break
            cells = [*joined.cells[:-1], f"{joined.cells[-1]} {fragment.cells[0]}"]
            joined = RawRow(
                joined.lines + fragment.lines, [*cells, *fragment.cells[1:]], row.columns
            )
            if len(joined.cells) == len(row.columns):
                row, fragments = joined, count
        for _ in range(fragments):
            ahead.popleft()
        yield row


def _continues(row: RawRow, fragment: RawRow) -> bool:
    """Tell by the number of cells whether a fragment goes on from a row."""
    width, last = len(row.columns), len(row.cells) - 1
    if width < 3 or last + len(fragment.cells) > width or fragment.lines[0] > row.lines[-1] + 2:
        return False
    if width in (len(row.cells), len(fragment.cells)):
        # A row that has all its cells goes on only from a column of free text.
        return is_private(row.columns[last])
    # Two short rows that begin with ids of one shape are two rows.
    first, second = row.cells[0], fragment.cells[0]
    return not (re.search(r"\d", first) and shape(first) == shape(second))


def normalise_id(typed: str) -> str:
    """Return one id as `blanking.normalise_ids` and the SQL macro `normalise_id` give it."""
    return re.sub(FLOATED_ID, r"\1", typed.strip())


def is_private(column: Field | None) -> bool:
    """Return whether the column is one of the site's private ones, and no key."""
    return bool(column and column.kind == "private" and column.role not in ("id", "person"))


def is_distinctive(id_: str) -> bool:
    """Return whether an id can be looked for in any text. 45 may be an age, and F a sex."""
    return len(id_) >= (6 if id_.isdigit() else 3)


def mention_pattern(words: Iterable[str]) -> str:
    """Return a pattern that finds any of them whole, in a dialect that DuckDB reads too."""
    escaped = (re.sub(r"([\\.^$|?*+()\[\]{}])", r"\\\1", each) for each in sorted(words))
    return rf"(^|[^0-9A-Za-z])(?:{'|'.join(escaped) or 'x^'})($|[^0-9A-Za-z])"


def compact(text: str) -> str:
    """Keep the letters and digits, so that 555-0100 and 555 0100 are one phone."""
    if text.isascii():
        # The same, many times faster, which counts when a whole archive is searched.
        return text.encode().translate(None, ASCII_MARKS).decode().lower()
    return re.sub(NOT_A_LETTER_OR_DIGIT, "", normalise_name(text))


def shape(id_: str) -> str:
    """Write each digit as 9, so that P0140 and P0141 are alike."""
    return re.sub(r"\d", "9", id_)


def _words(text: str) -> list[str]:
    return re.sub(NOT_A_LETTER_OR_DIGIT, " ", text).split()


def _is_identifying(text: str) -> bool:
    """Tell a name, an address or a long number from a date or a measurement."""
    if DATE.match(text) or DECIMAL.fullmatch(text):
        return False
    letters = "".join(filter(str.isalpha, text))
    return sum(map(str.isdigit, text)) >= 7 or len(letters) >= (3 if letters.isascii() else 2)
