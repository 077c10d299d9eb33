"""Does a site outlast kills, a full disk, a crowd of readers and a year of nights?

    python benchmarks/endurance.py kills --times 200    # SIGKILL at random moments
    python benchmarks/endurance.py steps                # SIGKILL before each rename and deletion
    python benchmarks/endurance.py disk --times 40      # a full tmpfs; needs root
    python benchmarks/endurance.py readers --readers 20 --nights 10
    python benchmarks/endurance.py year --records 100000 --nights 365

Each stops with an error at the first broken promise. The records are simulated.
"""

import argparse
import multiprocessing
import os
import shutil
import statistics
import tempfile
import time
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

import duckdb
import faults
import numpy as np
import polars as pl

from riskward import Site

FIRST_NIGHT = date(2026, 1, 1)
FEATURES, RESULT_DAYS = 30, 3
HALF_A_NIGHT = """
    select
        (select max(run_id) from runs),
        (select count(*) from runs where status <> 'done'),
        (select sum(scores_written) from runs) - (select count(*) from scores),
        (select count(*) from unscored)
"""


def checkups(first_id, days, seed):
    random = np.random.default_rng(seed)
    values = random.normal(size=(len(days), FEATURES))
    risk = 1 / (1 + np.exp(1.5 - values[:, :6] @ np.linspace(0.8, 0.2, 6)))
    return pl.DataFrame((50 + 10 * values).round(1)).with_columns(
        id=pl.format("r{}", pl.int_range(first_id, first_id + len(days))),
        exam_date=pl.Series(np.datetime64(FIRST_NIGHT) + days),
        infected=pl.Series(random.random(len(days)) < risk).cast(pl.Int8),
    )


def nights(site, records, count, a_night=200):
    """Each night brings that day's checkups, and the results of those of three days before."""
    history = checkups(0, np.arange(records) // a_night - records // a_night, seed=0)
    site.init(history, outcome="infected", id="id", date="exam_date")
    waiting = []
    for day in range(count + 1):
        waiting.append(checkups(records + day * a_night, np.full(a_night, day), seed=day + 1))
        files = {"checkups.csv": waiting[-1].drop("infected")}
        if len(waiting) > RESULT_DAYS:
            files["results.csv"] = waiting.pop(0).select("id", "infected")
        for name, rows in files.items():
            rows.write_csv(site.folder.inbox / name)
            os.utime(site.folder.inbox / name, (0, 0))
        start = time.process_time()
        night = site.run(FIRST_NIGHT + timedelta(day))
        yield records + (day + 1) * a_night, time.process_time() - start, night


def year(folder, options):
    site, seconds, trained = Site(folder / "site"), [], 0
    print("nights  records  CPU s: median  mean  models  warehouse MB  site MB  site kB a record")
    for day, (records, spent, night) in enumerate(nights(site, options.records, options.nights)):
        seconds.append(spent)
        trained += night.models_trained
        if day % 30 == 0 or day == options.nights:
            files = [p for p in site.folder.root.rglob("*") if p.is_file() and not p.is_symlink()]
            size = sum(path.stat().st_size for path in files)
            print(
                f"{day:6} {records:8} {statistics.median(seconds):14.2f} "
                f"{statistics.mean(seconds):5.2f} {trained:7} "
                f"{site.folder.warehouse.stat().st_size / 1e6:13.0f} {size / 1e6:8.0f} "
                f"{size / records / 1e3:17.2f}",
                flush=True,
            )
            seconds = []


def read_on(path, stop, answers):
    """Connects anew for each query, as a dashboard does."""
    seen = Counter()
    try:
        while not stop.is_set() or not seen:
            with duckdb.connect(path, read_only=True, config={"threads": 1}) as connection:
                run_id, *faulty = connection.execute(HALF_A_NIGHT).fetchone()
            seen[f"half a night: {faulty}" if any(faulty) else run_id] += 1
    except duckdb.Error as error:
        seen[str(error)] += 1
    answers.put(seen)


def readers(folder, options):
    site, context = Site(folder / "site"), multiprocessing.get_context("spawn")
    playing = nights(site, 1000, options.nights)
    next(playing)
    stop, answers = context.Event(), context.Queue()
    arguments = (site.folder.warehouse, stop, answers)
    crowd = [context.Process(target=read_on, args=arguments) for _ in range(options.readers)]
    for reader in crowd:
        reader.start()
    try:
        list(playing)
    finally:
        stop.set()
    seen = sum((answers.get() for _ in crowd), Counter())
    errors = [each for each in seen if isinstance(each, str)]
    assert not errors, errors
    print(f"{seen.total():,} queries saw {len(seen)} whole nights, and no error")


def main():
    trials = [faults.kills, faults.steps, faults.disk, readers, year]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("trial", choices=[trial.__name__ for trial in trials])
    for name, default in {"times": 200, "readers": 20, "nights": 365, "records": 100_000}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--keep", type=Path, help="a new folder to work in, which is then left")
    options = parser.parse_args()
    folder = options.keep or Path(tempfile.mkdtemp(prefix="riskward-"))
    folder.mkdir(exist_ok=True)
    try:
        next(trial for trial in trials if trial.__name__ == options.trial)(folder, options)
    finally:
        if not options.keep:
            shutil.rmtree(folder)


if __name__ == "__main__":
    main()
