"""Graphs to and from CoNLL-U."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from rulekit.errors import RulekitError
from rulekit.graph.model import ROOT, Graph, Word


@dataclass
class _Sentence:
    comments: dict[str, str] = field(default_factory=dict)
    rows: list[tuple[int, list[str]]] = field(default_factory=list)


def read_conllu(
    lines: Iterable[str], name: str = "CoNLL-U", *, paragraphs: bool = False
) -> Iterator[tuple[str | None, Graph]]:
    """Yield the id and graph of each review: a ``# newdoc``, or a sentence before any.

    With ``paragraphs``, a ``# newpar`` starts a graph too.
    """
    starters = ("newdoc", "newpar") if paragraphs else ("newdoc",)
    document: list[_Sentence] = []
    in_document = False
    for sentence in _sentences(lines, name):
        starts = any(key.partition(" ")[0] in starters for key in sentence.comments)
        if document and (starts or not in_document):
            yield _review(document, name)
            document = []
        in_document |= starts
        document.append(sentence)
    if document:
        yield _review(document, name)


def _sentences(lines: Iterable[str], name: str) -> Iterator[_Sentence]:
    sentence = _Sentence()
    for number, line in enumerate(lines, 1):
        line = line.strip(" \t\r\n")
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            sentence.comments[key.strip()] = value.strip()
        elif line:
            row = line.split("\t")
            if len(row) != 10:
                raise RulekitError(
                    f"{name}:{number}: a CoNLL-U line has 10 fields separated by tabs; "
                    f"this one has {len(row)}"
                )
            if "." not in row[0]:
                sentence.rows.append((number, row))
        elif sentence.rows or "review" in sentence.comments:
            yield sentence
            sentence = _Sentence()
    if sentence.rows or "review" in sentence.comments:
        yield sentence


def _review(sentences: list[_Sentence], name: str) -> tuple[str | None, Graph]:
    comments = sentences[0].comments
    graph = Graph("")
    number = 0
    try:
        # Only `rulekit parse` writes this comment; it keeps markup and spacing between words.
        original = str(json.loads(comments["review"])) if "review" in comments else None
        text, gap = [], ""
        length = 0
        for sentence in sentences:
            words: list[Word] = []
            rows = iter(sentence.rows)
            for number, token in rows:  # noqa: B007 - the error message names the line
                first, _, last = token[0].partition("-")
                count = int(last) - int(first) + 1 if last else 0
                parts = [row for _, (_, row) in zip(range(count), rows, strict=False)] or [token]
                misc = dict(item.partition("=")[::2] for item in token[9].split("|"))
                if original is None:
                    start = length + len(gap)
                    length = end = start + len(token[1])
                    text += [gap, token[1]]
                    gap = "" if misc.get("SpaceAfter") == "No" else " "
                else:
                    start, end = map(int, misc.get("TokenRange", "no TokenRange").split(":"))
                if last:
                    at = len(graph) + len(words)
                    graph.multiwords[range(at, at + len(parts))] = token[1]
                written = token[1] if original is None else original[start:end]
                offsets = word_offsets([part[1] for part in parts], written, start)
                for part, (begin, stop) in zip(parts, offsets, strict=True):
                    head = 0 if part[6] == "_" else int(part[6])
                    if int(part[0]) != len(words) + 1:
                        raise ValueError(f"word {part[0]} stands where {len(words) + 1} should")
                    words.append(Word(part[1], begin, stop, *part[2:6], head, part[7]))  # type: ignore[call-arg,arg-type]
            if any(not 0 <= word.head <= len(words) for word in words):
                raise ValueError("a HEAD in this sentence is no word of it")
            graph.add_sentence(words)
    except ValueError as error:
        raise RulekitError(f"{name}:{number}: not valid CoNLL-U: {error}") from error
    graph.text = "".join(text) if original is None else original
    return comments.get("newdoc id") or comments.get("sent_id"), graph


def word_offsets(forms: Sequence[str], token: str, start: int) -> list[tuple[int, int]]:
    """Place the words of a token. Where they do not spell it (``du``), each gets all of it."""
    if "".join(forms).lower() != token.lower() or sum(map(len, forms)) != len(token):
        return [(start, start + len(token))] * len(forms)
    offsets = []
    for form in forms:
        offsets.append((start, start + len(form)))
        start += len(form)
    return offsets


def to_conllu(graph: Graph, review_id: str = "1", comments: Mapping[str, str] = {}) -> str:
    """Write one ``# newdoc``. Reading it back gives the same text, words and offsets.

    MISC says which of the review's opinions, counted from 1, a word is the aspect or opinion of.
    """
    review_id = " ".join(review_id.split())
    lines = [f"# newdoc id = {review_id}", f"# review = {json.dumps(graph.text)}"]
    lines += [f"# {name} = {value}" for name, value in comments.items()]
    marks = _marks(graph)
    multiwords = {words.start: (words, form) for words, form in graph.multiwords.items()}
    for number, sentence in enumerate(graph.sentences, 1):
        rows, text = [], ""
        word = sentence.start
        while word < sentence.stop:
            words, form = multiwords.get(word, (range(word, word + 1), graph.form[word]))
            end = graph.end[words[-1]]
            joined = words.stop < len(graph) and graph.start[words.stop] == end
            misc = f"{'SpaceAfter=No|' * joined}TokenRange={graph.start[word]}:{end}"
            text += form if joined else f"{form} "
            if len(words) > 1:
                ids = f"{word - sentence.start + 1}-{words.stop - sentence.start}"
                rows.append("\t".join([ids, form, *"_" * 7, misc]))
                misc = ""
            for part in words:
                notes = "|".join(filter(None, [*marks.get(part, ()), misc]))
                rows.append(_row(graph, part, sentence.start, notes or "_"))
            word = words.stop
        lines += [f"# sent_id = {review_id}-{number}", f"# text = {text.strip()}", *rows, ""]
    return "\n".join(lines) + ("\n" if graph.sentences else "\n\n")


def _marks(graph: Graph) -> dict[int, list[str]]:
    numbers: dict[tuple[int, str], list[str]] = {}
    for number, link in enumerate(graph.links.get("opinions", ()), 1):
        for role, span in (("Aspect", link.aspect), ("Opinion", link.opinion)):
            for word in range(span.start, span.stop) if span else ():
                numbers.setdefault((word, role), []).append(f"{number}:{link.polarity}")
    marks: dict[int, list[str]] = {}
    for (word, role), values in sorted(numbers.items()):
        marks.setdefault(word, []).append(f"{role}={','.join(values)}")
    return marks


def _row(graph: Graph, word: int, first: int, misc: str) -> str:
    head = "0" if graph.head[word] == ROOT else str(graph.head[word] - first + 1)
    tags = [graph.lemma[word], graph.upos[word], graph.xpos[word], graph.feats[word]]
    edge = ["_" if graph.deprel[word] == "_" else head, graph.deprel[word]]
    return "\t".join([str(word - first + 1), graph.form[word], *tags, *edge, "_", misc])
