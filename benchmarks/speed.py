"""Speed beside peers: python benchmarks/speed.py extract|matcher|search DATA WORK"""

import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import click
import loky
import peers
import stanza_peer
from measuring import (
    count_words,
    data_argument,
    raw_reviews,
    table,
    timed,
    work_argument,
    write_reviews,
)

import rulekit


def _seconds(work: Callable[[], object], repeats: int = 3) -> float:
    def once() -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return median(once() for _ in range(repeats))


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@data_argument
@work_argument
@click.option("--reviews", default=2000, help="How many rulekit and spaCy read in each repeat.")
@click.option("--repeats", default=3)
@click.option("--earlier", metavar="PYTHON", help="Also time the rulekit of this interpreter.")
@click.option("--slow-peers", is_flag=True, help="Also time Stanza and BERT, which takes long.")
def extract(
    data: Path, work: Path, reviews: int, repeats: int, earlier: str | None, slow_peers: bool
) -> None:
    """The whole of extract, start-up included, against peers with one process on each core.

    The slow ones read the first part of the reviews, and are timed after loading.
    """
    if slow_peers and not (work / "stanza/parser.pt").exists():
        stanza_peer.build(data, work / "stanza")
    texts = raw_reviews(data, reviews)
    file = write_reviews(work / "in.jsonl", texts)

    def command(*options: object, python: str = sys.executable) -> tuple[int, float, float]:
        arguments = "extract", file, "-o", work / "out.jsonl", *options
        costs = [timed(*arguments, python=python) for _ in range(repeats)]
        words, seconds = count_words(texts), median(cost.seconds for cost in costs)
        return words, words / seconds, max(cost.megabytes for cost in costs)

    def spread(load: Any, parts: list[list[str]], times: int) -> list[tuple[list[float], float]]:
        threads = str(loky.cpu_count() // len(parts))
        env = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), threads)
        with loky.ProcessPoolExecutor(len(parts), env=env) as pool:
            return list(pool.map(partial(peers.measure, load, work, repeats=times), parts))

    def whole(load: Any) -> tuple[int, float, float]:
        parts, runs = _dealt(texts, loky.cpu_count()), []
        seconds = _seconds(lambda: runs.extend(spread(load, parts, 1)), repeats)
        return count_words(texts), count_words(texts) / seconds, max(peak for _, peak in runs)

    def peer(load: Any, share: int, cores: int = loky.cpu_count()) -> tuple[int, float, float]:
        parts = _dealt(sample := texts[: reviews // share], cores)
        runs = spread(load, parts, repeats)
        speeds = (count_words(part) / median(run[0]) for part, run in zip(parts, runs, strict=True))
        return count_words(sample), sum(speeds), max(megabytes for _, megabytes in runs)

    def rows(ours: tuple[int, float, float], others: dict[str, Any]) -> Iterator[list[str]]:
        for name, measure in others.items():
            words, speed, megabytes = measure() if measure else ours
            yield [
                name,
                f"{words:,}",
                f"{speed:,.0f}",
                f"{ours[1] / speed:.2f}",
                f"{megabytes:.0f}",
            ]

    header = ["Program", "Words", "Words/s", "rulekit's speed over it", "Peak MB of a process"]
    others = {
        "`rulekit extract`": None,
        "spaCy `en_core_web_sm`, parse alone": partial(whole, peers.spacy_parse),
        "The same, timed after loading": partial(peer, peers.spacy_parse, 1),
        "`rulekit extract --lang es`, on the same text": partial(command, "--lang", "es"),
    }
    if earlier:
        others["`rulekit extract` of the earlier version"] = partial(command, python=earlier)
    if slow_peers:
        others["Stanza, parse alone"] = partial(peer, peers.stanza_bulk, 20)
        others["BERT-base, one bare pass"] = partial(peer, peers.bert_pass, 60)
    table(header, rows(command(), others))
    if slow_peers:
        others = {
            "`--parser stanza --preset rules`": None,
            "A plain loop over `stanza.Pipeline`": partial(peer, peers.stanza_loop, 30, 1),
        }
        table(header, rows(peer(peers.rules_on_stanza, 30), others))
    _waits(texts, work)


def _dealt(texts: list[str], cores: int) -> list[list[str]]:
    """An even share for each core, sorted by length so that batches need little padding."""
    return [sorted(texts, key=len)[core::cores] for core in range(cores)]


def _waits(texts: list[str], work: Path) -> None:
    pipeline = rulekit.load()
    fifty = (" ".join(words[:50]) for words in map(str.split, texts) if len(words) >= 50)
    text = next(fifty)
    one = write_reviews(work / "one.jsonl", [text])
    waits = {
        "`rulekit --help`": median(timed("--help").seconds for _ in range(5)),
        "`rulekit extract` on one review": median(timed("extract", one).seconds for _ in range(5)),
        "A warm `pipeline(text)` on 50 words": _seconds(lambda: pipeline(next(fifty)), 101),
    }
    table(["Wait", "Seconds"], ([name, f"{seconds:.4f}"] for name, seconds in waits.items()))


@main.command()
@data_argument
@work_argument
def matcher(data: Path, work: Path) -> None:
    """The ten rules against spaCy's DependencyMatcher, on one core and the same parses."""
    from accuracy import TEN_RULES
    from spacy.matcher import DependencyMatcher
    from spacy.vocab import Vocab
    from spacy_peer import as_doc, as_spacy

    from rulekit.engine.matcher import Matcher
    from rulekit.engine.propagation import Engine
    from rulekit.engine.view import View
    from rulekit.lexicon import Lexicons

    pipeline = rulekit.load(preset="rules", only_rules=TEN_RULES)
    texts = raw_reviews(data, 400)
    graphs = [graph for graph in pipeline.parser.parse(texts) if len(graph)]
    vocab, rules = Vocab(), [rule for rule in pipeline.context.rules if rule.own]
    docs = [as_doc(vocab, graph) for graph in graphs]
    peer, deprels = DependencyMatcher(vocab), {d for graph in graphs for d in graph.deprel}
    for rule in rules:
        peer.add(rule.id, list(as_spacy(rule.pattern, deprels)))
    plain = [
        tuple(c for c in r.pattern if c.kind == "match" and not c.edges[0].fields[0]) for r in rules
    ]
    matchers = [Matcher(pattern, {}, {"aspects", "opinions"}) for pattern in plain]
    views = [View(graph, Lexicons()) for graph in graphs]
    ours = sum(len(matcher.rows(view)) for view in views for matcher in matchers)
    theirs = sum(len(set(words)) == len(words) for doc in docs for _, words in peer(doc))
    if ours != theirs:
        raise click.ClickException(f"the patterns differ: {ours} matches against {theirs}")
    engine, lexicons = Engine(rules, {}), pipeline.context.lexicons

    def fresh(times: int) -> list[View]:
        return [View(graph.bare(), lexicons) for _ in range(times) for graph in graphs]

    runs = {
        "spaCy `DependencyMatcher`": (1, lambda: [peer(doc) for doc in docs]),
        "rulekit, the same patterns": (
            1,
            lambda: [len(m.rows(v)) for v in fresh(1) for m in matchers],
        ),
        "rulekit, ten times the text": (
            10,
            lambda: [len(m.rows(v)) for v in fresh(10) for m in matchers],
        ),
        "rulekit, with `without`, lexicons and fixpoint": (
            1,
            lambda: [len(engine.run(v)) for v in fresh(1)],
        ),
    }
    speeds = {
        name: times * count_words(texts) / _seconds(run) for name, (times, run) in runs.items()
    }
    base = next(iter(speeds.values()))
    table(
        ["Matcher", "Words/s", "Ratio"],
        ([n, f"{s:,.0f}", f"{s / base:.1f}"] for n, s in speeds.items()),
    )


@main.command()
@data_argument
@work_argument
@click.option("--reviews", default=38_500)
def search(data: Path, work: Path, reviews: int) -> None:
    """The wait after a rule edit, once the parses are cached."""
    from rulekit.files.formats import ReadOptions
    from rulekit.files.inputs import Inputs
    from rulekit.pipeline.loading import make_context
    from rulekit.workbench.desk import Desk

    os.environ["RULEKIT_CACHE_DIR"] = str(work / "cache")
    pattern = "O [lemma in @opinions, upos=ADJ] -[nsubj conj?]-> A [upos=NOUN]"
    source = f"rules:\n- id: mine\n  match: {pattern}\n  emit: {{aspect: A, opinion: O}}\n"
    sources = {"my-rules.yaml": source}
    rows = []
    for texts in (["The strap is not sturdy."], raw_reviews(data, reviews, longest=70)):
        file = write_reviews(work / "search.jsonl", texts)
        timed("rules", "search", "A [lemma=lid]", file)
        command = median(timed("rules", "search", pattern, file).seconds for _ in range(3))
        context = make_context()
        desk = Desk(context, Inputs(file, ReadOptions(), context.plugins), None)

        def edit(desk: Desk = desk, text: str = texts[0]) -> None:
            desk.outline(sources)
            desk.explain(sources, text, "mine")
            desk.search(sources, "mine", [])

        wait = _seconds(edit, 9)
        rows.append([f"{desk.files()['sentences']:,}", f"{command:.2f}", f"{wait:.2f}"])
    table(["Sentences", "`rules search`, seconds", "Workbench, seconds"], rows)


if __name__ == "__main__":
    main()
