"""What the worklist tells the clinic to do."""

from riskward.config.section import Section


class Actions(Section):
    """What the worklist says to do in each tier. Unset, the usual words of the site's language."""

    high: str | None = None
    medium: str | None = None
    low: str | None = None
    audit: str | None = None
    """For the sample of the lower tiers that is tested anyway."""
