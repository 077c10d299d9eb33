"""A night at the set time, until stopped."""

import subprocess
import sys

from apscheduler.schedulers.blocking import BlockingScheduler

from riskward.config.folder import SiteFolder
from riskward.config.settings import read_settings


def run_nightly(folder: SiteFolder) -> None:
    schedule = read_settings(folder.settings).schedule
    command = [sys.executable, "-m", "riskward", "run", "--site", str(folder.root)]
    scheduler = BlockingScheduler(timezone=schedule.timezone)
    at = {"hour": schedule.at.hour, "minute": schedule.at.minute}
    scheduler.add_job(subprocess.run, "cron", [command], misfire_grace_time=None, **at)
    scheduler.start()
