import polars as pl
import pytest


def labels(site, cells, spec):
    rows = pl.DataFrame({"id": [f"r{n:02}" for n in range(len(cells))], "age": 40, "y": cells})
    printed = site.load(rows, "--outcome", spec)
    return site.column("select label from results order by record_id"), printed


SPECS = [
    ("y", {"1": 1, "0": 0, "1.0": 1, "TRUE": 1, "No": 0, "Positive": 1, "-": 0, "＋": 1}),
    ("y", {"阳性": 1, "否": 0, "pending": None, "未查": None, "equivocal": None, "2": None}),
    ("y=0", {"0": 1, "1": 0, "": None}),
    ("y=2", {"2": 1, "1": 0, "?": None}),
    ("y=positive", {"positive": 1, "negative": 0, "haemolysed": None}),
    ("y=ckd", {"ckd": 1, "ckd\t": 1, "notckd": 0, "pending": None, "equivocal": None}),
    ("y=1=Hepatitis|2=Fibrosis", {"1=Hepatitis": 1, "2=Fibrosis": 1, "0=Donor": 0, "0s=x": 0}),
    ("y>=4", {"4": 1, "3.9": 0, "<4": 0, "≤4": None, "<5": None, ">4": 1, ">3": None}),
    ("y>=4", {"12.5 H": 1, "pending": None, "positive": None, "2.2.8": None, "0": 0}),
    ("y=Detected", {"Detected": 1, "Not Detected": 0, "Presumptive positive": None}),
    ("y=sick", {"sick": 1, "well": 0, "mild": 0, "QNS": None, "Specimen rejected": None}),
    ("y=2", {"2": 1, "1": 0, "9": None, "-9": None}),
    ("y>4", {"4": 0, "≥4": None, ">4": 1, "<=4": 0}),
    ("Y < 120", {"119": 1, "120": 0, ">150": 0}),
]


def test_a_spec_sorts_cells_into_positive_negative_and_no_result(site):
    rows = pl.DataFrame({"id": [f"r{n}" for n in range(9)], "age": 40})
    options = []
    for n, (spec, meanings) in enumerate(SPECS):
        rows = rows.with_columns(pl.Series(f"y{n}", [*meanings, *[None] * (9 - len(meanings))]))
        options += ["--outcome", f"{spec[0]}{n}{spec[1:]}"]
    site.load(rows, *options)
    found = dict(
        site.rows("select outcome, list(label order by record_id) from results group by 1")
    )
    for n, (spec, meanings) in enumerate(SPECS):
        assert found[f"y{n}"][: len(meanings)] == list(meanings.values()), spec


def test_init_prints_the_rule_and_writes_it_for_correction(site):
    _, printed = labels(site, ["1.5", "1.0", "0.4"], "y>=1.1")
    assert "Positive: >=1.1" in printed
    site.edit('negative = ["<1.1"]', 'negative = ["<=0.9"]')
    site("run")
    assert site.rows("select label, state from results order by record_id") == [
        *((1, "positive"), (None, "untested"), (0, "negative"))
    ]


def test_a_value_that_init_never_saw_is_no_result(site):
    labels(site, ["ckd", "notckd"], "y=ckd")
    site.load("id,age,y\nr09,50,ckd?\n")
    assert site.rows("select value, problem from data_issues") == [("ckd?", "no_result")]


@pytest.mark.parametrize(
    ("cells", "spec", "words"),
    [
        (["ckd", "notckd"], "y", "ckd, notckd"),
        (["1", "2"], "y", "1, 2"),
        ([str(n) for n in range(20)], "y", "y>=7"),
        (["ckd", "notckd"], "y=cdk", "ckd, notckd"),
        (["1", "0"], "y>=high", "needs a number"),
        (["1", "0"], "yy", 'Did you mean "y"'),
    ],
)
def test_a_spec_that_does_not_fit_is_refused(site, cells, spec, words):
    assert words in site.load(pl.DataFrame({"age": 40, "y": cells}), "--outcome", spec, status=2)


@pytest.mark.trial
def test_no_outcome_is_a_feature_of_another(site, checkups):
    site.load(checkups(), "--outcome", "infected", "--outcome", "hgb<130")
    site("run")
    assert site.rows("select outcome, count(*) from current_risk group by all order by 1") == [
        *(("hgb", 400), ("infected", 400))
    ]
    assert set(site.column("select feature from model_terms")) <= {None, "age", "sex", "wbc"}
    assert {path.name for path in (site.root / "worklists").iterdir()} == {
        "hgb.csv",
        "infected.csv",
    }


@pytest.mark.parametrize("word", ["Total", "小计"])
def test_a_total_of_a_few_cases_is_no_third_answer(site, checkups, word):
    records = checkups(20).select("id", "hgb", infected=(pl.int_range(20) < 7).cast(int))
    site.load(f"{records.write_csv()}{word},,7\n")
    assert site.rows("select count(*), sum(label) from results") == [(20, 7)]
