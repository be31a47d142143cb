"""Accuracy on the test splits: python benchmarks/accuracy.py MEASURE DATA"""

import io
import json
import logging
import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

import click
from measuring import RAW, data_argument, table

import rulekit
from rulekit.disk.text import read_text
from rulekit.evaluation.cases import meets
from rulekit.evaluation.evaluate import Evaluation, score
from rulekit.gold import Labelled, fingerprint, read_gold
from rulekit.graph import KINDS, read_conllu, to_conllu
from rulekit.learning.learn import learned_first
from rulekit.settings import PRESETS

ROOT = Path(__file__).parent.parent
TEN_RULES = ROOT / "rules/universal/double_propagation.yaml"
PAPER_SETS = {
    "Restaurants": "semeval2015/ABSA15_Restaurants_Test.xml",
    "Hotels": "semeval2015/ABSA15_Hotels_Test.xml",
    "Router": "liu_reviews/3_domains/Router.txt",
    "Speaker": "liu_reviews/3_domains/Speaker.txt",
    "Computer": "liu_reviews/3_domains/Computer.txt",
    "iPod": "liu_reviews/9_products/ipod.txt",
    "Linksys Router": "liu_reviews/9_products/Linksys Router.txt",
    "Nokia 6600": "liu_reviews/9_products/Nokia 6600.txt",
    "Norton": "liu_reviews/9_products/norton.txt",
    "Diaper Champ": "liu_reviews/9_products/Diaper Champ.txt",
}


@click.group(help=__doc__)
def main() -> None:
    logging.getLogger("rulekit").setLevel(logging.ERROR)
    sys.path.append(str(ROOT / "recipes"))


@main.command()
@data_argument
@click.option("--split", default="test")
@click.option("--model", help="Another compact parser.")
def parser(data: Path, split: str, model: str | None) -> None:
    """The compact parser on raw EWT text, by the official UD scorer."""
    from udtools import udeval

    gold = read_text(data / f"ud-ewt/en_ewt-ud-{split}.conllu.gz")
    # As in the treebank's own raw text: a blank line between paragraphs, a space between sentences.
    texts = [graph.text for _, graph in read_conllu(gold.split("\n"), paragraphs=True)]
    graphs = rulekit.load(preset="rules", model=model).parser.parse(texts)
    for graph in graphs:  # the scorer needs the very characters, and rulekit decodes entities
        graph.form = [
            graph.text[start:end] for start, end in zip(graph.start, graph.end, strict=True)
        ]
        graph.multiwords = {
            words: "".join(graph.form[words.start : words.stop]) for words in graph.multiwords
        }
    parsed = "".join(map(to_conllu, graphs))
    scores = udeval.evaluate(
        *(udeval.load_conllu(io.StringIO(text), "", {}) for text in (gold, parsed))
    )
    names = ("Words", "Sentences", "UPOS", "XPOS", "UFeats", "Lemmas", "UAS", "LAS")
    table(names, [[f"{100 * scores[name].f1:.1f}" for name in names]])


def _by_preset(texts: list[str], models: Sequence[str] = ()) -> list[list[rulekit.Result]]:
    """The results of each preset, on one parse."""
    pipelines = [rulekit.load(preset=preset, model=models) for preset in PRESETS]
    graphs = pipelines[0].parser.parse(texts)
    parsed = [rulekit.Review(g.text, graph=g, layers=frozenset(g.vectors)) for g in graphs]
    return [list(pipeline.pipe(parsed)) for pipeline in pipelines]


def _scores(
    reviews: list[Labelled], kinds: Sequence[str] = KINDS, models: Sequence[str] = ()
) -> list[dict[str, Any]]:
    """The scores of each preset's findings of some kinds."""
    evaluations = [Evaluation() for _ in PRESETS]
    runs = _by_preset([review.text for review in reviews], models)
    for evaluation, results in zip(evaluations, runs, strict=True):
        for review, result in zip(reviews, results, strict=True):
            opinions = [opinion for opinion in result.opinions if opinion.kind in kinds]
            evaluation.add(review, replace(result, opinions=opinions))
    return [evaluation.to_dict() for evaluation in evaluations]


@main.command()
@data_argument
@click.option("--split", default="test", help="Or 'other-trades', for trades that it lacks.")
@click.option("--model", multiple=True, help="Other models.")
def findings(data: Path, split: str, model: tuple[str, ...]) -> None:
    """Each preset on the feedback corpus."""
    from other_trades import other_trades

    file = data / f"feedback/{split}.jsonl.gz"
    reviews = other_trades(data) if split == "other-trades" else read_gold([file])
    scores = _scores(reviews, models=model)
    rows = [
        [f"{name}: {measure}", *(f"{100 * s[name][measure]:.1f}" for s in scores)]
        for name in scores[0]
        for measure in (("f1",) if name.startswith("findings") else ("precision", "recall"))
        if name.startswith(("findings", "complaints", "events", "requests", "about"))
    ]
    rows.append(["calibration error", *(f"{s['calibration error']:.3f}" for s in scores)])
    table([f"{len(reviews)} reviews", *PRESETS], rows)


@main.command()
@data_argument
def stars(data: Path) -> None:
    """The sentiment of reviews with stars that nothing was trained or fitted on."""
    from more_feedback import more_feedback

    pipeline = rulekit.load()
    seen = {fingerprint(r.text) for r in (*read_gold([data / "feedback"]), *more_feedback(data))}
    rows = []
    for name in ("apps_and_services", *RAW):
        lines = read_text(data / f"unlabelled/{name}.jsonl.gz").split("\n")
        reviews = [r for r in map(json.loads, filter(None, lines)) if len(r["text"].split()) <= 120]
        random.Random(1).shuffle(reviews)
        shares = []
        for label, ratings in (("negative", (1, 2)), ("positive", (4, 5))):
            texts = (review["text"] for review in reviews if review.get("rating") in ratings)
            fresh = islice((text for text in texts if fingerprint(text) not in seen), 100)
            shares.append(fmean(r.sentiment.label == label for r in pipeline.pipe(fresh)))
        rows.append([name, *(f"{100 * share:.0f}" for share in shares)])
    table(["Reviews", "One or two stars: negative", "Four or five: positive"], rows)


@main.command()
def cases() -> None:
    """The hard sentences that each preset gets right."""
    rows = []
    for file in [
        *sorted(ROOT.glob("tests/opinions/*.jsonl")),
        ROOT / "benchmarks/fresh_cases.jsonl",
    ]:
        wanted = list(map(json.loads, read_text(file).splitlines()))
        runs = _by_preset([case["text"] for case in wanted])
        rows.append([file.name, len(wanted), *(sum(map(meets, run, wanted)) for run in runs)])
    table(["File", "Cases", *PRESETS], rows)


@main.command()
@data_argument
def opinions(data: Path) -> None:
    """Each preset on ASTE, SemEval-2014 and DMASTE, with the kinds of finding that each marks."""
    rows = []
    for name in ("14lap", "14res", "15res", "16res"):
        scores = _scores(read_gold([data / f"aste_v2/{name}/test_triplets.txt"]), ["judgement"])
        for key in ("triplets", "triplets, overlapping"):
            rows.append([f"ASTE {name}: {key}, F1", *(f"{100 * s[key]['f1']:.1f}" for s in scores)])
    for name in ("Laptops", "Restaurants"):
        scores = _scores(read_gold([data / f"semeval2014/{name}_Test_Gold.xml"]))
        title, key = f"SemEval-2014 {name.lower()}", "polarity accuracy, found aspects"
        rows.append([f"{title}: aspects, F1", *(f"{100 * s['aspects']['f1']:.1f}" for s in scores)])
        rows.append([f"{title}: {key}", *(f"{100 * s[key]:.1f}" for s in scores)])
    scores, key = _scores(read_gold([data / "dmaste/beauty/test.txt"])), "triplets, overlapping"
    rows.append([f"DMASTE beauty: {key}, F1", *(f"{100 * s[key]['f1']:.1f}" for s in scores)])
    table(["Measure", *PRESETS], rows)


def _figures(evaluation: Evaluation) -> list[float]:
    scores = evaluation.to_dict()
    shares = [
        scores[name][k]
        for name in ("aspects", "distinct aspects")
        for k in ("precision", "recall", "f1")
    ]
    return [*shares, scores["polarity accuracy, found aspects"]]


@main.command()
@data_argument
def propagation(data: Path) -> None:
    """The ten rules and the full pack, with and without learn, on the paper's ten sets."""
    packs = {
        "ten rules": rulekit.load(preset="rules", only_rules=TEN_RULES),
        "full pack": rulekit.load(preset="rules"),
    }
    results: dict[str, list[list[float]]] = {}
    for file in PAPER_SETS.values():
        reviews = read_gold([data / file])
        graphs = packs["full pack"].parser.parse([review.text for review in reviews])
        parsed = [rulekit.Review(graph.text, graph=graph) for graph in graphs]
        # As in the paper, only sentences with a labelled aspect are scored. All are learned from.
        labelled = [review for review in reviews if review.labels]
        graphs = [graph for review, graph in zip(reviews, graphs, strict=True) if review.labels]
        for name, pipeline in packs.items():
            with learned_first(pipeline, parsed, 1, None) as (taught, _):
                for title, run in ((name, pipeline), (f"{name} + learn", taught)):
                    evaluation = score(run, labelled, graphs=graphs, given=False)
                    results.setdefault(title, []).append(_figures(evaluation))
    header = ["Mention P", "R", "F1", "Term P", "R", "F1", "Polarity"]
    for name, rows in results.items():
        rows = [*rows, list(map(fmean, zip(*rows, strict=True)))]
        cells = ([f"{100 * share:.1f}" for share in row] for row in rows)
        table(
            [name, *header],
            ([n, *row] for n, row in zip([*PAPER_SETS, "**Mean**"], cells, strict=True)),
        )


if __name__ == "__main__":
    main()
