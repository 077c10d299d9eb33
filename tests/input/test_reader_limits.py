"""Whatever a file does to its reader, the file is set aside and the night goes on."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
import xlsxwriter

FUZZ = Path(__file__).parents[2] / "benchmarks" / "fuzz.py"


@pytest.mark.trial
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_a_workbook_that_asks_for_all_the_memory_holds_up_no_other_file(site, tmp_path, checkups):
    site.load("id,hgb,infected\n1,131,1\n")
    site.set("resources", "memory_gb = 1")
    with xlsxwriter.Workbook(tmp_path / "stray.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "hgb"])
        # Its 60 million cells take 2 GB, which the machine would give.
        sheet.write(999_999, 59, "x")
    checkups(3).select("id", "hgb").write_excel(tmp_path / "good.xlsx")
    site.drop(tmp_path / "stray.xlsx", "a.xlsx")
    site.drop(tmp_path / "good.xlsx", "b.xlsx")
    site("run")
    assert site.value("select count(*) from clean_records") == 4
    assert len(site.names(".riskward/set-aside")) == 1
    assert "more than 1 GB of memory" in site("ingest", tmp_path / "stray.xlsx", status=2)

    site.set("resources", "read_limit_minutes = 0.005")
    os.mkfifo(endless := tmp_path / "endless.csv")
    assert "not read within 0.005 minutes" in site("ingest", endless, status=2)
    assert all(name.endswith(".parquet") for name in site.names(".riskward/cells"))


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the time limit ends it")
def test_a_reader_ends_with_a_script_that_is_killed(tmp_path):
    (script := tmp_path / "unguarded.py").write_text(
        "import functools, os, time\n"
        "from riskward.warehouse.readers.isolation import call_isolated\n"
        "print(call_isolated(os.getpid, 10**9, 60), flush=True)\n"
        "call_isolated(functools.partial(time.sleep, 60), 10**9, 60)\n"
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as parent:
        status = Path(f"/proc/{int(parent.stdout.readline())}/status")
        time.sleep(0.2)
        assert "sleeping" in status.read_text() or "running" in status.read_text()
        parent.kill()
    for _ in range(200):
        try:
            if "zombie" in status.read_text():
                return
        except (FileNotFoundError, ProcessLookupError):
            return
        time.sleep(0.05)
    pytest.fail("the reader outlived its parent")


@pytest.mark.trial
def test_mutated_files_are_read_or_refused():
    command = [sys.executable, FUZZ, "--files", "180", "--through-nights", "12"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    total = done.stdout.splitlines()[-2].split()
    assert int(total[1]) > 0 < int(total[2])
    assert sum(map(int, total[1:])) == 180
