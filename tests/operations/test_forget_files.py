"""`forget` takes a person out of broken rows, files and files' names, and costs nobody else."""

import gzip
import io
import json
import os
import re
import shutil
import zipfile

import polars as pl
import pytest
import xlsxwriter

from riskward import Site

from .decoding import places

HEADER = "id,person,name,phone,national_id,hgb,infected"
THEIRS = ("P60003", "Quillfeather", "5550160003", "990101198006000301")


def line(number, name=None, phone=None, hgb=131.5):
    name = name or (
        "Ada Quillfeather" if number == 60003 else f"Kim Lee{'abcdefghij'[number % 10]}"
    )
    return (
        f"C{number},P{number},{name},{phone or 5550100000 + number},990101198{number:07}01,{hgb},0"
    )


def text(*lines, header=HEADER):
    return "".join(f"{each}\n" for each in (header, *lines))


def workbook(rows, sheet="Sheet1"):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        cells = book.add_worksheet(sheet)
        for number, row in enumerate(rows):
            cells.write_row(number, 0, row.split(","))
        # A reader would ask for every cell up to this one.
        cells.write("XFD1048576", "x")
    return data.getvalue()


def set_aside(site, contents):
    """Have a night set a file of each name aside, and then give it this content."""
    for name in contents:
        site.drop("who,what\n", name)
    site("run")
    paths = {path.name.partition("-")[2]: path for path in site.root.glob(".riskward/set-aside/*")}
    for name, content in contents.items():
        paths[name].write_bytes(content.encode() if isinstance(content, str) else content)
    return paths


@pytest.fixture(scope="module")
def founded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("named")
    rows = [line(number, hgb=100 + number % 70 + 0.5) for number in range(60000, 60060)]
    (folder / "first.csv").write_text(text(*rows, line(140).replace("C140,P140", "C00140,140")))
    site = Site(folder / "site")
    site.init(folder / "first.csv", outcome="infected", id="id", person="person")
    return site.folder.root


@pytest.fixture
def clinic(site, founded):
    shutil.copytree(founded, site.root, symlinks=True)
    return site


@pytest.mark.trial
def test_their_fragments_go_and_other_peoples_stay(clinic):
    theirs = line(60003).replace("C60003", "C70003")
    others = [line(number) for number in range(61000, 61060)]
    clinic.drop(
        text(
            *others,
            theirs.replace("Ada ", "Ada\n"),
            ",,," + theirs.removesuffix(",131.5,0").replace("C70003,", ""),
            ",,Ada Quillfeather,555-016-0003,,7.25,",
            line(60099, "Bob\nOtherton"),
        )
    )
    clinic("run")
    clinic.load(text(theirs.replace("P60003,Ada Quillfeather", "Ada Quillfeather,P60003")))
    clinic("loads", "void", 3, "--reason", "Ada Quillfeather has the columns swapped")
    clinic("forget", "P60003", "--yes")
    assert places(clinic, *THEIRS, "555-016-0003", "C70003") == {}
    assert places(clinic, "Otherton") == {"Otherton": {"cells", "archive"}}
    assert clinic.value("select count(*) from clean_records") == 120


@pytest.mark.trial
def test_a_set_aside_file_loses_their_rows_and_keeps_every_other_byte(clinic):
    # A relative whom the site has not met has their surname and their phone.
    others = [line(62001, "Bob Quillfeather", 5550160003), line(62002, "王伟"), line(62003)]
    rows = [others[0], line(60003), *others[1:]]
    foreign = "Nr;Pers;Wer;Tel;Ausweis;Hb;Befund"
    split = line(60003).replace("Ada ", "Ada\n")
    quoted = line(60003).replace("Ada Quillfeather", '"Ada\nQuillfeather, Dr"')
    kinds = {
        "gbk.csv": lambda rows: text(*rows).replace("\n", "\r\n").encode("gbk"),
        "utf16.txt": lambda rows: text(*rows).replace(",", "\t").encode("utf-16"),
        "foreign.csv": lambda rows: text(*rows, header=foreign).replace(",", ";").encode(),
        "split.csv": lambda rows: text(*rows).replace(line(60003), split).encode(),
        "quoted.csv": lambda rows: text(*rows).replace(line(60003), quoted).encode(),
        "no-ids.csv": lambda rows: text(*(r.split(",", 2)[2] for r in rows), header="a").encode(),
        "lines.jsonl": lambda rows: "".join(
            json.dumps(dict(zip(HEADER.split(","), row.split(","), strict=True))) + "\n"
            for row in rows
        ).encode(),
    }
    pl.read_csv(text(*rows).encode()).write_parquet(parquet := io.BytesIO())
    contents = {name: write(rows) for name, write in kinds.items()} | {
        "packed.gz": gzip.compress(text(*rows).encode()),
        "book.xlsx": workbook([HEADER, *rows], "Quillfeather, Ada"),
        "typed.parquet": parquet.getvalue(),
    }
    paths = set_aside(clinic, contents)

    [doubt] = re.findall("Not erased.*", clinic("forget", "P60003", "--yes"))
    assert "no-ids.csv may hold them on line 2," in doubt
    for name, write in kinds.items():
        assert paths[name].read_bytes() == write(others), name
    assert gzip.decompress(paths["packed.gz"].read_bytes()).decode() == text(*others)
    assert pl.read_parquet(paths["typed.parquet"]).write_csv() == text(*others)
    with zipfile.ZipFile(paths["book.xlsx"]) as archive:
        strings = archive.read("xl/sharedStrings.xml").decode()
    assert all(cell in strings for row in others for cell in row.split(","))
    assert places(clinic, "P60003", "Ada", THEIRS[-1]) == {}


def test_a_short_id_is_not_taken_for_a_lab_value(clinic):
    contents = {
        "140.csv": text(line(62001, hgb=140), line(62002)),
        "foreign.csv": "Nr,Hb\nA7,140\n",
        "theirs.csv": "person,hgb\n140,150\n141,140\n",
    }
    unrelated, foreign, theirs = map(set_aside(clinic, contents).get, contents)
    printed = clinic("forget", "140", "--yes")
    assert unrelated.read_text() == text(line(62001, hgb=140), line(62002))
    assert foreign.read_text() == "Nr,Hb\nA7,140\n"
    assert f"{foreign} may hold them on line 2" in printed
    assert theirs.read_text() == "person,hgb\n141,140\n"


@pytest.mark.trial
def test_a_file_that_cannot_be_searched_or_edited_stays_and_is_named(clinic):
    contents = {
        "old.xls": b"\xd0\xcf\x11\xe0" + bytes(600),
        "cut.xlsx": workbook([HEADER, line(60003)])[:900],
        "cut.parquet": b"PAR1" + bytes(range(256)) + b"\xff\xff\xff\x7fPAR1",
        "endless.gz": gzip.compress(b"1" * (8 << 20)),
        "messages.hl7": b"MSH|^~\\&|lab\nPID|1||P60003\nOBX|1|NM|hgb||131\nPID|1||P62001\n",
    }
    paths = set_aside(clinic, contents)
    printed = clinic("forget", "P60003", "--yes")
    for name, content in contents.items():
        assert paths[name].read_bytes() == content
        assert f"Not erased: {paths[name]}" in printed


def test_no_files_name_keeps_them(clinic):
    clinic.load(text(line(63000, "李明华")))
    clinic.drop(text(line(61001)), "results for quillfeather_ada.csv")
    clinic.drop(f"who,what\n{line(61002)}\n", "Ada Quillfeather.csv")
    clinic.drop("who,what\nreferral,sent\n", "scan P60003.csv")
    clinic.drop("who,what\nreferral,sent\n", os.fsdecode("李明华体检.csv".encode("gbk")))
    clinic.drop(text(line(61003)), "Bob Quillfeather.csv")
    clinic("run")
    assert "was named after them" in clinic("forget", "P60003", "P63000", "--yes")
    assert places(clinic, "P60003", "Ada", "_ada", "李明华") == {}
    assert places(clinic, "Bob Quillfeather")["Bob Quillfeather"] >= {"archive"}
    assert places(clinic, "P61002") == {"P61002": {"set-aside"}}


@pytest.mark.trial
@pytest.mark.parametrize("form", ["csv", "xlsx"])
def test_a_restore_brings_back_everybody_else_who_came_after_the_backup(clinic, tmp_path, form):
    clinic("backup", backup := tmp_path / "before.zip")
    rows = [line(number, hgb=100 + number % 70 + 0.5) for number in range(61000, 61100)]
    if form == "csv":
        clinic.drop(text(*rows).replace(",", ";").replace(".5", ",5"))
    else:
        pl.read_csv(text(*rows).encode()).write_excel(tmp_path / "new.xlsx")
        clinic.drop(tmp_path / "new.xlsx", "new.xlsx")
    clinic("run")
    clinic("forget", "P61007", "--yes")
    # A later file holds them again, and a newcomer.
    clinic.drop(text(line(61007), line(62000)), "P61007 again.csv")
    clinic("run")
    records = clinic.rows("select record_id, hgb from clean_records order by 1")
    assert len(records) == 61 + 99 + 1
    assert places(clinic, "P61007") == {}
    clinic("restore", backup, "--replace")
    clinic("run")
    assert clinic.rows("select record_id, hgb from clean_records order by 1") == records
    assert places(clinic, "P61007") == {}
