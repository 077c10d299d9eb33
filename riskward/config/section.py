"""What every table of `riskward.toml` has in common."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """A table of settings. A field's docstring is its comment in the file that `init` writes."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @classmethod
    def from_known_keys(cls, table: dict[str, Any]) -> Self:
        """Read a table of a file that may be broken, passing over any misspelt key."""
        return cls.model_validate({key: table[key] for key in cls.model_fields if key in table})
