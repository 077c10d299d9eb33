"""Every speed ratio, ours and the peer's from one run. Needs the `peers` and `spark` extras.

python benchmarks/speed.py [--only PART...] [--most-rows N]
"""

import argparse
import os
import shutil
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import polars as pl
from lightgbm import LGBMClassifier
from sklearn.metrics import log_loss
from sklearn.naive_bayes import GaussianNB
from timing import Cost, heading, in_process, python, riskward, row, typical
from workloads import Shape, records, write

from riskward import Site

SIZES = [Shape(100), Shape(10_000), Shape(100_000), Shape(1_000_000)]
SHAPES = [
    Shape(10_000, features=10),
    Shape(10_000, features=300),
    Shape(10_000, categories=15),
    Shape(10_000, prevalence=0.01),
    Shape(10_000, outcomes=3),
]
FRESH_RECORDS = 20_000
REPEATS, LONG_RUN_CELLS = 5, 1_000_000
"""A short run is noisy, so it is repeated, in turn with the peer's, and the median taken."""
MONITORING = "calibration class_balance feature_drift tier_outcomes tier_changes capacity_curve"


def first_night(shape: Shape, folder: Path, *options: str) -> tuple[Site, Cost]:
    site = Site(folder / "site")
    shutil.rmtree(site.folder.root, ignore_errors=True)
    outcomes = [word for name in shape.outcome_names for word in ("--outcome", name)]
    file = write(shape, folder / "records.csv")
    cost = riskward("init", site.folder.root, "--from", file, *outcomes, *options)
    return site, cost.then(riskward("run", "--site", site.folder.root))


def nights(shapes: list[Shape], folder: Path) -> None:
    heading("First night", "Records", "riskward", "Peer", "Times faster", "Log loss", "Peer's")
    for shape in shapes:
        fresh = records(shape, FRESH_RECORDS, shape.rows, share_pending=0)
        fresh.drop(shape.outcome_names).write_csv(unlabelled := folder / "fresh.csv")
        script, out = Path(__file__).with_name("peer_night.py"), folder / "peer.duckdb"
        pairs = []
        for _ in range(REPEATS if shape.rows * shape.features < LONG_RUN_CELLS else 1):
            site, ours = first_night(shape, folder)
            out.unlink(missing_ok=True)
            theirs = python(script, folder / "records.csv", unlabelled, out, *shape.outcome_names)
            pairs.append((ours, theirs))
        ours, theirs = (sorted(costs)[len(costs) // 2] for costs in zip(*pairs, strict=True))
        with duckdb.connect(out) as database:
            query = "select risk from scores where outcome = 'y0' and id >= ? order by id"
            their_risks = database.execute(query, [shape.rows]).fetchnumpy()["risk"]
        site.score(unlabelled, out=folder / "fresh.parquet", outcome="y0")
        risks = pl.read_parquet(folder / "fresh.parquet")["risk"]
        losses = [f"{log_loss(fresh['y0'], each):.4f}" for each in (risks, their_risks)]
        row(shape, ours, theirs, f"{theirs.seconds / ours.seconds:.1f}", *losses)


def lean(rows: int, folder: Path) -> None:
    heading("Against the lean script", "Records", "riskward", "Lean script", "Times faster")
    shape, out = Shape(rows), folder / "lean.duckdb"
    script, pairs = Path(__file__).with_name("lean_night.py"), []
    for _ in range(3):
        ours = first_night(shape, folder)[1]
        out.unlink(missing_ok=True)
        pairs.append((ours, python(script, folder / "records.csv", out, "y0")))
    ours, theirs = (sorted(costs)[1] for costs in zip(*pairs, strict=True))
    row(shape, ours, theirs, f"{theirs.seconds / ours.seconds:.2f}")


def loading(rows: int, folder: Path) -> None:
    heading("Loading", "File", "`Site.ingest`", "DuckDB's `read_csv`", "Ratio")
    whole = Shape(rows)
    shapes = [Shape(rows // 10), Shape(rows // 10, features=300), whole]
    for shape in [*shapes, replace(whole, messy=0.01), replace(whole, decimals=6)]:
        file = write(shape, folder / "records.csv")

        def ours(shape: Shape = shape, file: Path = file) -> Cost:
            with TemporaryDirectory(dir=folder) as root:
                Site(root).init(records(shape, 20, shape.rows), outcome="y0")
                return in_process(lambda: Site(root).ingest(file))

        def bare(file: Path = file) -> Cost:
            with TemporaryDirectory(dir=folder) as root, duckdb.connect(f"{root}/a.db") as database:
                query = f"create table t as from read_csv('{file}'); checkpoint"
                return in_process(lambda: database.execute(query).fetchall())

        mine, theirs = typical(ours, 3), typical(bare, 3)
        row(shape, mine, theirs, f"{mine.seconds / theirs.seconds:.1f}")


def scoring(rows: int, folder: Path) -> None:
    heading(f"Scoring {rows:,} x 30", "Work", "riskward", "pandas with", "Peer", "Times faster")
    for method, peer in {"blend": LGBMClassifier(verbose=-1), "naive-bayes": GaussianNB()}.items():
        site, _ = first_night(Shape(rows), folder, "--model", method)
        tonight = Cost(site.rows("select seconds['score'] from runs").rows[0][0])
        with duckdb.connect(shutil.copyfile(site.folder.warehouse, folder / "copy.db")) as database:
            database.execute("create table checkups as from clean_records; checkpoint").fetchall()

            def matrix(frame):
                numbers = frame.filter(regex=r"^x\d+$").assign(
                    x29=frame["x29"].factorize(sort=True)[0]
                )
                return numbers.fillna(50.0)

            sample = database.sql("from checkups where y0 is not null limit 100000").df()
            peer.fit(matrix(sample), sample["y0"])

            def with_pandas(peer=peer) -> None:
                frame = database.sql("from checkups").df()
                scores = frame[["record_id"]].assign(risk=peer.predict_proba(matrix(frame))[:, 1])
                database.register("frame", scores)
                database.execute("create or replace table theirs as from frame").fetchall()

            query = f"create or replace table ours as {site.export(table='checkups')}"
            exported = typical(
                lambda q=query: in_process(lambda: database.execute(q).fetchall()), 3
            )
            theirs = typical(lambda: in_process(with_pandas), 3)
        for work, cost in {"the night's step": tonight, "exported SELECT": exported}.items():
            ratio = f"{theirs.seconds / cost.seconds:.1f}"
            row(f"{method}, {work}", cost, type(peer).__name__, theirs, ratio)


def large_site(rows: int, folder: Path) -> None:
    shape = Shape(rows)
    site, first = first_night(shape, folder)
    heading(f"A site of {rows:,} x 30", "Work", "Cost", "Against", "Its cost", "Ratio")

    def against(work: str, cost: Cost, name: str, base: Cost) -> None:
        row(work, cost, name, base, f"{cost.seconds / base.seconds:.2f}")

    def next_night(*left_out: str) -> Cost:
        new = site.folder.inbox / "new.csv"
        records(shape, 2_000, next(first_ids)).drop(left_out).write_csv(new)
        # The night would wait a moment for a file that was only just written.
        os.utime(new, (0, 0))
        return riskward("run", "--site", site.folder.root)

    first_ids = count(rows, 2_000)
    bare = typical(lambda: python("-c", "import duckdb"), 9)
    for words in (["--help"], ["status"], ["sql", "select 1"]):
        cost = typical(lambda words=words: riskward("--site", site.folder.root, *words), 9)
        against(f"`{' '.join(words)}`", cost, "`import duckdb`", bare)
    against("2,000 new records", typical(lambda: next_night("y0")), "the first night", first)
    against("2,000 new records with results", typical(next_night), "the first night", first)
    queries = ["from worklist limit 100", f"from explanations where record_id = '{rows // 2}'"]
    queries += [f"from {view}" for view in [*MONITORING.split(), "subgroup_performance", "alerts"]]
    with duckdb.connect(site.folder.warehouse, read_only=True) as database:

        def cost_of(query: str) -> Cost:
            return typical(lambda: in_process(lambda: database.execute(query).fetchall()))

        grouping = cost_of("select tier, count(*), avg(risk) from scores group by tier")
        for query in queries:
            against(f"`{query}`", cost_of(query), "`GROUP BY tier`", grouping)


def spark(rows: int, folder: Path) -> None:
    """The difference between two sizes leaves out the time to start."""
    heading(
        "`score` over typed Parquet", "Engine", f"{rows:,}", f"{10 * rows:,}", "Records a second"
    )
    site, _ = first_night(Shape(rows), folder)
    clean = site.sql("from clean_records")
    for copies in (1, 10):
        (typed := folder / f"typed{copies}").mkdir()
        for number, part in enumerate([*clean.iter_slices(rows // 2)] * copies):
            part.write_parquet(typed / f"{number}.parquet")
    engines = {"local": [], "spark": ["--master", "local-cluster[2,1,1024]"]}
    for engine, options in engines.items():
        few, many = (
            riskward(
                *("score", folder / f"typed{copies}", "--site", site.folder.root),
                *("--out", folder / f"{engine}{copies}", "--engine", engine, *options),
            ).seconds
            for copies in (1, 10)
        )
        row(engine, Cost(few), Cost(many), f"{9 * rows / (many - few):,.0f}")


def huge(rows: int, folder: Path) -> None:
    heading("Without a peer", "Records", "First night")
    row(Shape(rows), first_night(Shape(rows), folder)[1])


def main() -> None:
    parts = {
        "sizes": lambda rows, folder: nights([s for s in SIZES if s.rows <= rows], folder),
        "shapes": lambda _, folder: nights(SHAPES, folder),
        "lean": lean,
        "loading": loading,
        "scoring": scoring,
        "site": large_site,
        "spark": spark,
        "huge": lambda rows, folder: huge(10 * rows, folder),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--most-rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    for part in arguments.only:
        with TemporaryDirectory() as folder:
            parts[part](arguments.most_rows, Path(folder))


if __name__ == "__main__":
    main()
