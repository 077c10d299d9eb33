"""The labels that SAS, SPSS and Stata files give their columns, as lines of `[columns]`."""

import re

from riskward.config.columns import LONGEST_LABEL
from riskward.config.vocabulary import normalise_name
from riskward.warehouse.columns.layout import InferredColumn

# Brackets also hold remarks, such as "(fasting)" or "(yes/no)", which stay part of the label.
MEASURE = r"[munpfdkcµμ]?(g|l|m|mol|eq|i?u|osm|kat)"
UNIT = rf"%|{MEASURE}|mm ?hg|years?|months?|days?|bpm|[^()\[\]]*/ ?({MEASURE}|min|h)(\W*\d)?"
WITH_UNIT = re.compile(rf"(?P<label>.+?) ?[(\[](?P<unit>{UNIT})[)\]]", re.IGNORECASE)


def label_and_unit(column: InferredColumn, stated: str) -> dict[str, str]:
    """Return the settings that a file's label calls for, such as "Chloride (mmol/L)"."""
    words = {"label": " ".join(stated.split())}
    parts = WITH_UNIT.fullmatch(words["label"])
    if parts and column.kind == "number" and column.unit in (None, parts["unit"]):
        words = parts.groupdict()
    label = words.pop("label")[:LONGEST_LABEL]
    adds_nothing = normalise_name(label) in ("", normalise_name(column.name))
    return words if adds_nothing else {"label": label, **words}
