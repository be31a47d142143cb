"""A rule: a pattern, what to do where it matches, and its tests."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rulekit.graph import ComparisonType, Direction, MarkName, Polarity
from rulekit.rules.patterns import Pattern, Place, Test


@dataclass(frozen=True)
class Action:
    """What happens to the finding with these heads. A role that is left out stands for any."""

    kind: Literal["emit", "veto", "set"]
    aspect: str | None
    opinion: str | None
    polarity: Polarity | None


@dataclass(frozen=True)
class Marking:
    """The mark for the word with this name, and with ``whole_clause`` for what its clause holds."""

    name: MarkName
    word: str
    whole_clause: bool
    aspect: str | None
    cue: str | None


@dataclass(frozen=True)
class Compare:
    """A comparison among the words with these names. ``direction`` holds before negation."""

    word: str
    roles: tuple[str | None, ...]
    type: ComparisonType
    direction: Direction | None


class Expected(NamedTuple):
    """A finding that a test wants: head words or whole phrases, and perhaps a polarity."""

    aspect: str | None
    opinion: str | None
    polarity: str | None = None


@dataclass(frozen=True)
class Example:
    """A rule's test. With ``conllu``, no parser is run.

    A test of comparisons has ``compares``: for each one, the fields of its record to check.
    """

    text: str
    conllu: str | None
    expect: tuple[Expected, ...]
    place: Place
    compares: tuple[dict[str, str | None], ...] | None = None


@dataclass(frozen=True)
class Rule:
    """``learn`` pairs a lexicon with the name of the word to add. ``own`` marks a user's rule."""

    id: str
    doc: str
    pattern: Pattern
    actions: tuple[Action, ...]
    learn: tuple[tuple[str, str], ...]
    examples: tuple[Example, ...]
    place: Place
    own: bool = False
    compare: Compare | None = None
    not_comparing: str | None = None
    """The name of a word that it vetoes as a comparing word."""
    mark: Marking | None = None
    """Makes it a scope rule, which does nothing else."""

    @property
    def family(self) -> str:
        """The id up to a slash. It names ``scope.wish/verb`` and ``scope.wish/if-only`` at once."""
        return self.id.partition("/")[0]

    def is_named(self, names: Collection[str]) -> bool:
        return self.id in names or self.family in names

    def tests(self) -> Iterator[Test]:
        """Every test on a word in the pattern."""
        return (test for clause in self.pattern for test in clause.tests())

    def layers(self) -> set[str]:
        """The layers that the pattern reads."""
        return {test.subject for test in self.tests() if test.kind in ("score", "span")}
