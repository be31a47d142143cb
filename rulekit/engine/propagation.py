"""Running rules to a fixpoint within one review."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

from rulekit.engine.conditions import Predicate
from rulekit.engine.cues import Cues
from rulekit.engine.matcher import UNBOUND, Matcher
from rulekit.engine.view import Row, View
from rulekit.graph import Evidence
from rulekit.rules.rule import Action, Rule

Term = tuple[str, str]
"""A lexicon's name and a term in it."""


class CompiledRule:
    """A rule with its matcher."""

    def __init__(self, rule: Rule, matcher: Matcher) -> None:
        self.rule = rule
        self.matcher = matcher
        self.evidence = Evidence("rule", rule.id)
        self.slots = {name: slot for slot, name in enumerate(matcher.names)}


@dataclass(slots=True, unsafe_hash=True)
class Match:
    """A binding of a rule. It holds once every term that it ``needs`` has been learned."""

    compiled: CompiledRule
    row: Row
    needs: frozenset[Term]

    def word(self, name: str | None) -> int | None:
        """The word that a name is bound to, if any."""
        word = self.row[self.compiled.slots[name]] if name else UNBOUND
        return None if word == UNBOUND else word

    def aspect(self, action: Action) -> int | None:
        """The first of an action's aspects that is bound."""
        word = self.word(action.aspect)
        for name in action.fallbacks:
            word = self.word(name) if word is None else word
        return word


class Engine:
    """Matches each pattern once, and then only decides which matches hold."""

    def __init__(self, rules: Sequence[Rule], predicates: Mapping[str, Predicate]) -> None:
        growing = {lexicon for rule in rules for lexicon, _ in rule.learn}
        self.rules = [
            CompiledRule(rule, Matcher(rule.pattern, predicates, growing))
            for rule in sorted(rules, key=lambda rule: rule.id)
        ]
        self._cues: Cues | None = None

    def matches(self, view: View) -> list[Match]:
        """Every match, whether or not it holds."""
        return self.matches_of([view])[0]

    def matches_of(self, views: Sequence[View]) -> list[list[Match]]:
        """Those of each view. One rule at a time over all of them is the faster order."""
        found: list[tuple[View, list[Match]]] = [(view, []) for view in views]
        nothing = frozenset[Term]()
        possible = zip(*map(self._possible, views), strict=True)
        for compiled, in_views in zip(self.rules, possible, strict=False):
            rows, premises = compiled.matcher.rows, compiled.matcher.premises
            for view, matches in compress(found, in_views):
                for row in rows(view):
                    needs = nothing
                    for slot, name in premises:
                        if row[slot] not in view.terms[name]:
                            needs |= {(name, view.graph.term[row[slot]])}
                    matches.append(Match(compiled, row, needs))
        return [matches for _, matches in found]

    def _possible(self, view: View) -> list[bool]:
        cues = self._cues
        if cues is None or cues.lexicons is not view.lexicons:
            cues = self._cues = Cues([compiled.matcher for compiled in self.rules], view.lexicons)
        return cues.possible(view)

    def run(self, view: View) -> list[Match]:
        """The matches that hold once nothing more can be learned."""
        return holding(view, self.matches(view))


def holding(view: View, matches: Sequence[Match]) -> list[Match]:
    """Those of a view's matches that hold once nothing more can be learned."""
    barred = barred_words(matches)
    held = [match for match in matches if not match.needs]
    waiting = defaultdict(list)
    for match in matches:
        for need in match.needs:
            waiting[need].append(match)
    learned: set[Term] = set()
    for match in held:  # grows while it is walked
        for lexicon, word in lessons(match, barred) if match.compiled.rule.learn else ():
            term = lexicon, view.graph.term[word]
            if term not in learned:
                learned.add(term)
                held += [other for other in waiting.get(term, ()) if other.needs <= learned]
    return held


def barred_words(matches: Sequence[Match]) -> set[tuple[str, int]]:
    """Words that are vetoed outright as aspects or as opinions, and so are never learned."""
    barred = set()
    for match in matches:
        for action in match.compiled.rule.actions:
            if action.kind == "veto" and not match.needs and not (action.aspect and action.opinion):
                word = match.aspect(action) if action.aspect else match.word(action.opinion)
                if word is not None:
                    barred.add(("aspects" if action.aspect else "opinions", word))
    return barred


def lessons(match: Match, barred: set[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    """The words that a match adds, each with its lexicon."""
    for lexicon, name in match.compiled.rule.learn:
        word = match.word(name)
        if word is not None and (lexicon, word) not in barred:
            yield lexicon, word
