"""Wall time and peak memory of whole processes, and the table that the benchmarks print."""

import compileall
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from statistics import median
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float | None = None

    def then(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, max(self.megabytes or 0, other.megabytes or 0))

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s" + (f", {self.megabytes:,.0f} MB" if self.megabytes else "")


# A child's peak memory starts from its parent's, so a small process in between measures it.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status)
"""


def python(*arguments: object) -> Cost:
    command = [sys.executable, "-c", MEASURE, sys.executable, *map(str, arguments)]
    quiet = {**os.environ, "PYTHONWARNINGS": "ignore"}
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, env=quiet).stdout
    seconds, peak = map(float, printed.split())
    return Cost(seconds, peak / (1 << (20 if sys.platform == "darwin" else 10)))


@cache
def _compile() -> None:
    """As pip does on installing. A checkout may have no bytecode, and be barred from writing it."""
    for part in ("", ".jobs", ".models", ".reports", ".sql", ".warehouse"):
        compileall.compile_dir(str(files(f"riskward{part}")), quiet=2)


def riskward(*arguments: object) -> Cost:
    _compile()
    return python("-m", "riskward", *arguments)


def in_process(work: Callable[[], object]) -> Cost:
    start = time.perf_counter()
    work()
    return Cost(time.perf_counter() - start)


def typical(measure: Callable[[], Cost], times: int = 5) -> Cost:
    costs = [measure() for _ in range(times)]
    return Cost(median(cost.seconds for cost in costs), costs[-1].megabytes)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))
