"""How fitting uses the processor's cores: a fold on each, and no threads inside a fold.

BLAS's own threads spin between small products, which on a busy machine makes a fit ten times
slower. Without them, the result also does not depend on the number of cores.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

SIDE_BY_SIDE = range(200_000, 20_000_000)
"""In cells. Smaller fits spend their time in Python, and larger ones need the memory."""


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_blas_thread() -> Iterator[int]:
    """Limit BLAS to one thread, and yield how many it was allowed, as by `OMP_NUM_THREADS`."""
    allowed = min((library["num_threads"] for library in _blas().info()), default=1)
    with _blas().limit(limits=1):
        yield allowed
