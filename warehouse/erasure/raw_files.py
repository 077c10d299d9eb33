"""Files as they came, read row by row and written again without some rows.

A file may have been set aside because it crashed a reader, so text and workbooks are read here in
plain Python, within fixed limits, and Parquet in a child process.
"""

import codecs
import csv
import gzip
import io
import json
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from html import unescape
from itertools import islice
from pathlib import Path
from typing import IO, Any

import polars as pl

from riskward.config.settings import Settings
from riskward.warehouse.erasure.matching import compact
from riskward.warehouse.readers.isolation import ReaderDiedError, ReaderTimeoutError, call_isolated

# More than this is reported as not searched, which bounds the time and the memory used.
MAX_TEXT_BYTES, MAX_UNPACKED_BYTES, MAX_LINE_LENGTH = 1 << 30, 1 << 27, 1 << 20
MAX_LINES, MAX_COLUMNS, MAX_CELLS = 5_000_000, 2_000, 5_000_000
UNREADABLE = (
    *(OSError, EOFError, RuntimeError, ValueError, LookupError),
    *(csv.Error, zlib.error, zipfile.BadZipFile, ReaderDiedError, ReaderTimeoutError),
)
# In XML, JSON and HL7 a person's data spans lines that do not name them.
DOCUMENT = re.compile(r"\s*(<|\[|\{|(MSH|FHS|BHS)\|)")
OPAQUE = re.compile(r"%PDF|\{\\rtf|HEADER RECORD|\$FL\d|<stata_dta|[^\0]*\0")

NumberedRow = tuple[int, Sequence[str]]
"""A row's number and its cells."""
Removal = Collection[tuple[str, int]]
"""The rows to leave out, each as the name of its table and its number."""


def open_raw(path: Path, settings: Settings) -> "RawFile":
    """Open a file by its first bytes. Anything in `UNREADABLE` may be raised, now or later."""
    with path.open("rb") as file:
        start = file.read(4)
    if start == b"PK\x03\x04":
        return XlsxFile(path)
    if start == b"PAR1":
        return ParquetFile(path, settings)
    return RawTextFile(path, settings.input.encodings, start)


class RawTextFile:
    """A file of delimited text or JSON Lines, gzipped or not. Each line keeps its bytes."""

    titles: Sequence[str] = ()
    other_text: Sequence[str] = ()

    def __init__(self, path: Path, encodings: Sequence[str], start: bytes) -> None:
        self._path = path
        self._open: Any = gzip.open if start.startswith(b"\x1f\x8b") else open
        self._encodings = [each for each in ("utf_8", *encodings) if "16" not in each]
        with self._open(path, "rb") as file:
            marks = {codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
            # Latin-1 gives back any byte as it was.
            self._codec = marks.get(file.read(2), "latin_1")
        head = [self._decoded(line) for line in islice(self._lines(), 50)]
        if OPAQUE.match("".join(head)):
            raise ValueError("not text")
        self._separator = max(",;\t|", key="".join(head).count)
        self._keys = list(dict.fromkeys(key for line in head for key in _json_object(line)))
        filled = [line for line in head if line.strip()]
        self._is_json = 2 * sum(bool(_json_object(line)) for line in filled) > len(filled)
        self.is_editable = self._is_json or not DOCUMENT.match("".join(head))

    def tables(self) -> Iterator[tuple[str, Iterator[NumberedRow]]]:
        """Yield the file's one table, which has no name."""
        yield "", self._rows()

    def write(self, target: IO[bytes], removal: Removal, titles: Collection[str]) -> None:
        """Write the file without these lines."""
        packed = gzip.GzipFile("", "wb", fileobj=target) if self._open is gzip.open else target
        with io.TextIOWrapper(packed, self._codec, newline="") as text:
            for number, line in enumerate(self._lines(), 1):
                mark = "\ufeff" if line.startswith("\ufeff") else ""
                text.write(mark if ("", number) in removal else line)

    def compacted(self) -> str | None:
        """Return a text that holds each row's compacted cells, or None if they may be escaped."""
        if self._is_json:
            return None
        return "".join(compact(self._decoded(line)) for line in self._lines())

    def _lines(self) -> Iterator[str]:
        with self._open(self._path, "rt", encoding=self._codec, newline="") as file:
            size = 0
            for count, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH), "")):
                size += len(line)
                if len(line) == MAX_LINE_LENGTH or size > MAX_TEXT_BYTES or count > MAX_LINES:
                    raise ValueError("too large")
                yield line

    def _decoded(self, line: str) -> str:
        if self._codec == "latin_1" and not line.isascii():
            line = _decoded(line.encode("latin_1"), self._encodings)
        return line.removeprefix("\ufeff")

    def _rows(self) -> Iterator[NumberedRow]:
        if self._is_json:
            yield 0, self._keys
        is_quoted = False
        for number, line in enumerate(map(self._decoded, self._lines()), 1):
            if self._is_json:
                row = _json_object(line) or {"": line}
                cells = [*(row.pop(key, None) for key in self._keys), *row.values()]
                yield number, ["" if cell is None else str(cell) for cell in cells]
            elif line.strip():
                # A quote that one line opens may be closed by a later one.
                has_odd_quote = line.count('"') % 2 == 1
                text = '"' + line if is_quoted and has_odd_quote else line
                is_quoted ^= has_odd_quote
                yield number, next(csv.reader([text.rstrip("\r\n")], delimiter=self._separator))


class XlsxFile:
    """An .xlsx file, edited as XML so that all but the removed rows stays as it was."""

    STRINGS, BOOK = "xl/sharedStrings.xml", "xl/workbook.xml"
    is_editable = True

    def __init__(self, path: Path) -> None:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError("too large")
            self._parts = {
                part.filename: archive.open(part)
                .read(part.file_size)
                .decode(errors="surrogateescape")
                for part in archive.infolist()
            }
        self._sheets = [name for name in self._parts if re.match(r"xl/worksheets/[^/]+$", name)]
        strings = _elements(self._parts.get(self.STRINGS, ""), "si")
        self._strings = [_text(each) for each, is_string in strings if is_string]
        self.titles = re.findall(r'sheet name="([^"]*)"', self._parts[self.BOOK])
        known = (*self._sheets, self.STRINGS)
        self.other_text = [text for name, text in self._parts.items() if name not in known]

    def tables(self) -> Iterator[tuple[str, Iterator[NumberedRow]]]:
        """Yield each sheet under the name of its XML part."""
        for name in self._sheets:
            rows = _numbered_rows(self._parts[name])
            yield name, ((number, self._cells(row)) for number, row in rows if number)

    def write(self, target: IO[bytes], removal: Removal, titles: Collection[str]) -> None:
        """Write the workbook without these rows, their strings, and these names of sheets."""
        parts, used = dict(self._parts), set()
        for name in self._sheets:
            rows = _numbered_rows(parts[name])
            parts[name] = "".join(row for number, row in rows if (name, number) not in removal)
            used |= {_string_index(cell) for cell, _ in _elements(parts[name], "c")}
        if self.STRINGS in parts:
            kept, index = [], -1
            for piece, is_string in _elements(parts[self.STRINGS], "si"):
                index += is_string
                is_unused = is_string and index not in used
                kept.append(re.sub(r">[^<]+<", "><", piece) if is_unused else piece)
            parts[self.STRINGS] = "".join(kept)
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in parts.items():
                for number, title in enumerate(titles, 1):
                    if name in (self.BOOK, "docProps/app.xml"):
                        text = re.sub(
                            rf"(?<=[\">']){re.escape(title)}(?=[\"<'!])", f"forgotten{number}", text
                        )
                archive.writestr(name, text.encode(errors="surrogateescape"))

    def _cells(self, row: str) -> list[str]:
        cells: list[str] = []
        for cell in (piece for piece, is_cell in _elements(row, "c") if is_cell):
            position = 0
            for letter in "".join(re.findall(r' r="([A-Z]{1,3})', cell)[:1]):
                position = position * 26 + ord(letter) - ord("A") + 1
            cells += [""] * (min(position, MAX_COLUMNS) - 1 - len(cells))
            index = _string_index(cell)
            cells.append(_text(cell) if index is None else self._strings[index])
        return cells


class ParquetFile:
    """A Parquet file. Its first row has the number 1."""

    titles: Sequence[str] = ()
    other_text: Sequence[str] = ()
    is_editable = True

    def __init__(self, path: Path, settings: Settings) -> None:
        limits = settings.resources
        self._path = path.absolute()
        self._limits = limits.reader_bytes, limits.read_limit_minutes * 60

    def tables(self) -> Iterator[tuple[str, Iterator[NumberedRow]]]:
        """Yield the file's one table, which has no name."""
        yield "", enumerate(call_isolated(partial(_parquet_rows, self._path), *self._limits))

    def write(self, target: IO[bytes], removal: Removal, titles: Collection[str]) -> None:
        """Write the file without these rows."""
        rewrite = partial(_parquet_without, self._path, [number for _, number in removal])
        target.write(call_isolated(rewrite, *self._limits))


RawFile = RawTextFile | XlsxFile | ParquetFile


def _parquet_rows(path: Path) -> list[Sequence[str]]:
    frame = pl.read_parquet(path.read_bytes())
    if frame.height * frame.width > MAX_CELLS or frame.estimated_size() > MAX_UNPACKED_BYTES:
        raise OSError("too large")
    rows = (["" if cell is None else str(cell) for cell in row] for row in frame.iter_rows())
    return [frame.columns, *rows]


def _parquet_without(path: Path, rows: Sequence[int]) -> bytes:
    frame, written = pl.read_parquet(path.read_bytes()), io.BytesIO()
    frame.filter(~pl.int_range(1, pl.len() + 1).is_in(rows)).write_parquet(written)
    return written.getvalue()


def _decoded(data: bytes, encodings: Sequence[str]) -> str:
    """Return the bytes as text in the first of the encodings that they are valid in."""
    for encoding in encodings:
        with suppress(UnicodeError):
            return data.decode(encoding)
    return data.decode(errors="replace")


def _json_object(line: str) -> dict[str, object]:
    with suppress(ValueError):
        return json.loads(line, parse_int=str, parse_float=str) if line.startswith("{") else {}
    return {}


def _elements(xml: str, tag: str) -> Iterator[tuple[str, bool]]:
    """Cut the XML into pieces that add up to it, each with whether it is such an element."""
    start, done = None, 0
    for found in re.finditer(rf"<(/?)(?:\w+:)?{tag}(?=[\s/>])[^<>]*>", xml):
        if not found[1]:
            start = found.start()
        if start is not None and (found[1] or found[0].endswith("/>")):
            yield xml[done:start], False
            yield xml[start : found.end()], True
            start, done = None, found.end()
    yield xml[done:], False


def _numbered_rows(sheet: str) -> Iterator[tuple[int, str]]:
    """Number the rows as the sheet does. What lies between them has the number 0."""
    number = 0
    for piece, is_row in _elements(sheet, "row"):
        if is_row:
            stated = re.match(r'[^>]* r="(\d+)"', piece)
            number = max(number + 1, int(stated[1]) if stated else 0)
        yield number if is_row else 0, piece


def _string_index(cell: str) -> int | None:
    return int(_text(cell)) if re.match(r'<(\w+:)?c\s[^>]*\bt="s"[^>]*(?<!/)>', cell) else None


def _text(xml: str) -> str:
    return unescape("".join(re.findall(r"<(?:\w+:)?[tv](?:\s[^<>]*)?>([^<]*)", xml)))
