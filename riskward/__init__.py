"""Nightly calibrated risk tiers for checkup records, inside one DuckDB warehouse."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from riskward.site import Site
from riskward.version import __version__

if TYPE_CHECKING:
    from riskward.jobs.study.run import study

__all__ = ["Site", "__version__", "study"]


def __getattr__(name: str) -> Any:
    """Import `study` on first use, so that `--help` starts at once."""
    if name == "study":
        return import_module("riskward.jobs.study.run").study
    raise AttributeError(name)
