"""Pulling from PostgreSQL and pushing to it, beside pandas: python benchmarks/databases.py [ROWS].

It starts a server of its own on loopback. Each figure is of one call in a new process, after its
own imports. CPU seconds count that process and its children, but not the server.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl
import sqlalchemy
import workloads
from servers import PASSWORD, PostgreSQL
from timing import heading, riskward, row

TYPES = {pl.Date: sqlalchemy.Date, pl.Float64: sqlalchemy.Double, pl.String: sqlalchemy.Text}
CHUNK = 100_000


def fill(engine, shape):
    schema = workloads.records(shape, 1).schema
    columns = [
        sqlalchemy.Column(name, TYPES.get(dtype, sqlalchemy.Integer), index=name == "id")
        for name, dtype in schema.items()
    ]
    with engine.begin() as connection:
        sqlalchemy.Table("checkups", sqlalchemy.MetaData(), *columns).create(connection)
        with connection.connection.cursor().copy("copy checkups from stdin (format csv)") as copy:
            for start in range(0, shape.rows, CHUNK):
                part = workloads.records(shape, min(CHUNK, shape.rows - start), start)
                copy.write(part.write_csv(include_header=False))
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql("vacuum analyze checkups")


def prepare(task, url, root):
    """Return the call to time."""
    if task in ("read_sql", "to_sql"):
        import pandas as pd

        engine = sqlalchemy.create_engine(sqlalchemy.make_url(url).set(password=PASSWORD))
        if task == "read_sql":
            return lambda: pd.read_sql("select * from checkups", engine)
        tiers = pd.read_sql("select * from tiers", engine)
        return lambda: tiers.to_sql("tiers_of_pandas", engine, index=False)
    from riskward import Site
    from riskward.jobs import session  # noqa: F401

    return getattr(Site(root), task)


def measure(task, url, root):
    work = prepare(task, url, root)
    from riskward.warehouse.readers import isolation

    def usage():
        both = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
        return sum(each.ru_utime + each.ru_stime for each in both), max(e.ru_maxrss for e in both)

    (before, _), start = usage(), time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    # A child's time counts only once it has ended.
    isolation._stop_idle()
    cpu, peak = usage()
    print(
        json.dumps([seconds, cpu - before, peak / (1 << (20 if sys.platform == "darwin" else 10))])
    )


def main(rows):
    from riskward import Site

    os.environ |= dict.fromkeys(["RISKWARD_SOURCE_PASSWORD", "RISKWARD_TARGET_PASSWORD"], PASSWORD)
    shape = workloads.Shape(rows)
    with PostgreSQL() as server, tempfile.TemporaryDirectory() as folder:
        database, root = server.new_database(), Path(folder, "site")
        url = server.url(database)
        fill(server.engine(database), shape)

        def timed(name, task, peer=None):
            # A child's peak memory starts from its parent's, so a shell stands between.
            command = ["sh", "-c", '"$@"; exit $?', "sh", sys.executable, __file__, task, url, root]
            seconds, cpu, megabytes = json.loads(subprocess.check_output(command))
            ratios = [f"{peer[0] / seconds:.1f}", f"{peer[1] / cpu:.1f}"] if peer else ["", ""]
            row(name, f"{seconds:.1f} s", f"{cpu:.1f} s", f"{megabytes:,.0f} MB", *ratios)
            return seconds, cpu

        def add(*lines):
            with (root / "riskward.toml").open("a") as settings:
                print("", *lines, f'url = "{url}"', sep="\n", file=settings)

        workloads.records(shape, 2000, rows).write_csv(first := Path(folder, "first.csv"))
        riskward("init", root, "--from", first, "--outcome", "y0", "--model", "logistic")
        add("[sources.lab]", 'table = "checkups"', 'cursor = "id"')
        heading(shape, "Call", "Time", "CPU", "Memory", "Times faster", "Times less CPU")
        timed("The first `Site.pull`", "pull", timed("`pandas.read_sql`", "read_sql"))
        timed("A pull with nothing new", "pull")
        riskward("run", "--site", root)
        add("[targets.clinic]", 'table = "tiers"')
        Site(root).push()
        peer = timed("`DataFrame.to_sql`", "to_sql")
        timed("A push with nothing new", "push")
        with server.engine(database).begin() as connection:
            connection.exec_driver_sql("drop table tiers")
        timed("The first `Site.push`", "push", peer)


if __name__ == "__main__":
    if len(sys.argv) == 4:
        measure(*sys.argv[1:])
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
