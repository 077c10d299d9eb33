"""How long the files of a site are kept."""

from pydantic import Field

from riskward.config.section import Section


class RetentionSettings(Section):
    """What is deleted as it ages. Records, results, scores and models never are."""

    snapshots: int = Field(3, ge=2)
    """How many published warehouses stay in snapshots/."""
    report_days: int = Field(730, ge=0)
    """Older reports are deleted."""
    mails: int = Field(30, ge=1)
    """How many mails stay in the outbox while no server is set. Each repeats a report."""
    archive_days: int | None = Field(None, ge=0, examples=[365])
    """Older originals of loaded files are deleted; their cells stay. Without it, none is."""
    backups: int = Field(5, ge=1)
    """How many backups stay in the site's own folder for them."""
