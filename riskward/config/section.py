"""What every table of `riskward.toml` has in common."""

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A table of settings. A field's docstring is its comment in the file that `init` writes."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)
