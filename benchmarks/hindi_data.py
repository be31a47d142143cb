"""The Hindi reviews, split, and all the English-Hindi parallel text, as plain files."""

from collections.abc import Iterator
from hashlib import sha1
from pathlib import Path
from xml.etree import ElementTree

from rulekit.disk.text import read_text
from rulekit.files.parallel import read_pairs


def split_reviews(data: Path, work: Path) -> dict[str, Path]:
    """The SHA-1 of a sentence's id, modulo 10: 0 to 6 train, 7 develops, 8 and 9 test."""
    roots = {name: ElementTree.Element("sentences") for name in ("train", "dev", "test")}
    source = data / "hi/iitp_absa/ReviewSentimentDataset-AspectTermExtraction.xml"
    for sentence in ElementTree.parse(source).iter("sentence"):
        digit = int(sha1(sentence.attrib["id"].encode()).hexdigest(), 16) % 10
        roots["train" if digit < 7 else "dev" if digit == 7 else "test"].append(sentence)
    work.mkdir(parents=True, exist_ok=True)
    for name, root in roots.items():
        ElementTree.ElementTree(root).write(work / f"{name}.xml", "utf-8")
    return {name: work / f"{name}.xml" for name in roots}


def first_sentences(file: Path, count: int) -> Path:
    """A file with so many of a split's sentences, in the order of the SHA-1 of their ids."""
    root = ElementTree.parse(file).getroot()
    root[:] = sorted(root, key=lambda item: sha1(item.attrib["id"].encode()).digest())[:count]
    ElementTree.ElementTree(root).write(fewer := file.with_stem(f"first-{count}"), "utf-8")
    return fewer


def _pairs(data: Path) -> Iterator[tuple[str, ...]]:
    hindi = data / "hi"

    def lines(file: Path, prefix: str = "") -> list[str]:
        found = read_text(file).rstrip("\n").split("\n")
        return [x.removeprefix(prefix).partition("####")[0] for x in found if x.startswith(prefix)]

    for file in sorted(hindi.glob("parallel_chat/*/*")):
        yield from (tuple(line.split("\t")[:-3:-1]) for line in lines(file))
    names = ("parallel_flipkart_questions", "parallel_tatoeba/hin.txt", "parallel_tico19")
    yield from read_pairs([hindi / name for name in names], "hi", "en")
    twins = [(f, data / "en" / f.relative_to(hindi)) for f in sorted(hindi.glob("m_absa/*/*.txt"))]
    twins += [(f, f.with_suffix(".en.0")) for f in sorted(hindi.glob("parallel_wikipedia/*.hi"))]
    news = hindi / "parallel_ntrex"
    twins.append((news / "newstest2019-ref.hin.txt", news / "newstest2019-src.eng.txt"))
    for own, foreign in twins:
        yield from zip(lines(own), lines(foreign), strict=True)
    trees = (
        hindi / "ud-pud" / name for name in ("hi_pud-ud-test.conllu.gz", "en_pud-ud-test.conllu")
    )
    yield from zip(*(lines(file, "# text = ") for file in trees), strict=True)


def write_parallel(data: Path, work: Path) -> Path:
    """All pairs of sentences, as two columns."""
    rows = ("\t".join(" ".join(text.split()) for text in pair) for pair in _pairs(data))
    file = work / "parallel.tsv"
    file.write_text("\n".join(["hi\ten", *rows]), "utf-8")
    return file
