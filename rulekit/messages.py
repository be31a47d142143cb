"""Messages for whoever runs rulekit. The command line shows them on standard error."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

logger = logging.getLogger("rulekit")
say = logger.info
warn = logger.warning

_silent = ContextVar("silent", default=False)
# Control characters, those that reorder a line, and halves of surrogate pairs.
_ACTIVE = re.compile("[\0-\b\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    """Text that a terminal shows and does not obey: an escape code is spelt out, as ``\\x1b``."""
    return _ACTIVE.sub(lambda found: repr(found[0])[1:-1], str(text))


def _admit(record: logging.LogRecord) -> bool:
    record.msg, record.args = printable(record.getMessage()), ()
    return not _silent.get()


logger.addFilter(_admit)


@contextmanager
def silenced() -> Iterator[None]:
    """Drop this thread's messages, while it does something a second time."""
    token = _silent.set(True)
    try:
        yield
    finally:
        _silent.reset(token)
