"""A changed setting cleans the stored text again. A wrong one is refused."""

import re
import tomllib

import pytest

from riskward.config.settings import check_settings

TEXT = "id,hgb,pgi,pgii,ward,infected\n1,999,60,12,3,1\n2,13.5,50,0,4,0\n3,1400,70,7,3,\n"


def after(site, old, new, column):
    site.edit(old, new)
    site("run")
    return site.column(f"select {column} from clean_records order by id")


@pytest.mark.trial
def test_missing_codes_ranges_and_conversions(site):
    site.load(TEXT)
    rules = "missing = [999], range = [20, 250], convert = [{ below = 25, multiply = 10 }]"
    assert after(site, "hgb = {", f"hgb = {{{rules}, ", "hgb") == [None, 135, None]
    assert site.rows("select value, problem, taken_as from data_issues order by file_row") == [
        *(
            ("999", "missing_code", None),
            ("13.5", "converted", "135.0"),
            ("1400", "out_of_range", None),
        )
    ]
    assert after(site, f"{rules}, ", "", "hgb") == [999, 13.5, 1400]


def test_a_kind_can_be_corrected(site):
    site.load(TEXT)
    assert after(site, 'ward = {kind = "number"', 'ward = {kind = "category"', "ward") == [
        "3",
        "4",
        "3",
    ]


@pytest.mark.trial
def test_an_alias_joins_a_renamed_header_to_its_column(site):
    site.load(TEXT)
    site.load("id,Hb\n4,120\n")
    assert after(site, "hgb = {", 'hgb = {aliases = ["HB"], ', "hgb")[-1] == 120
    assert "Hb" not in site.column("select column_name from input_columns")


def test_a_derived_feature_follows_its_inputs(site):
    site.load(TEXT)
    site.set("columns", 'ratio = { expression = "pgi / pgii" }')
    site.set(
        "columns", "band = { kind = \"category\", expression = \"if(pgi > 55, 'high', 'low')\" }"
    )
    site.load("id,pgii\n1,6\n")
    assert site.rows("select ratio, band from clean_records order by id") == [
        *((10, "high"), (None, "low"), (10, "high"))
    ]


@pytest.mark.trial
def test_only_the_records_that_a_setting_changes_get_a_new_version(site):
    site.load(TEXT)
    after(site, "hgb = {", "hgb = {missing = [999], ", "hgb")
    assert site.column("select record_id from store.versions where not is_current") == ["1"]


MISTAKES = [
    (None, "worklist_dais = 3", 'Did you mean "worklist_days"'),
    (None, "result_days = -1", "result_days: Input should be greater"),
    (None, "language = en", "line 1"),
    (None, 'worklist_columns = ["nme"]', 'no loaded file has a column "nme"'),
    ("model", "result_days = 3", "above the first [table]"),
    ("model", 'method = "magic"', "'naive-bayes'"),
    ("columns", 'method = "logistic"', "under [model]"),
    ("columns", 'x = { knd = "number" }', 'Did you mean "kind"'),
    ("columns", 'x = { expression = "pgi / pg2" }', 'the expression of "x"'),
    ("columns", 'x = { expression = "infected + 1" }', "results excepted"),
    ("columns", 'HGB = { kind = "number" }', "named twice"),
    ("columns", 'hbg = { kind = "number", range = [20, 250] }', 'Did you mean "hgb"'),
    ("records", 'date = "when"', 'column "when"'),
    ("outcomes.infected", 'eligible = "aeg > 18"', "eligible"),
    ("input", 'encodings = ["klingon"]', "not an encoding"),
]


@pytest.mark.trial
def test_a_wrong_setting_is_refused_and_changes_nothing(site):
    site.load(TEXT)
    settings = site.root / "riskward.toml"
    good = settings.read_text()
    before = site.contents()
    for table, line, words in MISTAKES:
        site.set(table, line)
        assert words.lower() in site("ingest", site.file("id,hgb\n9,1\n"), status=2).lower(), line
        settings.write_text(good)
    assert site.contents() == before


def test_a_misspelt_column_is_refused(site):
    site.load(TEXT)
    site.edit("ward = {", "wart = {missing = [9], ")
    assert 'Did you mean "ward"' in site("run", status=2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_saved_by_notepad(site, encoding):
    site.load(TEXT)
    site.edit("hgb = {", "hgb = {missing = [999], ")
    path = site.root / "riskward.toml"
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    site("run")
    assert site.value("select hgb from clean_records where id = '1'") is None


def test_every_commented_default_is_a_valid_setting(site):
    # With a person and a date, which an outcome in the future needs.
    site.load("person_id,date,hgb,infected\n1,2024-01-05,131,1\n1,2025-01-05,140,0\n")
    text = re.sub(r"^# (?!.*\.\.\.$)", "", (site.root / "riskward.toml").read_text(), flags=re.M)
    settings = check_settings(tomllib.loads(text), "riskward.toml")
    assert (settings.email.port, settings.schedule.at.minute) == (587, 30)
