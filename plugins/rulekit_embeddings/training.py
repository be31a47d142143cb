"""From translated sentences to a folder of bilingual word vectors."""

from collections.abc import Iterable
from pathlib import Path

from rulekit import RulekitError, read_reviews
from rulekit.api.files import Paths, as_paths, read_pairs
from rulekit.api.messages import say, unknown
from rulekit.api.models import BILINGUAL_KIND as KIND
from rulekit.api.models import Bilingual, Model, word_key
from rulekit.api.text import WordSplitter
from rulekit.api.training import make_context, training_into
from rulekit_embeddings import alignment, methods

METHODS = ("E1", "E2", "E3")
_LONGEST_PAIR = 200


def _words(texts: Iterable[str], lang: str) -> list[list[str]]:
    split = WordSplitter(make_context(lang=lang).lexicons)
    return [list(map(word_key, split(text).form)) for text in texts]


def train_embeddings(
    data: Paths,
    output: Path | str,
    *,
    lang: str = "en",
    other_lang: str = "en",
    method: str = "E3",
    dictionary: Paths = (),
    monolingual: Paths = (),
    text_column: str | None = None,
) -> Bilingual:
    """Train vectors for ``lang`` and ``other_lang`` in one space, and write them to a folder."""
    if method not in METHODS:
        raise RulekitError(unknown("method", method, METHODS))
    if lang == other_lang:
        raise RulekitError(f"both languages are '{lang}'. Name yours with --lang.")
    pairs = list(dict.fromkeys(read_pairs(as_paths(data), lang, other_lang)))
    listed = read_pairs(as_paths(dictionary), lang, other_lang)
    reviews = read_reviews(monolingual, text_column=text_column)
    extra = _words((review.text for review in reviews), lang)
    sides = _words((pair[0] for pair in pairs), lang), _words((p[1] for p in pairs), other_lang)
    fitting = [p for p in zip(*sides, strict=True) if all(0 < len(s) <= _LONGEST_PAIR for s in p)]
    if len(fitting) < 10:
        raise RulekitError(f"{len(fitting)} pairs of sentences are too few; give thousands.")
    own, foreign = zip(*fitting, strict=True)
    with training_into(Path(output)) as work:
        say(f"Aligning {len(own):,} pairs, of {len(pairs):,} distinct ones.")
        links = alignment.align(own, foreign)
        vectors = Bilingual(lang, other_lang, {}, {})
        vectors.add_dictionary([*listed, *alignment.translations(own, foreign, links)])
        if method == "E1":
            tables = methods.aligned_skip_gram(own, foreign, links, extra)
        elif method == "E2":
            tables = methods.correlated([*own, *extra], foreign, vectors.translations)
        else:
            tables = methods.shuffled(own, foreign, extra)
        vectors.tables.update(zip((lang, other_lang), tables, strict=True))
        say(vectors.coverage(word for sentence in (*own, *extra) for word in sentence))
        model = Model(work.staging, KIND, lang)
        vectors.save(model)
        model.save(method=method)
    say(f"Wrote {output}. Use it with 'rulekit train aspects --embeddings {output}'.")
    return vectors
