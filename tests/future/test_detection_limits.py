"""A value such as <0.05 is on the side of the cut that its whole range is."""

import polars as pl
import pytest

from riskward import Site


@pytest.mark.parametrize(
    ("rule", "labels"),
    [
        (">=0.05", {"<0.05": 0, "<0.01": 0, "≤0.05": None, "<1": None, ">0.05": 1, ">0.01": None}),
        ("<=60", {">60": 0, ">90": 0, ">=60": None, "<60": 1, "<90": None}),
    ],
)
def test_a_detection_limit_makes_no_case_of_a_negative(site, rule, labels):
    cells = [*labels] * 8
    healthy = [f"{0.02 + n / 1e4:.4f}" if "0.05" in rule else str(70 + n) for n in range(48)]
    records = pl.DataFrame(
        [
            (f"p{person}", day, value)
            for person, cell in enumerate(cells)
            for day, value in {"2020-01-01": healthy[person], "2020-10-01": cell}.items()
        ]
        + [(f"q{person}", "2022-01-01", value) for person, value in enumerate(healthy)],
        schema=["patient_id", "date", "x"],
        orient="row",
    )
    site.init(records, "--outcome", f"x{rule} within 1 year", "--person", "patient_id")
    found = dict(Site(site.root).rows("select record_id, label from results").rows)
    assert [found[f"p{n}@2020-01-01"] for n in range(len(cells))] == [*labels.values()] * 8
