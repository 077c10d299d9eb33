"""History features: what was known of a person from earlier checkups, on the day of a later one."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

Summary = Literal["previous", "earlier mean", "change in", "change from mean", "days since"]
CHANGES: tuple[Summary, ...] = ("change in", "change from mean")
"""Today's value less the previous one, and less the earlier mean."""


class HistoryFeature(NamedTuple):
    """A number that sums up one column's earlier values, or the earlier checkups themselves."""

    summary: Summary
    source: str | None = None
    """The column. None for the days since the last checkup."""
    of_results: bool = False
    """Whether that column is an outcome, whose results count as 1 and 0."""

    @property
    def name(self) -> str:
        """Return what it is called in models, in explanations and in `clean_records`."""
        return f"{self.summary} {self.source or 'last checkup'}"


def history_features(numbers: list[str], outcomes: list[str]) -> Iterator[HistoryFeature]:
    """Yield every history feature of these columns."""
    yield HistoryFeature("days since")
    for name in numbers:
        yield HistoryFeature("change in", name)
        yield HistoryFeature("previous", name)
        yield HistoryFeature("change from mean", name)
        yield HistoryFeature("earlier mean", name)
    for name in outcomes:
        yield HistoryFeature("previous", name, of_results=True)
        yield HistoryFeature("earlier mean", name, of_results=True)
