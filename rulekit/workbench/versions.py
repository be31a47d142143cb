"""One state of the user's rules and lexicons, ready to run."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from rulekit.batch.pipeline import Pipeline
from rulekit.opinions.layers import COMPARISONS, OPINIONS
from rulekit.plugin.parts import Context
from rulekit.plugin.rule_selection import merge_rules
from rulekit.records import Review
from rulekit.rules.rule import Rule
from rulekit.workbench.showing import Shown, reported


def idle(rule: Rule) -> Rule:
    """The rule with nothing to do, so that a bundled one that it replaces stays away too."""
    return replace(rule, actions=(), learn=(), compare=None, not_comparing=None, mark=None)


class Version:
    """The bundled rules and the user's ``own``, with the lexicons of ``base``."""

    def __init__(self, base: Context, bundled: Sequence[Rule], own: Sequence[Rule]) -> None:
        self.base, self.own = base, list(own)
        self.context = base.with_rules(merge_rules(bundled, own, base))
        self._bundled = bundled
        self._found: dict[int, list[Shown]] = {}

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline(self.context, [OPINIONS, COMPARISONS])

    def without(self, rule: Rule) -> "Version":
        bundled, own = (
            [idle(other) if other is rule else other for other in rules]
            for rules in (self._bundled, self.own)
        )
        return Version(self.base, bundled, own)

    def found_in(self, number: int, review: Review) -> list[Shown]:
        """The findings of the corpus's review with this number, worked out once."""
        if number not in self._found:
            (result,) = self.pipeline.process([review])
            self._found[number] = reported(result)
        return self._found[number]
