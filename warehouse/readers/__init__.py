"""Files in, text cells out. Nothing here decides what a cell means."""

from collections.abc import Collection
from pathlib import Path

from riskward.config.input import InputSettings
from riskward.errors import InputError
from riskward.warehouse.readers.delimited import read_delimited
from riskward.warehouse.readers.table import Table
from riskward.warehouse.readers.text import as_utf8, gunzip
from riskward.warehouse.readers.typed import (
    read_database,
    read_json_lines,
    read_parquet,
    read_xpt,
)

MARKUP = (b"<html", b"<!doctype", b"<?xml", b"<table", b"<meta")


def read_file(path: Path, settings: InputSettings, known: Collection[str], scratch: Path) -> Table:
    """By its first bytes, not its name: lab systems call a text file .xls as often as not."""
    with path.open("rb") as file:
        start = file.read(20)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from riskward.warehouse.readers.workbook import read_workbook

        return read_workbook(path, settings.sheet, known)
    if start.startswith(b"PAR1"):
        return read_parquet(path)
    if start.startswith(b"HEADER RECORD*"):
        return read_xpt(path)
    if start[8:12] == b"DUCK":
        return read_database(path, settings.sheet)
    if start.lstrip(b"\xef\xbb\xbf \r\n").lower().startswith(MARKUP):
        raise InputError("it is a web page or XML. Open it in a spreadsheet, and save it as .xlsx.")
    plain = gunzip(path, scratch) if start.startswith(b"\x1f\x8b") else path
    text = as_utf8(plain, settings.encodings, scratch)
    if {".jsonl", ".ndjson", ".json"}.intersection(map(str.lower, path.suffixes)):
        return read_json_lines(text)
    return read_delimited(text, known)
