"""SemEval's XML, of 2014 (``aspectTerm``) and of 2015 and 2016 (``Opinion``)."""

from collections.abc import Iterator
from pathlib import Path

from rulekit.files.labels import Labelled
from rulekit.files.placing import Stated, place_all
from rulekit.files.semeval import sentences


def read_semeval(file: Path) -> Iterator[Labelled]:
    for sentence in sentences(file):
        text = sentence.findtext("text") or ""
        stated = []
        for label in (*sentence.iter("aspectTerm"), *sentence.iter("Opinion")):
            term, start = label.get("term") or label.get("target") or "NULL", label.get("from", "")
            if term != "NULL":
                aspect = Stated(term, int(start) if start.isdecimal() else None)
                stated.append((aspect, None, label.get("polarity")))
        labels, problems = place_all(text, stated)
        place = f"{file}, sentence {sentence.get('id', '')}".strip()
        yield Labelled(text, labels, place, has_opinions=False, misaligned=problems)
