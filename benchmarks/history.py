"""What history adds on held-out people, what it costs where it holds nothing, and its time.

python benchmarks/history.py DATA [real] [nothing] [speed]
"""

import argparse
import resource
import shutil
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from lightgbm import LGBMClassifier
from returning import visits
from sklearn.metrics import roc_auc_score
from timing import heading, riskward, row

from riskward import Site
from riskward.jobs.session import open_site
from riskward.models import TunedLightGBM
from riskward.warehouse.models.earlier import with_history
from riskward.warehouse.models.training_data import read_all_results, read_result_counts

FOLDS = 5
QUESTIONS = ("hdl<40 within 730 days", "sbp>=140 within 730 days")


def switch_off(root: Path) -> None:
    settings = root / "riskward.toml"
    settings.write_text(settings.read_text().replace("[history]", "[history]\nenabled = false"))


def on_and_off(folder: Path, *sources: object, outcome: str) -> tuple[Site, Site]:
    """Two sites of the same records, with history and without, before their first night."""
    shutil.rmtree(folder, ignore_errors=True)
    on = Site(folder / "on")
    on.init(*sources, outcome=outcome)
    switch_off(shutil.copytree(folder / "on", folder / "off", symlinks=True))
    return on, Site(folder / "off")


def risks(site: Site, record_ids: pl.Series, *sources: object) -> np.ndarray:
    """The risks that `score` gives. A record that it declines gets the mean."""
    site.run()
    site.score(*sources, out=(out := site.folder.root.parent / "risks.parquet"))
    wanted = record_ids.to_frame("record_id")
    found = wanted.join(pl.read_parquet(out), "record_id", "left", maintain_order="left")
    return found["risk"].fill_null(strategy="mean").to_numpy()


def real(data: Path, scratch: Path) -> None:
    """Each fifth of the people is kept out of a site, and then scored from files."""
    people = pl.read_csv(data / "longitudinal" / "people.csv")
    labs = pl.read_csv(data / "longitudinal" / "labs.csv.gz", infer_schema=False)
    labs = labs.with_columns(pl.col("patient_id").cast(pl.Int64))
    folds = np.random.default_rng(0).permutation(len(people)) % FOLDS
    peers = ["LightGBM", "Tuned LightGBM"]
    heading("Held-out people", "Outcome", "Results", "Without", "With history", *peers)
    for question in QUESTIONS:
        whole, _ = on_and_off(scratch / "whole", people, labs, outcome=question)
        with open_site(whole.folder) as site:
            counts = read_result_counts(site.warehouse, site.outcomes[0])
            results = read_all_results(site.warehouse, counts).in_order_of_ids()
            ids, labels = results.keys["record"], results.keys["label"].to_numpy()
            persons, names = results.keys["person"].cast(pl.Int64), site.warehouse.layout.history
            features = with_history(site.warehouse, results.features, ids, names)
        features = features.with_columns(pl.col(pl.String).rank("dense"))
        aucs = []
        for fold in range(FOLDS):
            held_out = people["patient_id"].filter(folds == fold).implode()
            is_out, test = pl.col("patient_id").is_in(held_out), persons.is_in(held_out).to_numpy()
            known = people.filter(~is_out), labs.filter(~is_out)
            on, off = on_and_off(scratch / "part", *known, outcome=question)
            unknown = people.filter(is_out), labs.filter(is_out)
            scores = [risks(each, ids.filter(test), *unknown) for each in (off, on)]
            used = on.sql("select * from clean_records limit 0").columns
            same = features.select(name for name in features.columns if name in used).to_numpy()
            plain = LGBMClassifier(verbose=-1, n_jobs=1).fit(same[~test], labels[~test])
            tuned = TunedLightGBM().fit(same[~test], labels[~test], persons.filter(~test))
            scores += [each.predict_proba(same[test])[:, 1] for each in (plain, tuned)]
            aucs.append([roc_auc_score(labels[test], each) for each in scores])
        row(f"`{question}`", f"{len(ids):,}", *(f"{auc:.4f}" for auc in np.mean(aucs, axis=0)))


def nothing(_: Path, scratch: Path) -> None:
    """People return, and their levels last, but the risk follows today's values alone."""
    heading("Where history holds nothing", "Checkups", "Mean cost", "Worst", "Models with history")
    fresh = visits(6000, 20_000, labs=10, rise=0, seed=1000).with_columns(
        id="new" + pl.col("id"), patient_id="new" + pl.col("patient_id")
    )
    for rows in (300, 2000, 20_000):
        costs, entered = [], 0
        for seed in range(5):
            known = visits(rows * 3 // 10, rows, labs=10, rise=0, seed=seed)
            on, off = on_and_off(scratch / "nothing", known, outcome="ill")
            scores = (risks(each, fresh["id"], fresh.drop("ill")) for each in (off, on))
            without, with_it = (roc_auc_score(fresh["ill"], each) for each in scores)
            costs.append(without - with_it)
            entered += on.model().importances.keys() != off.model().importances.keys()
        row(f"{rows:,}", f"{np.mean(costs):.4f}", f"{max(costs):.4f}", f"{entered} of 5")


def cpu_seconds(*arguments: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    riskward(*arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def speed(_: Path, scratch: Path) -> None:
    """A first night is `init` and `run`. A later one brings 1,000 checkups with their results."""
    heading("CPU seconds", "Checkups x numbers", "Night", "Without", "With history", "Ratio")
    for rows, labs in ((100_000, 30), (1_000_000, 30)):
        records = visits(rows * 3 // 10, rows + 2000, labs)
        records[:rows].write_csv(first := scratch / "first.csv")
        on, off = scratch / f"on{rows}", scratch / f"off{rows}"
        loading = cpu_seconds("init", on, "--from", first, "--outcome", "ill")
        switch_off(shutil.copytree(on, off, symlinks=True))
        for night, name in enumerate(("first", "second", "third")):
            costs = []
            for root in (off, on):
                if night:
                    records[rows + 1000 * (night - 1) :][:1000].write_csv(root / "inbox/new.csv")
                day = date(2026, 1, 1) + timedelta(night)
                costs.append(cpu_seconds("run", "--site", root, "--as-of", day))
            without, with_it = (cost + loading * (not night) for cost in costs)
            figures = f"{without:.1f}", f"{with_it:.1f}", f"{with_it / without:.2f}"
            row(f"{rows:,} x {labs}", name, *figures)


if __name__ == "__main__":
    parts = {each.__name__: each for each in (real, nothing, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    options = parser.parse_args()
    for part in options.parts or parts:
        with TemporaryDirectory() as folder:
            parts[part](options.data, Path(folder))
