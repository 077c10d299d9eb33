"""What is being done, for a person who is waiting at a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def showing(work: str) -> Iterator[None]:
    """Show a line that names the work for as long as it lasts."""
    if not sys.stderr.isatty():
        yield
        return
    from tqdm import tqdm

    with tqdm(desc=work, bar_format="{desc}...", leave=False):
        yield
