"""The night as an analyst would write it, on pandas, scikit-learn, mlxtend and LightGBM.

python benchmarks/peer_night.py RECORDS.csv FRESH.csv OUT.duckdb OUTCOME...
"""

import sys

import duckdb
import pandas as pd
from imblearn.ensemble import BalancedBaggingClassifier
from lightgbm import LGBMClassifier
from mlxtend.feature_selection import SequentialFeatureSelector
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler


def night(records: pd.DataFrame, outcome: str) -> pd.DataFrame:
    features = records.filter(regex=r"^x\d+$").copy()
    for name in features.select_dtypes(exclude="number"):
        features[name] = features[name].astype("category").cat.codes
    labelled = records[outcome].notna()
    known = features[labelled]
    features = features.clip(known.quantile(0.005), known.quantile(0.995), axis=1)
    features = features.fillna(known.median())
    X = StandardScaler().fit(features[labelled]).transform(features)
    train, y = X[labelled], records.loc[labelled, outcome].astype(int)

    selector = SequentialFeatureSelector(GaussianNB(), 10, scoring="roc_auc", cv=5, n_jobs=-1)
    chosen, everything = list(selector.fit(train, y).k_feature_idx_), slice(None)
    candidates = [
        (GaussianNB(), chosen),
        (BalancedBaggingClassifier(GaussianNB(), n_estimators=25, random_state=0), chosen),
        (LogisticRegression(max_iter=1000), everything),
        (LGBMClassifier(verbose=-1), everything),
    ]
    winner, columns = max(
        candidates,
        key=lambda pair: cross_val_score(pair[0], train[:, pair[1]], y, scoring="roc_auc").mean(),
    )
    risk = (
        CalibratedClassifierCV(winner).fit(train[:, columns], y).predict_proba(X[:, columns])[:, 1]
    )
    tier = pd.cut(risk, [-1, 0.3, 0.6, 1], labels=["low", "medium", "high"]).astype(str)
    return pd.DataFrame({"outcome": outcome, "id": records["id"], "risk": risk, "tier": tier})


if __name__ == "__main__":
    history, fresh, out, *outcomes = sys.argv[1:]
    everyone = pd.concat([pd.read_csv(history), pd.read_csv(fresh)], ignore_index=True)
    scores = pd.concat([night(everyone, outcome) for outcome in outcomes])
    with duckdb.connect(out) as database:
        database.from_df(scores).create("scores")
