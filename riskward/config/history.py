"""The `[history]` table: whether a model may know a person's earlier checkups."""

from riskward.config.section import Section


class HistorySettings(Section):
    """What a model knows of a person's earlier checkups. It needs person and date in [records]."""

    enabled: bool = True
    """Whether earlier values and results may be features. Only those that help are used."""
