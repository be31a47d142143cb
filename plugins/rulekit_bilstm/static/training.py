"""Training the tagger and the polarity classifier on static word vectors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from rulekit import Context, Pipeline, RulekitError
from rulekit.api.files import Paths, as_paths, read_pairs
from rulekit.api.gold import Labelled
from rulekit.api.messages import say
from rulekit.api.models import BILINGUAL_KIND as KIND
from rulekit.api.models import Bilingual, Model, word_key
from rulekit.api.networks import Schedule, TableEncoder, export, fit
from rulekit.api.training import Workplace, make_context
from rulekit.api.word2vec import read_vectors
from rulekit.graph import POLARITIES
from rulekit_bilstm.examples import extent_in
from rulekit_bilstm.static import features
from rulekit_bilstm.static.network import AspectTagger, PolarityClassifier
from rulekit_bilstm.static.spans import around
from rulekit_bilstm.static.stage import TABLE
from rulekit_bilstm.static.tasks import Judged, PolarityTask, Tagged, TaggerTask

_SIGNS = {POLARITIES.index("positive"): 1, POLARITIES.index("negative"): -1}


@dataclass(frozen=True)
class StaticOptions:
    """The options of ``train aspects`` that go with ``--embeddings``."""

    embeddings: Path | str
    dictionary: Paths = ()
    wordnet: Path | str | None = None
    train_lang: str | None = None
    tags: str = "bio"
    architecture: str = "A3"
    translate: bool = True


def _vectors(options: StaticOptions, lang: str) -> Bilingual:
    path = Path(options.embeddings)
    if path.is_dir():
        model = Model.open(path)
        if (model.kind, model.lang) != (KIND, lang):
            raise RulekitError(f"{model.folder} holds no embeddings for the language '{lang}'.")
        vectors = Bilingual.load(model)
    else:
        vectors = Bilingual(lang, "en", {lang: read_vectors(path)}, {})
    vectors.add_dictionary(read_pairs(as_paths(options.dictionary), lang, vectors.other))
    if (options.train_lang or lang) not in vectors.tables:
        raise RulekitError(f"{options.embeddings} has no vectors for '{options.train_lang}'.")
    return vectors


def _examples(reviews: Sequence[Labelled], parsing: Pipeline) -> tuple[list[Tagged], list[Judged]]:
    tagged, judged = [], []
    for review, graph in zip(reviews, parsing.parser.parse([r.text for r in reviews]), strict=True):
        for sentence in graph.sentences:
            words = [word_key(graph.form[word]) for word in sentence]
            placed = ((extent_in(graph, sentence, g.aspect), g.polarity) for g in review.labels)
            spans = {span: polarity for span, polarity in placed if span}
            tagged.append(Tagged(words, sorted(spans)))
            for (first, last), polarity in spans.items():
                window = around((first, last), len(words))
                marks = [float(first <= word <= last) for word in window]
                if polarity:
                    seen = words[window.start : window.stop]
                    judged.append(Judged(seen, marks, POLARITIES.index(polarity)))
    return tagged, judged


def _balanced(judged: list[Judged]) -> list[Judged]:
    """Repeat the rarer polarities: their shares in one language say little of another's."""
    counts = Counter(example.polarity for example in judged)
    return [
        e for e in judged for _ in range(min(round(max(counts.values()) / counts[e.polarity]), 3))
    ]


def train_static(
    context: Context,
    reviews: tuple[Sequence[Labelled], Sequence[Labelled]],
    work: Workplace,
    options: StaticOptions,
    epochs: int,
) -> dict[str, float]:
    """Train on the first reviews, stop by the second, and write the networks and word rows."""
    lang = context.settings.lang
    vectors, train_lang = _vectors(options, lang), options.train_lang or lang
    parsing = Pipeline(make_context(lang=train_lang, parser="words"), goals=())
    (tagged, judged), held = (_examples(part, parsing) for part in reviews)
    if not judged:
        raise RulekitError("the training data gives no aspect a polarity.")
    seen = [word for example in (*tagged, *held[0]) for word in example.words]
    if train_lang == lang:
        say(vectors.coverage(seen))
    columns = [
        *features.lexicon_scores([context.lexicons, make_context(lang=vectors.other).lexicons]),
        features.semantic_orientation((e.words, _SIGNS.get(e.polarity, 0)) for e in judged),
        features.frequent_terms(w for e in tagged for a, b in e.spans for w in e.words[a : b + 1]),
    ]
    synsets = features.read_synsets(Path(options.wordnet)) if options.wordnet else []
    rows = features.WordRows(vectors, columns, synsets, options.translate)
    encoder = TableEncoder(rows.table(seen, train_lang))
    tagger = AspectTagger(encoder.width)
    classifier = PolarityClassifier(rows.width, len(columns) + 1, options.architecture)
    schedule = Schedule(epochs, 4, 600, head_rate=4e-3)
    scores = fit(
        encoder, [TaggerTask(tagger, tagged, held[0], options.tags)], schedule, work.checkpoint
    )
    second = work.checkpoint.with_stem("polarity")
    if train_lang != lang:
        judged = _balanced(judged)
    scores |= fit(encoder, [PolarityTask(classifier, judged, held[1])], schedule, second)
    for name, network, width in (("tagger", tagger, 0), ("polarity", classifier, 1)):
        inputs = {"rows": (torch.zeros(1, 7, encoder.width + width), [1])}
        export(network, inputs, work.staging / f"{name}.onnx", ("MatMul", "LSTM"))
    rows.table(rows.vocabulary(), lang).save(Model(work.staging, "aspects", lang), TABLE)
    return scores
