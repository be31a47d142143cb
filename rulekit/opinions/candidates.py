"""The stage that runs rules, and writes what they emit, veto and set into the graph."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from rulekit.engine.propagation import Match, holding
from rulekit.engine.relations import relations_of, vetoed_words
from rulekit.engine.view import Memo, View
from rulekit.graph import (
    Authority,
    Description,
    Evidence,
    Field,
    Graph,
    Link,
    Polarity,
    Ruling,
    Span,
    Veto,
)
from rulekit.lexicon.entries import USER, Found
from rulekit.lexicon.names import ESSENTIAL
from rulekit.messages import warn
from rulekit.opinions import layers as names
from rulekit.opinions.matching import MatchingStage
from rulekit.opinions.phrases import aspect_phrase, opinion_phrase, parted
from rulekit.plugin.parts import SYNTAX, Context
from rulekit.rules.rule import Action

_Entries = list[tuple[int, str, Found]]


class _Proposal(NamedTuple):
    aspect: int | None
    opinion: Span | None
    polarity: Polarity | None
    says: Description
    authority: Authority


class RuleStage(MatchingStage):
    """Its candidates are whole phrases; its vetoes and rulings name head words."""

    name = "rules"
    needs = frozenset({SYNTAX})
    provides = frozenset(
        {
            names.RULE_CANDIDATES,
            names.VETOES,
            names.RULINGS,
            names.RULE_RELATIONS,
            names.NOT_COMPARING,
            names.NEVER_COMPARING,
        }
    )
    runs_scope_rules = False

    @cached_property
    def fields(self) -> list[Field]:  # type: ignore[override]
        """Those that the rules give their findings."""
        actions = (action for rule in self._rules for action in rule.actions)
        return list(map(Field, sorted({name for a in actions for name, _ in a.says.extra})))

    def load(self, layers: Collection[str]) -> None:
        super().load(layers)
        _warn_of_missing_lists(self._context)
        self._listed = {
            rule.id: [
                (node.name, test.values[0])
                for top in rule.pattern
                for clause in top.walk()
                if top.kind != "without"
                for node in clause.nodes
                for test in node.tests
                if test.kind in ("lexicon", "listed") and not test.negated and node.name[0] != "_"
            ]
            for rule in self._rules
        }

    def run(self, graphs: Sequence[Graph]) -> None:
        for view, found in self.matched(graphs):
            graph, matches = view.graph, holding(view, found)
            graph.relations[names.RULE_RELATIONS] = relations_of(matches)
            graph.spans[names.NOT_COMPARING] = vetoed_words(view, matches, own=False)
            graph.spans[names.NEVER_COMPARING] = vetoed_words(view, matches, own=True)
            self._act(view, matches)

    def _act(self, view: View, matches: list[Match]) -> None:
        proposed: dict[_Proposal, list[Evidence]] = {}
        vetoes, rulings = [*_within_aspects(view), *_within_idioms(view)], []
        for match in matches:
            rule = match.compiled.rule
            entries = _entries(view, match, listed) if (listed := self._listed[rule.id]) else []
            for action in rule.actions:
                aspect, opinion = match.aspect(action), match.word(action.opinion)
                if aspect is None and opinion is None:
                    continue
                evidence, authority = self._grounds(match, entries, aspect, opinion)
                if action.kind == "emit":
                    parts = [word for word in map(match.word, action.parts) if word is not None]
                    key = _proposal(view, action, aspect, opinion, parts, entries, authority)
                    proposed.setdefault(key, []).extend(evidence)
                    if parts:
                        vetoes += _no_aspects(view, parts, evidence[0], authority)
                    if action.says.other is False:  # a link cannot tell that from saying nothing
                        denial = Description(other=False)
                        rulings.append(
                            Ruling(key.aspect, opinion, evidence[0], authority, None, denial)
                        )
                elif (action.aspect and aspect is None) or (action.opinion and opinion is None):
                    continue  # here a missing role means any, and an unmatched name must not
                elif action.kind == "set":
                    said = action.polarity, action.says
                    rulings.append(Ruling(aspect, opinion, evidence[0], authority, *said))
                else:
                    vetoes.append(Veto(aspect, opinion, evidence[0], authority))
        things = Memo(partial(aspect_phrase, view))
        links = (
            Link(
                *parted(None if aspect is None else things[aspect], opinion),
                tuple(evidence),
                polarity,
                binding=authority > Authority.BUNDLED,
                kind=says.kind,
                topic=says.topic,
                other=bool(says.other),
                by_entry=authority == Authority.USER_ENTRY,
                extra=says.extra,
            )
            for (aspect, opinion, polarity, says, authority), evidence in proposed.items()
        )
        view.graph.links[names.RULE_CANDIDATES] = sorted(links, key=_fullest_first)
        view.graph.vetoes[names.VETOES] = list(dict.fromkeys(vetoes))
        view.graph.rulings[names.RULINGS] = list(dict.fromkeys(rulings))

    def _grounds(
        self, match: Match, entries: _Entries, aspect: int | None, opinion: int | None
    ) -> tuple[list[Evidence], Authority]:
        """The rule with the entries that it went by, and whose word that makes it."""
        rule = match.compiled.rule
        evidence, authority = [match.compiled.evidence], Authority.BUNDLED
        # A user's entry vouches for what it is the reason for: not an aspect for its opinions.
        subject = aspect if opinion is None else opinion
        for word, lexicon, found in entries:
            if lexicon != "opinions":  # the reading names the entry that it goes by
                evidence.append(found.entries[0].evidence)
            if word == subject and found.entries[0].rank == USER:
                authority = Authority.USER_ENTRY
        own = rule.own or self._context.rules_speak_alone
        return evidence, Authority.USER_RULE if own else authority


def _entries(view: View, match: Match, listed: list[tuple[str, str]]) -> _Entries:
    """The terms that a match went by, each with its word and lexicon."""
    return [
        (word, lexicon, found)
        for name, lexicon in listed
        if (word := match.word(name)) is not None and (found := view.terms[lexicon].get(word))
    ]


def _warn_of_missing_lists(context: Context) -> None:
    names = context.lexicons.names()
    missing = [f'{name}.tsv ("{use}")' for name, use in ESSENTIAL.items() if name not in names]
    if missing and ("opinions" in names or context.wants_rules):
        warn(
            f"language '{context.settings.lang}' lacks word lists, so the rules may read such "
            f"phrases as praise: {', '.join(missing)}. Add them with --lexicon (docs/porting.md)."
        )


def _proposal(
    view: View,
    action: Action,
    aspect: int | None,
    head: int | None,
    named: list[int],
    entries: _Entries,
    authority: Authority,
) -> _Proposal:
    """What an ``emit`` says. A term that the rule finds the opinion in lends it words and topic."""
    says, polarity = action.says, action.polarity
    if says.kind == "request":
        polarity = polarity or "negative"
    if head is None:
        return _Proposal(aspect, None, polarity, says, authority)
    parts = named
    for word, lexicon, found in entries:
        if lexicon != "opinions" and (word == head or word in named):
            parts = [*parts, *found.span.own_words()]
            entry = found.entries[0]
            says = says._replace(kind=says.kind or entry.kind, topic=says.topic or entry.topic)
    opinion = opinion_phrase(view, head, parts)
    if aspect in opinion.own_words() and aspect != head and aspect not in view.terms["aspects"]:
        listed = view.terms["opinions"].get(head)
        if aspect in parts or (listed and aspect in listed.span):
            aspect = None
    return _Proposal(aspect, opinion, polarity, says, authority)


def _fullest_first(link: Link) -> tuple[object, ...]:
    """Of rules that name the same words, the first gives the finding its spans."""
    return (link.opinion.start - link.opinion.stop if link.opinion else 0), *link.order()


def _within_aspects(view: View) -> Iterator[Veto]:
    """A listed aspect bars its own words as opinions: "hard" is none in "hard drive"."""
    for span, entries in view.terms["aspects"].values():
        for word in range(span.start, span.stop):
            if word != span.head:
                yield Veto(None, word, entries[0].evidence, Authority.BUNDLED)


def _within_idioms(view: View) -> Iterator[Veto]:
    """And an idiom bars its own words as aspects: "ghost" is none in "gave up the ghost"."""
    for span, entries in view.terms["opinions"].values():
        if span.stop - span.start > 1:
            authority = Authority.USER_ENTRY if entries[0].rank == USER else Authority.BUNDLED
            yield from _no_aspects(view, span.own_words(), entries[0].evidence, authority)


def _no_aspects(
    view: View, words: Iterable[int], evidence: Evidence, authority: Authority
) -> Iterator[Veto]:
    """A listed aspect stays one, as "battery" does in "battery hog"."""
    for word in words:
        if word not in view.terms["aspects"]:
            yield Veto(word, None, evidence, authority)
