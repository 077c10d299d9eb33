"""The `[monitoring]` table."""

from typing import Literal

from pydantic import Field, FiniteFloat

from riskward.config.section import Section


class MonitoringSettings(Section):
    """How the tiers are watched, and who decides on a new model."""

    promotion: Literal["automatic", "manual"] = "automatic"
    """With "manual", a better model waits for `riskward models promote`."""
    audit_share: float = Field(default=0.05, ge=0, le=1)
    """The share of the medium and low tiers that is tested anyway, to learn what they miss."""
    min_results: int = Field(default=50, ge=10)
    """With fewer results than this in a month, there are too few to judge."""
    subgroups: tuple[str, ...] = ()
    """Columns to judge the tiers by, such as ["sex", "age", "branch"]."""
    bands: dict[str, tuple[FiniteFloat, ...]] = Field(default_factory=dict)
    """Where a number's subgroups start, such as { age = [40, 60] }. Else near its quartiles."""
