"""A rule: a pattern, what to do where it matches, and its tests."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rulekit.graph import ComparisonType, Description, Direction, MarkName, Polarity
from rulekit.graph.findings import UNDESCRIBED
from rulekit.rules.patterns import Pattern, Place, Test


@dataclass(frozen=True)
class Action:
    """What happens to the finding with these heads. A role that is left out stands for any.

    ``fallbacks`` name the aspect where ``aspect`` is unbound, and ``parts`` the opinion's other
    words.
    """

    kind: Literal["emit", "veto", "set"]
    aspect: str | None
    opinion: str | None
    polarity: Polarity | None
    says: Description = UNDESCRIBED
    fallbacks: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()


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
    """A finding that a test wants: head words or whole phrases, and perhaps a polarity.

    It must also have whatever the test ``says`` of it.
    """

    aspect: str | None
    opinion: str | None
    polarity: str | None = None
    says: Description = UNDESCRIBED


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
    with_bundled: bool = False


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
    source: str = field(default="", repr=False, compare=False)
    """The text of its file."""

    @property
    def family(self) -> str:
        """The id up to a slash. It names ``scope.wish/verb`` and ``scope.wish/if-only`` at once."""
        return self.id.partition("/")[0]

    def is_named(self, names: Collection[str]) -> bool:
        return self.id in names or self.family in names

    def tests(self) -> Iterator[Test]:
        """Every test on a word in the pattern."""
        return (test for clause in self.pattern for test in clause.tests())

    def lexicons(self) -> set[str]:
        """The lexicons that the pattern reads."""
        return {t.values[0] for t in self.tests() if t.kind in ("lexicon", "listed", "phrase")}

    def layers(self) -> set[str]:
        """The layers that the pattern reads."""
        return {test.subject for test in self.tests() if test.kind in ("score", "span")}
