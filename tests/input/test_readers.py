"""What the readers make of a file, before any cell is given a meaning."""

import os
import re
import time
import zipfile
from datetime import UTC, date, datetime

import duckdb
import polars as pl
import pyreadstat
import pytest
import xlsxwriter

from riskward.config.settings import check_settings
from riskward.config.text import encodings_to_save, read_text
from riskward.config.vocabulary import UNSAVED_FORMULA
from riskward.errors import InputError
from riskward.warehouse.readers.landing import land

OUTCOMES = {"hp": {"positive": ["1"], "negative": ["0"]}}


@pytest.fixture
def read(tmp_path):
    """Land bytes, text or a file, and give the headers and each row's flaw and cells."""
    (cells := tmp_path / "cells [1]?").mkdir()

    def read(source, **tables):
        if isinstance(source, str | bytes):
            (tmp_path / "file").write_bytes(source.encode() if isinstance(source, str) else source)
            source = tmp_path / "file"
        settings = check_settings({"outcomes": OUTCOMES, **tables}, "The test")
        landed = land(source, cells, settings, {"id", "hp"})
        assert {path.suffix for path in cells.iterdir()} == {".parquet"}
        return landed.headers, landed.cells.drop("file_row").collect().rows()

    return read


def nearly_ascii(header, levels):
    rows = [(f"r{n}", f"{n % 9}.{n % 7}", levels[n % len(levels)]) for n in range(200)]
    text = "".join(f"{','.join(row)}\n" for row in [("id", header, "note"), *rows])
    return text, (["id", header, "note"], [(None, *row) for row in rows])


WORDS = {
    "gbk": [
        *[(header, ["a"]) for header in ("肌酐(μmol/L)", "PGⅠ", "血糖", "体温℃")],
        *[("x", levels) for levels in (["男", "女"], ["5.1↑", "7.2↑", "3"], ["±", "-"], ["未查"])],
    ],
    "cp1252": [
        *[(header, ["a"]) for header in ("Größe", "créatinine", "µmol/L", "kg/m²", "observação")],
        *[("x", levels) for levels in (["männlich"], ["Sí", "No"], ["±", "-"], ["O’Brien"])],
    ],
}


@pytest.mark.parametrize("legacy", WORDS)
def test_nearly_ascii_text_is_read_as_written(read, legacy):
    for header, levels in [*WORDS[legacy], ("x", ["a"])]:
        text, table = nearly_ascii(header, levels)
        for encoding in (legacy, "utf-8", "utf-16"):
            assert read(text.encode(encoding)) == table, (header, levels, encoding)
        assert read(text.encode(legacy), input={"encodings": [legacy]}) == table


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("gb18030", "女"), ("cp949", "여성"), ("cp932", "女性①"), ("big5", "女"), ("cp1251", "жен")],
)
def test_a_named_encoding_is_obeyed(read, encoding, word):
    text, table = nearly_ascii("x", [word])
    assert read(text.encode(encoding), input={"encodings": [encoding]}) == table
    assert read(text.encode("utf-8-sig"), input={"encodings": [encoding]}) == table


def test_a_site_keeps_to_the_legacy_encoding_that_it_began_with(read):
    saved = {"encodings": encodings_to_save(["utf_8", "gb18030"])}
    text, table = nearly_ascii("x", ["±"])
    assert read(text.encode("gbk"), input=saved) == read(text, input=saved) == table
    with pytest.raises(InputError, match="name its encoding"):
        read(text.encode("cp1252"), input=saved)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_settings_are_read_as_written(tmp_path, encoding):
    text = "# The settings of a site.\n" * 40 + '[columns]\n"PGⅠ" = { kind = "number" }\n'
    (tmp_path / "riskward.toml").write_text(text, encoding)
    assert read_text(tmp_path / "riskward.toml") == text


PEOPLE = "id,name,phone,address,age,hp\n" + "".join(
    f"r{n},Pat Doe,555010{n},{n} Elm Road,4{n},{n % 2}\n" for n in range(8)
)


@pytest.mark.parametrize(
    "broken",
    [
        "x1,Sam\nReed,5550199,9 Oak Lane,50,1",
        "x1,Sam Reed\n,5550199,9 Oak Lane,50,1",
        "x1,Sam Reed,5550199,Flat 2\n\nThe Mews\n9 Oak Lane,50,1",
        "x1,Sam\nReed,5550199,Flat 2\n9 Oak Lane,50,1",
        "x1,Sam\nReed,5550199,9 Oak Lane",
        "x1,Sam Reed,5550199,Flat 2\nThe Mews,9 Oak Lane,50,1",
        "x1,Reed,Sam,5550199,9 Oak Lane,50,1",
        "x1,Reed,Sam,5550199,9 Oak Lane,50,",
    ],
)
def test_each_part_of_a_broken_row_is_marked_and_keeps_all_its_text(read, broken):
    _, rows = read(PEOPLE.replace("r4,", f"{broken}\nr4,"))
    marked = [row for row in rows if row[0]]
    assert [row[1] for row in rows if not row[0]] == [f"r{n}" for n in range(8)]
    assert len(marked) == len(list(filter(None, broken.split("\n"))))
    for flaw, *cells in marked:
        assert flaw == "broken_row"
        assert ",".join(cell for cell in cells if cell is not None).split() == broken.split()


def test_short_rows_whose_cells_add_up_to_a_row_are_still_short(read):
    _, rows = read(PEOPLE + "x1,Sam Reed,5550199\nx2,Al Roe,NA,9 Oak Lane\nPrinted today\n")
    assert [row[0] for row in rows[8:]] == ["short_row", "short_row", "note_row"]


def test_a_file_with_many_broken_rows_is_refused_without_quoting_them(read):
    with pytest.raises(InputError, match="the first on line 2") as refusal:
        read(PEOPLE.replace("Pat Doe", "Pat\nDoe", 4))
    assert "Doe" not in refusal.value.reason


CODED = pl.DataFrame(
    {
        "id": ["007", "8", "9", "10", "11"],
        "day": [date(2026, 3, 4)] * 4 + [None],
        "hp": [1, 2, 2, 1, 2],
        "age": [30.5, 40.0, 50.0, 85.0, 61.0],
    }
)
LABELS = {"hp": {1: "阳性", 2: "no"}, "age": {85: "85 or older"}}


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_codes_become_their_labels_and_measurements_stay(read, tmp_path, write):
    write(CODED, tmp_path / "a", variable_value_labels=LABELS)
    headers, rows = read(tmp_path / "a")
    assert headers == CODED.columns
    assert rows[0] == (None, "007", "2026-03-04", "阳性", "30.5")
    assert rows[3:] == [
        (None, "10", "2026-03-04", "阳性", "85.0"),
        (None, "11", None, "no", "61.0"),
    ]


def test_values_that_spss_declares_missing_are_missing(read, tmp_path):
    pyreadstat.write_sav(CODED, tmp_path / "a", missing_ranges={"age": [85]}, compress=True)
    assert [row[-1] for row in read(tmp_path / "a")[1]] == ["30.5", "40.0", "50.0", None, "61.0"]


def transport(path, frame, version=5, **options):
    pyreadstat.write_xport(frame, path, file_format_version=version, **options)
    return path.read_bytes()


def test_sas_dates_in_any_format_are_the_true_day(read, tmp_path):
    days = (date(2026, 11, 4) - date(1960, 1, 1)).days
    counts = dict.fromkeys(["NLDATE20.", "WORDDATE18.", "MONYY7.", "EURDFDD10.", "YYMMDD10."], days)
    counts |= dict.fromkeys(["NLDATM30.", "DTDATE9.", "DATETIME20."], days * 86400 + 60)
    formats = {f"d{n}": name for n, name in enumerate([*counts, "BEST12."])}
    frame = pl.DataFrame([[*counts.values(), days]], list(formats), orient="row")
    [(_, *dates, number)] = read(transport(tmp_path / "a", frame, variable_format=formats))[1]
    assert {day[:10] for day in dates} == {"2026-11-04"}
    assert float(number) == days


@pytest.mark.parametrize("version", [5, 8])
def test_a_transport_file_is_read_whole_or_refused(read, tmp_path, version):
    frame = pl.DataFrame({"id": [f"r{n:02}" for n in range(60)], "sex": ["@@@@", "x"] * 30})
    data = transport(tmp_path / "a", frame, version, table_name="LABS")
    assert read(data.replace(b"@@@@", "男性".encode("gbk")))[1][0] == (None, "r00", "男性")
    for missing_bytes in (1, 100, 160):
        with pytest.raises(InputError, match="cut short"):
            read(data[:-missing_bytes])
    both = data + transport(tmp_path / "b", CODED, version, table_name="PATDOE")[240:]
    with pytest.raises(InputError, match="LABS, PATDOE") as refusal:
        read(both)
    assert "PATDOE" not in refusal.value.reason
    assert len(read(both, input={"sheet": "labs"})[1]) == 60
    assert read(both, input={"sheet": "patdoe"})[0] == CODED.columns


def test_a_time_with_a_zone_is_given_in_the_sites_zone(read, tmp_path, monkeypatch):
    frame = pl.DataFrame({"id": [1, 2], "at": [datetime(2026, 11, 3, 23, 30, tzinfo=UTC), None]})
    frame.write_parquet(parquet := tmp_path / "a.parquet")
    with duckdb.connect(database := tmp_path / "a.duckdb") as connection:
        connection.execute("create table t as from read_parquet(?)", [str(parquet)])
    for source in (frame, parquet, database):
        _, rows = read(source, schedule={"timezone": "Asia/Shanghai"})
        assert [row[2] and row[2][:16] for row in rows] == ["2026-11-04 07:30", None]
    with monkeypatch.context() as machine:
        machine.setenv("TZ", "America/New_York")
        time.tzset()
        _, rows = read(frame.head(1))
    time.tzset()
    assert rows[0][2].startswith("2026-11-03 18:30")


def test_a_formula_without_a_value_says_so(read, tmp_path):
    def workbook(*values):
        with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 1, ["id", "bmi"])
            for row, value in enumerate(values, 1):
                sheet.write(row, 1, row)
                sheet.write_formula(row, 2, "=IF(A1<1,2,3)", None, value)
        return tmp_path / "a.xlsx"

    def bmi(path):
        return [row[2] for row in read(path)[1]]

    assert bmi(workbook(0, 0)) == [UNSAVED_FORMULA] * 2
    assert bmi(workbook(21.5, 0, "")) == ["21.5", "0", UNSAVED_FORMULA]
    with zipfile.ZipFile(workbook(21.5, 7)) as old, zipfile.ZipFile(tmp_path / "b", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(b"<v>7</v>", b"", old.read(name)))
    assert bmi(tmp_path / "b") == ["21.5", UNSAVED_FORMULA]


def test_any_file_name_can_be_read(read, tmp_path):
    CODED.write_csv(tmp_path / "0")
    CODED.write_parquet(tmp_path / "1")
    CODED.write_excel(tmp_path / "2.xlsx")
    pyreadstat.write_sav(CODED, tmp_path / "3")
    with duckdb.connect(tmp_path / "4") as connection:
        connection.execute("create table t as from read_parquet(?)", [str(tmp_path / "1")])
    for path in sorted(tmp_path.glob("[0-9]*")):
        odd = path.with_name(os.fsdecode("体检?*[1]%20".encode("gbk")) + path.name)
        try:
            path.rename(odd)
        except OSError:
            pytest.skip("this file system takes only UTF-8 names")
        assert read(odd)[0] == CODED.columns
