"""Tables of the inflected words that recur in the lessons, for the student's parser."""

from collections import Counter
from collections.abc import Iterable

from lessons import Lesson

from rulekit.models import Model
from rulekit_compact.lemmas import Lemmatiser

_FEWEST = 3
_DEGREES = {"er": ("JJR", "Degree=Cmp"), "est": ("JJS", "Degree=Sup")}


def add_inflections(model: Model, lessons: Iterable[Lesson]) -> None:
    """Add lemmas, and the tags of comparatives and superlatives.

    The lemmas spare a short run the loading of a dictionary. The treebank has few comparatives, so
    the tagger takes many for plain adjectives.
    """
    table, labels = model.read_json("lemmas.json"), model.read_json("labels.json")
    lemmatise, counts = Lemmatiser(table, model.lang), Counter[tuple[str, str, str]]()
    tags = [tag.split(" ") for tag in labels["tags"]]
    for lesson in lessons:
        tagged = zip(lesson.words, lesson.arrays["tree"][:, 0].tolist(), strict=True)
        counts.update((word.lower(), tags[tag][0], tags[tag][1]) for word, tag in tagged)
    labels["usual"] = {}
    for (word, upos, xpos), count in sorted(counts.items()):
        for ending, (graded, feats) in _DEGREES.items():
            if upos == "ADJ" and word.endswith(ending):
                (lemma,) = lemmatise([word], [upos], [graded])
                if len(lemma) < len(word) and counts[lemma, "ADJ", "JJ"] >= _FEWEST:
                    labels["usual"][word], xpos = tags.index([upos, graded, feats]), graded
        if count >= _FEWEST and upos != "PROPN" and f"{upos} {xpos}" in table["inflected"]:
            table["known"][f"{upos} {xpos}"].setdefault(word, lemmatise([word], [upos], [xpos])[0])
    model.write_json("lemmas.json", table)
    model.write_json("labels.json", labels)
