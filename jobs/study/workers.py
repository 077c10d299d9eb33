"""The processes that run a study's fits."""

import signal
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from multiprocessing import resource_tracker
from typing import Any

from joblib import Parallel, cpu_count, delayed, parallel_config
from tqdm import tqdm


def starting_workers(jobs: int | None) -> AbstractContextManager[object]:
    """Start the processes while other work goes on. They stay for `in_parallel`."""
    return _running(jobs, [delayed(_get_ready)()] * (jobs or cpu_count()))


@contextmanager
def in_parallel(jobs: int | None, *tasks: Any) -> Iterator[Iterator[Any]]:
    """Run the tasks under a progress bar, and give the block their results in order."""
    # No estimate of the time left: one method's fit can cost a hundred times another's.
    layout = "Fitting {bar} {n}/{total} {elapsed}"
    with (
        _running(jobs, tasks) as results,
        tqdm(total=len(tasks), leave=False, bar_format=layout, disable=None) as bar,
    ):

        def counted(result: Any) -> Any:
            bar.update()
            return result

        yield map(counted, results)


@contextmanager
def _running(jobs: int | None, tasks: Sequence[Any]) -> Iterator[Iterator[Any]]:
    """Hand out the tasks at once. Records travel by pipe, never by disk."""
    with _deaf_to_ctrl_c(), parallel_config("loky", inner_max_num_threads=1, max_nbytes=None):
        results: Generator[Any] = Parallel(jobs or cpu_count(), return_as="generator")(tasks)
    try:
        yield results
    except BaseException as error:
        results.throw(error)  # joblib ends the workers, and raises it again.
    list(results)


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Keep Ctrl-C from the processes that the block starts. Each would print a traceback."""
    resource_tracker.ensure_running()  # Starting it later would lift the mask.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _get_ready() -> None:
    import_module("riskward.models.study.testing")
