"""Errors whose message is meant for the user."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from rulekit.messages import printable

_MOST_LISTED = 25


class RulekitError(Exception):
    """A failure that the user can mend. The message names the cause and what to do."""

    def __str__(self) -> str:
        return printable(super().__str__())


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Describe an unknown name, with the nearest known one or else the known ones."""
    names = sorted(set(known))
    by_case = {other.casefold(): other for other in names}
    message = f"unknown {kind} '{name}'"
    if nearest := get_close_matches(name.casefold(), by_case, n=1):
        return f"{message}: use '{by_case[nearest[0]]}'"
    if not names:
        return f"{message}: none is available"
    more = ", ..." if len(names) > _MOST_LISTED else ""
    return f"{message}: choose from {', '.join(names[:_MOST_LISTED])}{more}"


@contextmanager
def needing_extra(extra: str, job: str, modules: Collection[str]) -> Iterator[None]:
    """Around imports of an extra's modules: says how to install one that is missing."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in modules:
            raise
        raise RulekitError(
            f"{job} needs the '{extra}' extra: pip install 'rulekit-opinions[{extra}]', "
            f"or pip install '.[{extra}]' in a checkout."
        ) from error
