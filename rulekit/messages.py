"""Messages for whoever runs rulekit. The command line shows them on standard error."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

logger = logging.getLogger("rulekit")
say = logger.info
warn = logger.warning

_silent = ContextVar("silent", default=False)
logger.addFilter(lambda _: not _silent.get())


@contextmanager
def silenced() -> Iterator[None]:
    """Drop this thread's messages, while it does something a second time."""
    token = _silent.set(True)
    try:
        yield
    finally:
        _silent.reset(token)
