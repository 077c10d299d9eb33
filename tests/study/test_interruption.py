import subprocess
import sys

import pytest

# Ctrl-C at a terminal goes to the whole group of processes.
INTERRUPTED_STUDY = """
import os, signal, time
from riskward.cli import main
from riskward.jobs.study import comparison, run

def ctrl_c(*_, **__):
    time.sleep(0.2)
    os.killpg(os.getpid(), signal.SIGINT)
    time.sleep(60)

signal.signal(signal.SIGINT, signal.default_int_handler)
{step} = ctrl_c
main()
"""


@pytest.mark.trial
@pytest.mark.parametrize(
    "step", ["run.read_cohort", "comparison.compare", "comparison.most_trials"]
)
def test_ctrl_c_ends_a_study_and_its_workers_without_a_traceback(site, checkups, step):
    program = [sys.executable, "-c", INTERRUPTED_STUDY.format(step=step)]
    options = ["--outcome", "infected", "--methods", "logistic", "--jobs", "2"]
    # A worker that lived on would keep the pipes open.
    ended = subprocess.run(
        [*program, "study", site.file(checkups()), *options],
        capture_output=True,
        text=True,
        start_new_session=True,
        timeout=120,
    )
    assert (ended.returncode, ended.stderr.strip()) == (1, "Aborted!")
