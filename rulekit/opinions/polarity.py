"""The one place where a finding's polarity is decided. ``Judge.decide`` has the order."""

from collections.abc import Collection, Sequence
from fnmatch import filter as matching

from rulekit.engine.view import View
from rulekit.graph import (
    Authority,
    Basis,
    Claim,
    Evidence,
    Graph,
    Link,
    Polarity,
    Reading,
    Ruling,
    Verdict,
)
from rulekit.lexicon.entries import USER
from rulekit.opinions import layers as names
from rulekit.opinions.agreement import Sides
from rulekit.opinions.describing import Describer
from rulekit.opinions.features import RULES, polarity_features
from rulekit.opinions.gathering import ByWords, gather, words
from rulekit.opinions.reading import reader
from rulekit.opinions.reading.priors import USUAL_SCORE
from rulekit.opinions.weights import Table, Weights, chance
from rulekit.plugin.parts import Context, Stage

_COMPARISON = Evidence("rule", "comparison")
_SIGNS = {"positive": 1, "negative": -1}
Option = tuple[Link, Polarity | None]
"""A candidate to read, with the polarity that it states of its words."""


class PolarityStage(Stage):
    """Gathers the candidates into claims, and gives each its final polarity."""

    name = "polarity"
    provides = frozenset({names.VERDICTS})

    def __init__(self, context: Context) -> None:
        self._context = context
        self._pattern = names.RULE_CANDIDATES if context.rules_speak_alone else names.CANDIDATES
        self.uses = {self._pattern, names.VETOES, names.RULINGS, names.COMPARISONS, *reader.LAYERS}

    def load(self, layers: Collection[str]) -> None:
        self.layers = sorted(matching(layers, self._pattern))
        self.weights = Weights.of(self._context)
        self._own_entries = any(source.rank == USER for source in self._context.lexicons.sources)

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            view = View(graph, self._context.lexicons)
            judge = Judge(view, self.weights.polarity, self._own_entries)
            graph.verdicts[names.VERDICTS] = judge.verdicts(gather(graph, self.layers))


class Judge:
    """Decides the claims of one graph. ``weights`` weigh a reading against a scorer.

    ``own_entries`` says whether the user has a lexicon, without which none is searched.
    """

    def __init__(self, view: View, weights: Table, own_entries: bool) -> None:
        self._view, self._weights, self._sides = view, weights, Sides(view)
        self._reader = reader.Reader(view, own_entries)
        self._describer = Describer(view, own_entries)
        self._rulings = ByWords(view.graph.rulings.get(names.RULINGS, ()))

    def verdicts(self, claims: list[Claim]) -> list[Verdict]:
        read = [(claim, self._read(claim)) for claim in claims]
        # A scorer also judges each aspect alone, and cannot know what the grammar did to its
        # opinion. "If the strap is sturdy" says nothing of the strap, and "awful apart from the
        # bread" praises the bread.
        lent = {
            word: reading
            for claim, reading in read
            if reading and not claim.barred and _reaches_aspect(reading)
            for word in words(claim.aspect)
        }
        return [
            self.decide(claim, reading, lent.get(claim.aspect.head))
            if claim.aspect and not claim.opinion
            else self.decide(claim, reading)
            for claim, reading in read
        ]

    def decide(self, claim: Claim, reading: Reading | None, lent: Reading | None = None) -> Verdict:
        """The first of these that speaks is final.

        1. The user's ``set``.
        2. The user's rule or entry, read through negation and the scope marks.
        3. A bundled ``set``.
        4. A comparison, which gives each of its sides a sign.
        5. The lexicons' reading, weighed against the most confident scorer.

        ``lent`` is the reading of an opinion about this claim's aspect, where it has none itself.
        """
        if rulings := self._rulings.within(words(claim.aspect), words(claim.opinion)):
            rulings.sort(key=lambda ruling: -ruling.authority)
        verdict = self._polarity(claim, reading, lent, rulings)
        self._describer.describe(verdict, rulings)
        return verdict

    def _polarity(
        self, claim: Claim, reading: Reading | None, lent: Reading | None, rulings: list[Ruling]
    ) -> Verdict:
        judged = claim.judged()
        users = _users(claim, reading, judged)
        for ruling in rulings:
            if ruling.polarity and (ruling.authority or not users):
                return _verdict(claim, reading, "set", ruling.polarity, 0, (ruling.evidence,))
        if users:
            return users
        weighed = self._weighed(claim, reading, lent, judged)
        sign = self._sides.sign(weighed)
        if sign and sign * weighed.score <= 0:
            polarity, evidence = reader.polarity_of(sign), (_COMPARISON, *weighed.evidence)
            return _verdict(claim, reading, "comparison", polarity, -weighed.score, evidence)
        return weighed

    def _weighed(
        self, claim: Claim, reading: Reading | None, lent: Reading | None, judged: Link | None
    ) -> Verdict:
        if lent:
            verdict = _as_read(claim, lent, "lexicons")
            verdict.reading = reading
            return verdict
        if reading and (not judged or self._outweighs(claim, reading, judged)):
            return _as_read(claim, reading, "lexicons")
        if judged and judged.polarity:
            # A scorer's score is its certainty, and would make every opinion an extreme one.
            return _verdict(claim, reading, "scorer", judged.polarity, judged.score / 2)
        return Verdict(claim, reading, "none")

    def _outweighs(self, claim: Claim, reading: Reading, judged: Link) -> bool:
        if reading.polarity in (None, judged.polarity):
            return reading.status == "read"
        return chance(self._weights, polarity_features(self._view.graph, claim, reading)) > 0.5

    def _read(self, claim: Claim) -> Reading | None:
        """The first reading with a polarity, among each scorer's best candidate and the rules'."""
        if not (claim.opinion or claim.rules):
            return None
        best: dict[tuple[int, int], Option] = {}
        for option in _options(claim):
            heads = option[0].heads()
            if heads not in best or _rank(option) >= _rank(best[heads]):
                best[heads] = option
        readings = []
        for link in claim.links:
            chosen = best.pop(link.heads(), None)
            if chosen and (claim.opinion or chosen[1]):
                readings.append(reading := self._reader.read(*chosen))
                if reading.polarity:
                    return reading
        return min(readings, key=lambda r: r.status == "unknown") if readings else None


def _options(claim: Claim) -> list[Option]:
    """A scorer's polarity is its own verdict. A rule's is that of the words, before negation."""
    options: list[Option] = []
    for source, links in claim.sources.items() if claim.opinion else ():
        if source != RULES:
            options.append((links[0], None))
    for link in claim.rules:
        options.append((link, link.polarity))
    return options


def _rank(option: Option) -> tuple[bool, Authority, bool]:
    """Where several name the same words, the user's speaks, then a rule that states a polarity."""
    link, stated = option
    return link.binding and bool(stated), link.authority, bool(stated)


def _reaches_aspect(reading: Reading) -> bool:
    excepted = reading.marks and any(mark.aspect is not None for mark in reading.marks)
    return excepted or reading.status in ("unasserted", "struck")


def _users(claim: Claim, reading: Reading | None, judged: Link | None) -> Verdict | None:
    """What the user's own rule, entry or mark says, or a plugin's candidate that is binding."""
    if reading and (reading.authority or (claim.authority and reading.status == "unasserted")):
        return _as_read(claim, reading, "user")
    if judged and judged.binding and judged.polarity:
        return _verdict(claim, reading, "user", judged.polarity, judged.score / 2)
    return None


def _as_read(claim: Claim, reading: Reading, basis: Basis) -> Verdict:
    if reading.polarity:
        return _verdict(claim, reading, basis, reading.polarity, reading.score, reading.evidence)
    basis = "unasserted" if reading.status == "unasserted" else "none"
    return Verdict(claim, reading, basis, evidence=reading.evidence)


def _verdict(
    claim: Claim,
    reading: Reading | None,
    basis: Basis,
    polarity: Polarity,
    score: float,
    evidence: tuple[Evidence, ...] = (),
) -> Verdict:
    """A score that does not show the polarity gives way to the usual one."""
    sign = _SIGNS.get(polarity, 0)
    score = round(score, 3) if score * sign > 2e-3 else USUAL_SCORE * sign
    return Verdict(claim, reading, basis, polarity, score, evidence)
