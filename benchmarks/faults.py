"""Kills and full disks for `endurance.py`, each judged against a site that was left in peace."""

import multiprocessing
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from datetime import date
from itertools import count
from typing import NamedTuple

import duckdb

from riskward import Site
from riskward.errors import DiskFullError
from riskward.jobs.demo.simulation import simulate

FIRST, SECOND = date(2026, 3, 1), date(2026, 5, 1)
CLOCKS = ("started_at", "finished_at", "logged_at", "seconds", "must_rewrite", "first_snapshot")
TABLES = "select schema_name || '.' || table_name from duckdb_tables() order by all"
CHANGES_A_NAME = ("os.rename", "os.remove", "os.symlink")
FORK = multiprocessing.get_context("forkserver")
FORK.set_forkserver_preload(["riskward.site", "riskward.jobs.night", "riskward.jobs.steps.fitting"])


class Finding(NamedTuple):
    """What became of a command that was cut short."""

    published: str
    """What analysts saw straight afterwards: "before", "done" or "half a night"."""
    fate: str | None
    """Once repeated, whether the site is as if its first try had been "undone" or "kept"."""
    differences: list[str]
    """If it is neither, the tables and files that differ."""


class Trial:
    """A site after one night, and files for a second that scores, retrains and sets aside."""

    def __init__(self, folder, model=None):
        self.start, self.root, self.file = folder / "start", folder / "site", folder / "more.csv"
        rows = simulate(date(2026, 1, 1), SECOND, SECOND)
        old, new, newer = rows[:600], rows[600:1800], rows[1800:1900]
        site = Site(self.start)
        site.init(old, outcome="h_pylori", model=model)
        site.run(FIRST)
        newer.write_csv(self.file)
        new.drop("h_pylori", "result_date").write_csv(site.folder.inbox / "checkups.csv")
        new.select("checkup_id", "h_pylori").write_csv(site.folder.inbox / "results.csv")
        (site.folder.inbox / "broken.csv").write_text("this,is\nno,export\n")
        for age, path in enumerate(sorted(site.folder.inbox.iterdir())):
            os.utime(path, (age, age))
        self.before, self.done, self.finished, self.seconds = published(self.fresh()), {}, {}, {}
        for command in ("run", "ingest"):
            self.seconds[command] = self.interrupt(command)[1]
            self.done[command] = published(self.root)
            # Stopped after its work counted, a command is done, and its repeat is on record.
            self.finished[command] = {"undone": whole(self.root), "kept": self.again(command)}

    def fresh(self):
        shutil.rmtree(self.root, ignore_errors=True)
        return shutil.copytree(self.start, self.root, symlinks=True)

    def again(self, command):
        perform(command, self.root, self.file)
        return whole(self.root)

    def interrupt(self, command, seconds=None, step=None):
        """Start a command and kill it. Return whether it was still running, and for how long."""
        child = FORK.Process(target=perform, args=(command, self.fresh(), self.file, step))
        child.start()
        start = time.monotonic()
        child.join(seconds)
        child.kill()
        child.join()
        assert child.exitcode in (0, -signal.SIGKILL), child.exitcode
        return child.exitcode != 0, time.monotonic() - start

    def starve(self, command, room):
        """Run a command with this many bytes free on the site's disk. Tell whether it ran out."""
        ballast = self.fresh().with_name("ballast")
        with ballast.open("wb") as file:
            os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(self.root).free - room)
        try:
            perform(command, self.root, self.file)
        except DiskFullError:
            assert command == "ingest" or "failed" in Site(self.root).status().problems
            return True
        finally:
            ballast.unlink()
        return False

    def examine(self, command):
        """Repeat a command that was cut short, and compare the site with one left in peace."""
        seen, states = published(self.root), {"before": self.before, "done": self.done[command]}
        state = next((name for name in states if states[name] == seen), "half a night")
        after = self.again(command)
        for fate, expected in self.finished[command].items():
            if after == expected:
                return Finding(state, fate, [])
        expected = self.finished[command]["undone"]
        return Finding(
            state, None, [n for n in after | expected if after.get(n) != expected.get(n)]
        )

    def judge(self, command):
        finding = self.examine(command)
        assert finding.published != "half a night" and finding.fate, finding
        return f"{command} {finding.fate}"


def perform(command, root, file, fatal_step=None):
    """Run a command, and die before one change of a file's name: the nth, or one on this path."""
    steps = count()

    def die_at_step(event, arguments):
        if event not in CHANGES_A_NAME:
            return
        is_fatal_path = isinstance(fatal_step, str) and fatal_step in str(arguments[0])
        if is_fatal_path or next(steps) == fatal_step:
            os.kill(os.getpid(), signal.SIGKILL)

    if fatal_step is not None:
        sys.addaudithook(die_at_step)
    Site(root).run(SECOND) if command == "run" else Site(root).ingest(file)


def published(root):
    """Every table, but for clocks. A failed run stays on record, and so shifts later numbers."""
    tables = {}
    with duckdb.connect(root / "warehouse.duckdb", read_only=True) as connection:
        whole_runs = "select run_id from runs where status <> 'failed' order by run_id"
        place = {row[0]: n for n, row in enumerate(connection.execute(whole_runs).fetchall())}
        for (table,) in connection.execute(TABLES).fetchall():
            rows = connection.execute(f"from {table}").fetchall()
            names = [column[0] for column in connection.description]
            rows = (dict(zip(names, row, strict=True)) for row in rows)
            tables[table] = Counter(
                repr([_steady(name, cell, place) for name, cell in row.items()])
                for row in rows
                if row.get("status") != "failed"
            )
    return tables


def _steady(name, cell, place):
    """Sums in SQL may differ in their last digit from run to run."""
    if name == "run_id":
        return place.get(cell)
    return None if name in CLOCKS else float(f"{cell:.9g}") if isinstance(cell, float) else cell


def whole(root):
    folder = Site(root).folder
    places = (folder.inbox, folder.archive, folder.set_aside, folder.cells, folder.worklists)
    files = {str(p.relative_to(root)): p.read_bytes() for place in places for p in place.iterdir()}
    litter = [p.name for pattern in ("*draft*", "undo*", "*.wal") for p in root.rglob(pattern)]
    return (
        published(root) | files | {"litter": litter, "problems": list(Site(root).status().problems)}
    )


def kills(folder, options):
    trial, fates, draw = Trial(folder), Counter(), random.Random(0)
    while fates.total() < options.times:
        command = ("run", "ingest")[fates.total() % 2]
        was_killed, seconds = trial.interrupt(
            command, draw.uniform(0, 1.1) * trial.seconds[command]
        )
        if was_killed:
            fates[trial.judge(command)] += 1
        else:
            trial.seconds[command] = seconds
    print(f"{fates.total()} kills, each made good: {dict(sorted(fates.items()))}")


def steps(folder, options):
    trial, fates = Trial(folder), Counter()
    for command in ("run", "ingest"):
        for step in count():
            if not trial.interrupt(command, step=step)[0]:
                break
            fates[trial.judge(command)] += 1
    print(f"{fates.total()} kills, each made good: {dict(sorted(fates.items()))}")


def disk(folder, options):
    """The room that is left falls at random between none and enough."""
    mounted, fates, draw = folder / "disk", Counter(), random.Random(0)
    trial = Trial(folder)
    mounted.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=128m", "tmpfs", mounted], check=True)
    try:
        trial.root = mounted / "site"
        enough = 4 * (trial.start / "warehouse.duckdb").stat().st_size
        while fates.total() < options.times:
            command = ("run", "ingest")[fates.total() % 2]
            if trial.starve(command, draw.randrange(enough) if fates else 0):
                fates[trial.judge(command)] += 1
    finally:
        subprocess.run(["umount", "--lazy", mounted], check=True)
    print(f"{fates.total()} full disks, each made good: {dict(sorted(fates.items()))}")
