"""What `init` guesses is written down, and a later file that departs from it is held."""

import tomllib
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

HELD = "select count(*) from unscored where reason like 'held%'"
FEATURES = """
    select distinct feature
    from model_terms semi join (from models where in_service) using (model_id)
    where feature is not null
"""
row = pl.int_range(pl.len())


def written(site):
    return tomllib.loads((site.root / "riskward.toml").read_text(encoding="utf-8"))


def open_alerts(site, kind):
    return site.rows(f"select subject, message from open_alerts where kind = '{kind}' order by 1")


@pytest.fixture(scope="module")
def rows(checkups):
    def make(n=400, **options):
        return checkups(n, **options).with_columns(
            smoker=(row % 3 == 0).cast(int),
            alcohol=pl.when(row % 4 == 0).then(pl.lit("yes")).otherwise(pl.lit("no")),
            ward=pl.when(row % 5 < 2).then(pl.lit("north")).otherwise(pl.lit("south")),
        )

    return make


@pytest.fixture(scope="module")
def first_night(run_first_night, rows):
    return run_first_night(rows(labelled=0.9))


@pytest.fixture
def new(rows):
    return rows(60, seed=1, first_id=1000)


def test_init_says_and_writes_what_it_guessed(site, checkups):
    random = np.random.default_rng(0)

    def sometimes(share, code, otherwise):
        return (
            pl.when(pl.Series(random.random(400) < share)).then(pl.lit(code)).otherwise(otherwise)
        )

    printed = site.load(
        checkups().with_columns(
            age=pl.col("age").clip(0, 70),
            hgb=sometimes(0.07, 999, "hgb"),
            wbc=sometimes(0.1, -9999, sometimes(0.02, 99, "wbc")),
            glucose=sometimes(0.03, 0, pl.Series(random.normal(5.5, 0.8, 400).round(1))),
            answer=sometimes(0.05, 9, 1 + row % 2),
            cigarettes=sometimes(0.6, 0, pl.Series(random.integers(10, 40, 400))),
            eosinophils=pl.Series(random.gamma(1, 0.2, 400).round(1)),
            alt=sometimes(0.6, "n.d.", pl.Series(random.integers(8, 60, 400)).cast(str)),
            ferritin=pl.format("{} ng/mL", pl.Series(random.integers(20, 300, 400))),
        )
    )
    columns = written(site)["columns"]
    assert {name: rules["missing"] for name, rules in columns.items() if "missing" in rules} == {
        "hgb": ["999"],
        "wbc": ["-9999", "99"],
        "glucose": ["0"],
        "answer": ["9"],
        "alt": ["n.d."],
    }
    assert (columns["sex"]["levels"], columns["ferritin"]["unit"]) == (["F", "M"], "ng/mL")
    assert all(words in printed for words in ("999 for missing", "in ng/mL", "read as utf_8"))
    assert site.rows(
        "select max(hgb) < 200, min(glucose) > 2, min(cigarettes), max(age), max(alt) "
        "from clean_records"
    ) == [(True, True, 0, 70, 59)]


def test_a_power_of_ten_is_part_of_the_number_unless_it_is_the_unit(site):
    loads = ["5.57×10^3", "2.1x10E5", "1.5*10^2 IU/mL", "3×10⁴", "<1.0×10^2", "7 × 10^-1"]
    site.load(
        pl.DataFrame({"id": list("abcdef"), "dna": loads, "wbc": "6.1×10^9/L", "infected": 1})
    )
    assert site.rows("select dna, wbc from clean_records order by id") == [
        (value, 6.1) for value in (5570, 210_000, 150, 30_000, 100, 0.7)
    ]


@pytest.mark.trial
def test_a_column_after_the_first_model_waits_for_its_line(running, new):
    running.drop(new.with_columns(ferritin=row + 20 + row % 7 / 10))
    running("run")
    [(subject, message)] = open_alerts(running, "new_column")
    assert subject == "ferritin"
    assert running.rows("from duckdb_columns() where column_name like '%ferritin'") == []
    assert running.value(HELD) == 0
    running.set("columns", message.split("`")[1])
    running("run")
    assert running.value("select count(ferritin) from clean_records") == 60
    assert open_alerts(running, "new_column") == []


@pytest.mark.trial
def test_a_follow_up_never_trains_unless_it_is_vouched_for(running, rows):
    mostly_right = pl.when(row % 6 == 0).then(1 - pl.col("infected")).otherwise("infected")
    running.drop(rows().select("id", referred=mostly_right))
    running("run")
    assert running.value("select count(*) from models") == 1
    running.set("columns", 'referred = { kind = "number" }')
    running("run")
    assert "referred" not in running.column(FEATURES)
    assert "after their results" in dict(open_alerts(running, "leak"))["referred"]
    running.edit("referred = {", "referred = { feature = true,")
    running("run")
    assert "referred" in running.column(FEATURES)


@pytest.mark.trial
def test_the_order_of_files_before_the_first_model_does_not_matter(site, other_site, checkups):
    first, second = checkups().drop("hgb"), checkups().select("id", "hgb")
    site.load([second, first], "--model", "logistic", "--id", "id")
    other_site.load(first, "--model", "logistic")
    other_site.drop(second)
    risks = []
    for each in (site, other_site):
        each("run")
        assert each.rows("from open_alerts where kind in ('leak', 'new_column')") == []
        risks.append(each.column("select risk from current_risk order by record_id"))
    assert risks[0] == pytest.approx(risks[1], abs=1e-6)


def test_a_column_that_is_no_feature_changes_no_model_and_no_score(running):
    before = running.rows("from scores order by score_id")
    running.set("columns", 'ratio = { expression = "hgb / wbc", feature = false }')
    running("run")
    assert running.value("select count(ratio) from clean_records") == 400
    assert running.value("select count(*) from models") == 1
    assert running.rows("from scores order by score_id") == before


def test_yes_and_no_are_read_however_they_are_spelled(running, new):
    running.load(
        new.with_columns(
            pl.col("smoker").replace_strict({1: "Y", 0: "N"}),
            pl.col("alcohol").replace({"yes": "1", "no": "FALSE"}),
            pl.col("infected").replace_strict({1: "POS", 0: "neg"}),
        )
    )
    query = "select smoker, alcohol, infected from clean_records where id >= 'r01000' order by id"
    assert running.rows(query) == new["smoker", "alcohol", "infected"].rows()
    assert running.value(HELD) == 0


@pytest.mark.parametrize(
    "change",
    [
        pl.col("sex").replace({"F": "Frau", "M": "Mann"}),
        pl.col("smoker") + 1,
        pl.col("infected") + 1,
        pl.col("infected").replace_strict({1: "reactive", 0: "clear"}),
        pl.format("{}-{}", "hgb", "age"),
    ],
    ids=lambda change: change.meta.root_names()[0],
)
def test_another_coding_is_held_until_the_file_comes_again(running, new, change):
    name = change.meta.root_names()[0]
    running.load(new.with_columns(change.alias(name)))
    assert running.value(HELD) == 60
    assert [subject for subject, _ in open_alerts(running, "unit_change")] == [name]
    assert running.value("select count(label) from results") == 360
    running.load(new)
    assert running.value(HELD) == 0
    assert running.value("select count(label) from results") == 420


@pytest.mark.trial
def test_spellings_release_another_coding(running, new):
    running.load(new.with_columns(pl.col("sex").replace({"F": "Frau", "M": "Mann"})))
    running.edit("sex = {", 'sex = {spellings = { frau = "F", mann = "M" }, ')
    running("run")
    assert running.value(HELD) == 0
    assert running.column("select distinct sex from clean_records order by 1") == ["F", "M"]


@pytest.mark.trial
def test_accepting_one_guard_lifts_only_that_one(running, new):
    running.load(new.with_columns(pl.col("hgb") / 10, ward=pl.lit("east")))
    assert "--guard hgb" in running("loads", "accept", 2, status=2)
    running("loads", "accept", 2, "--guard", "ward")
    assert running.value(HELD) == 60
    assert [subject for subject, _ in open_alerts(running, "unit_change")] == ["hgb"]
    running("loads", "accept", 2)
    assert running.value("select count(*) from clean_records where ward = 'east'") == 60
    assert "nothing to accept" in running("loads", "accept", 2, status=2)


@pytest.mark.trial
@pytest.mark.parametrize("shape", ["with its checkups", "results alone", "one row per test"])
def test_results_in_another_unit_are_held_until_they_are_converted(site, checkups, shape):
    def with_glucose(rows):
        glucose = (5.3 + 2.3 * pl.col("infected") + (row % 11 - 5) / 10).round(1)
        return rows.with_columns(glucose=glucose).drop("infected", "sex")

    def long(rows, unit):
        tests = rows.unpivot(index="id", variable_name="test")
        return tests.with_columns(unit=pl.when(test="glucose").then(pl.lit(unit)))

    first, later = with_glucose(checkups(100)), with_glucose(checkups(30, seed=1, first_id=1000))
    in_mg = later.with_columns(pl.col("glucose") * 18)
    if shape == "one row per test":
        first, in_mg = long(first, "mmol/L"), long(in_mg, "mg/dL")
    site.load(first, "--outcome", "glucose>=7")
    if shape == "results alone":
        site.load(in_mg.drop("glucose"))
        in_mg = in_mg.select("id", "glucose")
    site.load(in_mg)
    labels = "select label from results where record_id >= 'r01000' order by record_id"
    assert site.column(labels) == []
    assert [subject for subject, _ in open_alerts(site, "unit_change")] == ["glucose"]
    site.edit("glucose = {", "glucose = {convert = [{ above = 30, multiply = 0.0555556 }], ")
    site.load("id,age\n")
    assert site.column(labels) == (later["glucose"] >= 7).cast(int).to_list()


@pytest.mark.parametrize(
    ("stages", "rules"),
    [([0, 1, 2], ["y>=1", "y>=2"]), (["no", "yes", "severe"], ["y=yes|severe", "y=severe"])],
)
def test_a_third_stage_is_refused_with_the_rules_that_could_be_meant(site, stages, rules):
    refusal = site.load(pl.DataFrame({"age": 40, "y": stages * 20}), "--outcome", "y", status=2)
    assert all(f"'{rule}'" in refusal for rule in rules)


@pytest.mark.parametrize("header", ["RANDID", "probant"])
def test_a_column_that_numbers_people_is_found_by_its_values(site, checkups, header):
    visits = pl.concat(
        checkups(200).drop("id").with_columns(pl.col("age") + visit, **{header: 1000 + 37 * row})
        for visit in range(3)
    )
    assert f'person column is "{header}"' in site.load(
        visits.sample(fraction=1, shuffle=True, seed=0)
    )
    assert site.value("select count(distinct person_id) from clean_records") == 200


@pytest.mark.parametrize("header", ["specimen", "Herkunft"])
def test_one_test_of_two_specimens_is_two_columns(site, header):
    def tests(ids):
        return f"id,test,value,{header}\n" + "".join(
            f"{n},infected,{n % 2},blood\n{n},creatinine,0.{n},blood\n"
            + f"{n},creatinine,1{n},urine\n" * (n % 5 == 0)
            for n in ids
        )

    site.load(tests(range(10, 60)))
    site.load(f"id,test,value,{header}\n11,creatinine,150,urine\n")
    query = (
        "select creatinine, \"creatinine (urine)\" from clean_records where id < '13' order by id"
    )
    assert site.rows(query) == [(0.1, 110), (0.11, 150), (0.12, None)]


def test_a_birth_year_of_two_digits_is_in_the_past(site):
    site.load("id,dob,infected\n1,25/03/47,1\n2,31/12/68,0\n3,14/01/99,0\n4,15/06/04,0\n",
              "--date-format", "%d/%m/%y")  # fmt: skip
    site.edit('dob = {kind = "private"', 'dob = {kind = "date"')
    site.load("id,infected\n")
    assert site.column("select year(dob) from clean_records order by id") == [
        1947,
        1968,
        1999,
        2004,
    ]


def test_a_wrong_date_can_be_corrected(site):
    ahead = date.today() + timedelta(355)
    site.load(f"id,date,hgb,infected\n1,2025-01-04,131,1\n2,{ahead},120,0\n")
    assert site.rows("select record_id, problem from data_issues") == [("2", "future_date")]
    site.load("id,date,hgb\n1,2026-01-04,131\n2,2026-01-05,120\n")
    dates = "select checkup_date::varchar from clean_records order by id"
    assert site.column(dates) == ["2025-01-04", "2026-01-05"]
    site("loads", "accept", 2)
    assert site.column(dates) == ["2026-01-04", "2026-01-05"]
    assert open_alerts(site, "id_reused") == []


def test_a_formula_without_a_value_says_what_to_do(site, tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for line, cells in enumerate([("id", "bmi", "infected"), (1, 24.5, 1), (2, None, 0)]):
            sheet.write_row(line, 0, cells)
        sheet.write_formula("B3", "=70/1.7^2", value="")
    assert "save it" in site.load(path)
    assert site.rows("select record_id, problem from data_issues") == [("2", "unsaved_formula")]


@pytest.mark.parametrize(
    "change",
    [
        (1 - pl.col("infected")).alias("infected"),
        pl.col("infected").fill_null(0),
        pl.col("hgb").sort(),
    ],
    ids=["flipped results", "zeros for the untested", "a column sorted alone"],
)
def test_a_column_rewritten_wholesale_changes_nothing_until_it_is_accepted(running, rows, change):
    query = "select hgb, infected from clean_records order by id"
    before, export = running.rows(query), rows(labelled=0.9).with_columns(change)
    running.load(export)
    assert running.rows(query) == before
    assert len(open_alerts(running, "rewritten")) == 1
    running("loads", "accept", 2)
    assert running.rows(query) == export["hgb", "infected"].rows()


@pytest.mark.parametrize(("cell", "count"), [(0, 2), (999, 2), (14.1, 6)])
def test_a_few_codes_or_values_in_another_unit_are_held(running, rows, cell, count):
    later = rows(300, seed=1, first_id=1000)
    running.load(later.with_columns(hgb=pl.when(row < count).then(cell).otherwise("hgb")))
    assert running.value(HELD) == count


def test_two_units_in_the_first_file_are_noticed(site, checkups):
    glucose = (5.3 + 2.3 * pl.col("infected") + (row % 23 - 11) / 10).round(1)
    printed = site.load(
        checkups().select(
            "id",
            hgb=pl.when(row % 3 == 0).then(pl.col("hgb") / 10).otherwise("hgb"),
            glucose=pl.when(row < 60).then(glucose * 18).otherwise(glucose),
            ferritin=pl.when(row % 4 == 0).then(pl.col("hgb") * 170).otherwise("hgb"),
            z=(row % 29 + 30) * pl.when(row % 3 == 0).then(0.001).otherwise(0.03) * (row % 2 - 0.5),
        ),
        "--outcome",
        "glucose>=7",
    )
    assert 'Check: "hgb"' in printed
    assert "about 170 times" in " ".join(printed.split())
    assert 'Check: "z"' not in printed
    assert site.value("select min(record_id) from results") == "r00060"
    assert site.value(HELD) == 60


def test_a_long_number_that_marks_people_is_asked_about_and_stays_private(site, checkups):
    people = checkups(200).drop("id").with_columns(file=pl.format("2003/{}-K", row + 100))
    visits = pl.concat(people.with_columns(pl.col("age") + visit) for visit in range(3))
    assert 'Check: "file"' in site.load(visits)
    assert site.value("select kind from input_columns where column_name = 'file'") == "private"
