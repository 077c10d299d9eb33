"""Files in, text cells out. Nothing here decides what a cell means."""

import re
from pathlib import Path

from riskward.errors import InputError
from riskward.warehouse.readers.delimited import read_delimited
from riskward.warehouse.readers.json_lines import read_json_lines
from riskward.warehouse.readers.statistical import read_sas7bdat, read_spss, read_stata, read_xpt
from riskward.warehouse.readers.table import ReadOptions, TextTable
from riskward.warehouse.readers.text import as_utf8, first_bytes, gunzip
from riskward.warehouse.readers.typed import read_database, read_parquet


def _read_workbook(path: Path, options: ReadOptions) -> TextTable:
    """Read a workbook. Its libraries are slow to import, so they are imported only now."""
    from riskward.warehouse.readers.workbook import read_workbook

    return read_workbook(path, options)


START_BYTES = 4096
GZIP = b"\x1f\x8b"
# Each format by its first bytes. Anything else is taken for text.
BINARY_FORMATS = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": _read_workbook,
    rb"PAR1": read_parquet,
    rb"HEADER RECORD\*": read_xpt,
    rb"\x00{12}\xc2\xea\x81\x60": read_sas7bdat,
    rb"\$FL[23]": read_spss,
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": read_stata,
    rb".{8}DUCK": read_database,
}
EXPORT_A_TABLE = "Export a table with one row for each checkup or test, as CSV."
# What centres have that is no table, each with what to tell them.
OTHER_FORMATS = {
    rb"(MSH|FHS|BHS)\|\^": f"it holds HL7 messages, not a table. {EXPORT_A_TABLE}",
    rb'[{\[].*"resourceType"\s*:|<.*hl7\.org/fhir': (
        f"it is a FHIR bundle or resource, not a table. {EXPORT_A_TABLE}"
    ),
    rb"\[\s*\{|\{\s*\n": "it is one JSON document. Export JSON Lines, with one record a line.",
    rb"(?i)<(html|!doctype|\?xml|table|meta)": (
        "it is a web page or XML. Open it in a spreadsheet, and save it as .xlsx."
    ),
    rb"%PDF-": f"it is a PDF document, not a table. {EXPORT_A_TABLE}",
    rb"\*\*COMPRESSED\*\*": "it is a SAS CPORT file. Export it as sas7bdat or XPT.",
}
JSON_LINES = rb'\{\s*["}]'
# A byte order mark, white space, and the byte that frames an HL7 message.
PADDING = b"\xef\xbb\xbf \t\r\n\x0b"


def read_file(path: Path, options: ReadOptions) -> TextTable:
    """Read a file by its first bytes, not its name: lab systems often call a text file .xls."""
    start = first_bytes(path, START_BYTES)
    for signature, read in BINARY_FORMATS.items():
        if re.match(signature, start, re.DOTALL):
            return read(path, options)
    plain = gunzip(path, options.scratch) if start.startswith(GZIP) else path
    _refuse_other_formats(plain)
    text = as_utf8(plain, options)
    # UTF-16 shows what it holds only now.
    _refuse_other_formats(text.path)
    if re.match(JSON_LINES, first_bytes(text.path, START_BYTES).lstrip(PADDING)):
        return read_json_lines(text, options)
    return read_delimited(text, options)


def is_plain_text(data: bytes) -> bool:
    """Return whether these bytes are read as they stand, with nothing to unpack or parse."""
    signatures = (*BINARY_FORMATS, GZIP, rb'[^\w"]*\{')
    return not any(re.match(signature, data, re.DOTALL) for signature in signatures)


def _refuse_other_formats(path: Path) -> None:
    start = first_bytes(path, START_BYTES).lstrip(PADDING)
    for signature, reason in OTHER_FORMATS.items():
        if re.match(signature, start, re.DOTALL):
            raise InputError(reason)
