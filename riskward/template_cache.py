"""Compiling the templates would take a fifth of a small night, so it is done once."""

from contextlib import suppress

from jinja2 import FileSystemBytecodeCache
from jinja2.bccache import Bucket


class _Cache(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        """Store a template if there is room: the mail about a full disk must still render."""
        with suppress(OSError):
            super().dump_bytecode(bucket)


def template_cache() -> FileSystemBytecodeCache | None:
    """Return a cache in a temporary folder of this user's alone, if there can be one."""
    with suppress(OSError, RuntimeError):
        return _Cache()
    return None
