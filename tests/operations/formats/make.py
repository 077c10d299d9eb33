"""Keep a small simulated site of the current format, for every later release to open.

Run it once, when the format is final: python tests/operations/formats/make.py
"""

import json
import os
import tarfile
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from riskward import Site
from riskward.jobs.demo.simulation import simulate
from riskward.warehouse.db.migrations import latest_version

NIGHTS = date(2026, 3, 1), date(2026, 3, 2), date(2026, 3, 3)
COLUMNS = ("checkup_id", "person_id", "checkup_date", "age", "sex", "hgb", "pgii", "h_pylori")


def build(folder):
    rows = simulate(date(2026, 1, 1), NIGHTS[0], NIGHTS[0]).select(COLUMNS)
    tested, untested = rows.drop_nulls("h_pylori")[:300], rows[-20:].drop("h_pylori")
    site = Site(folder / "site")
    site.init(tested, outcome="h_pylori", model="logistic")
    site.run(NIGHTS[0])
    deliver(site, untested[:10])
    site.run(NIGHTS[1])
    site.forget(untested["person_id"][0])
    deliver(site, untested)
    expected = {
        "next_night": str(NIGHTS[2]),
        "scores": site.rows("select record_id, risk, tier from scores order by score_id").rows,
        "records_afterwards": len(tested) + len(untested) - 1,
    }
    (folder / "expected.json").write_text(json.dumps(expected))


def deliver(site, rows):
    rows.write_csv(site.folder.inbox / "simulated.csv")
    os.utime(site.folder.inbox / "simulated.csv", (0, 0))


def essential(member):
    """Without what a night makes again, and without this machine's users."""
    is_made_again = {"snapshots", "warehouse.duckdb", "reports", "logs"} & {*member.name.split("/")}
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return None if is_made_again else member


if __name__ == "__main__":
    kept = Path(__file__).with_name(f"{latest_version()}.tar.xz")
    with TemporaryDirectory() as scratch, tarfile.open(kept, "w:xz") as archive:
        build(Path(scratch))
        for name in ("site", "expected.json"):
            archive.add(Path(scratch) / name, name, filter=essential)
    print(f"{kept.name}: {kept.stat().st_size:,} bytes")
