"""Fail unless a wheel holds exactly the tracked source files.

A subpackage missing from `packages`, or a pattern missing from `package-data`, drops out silently.
"""

import subprocess
import sys
import zipfile
from pathlib import Path

FOLDERS = ["jobs", "models", "reports", "sql", "warehouse"]

listed = subprocess.check_output(["git", "ls-files", "riskward", *FOLDERS], text=True)
tracked = {
    name if name.startswith("riskward/") else f"riskward/{name}"
    for name in listed.splitlines()
    if not Path(name).is_symlink()
}
with zipfile.ZipFile(sys.argv[1]) as wheel:
    packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
if tracked != packed:
    sys.exit(f"Not packed: {sorted(tracked - packed)}\nNot in git: {sorted(packed - tracked)}")
