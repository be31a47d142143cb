"""What the two stages that run rules have in common."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from rulekit.engine.propagation import Engine, Match
from rulekit.engine.view import View
from rulekit.graph import Graph
from rulekit.plugin.parts import Context, Stage
from rulekit.rules.rule import Rule


class MatchingStage(Stage):
    """Runs the scope rules, or else all others. One that tests an absent layer is skipped."""

    runs_scope_rules: bool

    def __init__(self, context: Context) -> None:
        self._context = context

    @cached_property
    def _rules(self) -> list[Rule]:
        return [rule for rule in self._context.rules if bool(rule.mark) == self.runs_scope_rules]

    @cached_property
    def uses(self) -> set[str]:  # type: ignore[override]
        return {layer for rule in self._rules for layer in rule.layers()}

    def load(self, layers: Collection[str]) -> None:
        rules = [rule for rule in self._rules if rule.layers() <= set(layers)]
        self.engine = Engine(rules, self._context.predicates)

    def matched(self, graphs: Sequence[Graph]) -> Iterator[tuple[View, list[Match]]]:
        """A view of each graph, with all its matches."""
        views = [View(graph, self._context.lexicons) for graph in graphs]
        return zip(views, self.engine.matches_of(views), strict=True)
