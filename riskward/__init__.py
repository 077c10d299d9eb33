"""Nightly calibrated risk tiers for checkup records, inside one DuckDB warehouse."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from riskward.version import __version__

if TYPE_CHECKING:
    from riskward.jobs.study.run import study
    from riskward.site import Site

__all__ = ["Site", "__version__", "study"]


def __getattr__(name: str) -> Any:
    """Import `Site` and `study` on first use, so that `--help` starts at once."""
    if name == "Site":
        return import_module("riskward.site").Site
    if name == "study":
        return import_module("riskward.jobs.study.run").study
    raise AttributeError(name)
