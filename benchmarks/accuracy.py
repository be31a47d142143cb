"""Accuracy on the test splits: python benchmarks/accuracy.py parser|opinions|propagation DATA"""

import io
import json
import logging
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import click
from measuring import data_argument, table

import rulekit
from rulekit.disk.text import read_text
from rulekit.evaluation.cases import meets
from rulekit.evaluation.evaluate import Evaluation, score
from rulekit.gold import read_gold
from rulekit.graph import read_conllu, to_conllu
from rulekit.learning.learn import learned_first
from rulekit.settings import PRESETS

TEN_RULES = Path(__file__).parent.parent / "rules/universal/double_propagation.yaml"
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


@main.command()
@data_argument
def opinions(data: Path) -> None:
    """Each preset on ASTE, SemEval-2014, and the DMASTE domain that nothing was fitted on."""
    pipelines = [rulekit.load(preset=preset) for preset in PRESETS]
    files = {
        **{
            f"ASTE {n}": f"aste_v2/{n}/test_triplets.txt"
            for n in ("14lap", "14res", "15res", "16res")
        },
        **{
            f"SemEval-2014 {n.lower()}": f"semeval2014/{n}_Test_Gold.xml"
            for n in ("Laptops", "Restaurants")
        },
        "DMASTE beauty": "dmaste/beauty/test.txt",
    }

    def rows() -> Iterator[list[str]]:
        for name, file in files.items():
            reviews = read_gold([data / file])
            scores = [score(pipeline, reviews, None).to_dict() for pipeline in pipelines]
            key = {"A": "triplets", "S": "aspects", "D": "triplets, overlapping"}[name[0]]
            yield [f"{name}: {key}, F1", *(f"{100 * s[key]['f1']:.1f}" for s in scores)]
            for key in [key for key in scores[0] if key.startswith("polarity") and name[0] == "S"]:
                yield [f"{name}: {key}", *(f"{100 * s[key]:.1f}" for s in scores)]
            if name[0] != "S":
                yield [
                    f"{name}: calibration error",
                    *(f"{s['calibration error']:.3f}" for s in scores),
                ]

        lines = read_text(Path(__file__).with_name("fresh_cases.jsonl")).splitlines()
        cases = list(map(json.loads, lines))
        met = (sum(meets(pipeline(case["text"]), case) for case in cases) for pipeline in pipelines)
        yield [f"Fresh cases met, of {len(cases)}", *map(str, met)]

    table(["Measure", *PRESETS], rows())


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
