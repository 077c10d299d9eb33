import pyreadstat
import pytest

from riskward.warehouse.columns.labels import label_and_unit
from riskward.warehouse.columns.layout import InferredColumn


@pytest.mark.trial
def test_a_files_labels_reach_the_reasons_and_a_new_one_changes_only_words(site, checkups):
    path = site.root.parent / "survey.sav"
    labels = {"hgb": "血红蛋白 {0} (g/L)", "infected": "H. pylori", "id": "Sequence number"}
    pyreadstat.write_sav(checkups(labelled=0.9), str(path), column_labels=labels)
    site.init(path, "--model", "logistic")
    site("run")
    described = site.rows("select column_name, label, unit from input_columns")
    assert {("hgb", "血红蛋白 {0}", "g/L"), ("infected", "H. pylori", None)} < set(described)
    assert ("wbc", "wbc", None) in described
    first = "select record_id, reasons from worklist where rank = 1"
    [(record, reasons)] = site.rows(first)
    hgb = site.value(f"select hgb from clean_records where record_id = '{record}'")
    assert f"血红蛋白 {{0}} {hgb:g} g/L, typical" in reasons
    assert f"{hgb:g} g/L" in site("explain", record)

    state = "select cleaning_digest, (select count(*) from models) from store.site"
    before = site.rows(state)
    site.edit("血红蛋白 {0}", "haemoglobin")
    site.edit('infected = {label = "H. pylori"}', "")
    site("run")
    assert f"haemoglobin {hgb:g} g/L" in site.rows(first)[0][1]
    assert site.rows(state) == before


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ("Chloride (mmol/L)", {"label": "Chloride", "unit": "mmol/L"}),
        ("Platelets (1000 cells/uL)", {"label": "Platelets", "unit": "1000 cells/uL"}),
        ("BMI (kg/m**2)", {"label": "BMI", "unit": "kg/m**2"}),
        ("X [%]", {"unit": "%"}),
        ("Glucose (fasting)", {"label": "Glucose (fasting)"}),
        ("Smokes (yes/no)", {"label": "Smokes (yes/no)"}),
        ("", {}),
    ],
)
def test_only_a_unit_is_taken_out_of_a_label(stated, expected):
    assert label_and_unit(InferredColumn("x", "number"), stated) == expected
