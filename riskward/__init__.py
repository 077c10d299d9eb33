"""Nightly calibrated risk tiers for checkup records, inside one DuckDB warehouse."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from riskward.site import Site
from riskward.version import __version__

if TYPE_CHECKING:
    from riskward.jobs.study.run import study
    from riskward.jobs.study.validate import validate

__all__ = ["Site", "__version__", "study", "validate"]


def __getattr__(name: str) -> Any:
    """Import `study` and `validate` on first use, so that `--help` starts at once."""
    if module := {"study": "run", "validate": "validate"}.get(name):
        return getattr(import_module(f"riskward.jobs.study.{module}"), name)
    raise AttributeError(name)
