"""Time monitoring and rendering beside Evidently, on the same records, in CPU seconds.

    python -m venv evidently && evidently/bin/pip install evidently 'pandas<3'
    python benchmarks/reporting.py --evidently evidently/bin/python

A simulated centre has two years of checkups with 30 features. A model is trained on the first year,
and the timed night brings the whole second. Neither side's imports, loading or scoring are counted.
"""

import argparse
import os
import subprocess
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from datetime import date
from email import message_from_bytes, policy
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from centres import FEATURES, START, Centre, month_start

from riskward import Site
from riskward.jobs import night

LAST_NIGHT = month_start(13)


def timed_night(root: Path, day: date) -> Counter[str]:
    seconds: Counter[str] = Counter()

    def time_step(name: str) -> None:
        step = getattr(night, name)

        def timed(*arguments: object, **options: object) -> None:
            start = time.process_time()
            step(*arguments, **options)
            seconds[name] += time.process_time() - start

        setattr(night, name, timed)

    time_step("monitor")
    time_step("publish")
    time_step("send_report")
    Site(root).run(day)
    return seconds


def ours(site: Site, earlier: pl.DataFrame, later: pl.DataFrame) -> float:
    site.init(earlier, outcome="label", id="id", date="day")
    settings = site.folder.settings
    groups = '\n[monitoring]\nsubgroups = ["sex", "branch"]\n'
    settings.write_text(settings.read_text("utf-8").replace("\n[monitoring]\n", groups), "utf-8")
    site.run(START)
    site.ingest(later)
    # In a new process, as a real night is, so that no template is compiled already.
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        seconds = process.submit(timed_night, site.folder.root, LAST_NIGHT).result()

    eml = (site.folder.outbox / f"{LAST_NIGHT}.eml").read_bytes()
    body = message_from_bytes(eml, policy=policy.default).get_body(["html"]).get_content()
    print(
        f"riskward: {seconds.total():.2f} s (monitoring {seconds['monitor']:.2f}, "
        f"publishing, page and mail {seconds['publish'] + seconds['send_report']:.2f}); "
        f"page {(site.folder.reports / 'latest.html').stat().st_size / 1000:,.0f} KB, "
        f"mail's HTML {len(body.encode()) / 1000:,.0f} KB"
    )
    return seconds.total()


def theirs(python: str, site: Site, halves: list[pl.DataFrame], folder: Path) -> float:
    risks = site.sql("select record_id as id, risk from current_risk")
    files, page = [folder / "earlier.csv", folder / "later.csv"], folder / "evidently.html"
    for half, file in zip(halves, files, strict=True):
        half.join(risks, "id").drop("id", "day").write_csv(file)
    version, seconds = subprocess.check_output(
        [python, Path(__file__).with_name("evidently_report.py"), *files, page],
        env={**os.environ, "DO_NOT_TRACK": "1"},
        text=True,
    ).split()[-2:]
    print(f"Evidently {version}: {float(seconds):.1f} s; page {page.stat().st_size / 1000:,.0f} KB")
    return float(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--evidently", metavar="PYTHON", help="a Python that has Evidently")
    options = parser.parse_args()
    records = Centre(seed=0).months(range(-12, 12), round(options.records / 24))
    halves = records.select("id", "day", *FEATURES, "label").iter_slices(len(records) // 2)
    earlier, later = halves
    with TemporaryDirectory() as scratch:
        site = Site(Path(scratch, "centre"))
        seconds = ours(site, earlier, later)
        if options.evidently:
            peer = theirs(options.evidently, site, [earlier, later], Path(scratch))
            print(f"{peer / seconds:.1f} times faster")


if __name__ == "__main__":
    main()
