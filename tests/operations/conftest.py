"""A site with one night behind it, and commands as processes of their own."""

import os
import subprocess
import sys
import time
from datetime import date, timedelta
from email import message_from_bytes, policy
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def first_night(run_first_night, checkups):
    return run_first_night(checkups(labelled=0.9))


@pytest.fixture
def day():
    return lambda days: date.today() + timedelta(days)


@pytest.fixture
def failed_mail():
    """The text of the one FAILED mail in a site's outbox."""

    def read(site):
        [path] = site.root.glob("reports/outbox/*-failed.eml")
        mail = message_from_bytes(path.read_bytes(), policy=policy.default)
        return " ".join([mail["Subject"], *mail.get_body(["plain"]).get_content().split()])

    return read


@pytest.fixture
def start():
    """Python, with these arguments. Whatever still runs when the test ends is killed."""
    started = []

    def start(*arguments):
        paths = os.pathsep.join(filter(None, [str(REPOSITORY), os.environ.get("PYTHONPATH")]))
        started.append(
            subprocess.Popen(
                [sys.executable, *map(str, arguments)],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                cwd=REPOSITORY,
                env={**os.environ, "PYTHONPATH": paths},
            )
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
        process.stdout.close()


@pytest.fixture
def endurance(start):
    """A short run of the benchmark, which stops with an error at the first broken promise."""

    def endure(*arguments):
        process = start("benchmarks/endurance.py", *arguments)
        printed, _ = process.communicate(timeout=600)
        assert process.returncode == 0, printed
        return printed

    return endure


@pytest.fixture
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)

    return wait
