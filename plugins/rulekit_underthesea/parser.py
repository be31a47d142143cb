"""Joining syllables into words."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from rulekit.api.messages import needing_extra
from rulekit.api.text import WordsParser
from rulekit.graph import Graph, Word


class VietnameseParser(WordsParser):
    """underthesea says only where words end, so offsets are those of the untouched text."""

    def load(self) -> None:
        super().load()
        with needing_extra("vietnamese", "Vietnamese word segmentation", ["underthesea"]):
            from underthesea import pos_tag
        self._tag = pos_tag

    def parse(self, texts: Sequence[str]) -> list[Graph]:
        graphs = []
        for syllables in super().parse(texts):
            graph = Graph(syllables.text)
            for sentence in syllables.sentences:
                graph.add_sentence(self._words(syllables, sentence))
            graphs.append(graph)
        return graphs

    def _words(self, graph: Graph, sentence: range) -> Iterator[Word]:
        forms = graph.form[sentence.start : sentence.stop]
        tagged = self._tag(" ".join(forms))
        # It may move a tone mark or split a token further, so the two are aligned by letters.
        ends = accumulate(len(word.replace(" ", "")) for word, _ in tagged)
        tags = dict(zip(ends, (tag for _, tag in tagged), strict=True))
        reached = list(accumulate(map(len, forms)))
        stops = [at + 1 for at, letters in enumerate(reached[:-1]) if letters in tags]
        for start, stop in pairwise([0, *stops, len(forms)]):
            first, last = sentence[start], sentence[stop - 1]
            tag = tags.get(reached[stop - 1], "_")
            yield Word(" ".join(forms[start:stop]), graph.start[first], graph.end[last], xpos=tag)
