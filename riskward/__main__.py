"""The `riskward` program."""

import gc
import os

from riskward.cli import main

# Objects made between collections, where Python's default is 700.
COLLECT_EVERY = 200_000


def program() -> None:
    """Run the command line."""
    # Most objects come from imports and never die, so garbage is seldom worth looking for.
    gc.set_threshold(COLLECT_EVERY)
    # Pydantic would search every installed package for them.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # OpenBLAS's threads would spin for a tenth of a second after they start, and after each use.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    try:
        main(prog_name="riskward")
    finally:
        gc.freeze()


if __name__ == "__main__":
    program()
