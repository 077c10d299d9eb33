"""A night that is killed in a pull or a push loses nothing, and shows a reader no half night."""

import multiprocessing
import os
import signal
import sys
from datetime import date
from pathlib import Path

import pytest

from riskward.jobs.night import run_night
from riskward.paths import SiteFolder

pytestmark = pytest.mark.trial

# The function whose first return kills the night, and whether the target has that night by then.
POINTS = [
    ("rows.py", "read_rows", False),
    ("bookmark.py", "write", False),
    ("source.py", "save_bookmark", False),
    ("pull.py", "pull_sources", False),
    ("undo.py", "commit", False),
    ("sending.py", "_delete", False),
    ("sending.py", "_insert", False),
    ("sending.py", "send", True),
]
IMPORTED = ["riskward.jobs.night", "riskward.warehouse.remote.connection", "psycopg", "pytest"]


def night(root):
    run_night(SiteFolder(root), date.today(), reported=False)


def night_until(root, file, function, environment):
    from riskward.warehouse.remote import child

    def watch(frame, event, _):
        code = frame.f_code
        if event == "return" and code.co_name == function and Path(code.co_filename).name == file:
            os.kill(os.getpid(), signal.SIGKILL)

    os.environ.update(environment)
    # The work is done here and not in a child, which would die with this process all the same.
    child.call_isolated = lambda work, *limits: work()
    sys.setprofile(watch)
    night(root)


def test_a_kill_at_any_step_is_made_good(running, hospital, checkups, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(IMPORTED)
    hospital.add_to(running, "sources.lab", table="checkups")
    hospital.add_to(running, "targets.his", table="tiers")
    running("push")
    loaded = "select count(*), sum(rows_loaded), sum(duplicates) from loads where load_id > 1"
    for turn, (file, function, has_night) in enumerate(POINTS, 1):
        before = hospital.tiers()
        # Three new checkups and a correction, so that the push both deletes and inserts.
        hospital.put(checkups(3, seed=turn, first_id=1000 * turn, labelled=0))
        hospital.put(checkups(200, labelled=0)[turn].with_columns(hgb=100.5))
        arguments = (running.root, file, function, dict(os.environ))
        (process := processes.Process(target=night_until, args=arguments)).start()
        process.join()
        assert process.exitcode == -signal.SIGKILL, function
        seen = hospital.tiers()

        night(running.root)
        assert seen == (hospital.tiers() if has_night else before), function
        assert hospital.tiers() == hospital.risks_of(running)
        assert len(set(hospital.tiers()) - set(before)) == 4
        assert running.rows(loaded) == [(turn, 4 * turn, 0)]
