"""The one place where a finding's polarity is decided. ``Judge.decide`` has the order."""

from collections.abc import Collection, Sequence
from dataclasses import replace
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
from rulekit.opinions import layers as names
from rulekit.opinions.agreement import Sides
from rulekit.opinions.describing import described
from rulekit.opinions.features import polarity_features
from rulekit.opinions.gathering import ByWords, gather, words
from rulekit.opinions.reading import reader
from rulekit.opinions.reading.priors import USUAL_SCORE
from rulekit.opinions.weights import Table, Weights, chance
from rulekit.plugin.parts import Context, Stage

_COMPARISON = Evidence("rule", "comparison")
_SIGNS = {"positive": 1, "negative": -1}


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

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            judge = Judge(View(graph, self._context.lexicons), self.weights.polarity)
            graph.verdicts[names.VERDICTS] = judge.verdicts(gather(graph, self.layers))


class Judge:
    """Decides the claims of one graph. ``weights`` weigh a reading against a scorer."""

    def __init__(self, view: View, weights: Table) -> None:
        self._view, self._reader, self._sides = view, reader.Reader(view), Sides(view)
        self._rulings = ByWords(view.graph.rulings.get(names.RULINGS, ()))
        self._weights = weights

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
        rulings = self._rulings.within(claim.aspect, claim.opinion)
        rulings.sort(key=lambda ruling: -ruling.authority)
        return described(self._view, self._polarity(claim, reading, lent, rulings), rulings)

    def _polarity(
        self, claim: Claim, reading: Reading | None, lent: Reading | None, rulings: list[Ruling]
    ) -> Verdict:
        ruling = next((ruling for ruling in rulings if ruling.polarity), None)
        users = _users(claim, reading)
        if ruling and ruling.polarity and (ruling.authority > Authority.BUNDLED or not users):
            return _verdict(claim, reading, "set", ruling.polarity, 0, (ruling.evidence,))
        if users:
            return users
        weighed = self._weighed(claim, reading, lent)
        sign = self._sides.sign(weighed)
        if sign and sign * weighed.score <= 0:
            polarity, evidence = reader.polarity_of(sign), (_COMPARISON, *weighed.evidence)
            return _verdict(claim, reading, "comparison", polarity, -weighed.score, evidence)
        return weighed

    def _weighed(self, claim: Claim, reading: Reading | None, lent: Reading | None) -> Verdict:
        judged = claim.judged()
        if lent:
            return replace(_as_read(claim, lent, "lexicons"), reading=reading)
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
        if not (claim.opinion or any(link.polarity for link in claim.rules)):
            return None
        # A scorer's polarity is its own verdict. A rule's is that of the words, before negation.
        options = [(links[0], None) for links in claim.scorers.values()]
        ruled = [(link, link.polarity) for link in claim.rules]
        # Where several name the same words, the user's speaks, then a rule that states a polarity.
        best = sorted([*options, *ruled], key=_rank)
        by_heads = {link.heads(): (link, stated) for link, stated in best}
        readings = []
        for heads in dict.fromkeys(link.heads() for link in claim.links()):
            if heads in by_heads and (claim.opinion or by_heads[heads][1]):
                readings.append(self._reader.read(*by_heads[heads]))
                if readings[-1].polarity:
                    return readings[-1]
        return min(readings, key=lambda reading: reading.status == "unknown")


def _rank(option: tuple[Link, Polarity | None]) -> tuple[bool, Authority, bool]:
    link, stated = option
    return link.binding and bool(stated), link.authority, bool(stated)


def _reaches_aspect(reading: Reading) -> bool:
    excepted = any(mark.aspect is not None for mark in reading.marks)
    return excepted or reading.status in ("unasserted", "struck")


def _users(claim: Claim, reading: Reading | None) -> Verdict | None:
    """What the user's own rule, entry or mark says, or a plugin's candidate that is binding."""
    judged = claim.judged()
    if reading and reading.authority > Authority.BUNDLED:
        return _as_read(claim, reading, "user")
    if reading and reading.status == "unasserted" and claim.authority > Authority.BUNDLED:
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
