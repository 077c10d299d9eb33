"""Real files load with no edit."""

import pytest

KIDNEY = "rbc pc pcc ba htn dm cad appet pe ane"
# The outcome, then records, positives, negatives, and the features that are not numbers.
FILES = {
    "nhanes/hpylori_1999.csv": ("hp_positive", 4145, 1803, 2234, ""),
    "nhanes/hba1c_2001_2018.csv": ("hba1c_ge_6_5", 58609, 5171, 53438, ""),
    "tianchi/d_train_20180102.csv": ("血糖>=7", 5642, 458, 5184, "性别"),
    "meinian/meinian_round1_train_20180408.csv": ("收缩压>=140", 38199, 8348, 29844, ""),
    "tumour/tumour.xlsx": ("肿瘤性质=0", 569, 212, 357, ""),
    "clinical/cardio_train.csv": ("cardio", 70000, 34979, 35021, ""),
    "clinical/hcc-data.txt": ("1_survives_0_dies=0", 165, 63, 102, ""),
    "clinical/risk_factors_cervical_cancer.csv": ("Biopsy", 858, 55, 803, ""),
    "clinical/hcvdat0.csv": ("Category=1=Hepatitis|2=Fibrosis|3=Cirrhosis", 615, 75, 540, "Sex"),
    "clinical/kidney_disease.csv": ("classification=ckd", 400, 250, 150, KIDNEY),
    "clinical/Z-Alizadeh sani dataset.xlsx": ("Cath=Cad", 303, 216, 87, None),
    "clinical/Mesothelioma_data_set.xlsx": ("class of diagnosis=2", 324, 96, 228, ""),
    "clinical/einstein_covid.xlsx": ("SARS-Cov-2 exam result", 5644, 558, 5086, None),
}
LEAKS = {"clinical/Mesothelioma_data_set.xlsx": ["diagnosis method"]}
# The methods of the first nights that are run. On 70,000 records the blend would add only time.
NIGHTS = {
    "nhanes/hpylori_1999.csv": (),
    "tumour/tumour.xlsx": (),
    "clinical/cardio_train.csv": ("--model", "logistic"),
}
COUNTS = "select count(*), sum(label), sum(1 - label) from results"


@pytest.mark.parametrize("name", FILES)
def test_a_public_file_loads_whole_and_is_scored(site, data, name):
    outcome, *counts, categories = FILES[name]
    site.load(data / name, "--outcome", outcome, *NIGHTS.get(name, ()))
    assert site.rows(COUNTS) == [tuple(counts)]
    assert site.rows("select rows_in_file, rows_loaded from loads") == [(counts[0], counts[0])]
    assert site.column("select subject from alerts") == LEAKS.get(name, [])
    assert site.rows("from input_columns where kind = 'private'") == []
    if categories is not None:
        query = "select column_name from input_columns where role = 'feature' and kind <> 'number'"
        assert site.column(query) == categories.split()
    if name in NIGHTS:
        site("run")
        assert site.value("select count(*) from current_risk") == counts[0]


def test_the_raw_survey_tables_join(site, data):
    site.load(sorted((data / "nhanes" / "raw").iterdir()), "--outcome", "LBXHP1>=1.1")
    assert site.rows(COUNTS) == [(9282, 2504, 4989)]
    assert site.value("select min(LBXBAPCT) from clean_records") == 0
    assert site.value("select count(*) from clean_records where record_id like '%.%'") == 0
    assert site.rows("from unscored where reason like 'held%'") == []


def test_an_unlabelled_file_in_the_inbox_is_scored(site, data):
    site.load(
        data / "tianchi" / "d_train_20180102.csv", "--outcome", "血糖>=7", "--model", "logistic"
    )
    site("run")
    site.drop(data / "tianchi" / "d_test_B_20180128.csv")
    site("run")
    assert site.rows("select count(*), count(label) from current_risk") == [(6642, 5642)]
    assert site.value("select count(*) from worklist") == 1000
