"""The ``words`` parser: sentences and words only, in any language."""

from collections.abc import Sequence

from rulekit.graph import Graph, Word
from rulekit.plugin.parts import WORDS, Context, Parser
from rulekit.text.sentences import split_sentences
from rulekit.text.words import WordSplitter


class WordsParser(Parser):
    provides = frozenset({WORDS})

    def __init__(self, context: Context) -> None:
        self.context = context

    def splitter(self) -> WordSplitter:
        return WordSplitter(self.context.lexicons)

    def load(self) -> None:
        self._split = self.splitter()

    def parse(self, texts: Sequence[str]) -> list[Graph]:
        graphs = []
        for text in texts:
            words = self._split(text)
            graph = Graph(text, multiwords=words.multiwords)
            for sentence in split_sentences(words):
                graph.add_sentence(
                    Word(words.form[w], words.start[w], words.end[w]) for w in sentence
                )
            graphs.append(graph)
        return graphs
