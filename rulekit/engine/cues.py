"""Passing over the patterns that need a word which a review lacks."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from operator import or_

from rulekit.engine.matcher import Matcher
from rulekit.engine.view import View
from rulekit.graph import fold
from rulekit.lexicon import Lexicons


class Cues:
    """Gives each distinct cue of the matchers a bit, and each spelling the bits that it meets."""

    def __init__(self, matchers: Sequence[Matcher], lexicons: Lexicons) -> None:
        self.lexicons = lexicons
        self._met: dict[str, int] = defaultdict(int)
        self._needed = [0] * len(matchers)
        bits: dict[tuple[bool, tuple[str, ...]], int] = {}
        for number, matcher in enumerate(matchers):
            for test in matcher.cues:
                if (cue := (spelt := test.kind == "equals", test.values)) not in bits:
                    bit = bits[cue] = 1 << len(bits)
                    for spelling in (
                        map(fold, test.values) if spelt else lexicons.get(test.values[0]).cues
                    ):
                        self._met[spelling] |= bit
                self._needed[number] |= bits[cue]

    def possible(self, view: View) -> list[bool]:
        """For each matcher, whether the review meets all of its cues."""
        met = reduce(or_, filter(None, map(self._met.get, view.terms.cues)), 0)
        return [needed & met == needed for needed in self._needed]
