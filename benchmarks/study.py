"""How long the default study takes: of a large table in nights, and of a wide one with its page.

python benchmarks/study.py DATA_FOLDER [--times 3]
"""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from tables import SOURCES
from timing import Cost, heading, riskward, row, typical
from workloads import Shape, write

LARGE = Shape(100_000)


def night(file: Path, site: Path) -> Cost:
    """Time `init` and `run` on a new site."""
    shutil.rmtree(site, ignore_errors=True)
    made = riskward("init", site, "--from", file, "--outcome", "y0")
    return made.then(riskward("run", "--site", site))


def main() -> None:
    """Print each study's median time, and that in first nights on the large table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--times", type=int, default=3)
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        folder, wide = Path(name), SOURCES["hpylori"]
        file = write(LARGE, folder / "records.csv")
        paged = ["--outcome", wide.outcome, "--report", folder / "study.html"]
        cases = {
            f"Simulated, {LARGE}": [file, "--outcome", "y0"],
            "`hpylori`, 4,037 x 79, with `--report`": [arguments.data / wide.file, *paged],
        }
        first = typical(lambda: night(file, folder / "site"), arguments.times)
        heading(f"The default study, beside a night of {first}", "Table", "Time", "Nights")
        for table, words in cases.items():
            seconds = typical(lambda w=words: riskward("study", *w), arguments.times).seconds
            row(table, Cost(seconds), f"{seconds / first.seconds:.1f}")


if __name__ == "__main__":
    main()
