"""Ways to run a site into each kind of alert and each empty state.

Each takes a `Centre` that has a model, or in `NEW_SITES` one with no folder yet, and prepares it
for the night of `NIGHT`. It may return a module's function for the night to fail in.
"""

import shutil

import numpy as np
import polars as pl
import xlsxwriter

from tests.conftest import make_checkups
from tests.monitoring.conftest import first_of, make_month

NIGHT = first_of(1)


def month(n=600, number=0, **changes):
    """A month of checkups, of which the last week's have no result yet."""
    rows = make_month(number, n, **changes).drop("true_risk")
    return rows.with_columns(
        infected=pl.when(pl.col("checkup_date").dt.day() < 25).then("infected")
    )


def past(n=600):
    """The last month of the site's history."""
    return make_month(-1, n).drop("true_risk")


def found(centre):
    """Give a new site half a year of history, and its first night."""
    history = pl.concat(make_month(number, 600) for number in range(-6, 0))
    centre.init(history.drop("true_risk"), "--model", "logistic")
    centre.night(-1)


def files(*contents, rows=month):
    def prepare(centre):
        for place, content in enumerate([rows(), *(each() for each in contents)]):
            centre.drop(content, f"{place}.csv")

    return prepare


def setting(text, rows=month):
    def prepare(centre):
        with (centre.root / "riskward.toml").open("a", encoding="utf-8") as settings:
            settings.write(f"\n{text}\n")
        centre.drop(rows())

    return prepare


def failing(step):
    return lambda centre: centre.drop(month()) or f"riskward.jobs.night.{step}"


def new_site(rows, model="logistic"):
    return lambda centre: centre.init(rows(), "--model", model) and None


def old_values(centre):
    for rows in (past().head(1).with_columns(pl.col("pgi") + 9), past().head(50), month()):
        centre.load(rows)


def results_waiting(centre):
    centre.night(-1, pl.DataFrame({"id": ["nobody"], "infected": [1]}))
    centre.drop(month())


def unsaved_formulas(centre):
    with xlsxwriter.Workbook(path := centre.root.parent / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "checkup_date", "pgi", "age", "wbc", "sex"])
        sheet.write_row(1, 0, ["x1", "2025-07-30", None, 50, 6.1, "F"])
        sheet.write_formula("C2", "=7*10", value="")
    centre.drop(path, "book.xlsx")
    centre.drop(month())


def file_waiting(centre):
    centre.drop("id,pgi\n", "export.csv.part")
    centre.drop(month())


def inbox_missing(centre):
    centre.load(month())
    shutil.rmtree(centre.root / "inbox")


def no_data(centre):
    centre.init(make_checkups(900, labelled=0.7), "--model", "logistic")
    centre("run", "--as-of", first_of(-3))
    centre.drop(make_checkups(400, seed=1, first_id=1000))
    centre("run", "--as-of", first_of(-2))


def model_waiting(centre):
    centre.set("monitoring", 'promotion = "manual"')
    centre.drop(month(1500, odds=3))


def no_id(centre):
    rows = make_checkups(600, labelled=0.8).drop("id")
    centre.init(rows, "--model", "logistic")
    centre.drop(rows.head(1).with_columns(infected=1 - pl.col("infected")))


def other_checkups(centre):
    rows = make_checkups(600, labelled=0.8).with_columns(pgi=pl.col("hgb").reverse() / 2)
    centre.init(rows, "--model", "logistic")
    centre.drop("id,age,sex,hgb,wbc,pgi\nr00001,21,M,171.5,9.1,51.5\n")


def lost_zeros(centre):
    rows = month().with_columns(person=pl.int_range(1, 601).cast(str).str.zfill(5))
    centre.init(rows, "--model", "logistic", "--person", "person")
    centre.drop(month(20, seed=1).with_columns(person=pl.int_range(1, 21)))


def panel_for_the_ill():
    rows, random = make_checkups(1500), np.random.default_rng(1)
    ordered = pl.Series(random.random(1500) < 0.15 + 0.6 * rows["infected"].to_numpy())
    panel = {name: pl.when(ordered).then(pl.Series(random.normal(50, 5, 1500))) for name in "xyz"}
    return rows.drop("hgb").with_columns(**panel)


def twins():
    """Each record has a twin with the other result, so no model can do better than a coin."""
    rows = pl.concat([make_checkups(150)] * 2 + [make_checkups(200, seed=1)])
    results = pl.Series([0] * 150 + [1] * 150 + [None] * 200)
    return rows.with_columns(id=pl.int_range(500), infected=results)


def checkups_with(**columns):
    return lambda: make_checkups(900, labelled=0.8).with_columns(**columns)


FOUNDED = {
    "quiet": files(),
    "no new file": lambda centre: centre.night(0, month()) and None,
    "no new results": files(rows=lambda: month().drop("infected")),
    "a failed night": failing("load_inbox"),
    "a corrected shift": files(rows=lambda: month(1500, analyser=0.8)),
    "broken_file": files(lambda: b"\x00\x01\x02"),
    "unit_change": files(lambda: month(60, seed=1).with_columns(pl.col("pgi") * 10)),
    "id_reused": files(lambda: past().head(1).with_columns(checkup_date=first_of(0))),
    "rewritten": files(lambda: past().with_columns(pl.col("pgi").sort())),
    "old_values": old_values,
    "results_waiting": results_waiting,
    "unread_results": files(
        lambda: month(1, seed=1).with_columns(id=pl.lit("typo"), infected=pl.lit("postive"))
    ),
    "rows_set_aside": files(lambda: month(1, seed=1).with_columns(id=None)),
    "broken_rows": files(lambda: month(30, seed=1).write_csv() + "x,2025-07-09,70,50,6,F,0,1,2\n"),
    "repeated_ids": files(
        lambda: month(2, seed=1).with_columns(id=pl.lit("twice"), checkup_date=first_of(0))
    ),
    "unsaved_formulas": unsaved_formulas,
    "new_column": files(rows=lambda: month().with_columns(urea=pl.col("wbc").reverse())),
    "file_waiting": file_waiting,
    "inbox_missing": inbox_missing,
    "source_failed": setting('[sources.lab]\nurl = "sqlite:///absent.db"\ntable = "t"'),
    "target_failed": setting('[targets.his]\nurl = "sqlite:///no/folder.db"\ntable = "t"'),
    "feature_shift": files(rows=lambda: month(analyser=0.8).drop("infected")),
    "missingness": files(
        rows=lambda: month().with_columns(pgi=pl.when(pl.int_range(600) % 2 == 0).then("pgi"))
    ),
    "calibration": files(rows=lambda: month(1500, odds=3)),
    "prevalence": files(rows=lambda: month(2500, odds=2, analyser=0.77)),
    "too_few_results": files(rows=lambda: month(15)),
    "model_waiting": model_waiting,
    "score_failed": failing("score_records"),
    "monitor_failed": failing("monitor"),
    "train_failed": failing("retrain"),
}
NEW_SITES = {
    "a first night": new_site(checkups_with()),
    "nobody waiting": new_site(lambda: make_checkups(900)),
    "no model": new_site(lambda: make_checkups(7)),
    "no_data": no_data,
    "no_id": no_id,
    "lost_zeros": lost_zeros,
    "other_checkups": other_checkups,
    "discrimination": new_site(twins),
    "near_perfect": new_site(
        checkups_with(
            infected=pl.when(pl.col("infected").is_not_null()).then(
                (pl.col("age") * 2 - pl.col("hgb") > -20).cast(int)
            )
        )
    ),
    "tests_ordered": new_site(panel_for_the_ill, "blend"),
    "sample_size": new_site(lambda: make_checkups(220, labelled=0.6)),
    "leak": new_site(checkups_with(titre=pl.col("infected") * 50 + pl.col("wbc"))),
}
