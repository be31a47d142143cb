"""Graphs to and from CoNLL-U."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple
from unicodedata import is_normalized, normalize

from rulekit.errors import RulekitError
from rulekit.graph.model import ROOT, Graph, Word

_NO_WORD = "1\t_\t_\tX\t_\t_\t0\troot\t_\tPlaceholder=Yes"
"""The format has no empty sentence, so this stands for a review without words."""


class Document(NamedTuple):
    """A review in a file. ``columns`` has the name, start and end of those that it was made of."""

    id: str | None
    graph: Graph
    columns: list[tuple[str, int, int]]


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
    return (found[:2] for found in read_documents(lines, name, paragraphs=paragraphs))


def read_documents(
    lines: Iterable[str], name: str = "CoNLL-U", *, paragraphs: bool = False
) -> Iterator[Document]:
    """As ``read_conllu``, with each review's columns."""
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


def _review(sentences: list[_Sentence], name: str) -> Document:
    comments = sentences[0].comments
    graph = Graph("")
    # Only `rulekit parse` writes the review as a comment, and with it each word's offsets.
    exact = "review" in comments
    written: list[str] = []
    length = number = 0
    try:
        for sentence in sentences:
            words: list[Word] = []
            rows = (row for row in sentence.rows if not (exact and "Placeholder=Yes" in row[1][9]))
            for number, token in rows:  # noqa: B007 - the error message names the line
                first, _, last = token[0].partition("-")
                parts = (
                    [row for _, row in islice(rows, int(last) - int(first) + 1)]
                    if last
                    else [token]
                )
                if last:
                    at = len(graph) + len(words)
                    graph.multiwords[range(at, at + len(parts))] = token[1]
                offsets = word_offsets([part[1] for part in parts], token[1], length)
                for part, place in zip(parts, offsets, strict=True):
                    if int(part[0]) != len(words) + 1:
                        raise ValueError(f"word {part[0]} stands where {len(words) + 1} should")
                    words.append(_word(part, *(_token_range(part) if exact else place)))
                written.append(token[1] + " " * ("SpaceAfter=No" not in token[9]))
                length += len(written[-1])
            if any(not 0 <= word.head <= len(words) for word in words):
                raise ValueError("a HEAD in this sentence is no word of it")
            graph.add_sentence(words)
        graph.text = str(json.loads(comments["review"])) if exact else "".join(written).rstrip(" ")
        if max(graph.end, default=0) > len(graph.text):
            raise ValueError("a TokenRange lies outside the review")
        review_id = comments.get("newdoc id") or comments.get("sent_id")
        noted = {
            key: json.loads(comments[key])
            for key in ("review_id", "columns")
            if exact and key in comments
        }
        columns = [
            (str(c["name"]), int(c["start"]), int(c["end"])) for c in noted.get("columns", ())
        ]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise RulekitError(f"{name}:{number}: not valid CoNLL-U: {error}") from error
    return Document(str(noted["review_id"]) if "review_id" in noted else review_id, graph, columns)


def _word(row: list[str], start: int, end: int) -> Word:
    _, form, lemma, upos, xpos, feats, head, deprel, *_ = row
    return Word(form, start, end, lemma, upos, xpos, feats, 0 if head == "_" else int(head), deprel)


def _token_range(row: list[str]) -> tuple[int, int]:
    if found := re.search(r"TokenRange=(\d+):(\d+)", row[9]):
        return int(found[1]), int(found[2])
    raise ValueError("the word has no TokenRange; add one, or remove the '# review' comment")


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
    shown = _cell(review_id)
    lines = [f"# newdoc id = {shown}", f"# review = {json.dumps(graph.text)}"]
    lines += [f"# review_id = {json.dumps(review_id)}"] * (shown != review_id)
    stem = re.sub("[ /]", "_", shown)
    lines += [f"# {name} = {value}" for name, value in comments.items()]
    marks = _marks(graph)
    multiwords = {words.start: (words, form) for words, form in graph.multiwords.items()}
    for number, sentence in enumerate(graph.sentences, 1):
        rows, text = [], ""
        word = sentence.start
        while word < sentence.stop:
            words, form = multiwords.get(word, (range(word, word + 1), graph.form[word]))
            end = graph.end[words[-1]]
            form = _cell(form).replace(" ", "") if len(words) > 1 else _cell(form)
            joined = words.stop < len(graph) and graph.start[words.stop] == end
            # A stray accent must not fuse with the word before it.
            joined = joined and is_normalized("NFC", form + _cell(graph.form[words.stop]))
            misc = "SpaceAfter=No" * joined
            text += form if joined else f"{form} "
            if len(words) > 1:
                ids = f"{word - sentence.start + 1}-{words.stop - sentence.start}"
                rows.append("\t".join([ids, form, *"_" * 7, misc or "_"]))
                misc = ""
            for part in words:
                place = f"TokenRange={graph.start[part]}:{graph.end[part]}"
                notes = "|".join(filter(None, [*marks.get(part, ()), misc, place]))
                rows.append(_row(graph, part, sentence.start, notes))
            word = words.stop
        lines += [f"# sent_id = {stem}-{number}", f"# text = {text.strip()}", *rows, ""]
    if not graph.sentences:
        lines += [f"# sent_id = {stem}-1", "# text = _", _NO_WORD, ""]
    return "\n".join(lines) + "\n"


def placed_in_file(document: str, place: int) -> str:
    """Put a review's place in a file into its ``sent_id``s, which must differ where ids repeat."""
    return re.sub(rf"\n# sent_id = (?!{place}-\d+\n)(.*)-", rf"\n# sent_id = \1.{place}-", document)


def _cell(text: str) -> str:
    """As the format requires: composed, not empty, and with single spaces only within."""
    if text.isascii() and text.isalnum():
        return text
    return normalize("NFC", " ".join(text.split())).encode(errors="replace").decode() or "_"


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
    tags = [_cell(graph.lemma[word]), graph.upos[word], graph.xpos[word], graph.feats[word]]
    edge = ["_" if graph.deprel[word] == "_" else head, graph.deprel[word]]
    return "\t".join([str(word - first + 1), _cell(graph.form[word]), *tags, *edge, "_", misc])


def graph_from_conllu(text: str, source: str = "CoNLL-U") -> Graph:
    """One review from typed CoNLL-U, in which spaces may part the fields and lines be indented."""
    lines = [x.strip() if "\t" in x else "\t".join(x.split()) for x in text.split("\n")]
    lines = [x.replace("\t", " ") if x.startswith("#") else x for x in lines]
    return next(read_conllu(["# newdoc", *lines], source), (None, Graph("")))[1]
