"""Evidently's drift and classification report. `reporting.py` runs it in Evidently's own Python.

Takes the earlier records, the later ones and the page to write. Prints its version and CPU seconds.
"""

import sys
import time

import evidently
import pandas as pd
from evidently import BinaryClassification, DataDefinition, Dataset, Report
from evidently.presets import ClassificationPreset, DataDriftPreset

*files, page = sys.argv[1:]
earlier, later = (pd.read_csv(file) for file in files)

start = time.process_time()
definition = DataDefinition(
    numerical_columns=[name for name in later if name.startswith("lab_")],
    categorical_columns=["sex", "branch"],
    classification=[BinaryClassification(target="label", prediction_probas="risk")],
)
current, reference = (Dataset.from_pandas(each, definition) for each in (later, earlier))
Report([DataDriftPreset(), ClassificationPreset()]).run(current, reference).save_html(page)
print(evidently.__version__, time.process_time() - start)
