"""How much of the machine a night may take."""

from pydantic import Field

from riskward.config.section import Section

# The rest is for Python's libraries, the training matrix, and what DuckDB does not count.
DATABASE_SHARE = 0.6
# The rest is for the process that waits for the reader.
READER_SHARE = 0.85
# Fitting holds several copies of its matrix.
TRAINING_CELLS_PER_GB = 5_000_000


class ResourceSettings(Section):
    """How much of the machine a night may take."""

    memory_gb: float = Field(default=4, ge=1, allow_inf_nan=False)
    """Work that does not fit spills to disk, and training takes a smaller sample."""
    threads: int | None = Field(default=None, ge=1)
    """Left out, one for each core."""
    read_limit_minutes: float = Field(default=15, gt=0, le=24 * 60)
    """A file that takes longer to read is set aside, as is one that needs more than the memory."""

    @property
    def reader_bytes(self) -> int:
        """Return the memory that reading one file may take."""
        return int(self.memory_gb * READER_SHARE * 1e9)

    @property
    def database_limits(self) -> dict[str, object]:
        """Return DuckDB's memory limit and number of threads."""
        limit = f"{self.memory_gb * DATABASE_SHARE * 1000:.0f}MB"
        return {"memory_limit": limit, "threads": self.threads}

    def training_records(self, features: int) -> int:
        """Return how many records of this many features a fit has memory for."""
        return int(self.memory_gb * TRAINING_CELLS_PER_GB) // max(features, 1)
