"""Rule patterns as spaCy's ``DependencyMatcher`` takes them. It has no ``without``."""

from collections.abc import Collection, Iterator
from itertools import product
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from rulekit.graph import ROOT, Graph
from rulekit.rules.patterns import Path, Pattern, Step


def as_doc(vocab: Vocab, graph: Graph) -> Doc:
    heads = [word if head == ROOT else head for word, head in enumerate(graph.head)]
    return Doc(vocab, graph.form, pos=graph.upos, heads=heads, deps=graph.deprel, lemmas=graph.term)


def as_spacy(pattern: Pattern, deprels: Collection[str]) -> Iterator[list[dict[str, Any]]]:
    """One pattern for each choice of directions. Lexicon tests are left to propagation, as here."""
    clauses = [clause for clause in pattern if clause.kind == "match"]
    edges = [edge for clause in clauses for edge in clause.edges if edge.path]
    choices = [e.path.parts if isinstance(e.path, Path) else (e.path,) for e in edges]
    for steps in product(*choices):
        tests: dict[str, dict[str, Any]] = {n.name: {} for clause in clauses for n in clause.nodes}
        for node in (node for clause in clauses for node in clause.nodes):
            for test in node.tests:
                if test.subject == "upos":
                    tests[node.name]["POS"] = {"IN": list(test.values)}
        rows = [{"RIGHT_ID": edges[0].source, "RIGHT_ATTRS": tests[edges[0].source]}]
        for edge, step in zip(edges, steps, strict=True):
            assert isinstance(step, Step), "spaCy has no paths"
            if step.relations:
                labels = [d for d in deprels if d.partition(":")[0] in step.relations]
                tests[edge.source if step.up else edge.target]["DEP"] = {"IN": labels}
            tie = {"LEFT_ID": edge.source, "REL_OP": "<" if step.up else ">"}
            rows.append(tie | {"RIGHT_ID": edge.target, "RIGHT_ATTRS": tests[edge.target]})
        yield rows
