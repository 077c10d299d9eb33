"""Measure what pair terms gain on simulated tables, how often chance brings one, and their cost.

python benchmarks/pairs.py {gain,chance,cost} [--cache FOLDER] [--rows N ...]
"""

import argparse
import resource
import shutil
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from interactions import LOGITS, WITHOUT_PAIRS, simulated
from tables import Table
from threadpoolctl import threadpool_limits
from timing import heading, riskward, row
from workloads import Shape, records

from riskward import Site
from riskward.config.model import ModelSettings
from riskward.models import CalibratedScorecard, RiskBlend

SEEDS = 50
EBM_BAGS = 3


def gain(cache: Path | None) -> None:
    """Print the blend with and without pairs beside EBM, in the same folds."""
    import quality

    quality.THEIRS["EBM"] = partial(quality.ebm, bags=EBM_BAGS)
    heading("Gain", "Table", "Without pairs", "Blend", "EBM", "Gap closed")
    for table in simulated(list(LOGITS)):
        names = quality.WITHOUT_PAIRS, "blend", "EBM"
        before, after, ebm = results = [quality.measure(name, table, cache) for name in names]
        closed = [f"{(after[at] - before[at]) / (ebm[at] - before[at]):.0%}" for at in (0, 1)]
        row(table.name, *(f"{r.auc:.3f}, {r.log_loss:.3f}" for r in results), ", ".join(closed))


def chance(sizes: list[int]) -> None:
    """Print how many of the models of tables without interactions keep a pair."""

    def has_pair(table: Table) -> bool:
        return bool(RiskBlend().fit(table.features, table.labels).model_.grids)

    heading("Chance", "Table", "Records", "Models with a pair")
    for name in WITHOUT_PAIRS:
        for rows in sizes:
            kept = sum(has_pair(*simulated([name], rows, seed)) for seed in range(SEEDS))
            row(name, f"{rows:,}", f"{kept} of {SEEDS}")


def checkups(rows: int, pairs: int) -> pl.DataFrame:
    """The speed benchmark's records. With pairs, their results come from so many products."""
    frame = records(Shape(rows), rows)
    if not pairs:
        return frame
    random = np.random.default_rng(0)
    labs = frame.select(f"x{n}" for n in range(29)).fill_null(strategy="mean").to_numpy()
    labs = (labs - labs.mean(axis=0)) / labs.std(axis=0)
    products = [labs[:, random.choice(29, 2, replace=False)].prod(axis=1) for _ in range(pairs)]
    logits = random.choice([-2, 2], pairs) @ np.array(products) / pairs**0.5 + labs[:, 1] - 1.5
    results = pl.Series(logits + random.logistic(size=rows) > 0).cast(pl.Int8)
    return frame.with_columns(y0=pl.when(pl.col("y0").is_not_null()).then(results))


def cpu_seconds(*arguments: object) -> float:
    """Run a command, and return the CPU time of its processes."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    riskward(*arguments)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def fit_seconds(frame: pl.DataFrame, most: int) -> float:
    """Return the CPU time of fitting alone, which is measured more finely than a whole night."""
    frame, start = frame.drop_nulls("y0"), time.process_time()
    model = CalibratedScorecard(ModelSettings(max_pairs=most))
    model.fit(frame.drop("id", "date", "y0"), frame["y0"])
    return time.process_time() - start


def cost(sizes: list[int], counts: list[int], folder: Path) -> None:
    """Print the CPU time of `init` and the first `run`, with and without the search."""
    heading("Cost", "Records", "True pairs", "Kept", "`max_pairs = 0`", "Default", "Fit adds")
    start, site, file = folder / "start", folder / "site", folder / "records.csv"
    for rows in sizes:
        for pairs in counts:
            (frame := checkups(rows, pairs)).write_csv(file)
            shutil.rmtree(start, ignore_errors=True)
            init = cpu_seconds("init", start, "--from", file, "--outcome", "y0")
            settings, seconds = (start / "riskward.toml").read_text(), []
            for most in (0, 30):
                shutil.rmtree(site, ignore_errors=True)
                shutil.copytree(start, site, symlinks=True)
                chosen = settings.replace("# max_pairs = 30", f"max_pairs = {most}")
                (site / "riskward.toml").write_text(chosen)
                seconds.append(init + cpu_seconds("run", "--site", site))
            kept = Site(site).sql("from model_terms where kind = 'pair' and piece = 'missing'")
            without, default = (min(fit_seconds(frame, n) for _ in range(2)) for n in (0, 30))
            added = f"{default - without:.2f} s, {(default - without) / seconds[0]:.0%}"
            row(f"{rows:,} x 30", pairs, len(kept), *(f"{each:.1f} s" for each in seconds), added)


def main() -> None:
    """Print one of the three tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["gain", "chance", "cost"])
    parser.add_argument("--cache", type=Path, help="a folder to keep EBM's results in")
    parser.add_argument("--rows", type=int, nargs="+", default=[500, 5000])
    parser.add_argument("--pairs", type=int, nargs="+", default=[0, 3, 30], help="true ones")
    options = parser.parse_args()
    if options.part == "gain":
        gain(options.cache)
    elif options.part == "chance":
        chance(options.rows)
    else:
        with tempfile.TemporaryDirectory() as folder:
            cost(options.rows, options.pairs, Path(folder))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
