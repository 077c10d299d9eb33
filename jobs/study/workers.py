"""The processes that run a study's fits."""

from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

from joblib import Parallel, cpu_count, delayed, parallel_config
from tqdm import tqdm


@contextmanager
def starting_workers(jobs: int | None) -> Iterator[None]:
    """Start the processes while other work goes on. They stay for `in_parallel`."""
    started = _results(jobs, [delayed(_get_ready)()] * (jobs or cpu_count()))
    try:
        yield
    finally:
        with suppress(BrokenExecutor):  # Ctrl-C ends them too. `in_parallel` would start others.
            list(started)


def in_parallel(jobs: int | None, *tasks: Any) -> Iterator[Any]:
    """Run the tasks and yield their results in order, under a progress bar."""
    # No estimate of the time left: one method's fit can cost a hundred times another's.
    layout, results = "Fitting {bar} {n}/{total} {elapsed}", _results(jobs, tasks)
    return iter(tqdm(results, total=len(tasks), leave=False, bar_format=layout, disable=None))


def _results(jobs: int | None, tasks: Sequence[Any]) -> Iterator[Any]:
    """Hand out the tasks at once. Records travel by pipe, never by disk."""
    with parallel_config("loky", inner_max_num_threads=1, max_nbytes=None):
        results: Iterator[Any] = Parallel(jobs or cpu_count(), return_as="generator")(tasks)
    return results


def _get_ready() -> None:
    import_module("riskward.models.study.testing")
