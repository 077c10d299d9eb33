"""The least that an engineer could write: read a file, fit one LightGBM, store the scores.

It has no validation, calibration, monitoring or report.

python benchmarks/lean_night.py RECORDS.csv OUT.duckdb OUTCOME
"""

import sys

import duckdb
from lightgbm import LGBMClassifier

records, out, outcome = sys.argv[1:]
with duckdb.connect(out) as database:
    database.execute("create table records as from read_csv(?)", [records])
    frame = database.sql("from records").df()
    features = frame.drop(columns=["id", "date", outcome])
    for name in features.select_dtypes(exclude="number"):
        features[name] = features[name].astype("category")
    known = frame[outcome].notna()
    model = LGBMClassifier(verbose=-1).fit(features[known], frame[outcome][known].astype(int))
    scores = frame[["id"]].assign(risk=model.predict_proba(features)[:, 1])
    database.register("scored", scores)
    database.execute("create table scores as from scored")
