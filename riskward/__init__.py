"""Nightly calibrated risk tiers for checkup records, inside one DuckDB warehouse."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from riskward.version import __version__

if TYPE_CHECKING:
    from riskward.site import Site

__all__ = ["Site", "__version__"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `--help` starts at once."""
    if name == "Site":
        return import_module("riskward.site").Site
    raise AttributeError(name)
