"""The stage that runs rules, and writes what they emit, veto and set into the graph."""

from collections.abc import Collection, Iterator, Sequence

from rulekit.engine.propagation import Match
from rulekit.engine.relations import relations_of, vetoed_words
from rulekit.engine.view import View
from rulekit.graph import Authority, Evidence, Graph, Link, Polarity, Ruling, Veto
from rulekit.lexicon.entries import USER
from rulekit.opinions import layers as names
from rulekit.opinions.matching import MatchingStage
from rulekit.opinions.phrases import phrases
from rulekit.plugin.parts import SYNTAX

_Proposal = tuple[int | None, int | None, Polarity | None, Authority]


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

    def load(self, layers: Collection[str]) -> None:
        super().load(layers)
        self._listed = {
            rule.id: [
                (node.name, test.values[0])
                for clause in rule.pattern
                for node in clause.nodes
                for test in node.tests
                if test.kind in ("lexicon", "listed") and not test.negated and node.name[0] != "_"
            ]
            for rule in self._rules
        }

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            view = View(graph, self._context.lexicons)
            matches = self.engine.run(view)
            graph.relations[names.RULE_RELATIONS] = relations_of(matches)
            graph.spans[names.NOT_COMPARING] = vetoed_words(view, matches, own=False)
            graph.spans[names.NEVER_COMPARING] = vetoed_words(view, matches, own=True)
            self._act(view, matches)

    def _act(self, view: View, matches: list[Match]) -> None:
        proposed: dict[_Proposal, list[Evidence]] = {}
        vetoes, rulings = list(_within_aspects(view)), []
        for match in matches:
            for action in match.compiled.rule.actions:
                aspect, opinion = match.word(action.aspect), match.word(action.opinion)
                if aspect is None and opinion is None:
                    continue
                evidence, authority = self._grounds(view, match, aspect, opinion)
                if action.kind == "emit":
                    key = aspect, opinion, action.polarity, authority
                    proposed.setdefault(key, []).extend(evidence)
                elif (action.aspect and aspect is None) or (action.opinion and opinion is None):
                    continue  # here a missing role means any, and an unmatched name must not
                elif action.polarity:
                    rulings.append(Ruling(aspect, opinion, evidence[0], authority, action.polarity))
                else:
                    vetoes.append(Veto(aspect, opinion, evidence[0], authority))
        links = (
            Link(
                *phrases(view, aspect, opinion),
                tuple(evidence),
                polarity,
                binding=authority > Authority.BUNDLED,
                by_entry=authority == Authority.USER_ENTRY,
            )
            for (aspect, opinion, polarity, authority), evidence in proposed.items()
        )
        view.graph.links[names.RULE_CANDIDATES] = sorted(links, key=Link.order)
        view.graph.vetoes[names.VETOES] = list(dict.fromkeys(vetoes))
        view.graph.rulings[names.RULINGS] = list(dict.fromkeys(rulings))

    def _grounds(
        self, view: View, match: Match, aspect: int | None, opinion: int | None
    ) -> tuple[list[Evidence], Authority]:
        """The rule with the entries that it went by, and whose word that makes it."""
        rule = match.compiled.rule
        evidence, authority = [Evidence("rule", rule.id)], Authority.BUNDLED
        # A user's entry vouches for what it is the reason for: not an aspect for its opinions.
        subject = aspect if opinion is None else opinion
        for name, lexicon in self._listed[rule.id]:
            word = match.word(name)
            if word is not None and (found := view.terms[lexicon].get(word)):
                if lexicon != "opinions":  # the reading names the entry that it goes by
                    evidence.append(found.entries[0].evidence)
                if word == subject and found.entries[0].rank == USER:
                    authority = Authority.USER_ENTRY
        own = rule.own or self._context.rules_speak_alone
        return evidence, Authority.USER_RULE if own else authority


def _within_aspects(view: View) -> Iterator[Veto]:
    """A listed aspect bars its own words as opinions: "hard" is none in "hard drive"."""
    for span, entries in view.terms["aspects"].values():
        for word in range(span.start, span.stop):
            if word != span.head:
                yield Veto(None, word, entries[0].evidence, Authority.BUNDLED)
