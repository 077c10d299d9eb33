import shlex
import subprocess
import sys

import pytest


def test_the_demo_says_what_it_is_and_its_queries_work(demo_built, command):
    site, printed = demo_built
    assert "simulated" in printed
    assert str(site.root / "reports" / "latest.html") in printed
    queries = [line for line in printed.splitlines() if line.startswith("  riskward sql")]
    assert len(queries) == 3
    for line in queries:
        assert len(command(*shlex.split(line)[1:]).splitlines()) > 3


def test_the_demos_risks_are_probabilities(demo_built):
    [(promised, found)] = demo_built[0].rows("select avg(risk), avg(label) from judged_scores")
    assert promised == pytest.approx(found, abs=0.025)


def test_everything_published_has_a_comment(demo_built):
    bare = demo_built[0].rows("""
        select table_name, column_name from duckdb_columns()
        where schema_name = 'main' and not internal and comment is null
        union all select table_name, '' from duckdb_tables()
        where schema_name = 'main' and comment is null
        union all select view_name, '' from duckdb_views()
        where schema_name = 'main' and not internal and comment is null
    """)
    assert bare == []


@pytest.mark.parametrize("arguments", [["--help"], ["status"], ["sql", "select 1"]])
def test_quick_commands_load_no_heavy_library(demo_built, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "riskward", "--site", demo_built[0].root]
    done = subprocess.run([*command, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr[-2000:]
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "polars", "scipy", "sklearn", "lightgbm"}
