"""The exported SELECT, run on the user's Spark."""

from collections.abc import Sequence
from typing import Any

from riskward.errors import InputError, RefusedError
from riskward.types.export import PortableModel, Scored
from riskward.warehouse.export.select import check_columns, select_in

OPTIONS: dict[str, Any] = {
    # Spark would replace ${...} inside a category's name.
    "spark.sql.variable.substitute": False,
    # Thirty terms pass Java's limit on the size of one method.
    "spark.sql.codegen.wholeStage": False,
}


def score_on_spark(
    model: PortableModel, paths: Sequence[str], out: str, master: str | None
) -> Scored:
    """Score Parquet files on Spark. The paths may name a cluster's file system."""
    try:
        from pyspark.errors import AnalysisException
        from pyspark.sql import SparkSession
    except ImportError:
        raise RefusedError(
            'The Spark engine needs Java and PySpark: pip install ".[spark]" in the checkout.'
        ) from None
    was_running = SparkSession.getActiveSession() is not None
    builder = SparkSession.builder.appName("riskward").config(map=OPTIONS)
    spark = (builder.master(master) if master else builder).getOrCreate()
    try:
        records = spark.read.parquet(*paths)
        check_columns(model, records.columns)
        records.createOrReplaceTempView("riskward_records")
        spark.sql(select_in("spark", model, "riskward_records")).write.parquet(out)
        written = spark.read.parquet(out)
        return Scored(written.count(), written.filter(written.risk.isNull()).count())
    except AnalysisException as error:
        raise InputError(
            f"Spark refused: {str(error).splitlines()[0]}\n"
            "Give it typed Parquet shaped like clean_records, and an --out that does not exist."
        ) from None
    finally:
        if not was_running:
            spark.stop()
