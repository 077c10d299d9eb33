"""Every command but a night's, each as a share of the first night of the same site.

python benchmarks/commands.py [--only PART...] [--rows N]
"""

import argparse
import resource
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from timing import heading, riskward, row
from workloads import Shape, records, write

from riskward import Site

NEW_RECORDS = 2_000


class Bench:
    """A site after its first night, on which commands are timed."""

    def __init__(self, title: str, file: Path, *options: str) -> None:
        self.folder, self.root, self.night = file.parent, file.with_name("site"), None
        shutil.rmtree(self.root, ignore_errors=True)
        heading(title, "Command", "Cost", "CPU", "First nights", "First nights, by CPU")
        start, cost = _cpu(), riskward("init", self.root, "--from", file, *options)
        self.night = cost.then(riskward("run", "--site", self.root)), _cpu() - start
        self._show("The first night", *self.night)

    def __call__(self, *command: object, name: str = "") -> None:
        start, cost = _cpu(), riskward("--site", self.root, *command)
        words = " ".join(each.name if isinstance(each, Path) else str(each) for each in command)
        self._show(name or f"`{words}`", cost, _cpu() - start)

    def change_setting(self) -> None:
        """Time a night after an edit that cleans every load again, and refits."""
        settings = self.root / "riskward.toml"
        settings.write_text(settings.read_text().replace("\nx1 = {", "\nx1 = {range = [20, 90], "))
        self("run", name="`run` after a change of `range`")

    def value(self, query: str) -> object:
        return Site(self.root).rows(query).rows[0][0]

    def _show(self, name, cost, cpu) -> None:
        shares = cost.seconds / self.night[0].seconds, cpu / self.night[1]
        row(name, cost, f"{cpu:.3g} s", *(f"{share:.2f}" for share in shares))


def _cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def plain(rows: int, folder: Path) -> Bench:
    return Bench(str(Shape(rows)), write(Shape(rows), folder / "records.csv"), "--outcome", "y0")


def forget(rows: int, folder: Path) -> None:
    bench = plain(rows, folder)
    bench("forget", rows // 2, "--yes", name="`forget` of one person")
    bench("forget", rows // 3, "--yes", name="`forget` of another")


def archive(rows: int, folder: Path) -> None:
    """Records that came through the inbox, whose files `forget` must search and write again."""
    shape = Shape(rows // 5)
    named = records(shape, shape.rows).with_columns(
        id=pl.format("R{}", "id"), name=pl.format("Ann Smith {}", "id")
    )
    first, *later = named.iter_slices(shape.rows // 10)
    first.write_csv(folder / "records.csv")
    bench = Bench(f"{shape}, in ten files", folder / "records.csv", "--outcome", "y0")
    for place, part in enumerate(later):
        part.write_csv(bench.root / "inbox" / f"{place}.csv")
    bench("run")
    bench("forget", f"R{shape.rows // 2}", "--yes")


def replay(rows: int, folder: Path) -> None:
    plain(rows // 10, folder)("replay")


def aged(_: int, folder: Path) -> None:
    """A year of weekly files, with checkups and their results apart."""
    shape = Shape(10_000)
    first, later = records(shape, shape.rows).iter_slices(shape.rows // 2)
    first.write_csv(folder / "records.csv")
    bench = Bench(f"{shape}, in 101 files", folder / "records.csv", "--outcome", "y0")
    for week, part in enumerate(later.iter_slices(100)):
        part.drop("y0").write_csv(bench.root / "inbox" / f"{week:02}-checkups.csv")
        part["id", "y0"].write_csv(bench.root / "inbox" / f"{week:02}-results.csv")
    bench("run")
    bench("loads", "void", 101)
    bench.change_setting()


def others(rows: int, folder: Path) -> None:
    _all_commands(plain(rows, folder), records(Shape(rows), NEW_RECORDS, rows))


def small(_: int, folder: Path) -> None:
    others(1_000, folder)


def wide(rows: int, folder: Path) -> None:
    """Ten outcomes and ten branches, with people who return and have names."""
    shape = Shape(rows // 10, outcomes=10)
    person = pl.col("id") * 7919 % (shape.rows // 3)
    more = {
        "patient": pl.format("P{}", person),
        "name": pl.format("Ann Smith {}", person),
        "branch": pl.format("Branch {}", person % 10),
    }
    records(shape, shape.rows).with_columns(**more).write_csv(file := folder / "records.csv")
    outcomes = [word for name in shape.outcome_names for word in ("--outcome", name)]
    options = "--person", "patient", "--branch", "branch", *outcomes
    bench = Bench(f"{shape}, 10 branches", file, *options)
    _all_commands(bench, records(shape, NEW_RECORDS, shape.rows).with_columns(**more))


def _all_commands(bench: Bench, new: pl.DataFrame) -> None:
    folder, outcome = bench.folder, ("--outcome", "y0")
    listed = bench.value("select min(record_id) from worklist where outcome = 'y0'")
    new.write_csv(fresh := folder / "new.csv")
    bench("status")
    bench("report")
    bench("explain", listed)
    bench("sql", f"from explanations where record_id = '{listed}'")
    bench("export", *outcome)
    bench("score", fresh, "--out", folder / "scores.csv", *outcome)
    bench("score", folder / "records.csv", "--out", folder / "scores.csv", *outcome)
    bench("validate", fresh, *outcome)
    bench("mark", listed, "--status", "booked", *outcome)
    bench("ingest", fresh)
    bench("run")
    bench("loads", "show", 1, 2)
    bench("loads", "void", bench.value("select max(load_id) from loads"))
    bench("models", "rollback", bench.value("select min(model_id) from models"))
    bench("backup", folder / "backup.zip")
    bench("restore", folder / "backup.zip", "--replace")
    bench("forget", listed, "--yes")
    bench.change_setting()


def main() -> None:
    parts = {part.__name__: part for part in (forget, archive, replay, aged, small, others, wide)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    for part in arguments.only:
        with TemporaryDirectory() as folder:
            parts[part](arguments.rows, Path(folder))


if __name__ == "__main__":
    main()
