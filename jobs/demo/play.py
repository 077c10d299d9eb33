"""A simulated centre's last weeks, played night by night into a new site."""

import os
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from riskward.jobs.commands.init import init_site
from riskward.jobs.demo.simulation import simulate
from riskward.jobs.night import run_night
from riskward.paths import SiteFolder
from riskward.types.load import ColumnOptions

HISTORY = timedelta(days=730)
NIGHTS, BETWEEN_NIGHTS = 7, timedelta(days=21)
NEW_ANALYSER_AGO = timedelta(days=20)
RESULT_COLUMNS = ("h_pylori", "result_date")


def play_demo(folder: SiteFolder, today: date) -> Iterator[date]:
    """Create the demo's site and run its nights, yielding the date of each when it is done."""
    nights = [today - BETWEEN_NIGHTS * back for back in reversed(range(NIGHTS))]
    centre = simulate(nights[0] - HISTORY, today, today - NEW_ANALYSER_AGO)
    with TemporaryDirectory() as scratch:
        history = _export(centre, date.min, nights[0], Path(scratch))
        monitoring = {"subgroups": ["sex", "age"]}
        options = ColumnOptions(["h_pylori"], branch="branch")
        init_site(folder, history, options, nights[0], monitoring=monitoring)
    run_night(folder, nights[0])
    yield nights[0]
    for before, night in pairwise(nights):
        _export(centre, before, night, folder.inbox)
        run_night(folder, night)
        yield night


def _export(centre: pl.DataFrame, after: date, until: date, folder: Path) -> list[Path]:
    """Write the files that the centre and its laboratory would have sent between two nights."""
    files = {
        "checkups": centre.filter(pl.col("checkup_date").is_between(after, until, "right")).drop(
            RESULT_COLUMNS
        ),
        "results": centre.filter(pl.col("result_date").is_between(after, until, "right")).select(
            "checkup_id", *RESULT_COLUMNS
        ),
    }
    paths = [folder / f"simulated-{name}-{until}.csv" for name in files]
    for path, rows in zip(paths, files.values(), strict=True):
        rows.write_csv(path)
        # The night would wait a moment for a file that was only just written.
        os.utime(path, (0, 0))
    return paths
