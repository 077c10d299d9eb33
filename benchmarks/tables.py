"""The labelled public tables of the quality benchmark, typed, without ids or leaking columns."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

MISSING = ["", "?", "??", "NA", "nan", "未查", "弃查"]


class Source(NamedTuple):
    """Where a table is, and how to read its outcome."""

    file: str
    outcome: str
    positive: pl.Expr
    ignore: tuple[str, ...] = ()
    separator: str = ","
    encoding: str = "utf8"


class Table(NamedTuple):
    """The records that have a result."""

    name: str
    features: pl.DataFrame
    labels: pl.Series


RESULT = pl.first()
SOURCES = {
    "hcc": Source("clinical/hcc-data.txt", "1_survives_0_dies", RESULT == 0),
    "coronary": Source("clinical/Z-Alizadeh sani dataset.xlsx", "Cath", RESULT == "cad"),
    "mesothelioma": Source(
        "clinical/Mesothelioma_data_set.xlsx",
        "class of diagnosis",
        RESULT == 2,
        ("diagnosis method", "type of MM", "dead or not"),
    ),
    "kidney": Source("clinical/kidney_disease.csv", "classification", RESULT == "ckd", ("id",)),
    "tumour": Source("tumour/tumour.xlsx", "肿瘤性质", RESULT == 0),
    "hepatitis": Source("clinical/hcvdat0.csv", "Category", ~RESULT.str.starts_with("0"), ("",)),
    "cervical": Source(
        "clinical/risk_factors_cervical_cancer.csv",
        "Biopsy",
        RESULT == 1,
        ("Hinselmann", "Schiller", "Citology", "Dx:Cancer", "Dx:CIN", "Dx:HPV", "Dx"),
    ),
    "hpylori": Source("nhanes/hpylori_1999.csv", "hp_positive", RESULT == 1, ("SEQN",)),
    "glucose": Source(
        "tianchi/d_train_20180102.csv", "血糖", RESULT >= 7, ("id", "体检日期"), encoding="gbk"
    ),
    "covid": Source(
        "clinical/einstein_covid.xlsx",
        "SARS-Cov-2 exam result",
        RESULT == "positive",
        ("Patient ID", "^Patient addmited.*$"),
    ),
    "pressure": Source(
        "meinian/meinian_round1_train_20180408.csv",
        "收缩压",
        RESULT >= 140,
        ("vid", "舒张压"),
        encoding="gbk",
    ),
    "hba1c": Source(
        "nhanes/hba1c_2001_2018.csv", "hba1c_ge_6_5", RESULT == 1, ("SEQN", "cycle_start")
    ),
    "cardio": Source("clinical/cardio_train.csv", "cardio", RESULT == 1, ("id",), separator=";"),
}


def tables(folder: Path, names: list[str]) -> Iterator[Table]:
    """The named tables, read from the folder."""
    for name in names:
        source = SOURCES[name]
        cells = _read(folder / source.file, source).drop(source.ignore)
        frame = pl.DataFrame([_typed(column) for column in cells]).drop_nulls(source.outcome)
        labels = frame.select(source.outcome).select(source.positive).to_series().cast(pl.Int8)
        features = [
            column for column in frame.drop(source.outcome) if column.null_count() < len(column)
        ]
        yield Table(name, pl.DataFrame(features), labels)


def _read(path: Path, source: Source) -> pl.DataFrame:
    if path.suffix == ".xlsx":
        return pl.read_excel(path, read_options={"dtypes": "string"}, drop_empty_cols=False)
    return pl.read_csv(
        path, separator=source.separator, encoding=source.encoding, infer_schema=False
    )


def _typed(cells: pl.Series) -> pl.Series:
    """A column is a number when nine in ten of its filled cells are."""
    text = cells.str.strip_chars().replace(MISSING, None).str.to_lowercase()
    numbers = text.cast(pl.Float64, strict=False)
    return numbers if numbers.count() >= 0.9 * text.count() else text
