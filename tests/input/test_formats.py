"""The same records, however they were saved."""

import gzip
import shutil
import zipfile
from datetime import date
from pathlib import Path

import duckdb
import polars as pl
import pyreadstat
import pytest
import xlsxwriter
import xlwt

from riskward import Site

FRAME = pl.DataFrame(
    {
        "id": ["007", "7", "x9"],
        "date": [date(2026, 3, 4), date(2026, 3, 25), date(2026, 4, 1)],
        "sex": ["女", "男", "女"],
        "hgb": [131.5, None, 0.0],
        "infected": [1, 0, None],
    }
)
# pyreadstat cannot write one. The `readstat` program made it from FRAME, with the dates as text.
SAS_DATA_SET = Path(__file__).parent / "files" / "checkups.sas7bdat"
TEXT = FRAME.write_csv()
RECORDS = "select id, date, sex, hgb, infected from clean_records order by id"
BODY = TEXT.split("\n", 1)[1]


def sheets(path, **rows_by_sheet):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in rows_by_sheet.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return path


TEXTS = {
    "bom and crlf": ("\ufeff" + TEXT.replace("\n", "\r\n")).encode(),
    "old mac": TEXT.replace("\n", "\r"),
    "utf-16 with tabs": TEXT.replace(",", "\t").encode("utf-16"),
    "gbk": ("体检中心导出记录\n" + TEXT).encode("gbk"),
    "pipes": TEXT.replace(",", "|"),
    "gzip": gzip.compress(TEXT.encode()),
    "titles": "Checkups, March\nExported:,2026-04-02\n\n" + TEXT,
    "excel hint": "sep=;\n" + TEXT.replace(",", ";"),
    "blank rows": TEXT.replace("\n7", "\n\n,,,,\n   \n7") + "\n\n",
    "trailing column": TEXT.replace("\n", ",\n"),
    "trailing separators on rows alone": TEXT.replace(BODY, BODY.replace("\n", ",\n")),
    "spaced and quoted": FRAME.write_csv(quote_style="non_numeric").replace(",", ", "),
    "dropped last separator": TEXT.replace(",\n", "\n"),
    "units, total and note": TEXT.replace(BODY, f",,,g/L,\n{BODY}Total,,,131.5,1\nPrinted today\n"),
    "footers": TEXT
    + "Average,,,65.75,\n制表人：某某 13800000000,,,,\nPrinted by,the lab,,,\nN=3,,,,\n",
    "two exports pasted together": TEXT + TEXT,
}


@pytest.mark.parametrize("name", TEXTS)
def test_text_files(site, name):
    site.load(TEXTS[name])
    assert site.rows(RECORDS) == FRAME.rows()
    assert site.value("select rows_in_file = rows_loaded + duplicates + rows_set_aside from loads")


def test_a_workbook_with_titles_and_other_sheets(site, tmp_path):
    rows = [["Checkups"], [], FRAME.columns, *FRAME.rows()]
    site.load(sheets(tmp_path / "a.xlsx", Notes=[["read me"], ["first"]], March=rows, Empty=[]))
    assert site.rows(RECORDS) == FRAME.rows()
    assert site.value("select sheet from loads") == "March"


def test_a_workbook_with_two_likely_sheets_needs_one_named(site, tmp_path):
    path = sheets(
        tmp_path / "a.xlsx",
        March=[FRAME.columns, *FRAME.rows()[:2]],
        April=[FRAME.columns[:4], FRAME.row(2)[:4]],
    )
    assert "March, April" in site.load(path, status=2)
    site.load(path, "--sheet", "march")
    site.load(path, "--sheet", "April")
    assert site.rows(RECORDS) == FRAME.rows()


def test_a_workbook_keeps_text_among_numbers_and_long_ids_typed_as_text(site, tmp_path):
    rows = [["id", "crp", "infected"], ["110101199003071234", "<0.5", 1], [2, 0.1 + 0.2, 0]]
    site.load(sheets(tmp_path / "a.xlsx", OutcomeSection=rows))
    assert site.rows("select id, crp from clean_records order by id") == [
        *(("110101199003071234", 0.5), ("2", 0.3))
    ]
    rows[1][0] = 110101199003071234
    assert "rounded" in site.load(sheets(tmp_path / "b.xlsx", OutcomeSection=rows), status=2)


def write_old_workbook(path):
    book = xlwt.Workbook()
    sheet, as_date = book.add_sheet("Sheet1"), xlwt.easyxf(num_format_str="D-MMM-YY")
    for row, cells in enumerate([FRAME.columns, *FRAME.rows()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, *[as_date] * isinstance(cell, date))
    book.save(path)


def write_database(path):
    FRAME.write_parquet(path.with_suffix(".parquet"))
    with duckdb.connect(path) as database:
        database.execute(
            "create table checkups as from read_parquet(?)", [f"{path.with_suffix('.parquet')}"]
        )


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.parquet", FRAME.write_parquet),
        ("a.jsonl", FRAME.write_ndjson),
        ("a.duckdb", write_database),
        ("a.xls", write_old_workbook),
        ("a.xpt", lambda path: pyreadstat.write_xport(FRAME, str(path))),
        ("a.sav", lambda path: pyreadstat.write_sav(FRAME, path)),
        ("a.dta", lambda path: pyreadstat.write_dta(FRAME, path)),
        ("a.sas7bdat", lambda path: shutil.copyfile(SAS_DATA_SET, path)),
        ("text in disguise.xls", FRAME.write_csv),
        ("a[1]*.csv", FRAME.write_csv),
    ],
)
def test_other_formats(site, tmp_path, name, write):
    write(tmp_path / name)
    site.load(tmp_path / name)
    assert site.rows(RECORDS) == FRAME.rows()


def test_a_table_of_a_database_is_named_if_there_are_several(site, tmp_path):
    write_database(path := tmp_path / "a.duckdb")
    with duckdb.connect(path) as database:
        database.execute("create table staff as select 1 as n")
    assert "--table" in site.load(path, status=2)
    site.load(path, "--table", "checkups")
    assert site.rows(RECORDS) == FRAME.rows()


def test_frames_through_python(tmp_path):
    site = Site(tmp_path / "a site [old]=1")
    site.init(FRAME[:2], outcome="infected")
    assert [load.rows_loaded for load in site.ingest(FRAME.lazy())] == [1]
    assert site.sql(RECORDS).rows() == FRAME.rows()


def test_a_pandas_frame(tmp_path):
    pandas = pytest.importorskip("pandas")
    site = Site(tmp_path / "site")
    site.init(pandas.DataFrame(FRAME.to_dict(as_series=False)), outcome="infected")
    assert site.sql(RECORDS).rows() == FRAME.rows()


BROKEN = {
    "empty": (b"", "is empty"),
    "binary": (bytes(range(256)) * 8, "not text"),
    "long rows": (TEXT + "x10,2026-04-01,男,1,31,0\n" * 4, "5 cells, the first on line 5"),
    "open quote": (TEXT.replace("男", '"男'), "line 3 has a quote"),
    "ditto marks": (TEXT.replace("男", '"').replace("04-01,女", '04-01,"'), "stray quotes"),
    "second header": (TEXT + "id,date,hgb,sex,infected\nx10,2026-04-01,131,男,0\n", "row 5"),
    "cut off": (TEXT + "x10,2026-04-01,男,13", "middle of line 5"),
    "cut gzip": (gzip.compress(TEXT.encode())[:-9], "gzip"),
    "cut workbook": (b"PK\x03\x04" + bytes(99), "workbook"),
    "cut parquet": (b"PAR1" + bytes(99), "damaged"),
    "web page": ("<html><table><tr><td>id", "web page"),
    "no header": (BODY, "no header row"),
    "other columns": ("who,what\nx,y\n", "none of its columns"),
    "hl7": ("\x0bMSH|^~\\&|LAB|A|||20260304||ORU^R01|1|P|2.5\rPID|1||007\r", "HL7 messages"),
    "fhir": ('{\n "resourceType": "Bundle",\n "entry": []\n}'.encode("utf-16"), "FHIR"),
    "fhir lines": (gzip.compress(b'{"id":"1","resourceType":"Observation"}\n'), "FHIR"),
    "json array": (FRAME.write_json(), "JSON Lines"),
    "no id": ("sex,hgb\n男,120\n", 'no column "id"'),
    "same header twice": ("id,hgb,hgb\n1,2,3\n", 'two columns are named "hgb"'),
    "too wide": ("id" + "".join(f",c{n}" for n in range(2000)) + "\n1\n", "the limit is 2,000"),
    "cell too long": (f"id,sex\n1,{'x' * 100_001}\n", "100,000 bytes"),
}


@pytest.mark.trial
def test_a_broken_file_is_refused_with_its_cause_and_changes_nothing(site, tmp_path):
    site.load(TEXT)
    before, texts = site.contents(), list((site.root / ".riskward" / "cells").iterdir())
    good = site.file("id,hgb\nnew,120\n")
    for content, cause in BROKEN.values():
        message = site("ingest", good, site.file(content, "bad.csv"), status=2)
        assert message.startswith("bad.csv: ")
        assert cause in message
    assert "No such file" in site("ingest", tmp_path / "absent.csv", status=2)
    assert site.contents() == before
    assert list((site.root / ".riskward" / "cells").iterdir()) == texts
    site.load(TEXT)
    assert site.rows(RECORDS) == FRAME.rows()


def test_a_workbook_that_unpacks_past_the_limit_is_refused(site, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "")
        archive.filelist[0].file_size = 3 << 30
    assert "unpacks to more than" in site.load(path, status=2)


def test_a_rare_encoding_can_be_named(site):
    text = "id,性別,infected\n1,男性,1\n2,女性,0\n3,男性,1\n4,女性,0\n".encode("big5")
    site.load(text, "--encoding", "big5")
    assert site.column("select 性別 from clean_records order by id") == ["男性", "女性"] * 2


def test_a_merged_cell_fills_its_rows(site, tmp_path):
    merged = {"patient_id": (1, 2, 1), "date": (1, 2, 2), "infected": (1, 2, 5), "P1": (3, 4, 1)}
    merged |= {"P2": (5, 6, 1), "2026-03-05": (5, 6, 2), "99": (5, 6, 3)}
    plain = {(1, 3): "Blood", (2, 3): "hgb", (2, 4): "wbc", (3, 3): 131, (4, 3): 120, (3, 5): 1}
    plain |= {(3, 2): "2025-03-04", (4, 2): "2026-03-04"}
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        new, old = book.add_worksheet(), (old_book := xlwt.Workbook()).add_sheet("Sheet1")
        for cell, (first, last, column) in merged.items():
            new.merge_range(first, column, last, column, cell)
            old.write_merge(first, last, column, column, cell)
        for place, cell in plain.items():
            new.write(*place, cell)
            old.write(*place, cell)
    old_book.save(tmp_path / "a.xls")
    site.load([tmp_path / "a.xlsx", tmp_path / "a.xls"])
    assert site.rows("select record_id, hgb from clean_records order by 1") == [
        *(("P1@2025-03-04", 131), ("P1@2026-03-04", 120), ("P2@2026-03-05", 99))
    ]
    assert site.rows("select rows_in_file, duplicates from loads order by 2") == [(3, 0), (3, 3)]


def test_json_keys_match_in_any_case_unless_one_line_has_both(site):
    lines = '{"id":1,"Hb":131,"glu":5.5,"GLU":0.1,"infected":1}\n{"ID":2,"HB":99,"glu":6.5}\n'
    site.load(site.file(lines, "a.jsonl"))
    assert site.rows('select id, hb, "glu (2)", glu from clean_records order by id') == [
        *(("1", 131, 5.5, 0.1), ("2", 99, 6.5, None))
    ]


def test_one_branchs_good_file_does_not_hide_anothers_broken_one(site):
    site.load("id,hgb,infected\n1,131,1\n")
    for branch, text in {"east": "no,export\n1,2\n", "west": "id,hgb\n2,120\n"}.items():
        (site.root / "inbox" / branch).mkdir()
        site.drop(text, f"{branch}/export.csv")
    site("run")
    assert site.column("select subject from alerts where kind = 'broken_file'") == ["file 2"]


def test_the_inbox_is_read_with_its_folders(site, tmp_path):
    site.load("id,hgb,infected\n1,131,1\n")
    for id_, folder in enumerate(["north", "south/2026", ".hidden", "copy.part"], 2):
        (site.root / "inbox" / folder).mkdir(parents=True)
        site.drop(f"id,hgb\n{id_},120\n", f"{folder}/export.csv")
    (site.root / "inbox" / "elsewhere").symlink_to(tmp_path)
    assert "A folder in the inbox is a link" in site("run")
    assert site.column("select id from clean_records order by id") == ["1", "2", "3"]
    assert site.names(".riskward/archive") == ["2-export.csv", "3-export.csv"]
