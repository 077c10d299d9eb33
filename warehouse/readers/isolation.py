"""Calling a reader in a child process, so that nothing a file does to it can stop the caller.

Native parsers abort, loop or ask for all the memory when a file is damaged. The child is a new
interpreter, since a fork would inherit locked threads, and `multiprocessing` would run the caller's
script again. It takes a third of a second to start, so it stays for the next file.
"""

import atexit
import fcntl
import os
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import TypeVar, cast

from riskward.errors import RiskwardError

Result = TypeVar("Result")
# After this many CPU seconds on one file the child is ended, which gives its memory back.
LONG_READ = 0.5
# Each thread takes memory, and more would not read faster.
MAX_THREADS = 4


class ReaderDiedError(Exception):
    """The child crashed, or ran out of memory."""


class ReaderTimeoutError(Exception):
    """The child was stopped at its time limit."""


class _Child:
    def __init__(self) -> None:
        self.zone = os.environ.get("TZ")
        self.connection, theirs = Pipe()
        program = f"from {__name__} import serve; serve({theirs.fileno()})"
        environment = {
            "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
            "POLARS_MAX_THREADS": str(min(os.cpu_count() or 1, MAX_THREADS)),
            "OPENBLAS_NUM_THREADS": "1",
            # Or the memory that polars has given back would still count against the limit.
            "_RJEM_MALLOC_CONF": "retain:false",
            "RUST_BACKTRACE": "0",
        }
        with theirs:
            # A library's last words may quote a cell, so they go to no log.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", program],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=os.environ | environment,
            )

    def is_usable(self) -> bool:
        """Return whether the child is alive, and still in the time zone of this process."""
        return self.process.poll() is None and self.zone == os.environ.get("TZ")

    def stop(self) -> None:
        """Kill the child, and wait until it has gone."""
        with self.process, self.connection:
            self.process.kill()


_idle: list[_Child] = []
os.register_at_fork(after_in_child=_idle.clear)


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _idle.pop().stop()


def start_child() -> None:
    """Have a child ready for the next call. It starts while this process does other things."""
    _idle.append(_take_child())


def call_isolated(function: Callable[[], Result], memory: int, seconds: float) -> Result:
    """Return what the function returns in a child process, or raise what it raises there.

    The child may take `memory` bytes and `seconds` of time. Paths given to it must be absolute.
    """
    child, has_begun, is_reusable = _take_child(), False, False
    try:
        child.connection.send((function, memory, seconds))
        has_begun = child.connection.recv()
        result, error, is_reusable = child.connection.recv()
    except (EOFError, ConnectionError):
        status = child.process.wait()
        if not has_begun:
            raise RiskwardError(
                f"The process that reads files could not start (status {status}). Check that the "
                f"machine has free memory, and that {sys.executable} can import riskward."
            ) from None
        raise (ReaderTimeoutError if status == -signal.SIGALRM else ReaderDiedError) from None
    finally:
        if is_reusable:
            _idle.append(child)
        else:
            child.stop()
    if error:
        raise error
    return cast(Result, result)


def _take_child() -> _Child:
    with suppress(IndexError):
        while not (child := _idle.pop()).is_usable():
            child.stop()
        return child
    return _Child()


def serve(descriptor: int) -> None:
    """Answer the parent's calls until it ends. This is the child's whole program."""
    # The parent decides what these mean. Dying of one would count against the file.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    # Left to the system, these end even native code that never returns to Python.
    for number in (signal.SIGALRM, signal.SIGIO):
        signal.signal(number, signal.SIG_DFL)
    # Nothing is ever written to standard input, so it raises SIGIO only when the parent is gone.
    fcntl.fcntl(sys.stdin, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(sys.stdin, fcntl.F_SETFL, os.O_ASYNC)
    # A core dump would hold the file's cells.
    _limit(resource.RLIMIT_CORE, 0)
    connection = Connection(descriptor)
    while True:
        function, memory, seconds = connection.recv()
        connection.send(True)
        _limit(resource.RLIMIT_DATA, memory)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        result, error, start = None, None, time.process_time()
        try:
            result = function()
        except (RiskwardError, OSError) as raised:
            error = raised
        signal.setitimer(signal.ITIMER_REAL, 0)
        connection.send((result, error, time.process_time() - start < LONG_READ))


def _limit(kind: int, amount: int) -> None:
    """Set a resource limit, unless the system refuses it, as when it has a lower one."""
    with suppress(ValueError, OverflowError):
        resource.setrlimit(kind, (amount, resource.getrlimit(kind)[1]))
