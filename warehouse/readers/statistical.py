"""The files of SAS, SPSS and Stata, through pyreadstat."""

import io
import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from riskward.errors import InputError
from riskward.warehouse.readers.table import ReadOptions, TextTable, choose_table
from riskward.warehouse.readers.text import not_text, require_encoding
from riskward.warehouse.readers.typed import read_frame

SECOND, DAY = 10**6, 86_400 * 10**6
"""In microseconds."""
SAS_EPOCH, SPSS_EPOCH = datetime(1960, 1, 1), datetime(1582, 10, 14)
# It gives each byte a character, so text that is read in it can still be decoded as another.
ANY_BYTES = "iso-8859-1"


class TimeFormat(NamedTuple):
    """Display formats that mark a number as a count of `unit` microseconds since `epoch`."""

    pattern: str
    epoch: datetime
    unit: int
    dtype: pl.DataType


# pyreadstat knows only some of each family, and leaves the others as bare numbers.
SAS_TIMES = (
    TimeFormat(r"(E|B|IS)8601DZ", SAS_EPOCH, SECOND, pl.Datetime("us", "UTC")),
    TimeFormat(
        r"DATETIME|DATEAMPM|MDYAMPM|NLDATM|DT[DMWY]|(E|B|IS)8601(D[TNX]|LX)|[A-Z]{3}DFDT",
        *(SAS_EPOCH, SECOND, pl.Datetime("us")),
    ),
    TimeFormat(
        r"(NL|H|HEB)?DATE|DDMMYY|MMDDYY|MMYY|MONYY|YY(MM|MON|Q|WEEK)|(WEEK|WORD)DAT|WEEK[UVW]"
        r"|YEAR|JULIAN|MINGUO|NENGO|(E|B|IS)8601DA|[A-Z]{3}DF(D[DE]|MY|W[DK]X)",
        *(SAS_EPOCH, DAY, pl.Date()),
    ),
    TimeFormat(r"(NL)?TIM|HHMM|TOD|(E|B|IS)8601TM", SAS_EPOCH, SECOND, pl.Time()),
)
SPSS_TIMES = (
    TimeFormat(r"DATETIME|YMDHMS", SPSS_EPOCH, SECOND, pl.Datetime("us")),
    TimeFormat(r"[AEJS]?DATE|QYR|MOYR|WKYR", SPSS_EPOCH, SECOND, pl.Date()),
    TimeFormat(r"TIME", SPSS_EPOCH, SECOND, pl.Time()),
)
STATA_TIMES = (
    TimeFormat(r"%-?TCHH", SAS_EPOCH, SECOND // 1000, pl.Time()),
    TimeFormat(r"%-?TC", SAS_EPOCH, SECOND // 1000, pl.Datetime("us")),
    TimeFormat(r"%-?T?D", SAS_EPOCH, DAY, pl.Date()),
)

# A transport file is made of 80-byte records: three for the library, then each data set's.
RECORD = 80
XPT_DATA_SET = re.compile(rb"HEADER RECORD\*{7}MEMB(ER|V8)")
XPT_ROWS = re.compile(rb"HEADER RECORD\*{7}OBS(?:V8 +HEADER RECORD!{7} *(\d+) )?")


def read_spss(path: Path, options: ReadOptions) -> TextTable:
    """Read a .sav or .zsav file."""
    return _as_table(*_parse("sav", path), SPSS_TIMES, options)


def read_sas7bdat(path: Path, options: ReadOptions) -> TextTable:
    """Read a SAS data set."""
    return _as_table(*_parse("sas7bdat", path), SAS_TIMES, options)


def read_stata(path: Path, options: ReadOptions) -> TextTable:
    """Read a .dta file. Before release 118 its text is in an encoding that it does not state."""
    with path.open("rb") as file:
        is_unicode = re.match(rb"<stata_dta><header><release>(?!117)", file.read(RECORD))
    if is_unicode:
        return _as_table(*_parse("dta", path), STATA_TIMES, options)
    return _decoded(_as_table(*_parse("dta", path, ANY_BYTES), STATA_TIMES, options), options)


def read_xpt(path: Path, options: ReadOptions) -> TextTable:
    """Read the only data set of a SAS transport file, or the one that was named."""
    data = path.read_bytes()
    starts = [each for each in XPT_DATA_SET.finditer(data) if each.start() % RECORD == 0]
    if not starts or len(data) % RECORD:
        raise _cut_short()
    data_sets = {}
    for start, end in zip(starts, [*(each.start() for each in starts[1:]), None], strict=True):
        name_at = start.start() + 2 * RECORD + 8
        name = data[name_at : name_at + (32 if start[1] == b"V8" else 8)]
        data_sets[name.decode(errors="replace").strip(" \0")] = slice(start.start(), end)
    if len(data_sets) < len(starts):
        raise InputError("it holds two data sets of one name. Export each to a file of its own.")
    chosen = choose_table(list(data_sets), options.sheet)
    data = data[: 3 * RECORD] + data[data_sets[chosen]]
    frame, about = _parse("xport", io.BytesIO(data), ANY_BYTES)
    _check_whole(data, len(frame), sum(about.variable_storage_width.values()))
    table = _decoded(_as_table(frame, about, SAS_TIMES, options), options)
    return replace(table, sheet=chosen if len(starts) > 1 else None)


def _check_whole(data: bytes, rows: int, row_bytes: int) -> None:
    """Refuse a file with more than blanks after its last row, or fewer rows than it states."""
    header = XPT_ROWS.search(data)
    if not header or int(header[1] or 0) > rows:
        raise _cut_short()
    if data[header.start() + RECORD + rows * row_bytes :].strip(b" \0"):
        raise _cut_short()


def _cut_short() -> InputError:
    return InputError("it is a SAS transport file that is cut short. Copy or export it again.")


def _parse(
    kind: str, source: Path | io.BytesIO, encoding: str | None = None
) -> tuple[pl.DataFrame, Any]:
    """Return the values and the metadata. A value that the file declares missing is null."""
    import pyreadstat

    read = getattr(pyreadstat, f"read_{kind}")
    options = {"disable_datetime_conversion": True, "output_format": "polars"}
    frame, about = read(source, encoding=encoding, **options)
    return frame, about


def _as_table(
    frame: pl.DataFrame, about: Any, times: tuple[TimeFormat, ...], options: ReadOptions
) -> TextTable:
    """Give each column as its program would show it."""

    def shown(values: pl.Series) -> pl.Series:
        display = (about.original_variable_types.get(values.name) or "").upper()
        for time in times:
            if re.match(time.pattern, display) and values.dtype.is_numeric():
                return _as_time(values, time)
        if about.readstat_variable_types[values.name] == "float":
            # Widened, 5.1 would be written as 5.099999904632568.
            values = values.cast(pl.Float32)
        return _labelled(values, about.variable_value_labels.get(values.name, {}))

    table = read_frame(pl.DataFrame([shown(values) for values in frame]), options)
    return replace(table, labels=[label or "" for label in about.column_labels])


def _as_time(counts: pl.Series, time: TimeFormat) -> pl.Series:
    since_epoch = (counts.cast(pl.Float64).fill_nan(None) * time.unit).round().cast(pl.Int64)
    epoch = int((time.epoch - datetime(1970, 1, 1)).total_seconds()) * SECOND
    return (since_epoch + epoch).cast(pl.Datetime("us")).cast(time.dtype)


def _labelled(values: pl.Series, labels: dict[Any, str]) -> pl.Series:
    """Replace codes by their labels. A measurement with a few labels, as for its ends, stays."""
    distinct = values.drop_nulls().unique().to_list() if labels else []
    if 2 * sum(value in labels for value in distinct) <= len(distinct):
        return values
    texts = [labels.get(value) or str(value).removesuffix(".0") for value in distinct]
    return values.replace_strict(distinct, texts, default=None, return_dtype=pl.String)


def _decoded(table: TextTable, options: ReadOptions) -> TextTable:
    """Decode a table that was read as `ANY_BYTES`, as a text file would be."""
    rows = table.rows.collect()
    texts = list(table.headers)
    for cells in rows.drop("file_row"):
        texts += cells.filter(cells.str.contains(r"[^\x00-\x7f]")).unique().sort().to_list()
    encoding = require_encoding("\n".join(texts).encode(ANY_BYTES), options.encodings)
    try:
        decoded = {text: text.encode(ANY_BYTES).decode(encoding) for text in texts}
    except UnicodeError:
        raise not_text(options.encodings) from None
    changed = {old: new for old, new in decoded.items() if old != new}
    cells_read = rows.lazy().with_columns(pl.col(pl.String).replace(changed))
    # A label that was cut short in the middle of a character must not have the file refused.
    labels = [label.encode(ANY_BYTES).decode(encoding, "ignore") for label in table.labels]
    return TextTable([decoded[name] for name in table.headers], cells_read, encoding, labels=labels)
