"""Reviews through a ``stanza.Pipeline``."""

from collections.abc import Iterator, Sequence

from rulekit import Context, Graph, Parser
from rulekit.api.text import (
    LONGEST_SENTENCE,
    WordSplitter,
    split_sentences,
    strip_markup,
)
from rulekit_stanza.documents import add_sentences

_LONGEST_RUN = 1000
"""In characters, for scripts that have no spaces."""


class StanzaParser(Parser):
    """Stanza sorts a batch's sentences by length itself, and uses a GPU if there is one."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def load(self) -> None:
        from rulekit_stanza.models import load_pipeline

        lang, folder = self._context.settings.lang, self._context.options["stanza"]["dir"]
        self._pipeline = load_pipeline(lang, folder)
        self.uses_gpu = str(self._pipeline.device) != "cpu"
        self._splitter = WordSplitter(self._context.lexicons)

    def parse(self, texts: Sequence[str]) -> list[Graph]:
        graphs = [Graph(text) for text in texts]
        pieces = [
            (graph, plain[start:stop], offsets[start : stop + 1])
            for graph in graphs
            for plain, offsets in [strip_markup(graph.text)]
            for start, stop in self._pieces(plain)
        ]
        documents = self._pipeline.bulk_process([text for _, text, _ in pieces])
        for (graph, text, offsets), document in zip(pieces, documents, strict=True):
            add_sentences(graph, document.sentences, text, offsets)
        return graphs

    def _pieces(self, plain: str) -> Iterator[tuple[int, int]]:
        """Paragraphs, cut where a sentence would grow so long that parsing it fills the memory."""
        words = self._splitter.split(plain, range(len(plain) + 1))
        first = 0
        for sentence in split_sentences(words):
            start, end = words.start[sentence.start], words.end[sentence[-1]]
            long = len(sentence) > LONGEST_SENTENCE // 2 or end - start > _LONGEST_RUN
            if long or sentence.stop in words.breaks or sentence.stop == len(words.form):
                begin, first = words.start[first], sentence.stop
                cuts = range(start + _LONGEST_RUN, end, _LONGEST_RUN)
                yield from zip((begin, *cuts), (*cuts, end), strict=True)
