"""A graph's trees as text."""

from collections.abc import Mapping

from rulekit.graph.model import ROOT, Graph


def draw(graph: Graph, names: Mapping[int, str] = {}, sentence: range | None = None) -> str:
    """One word a line under its head, with all that a rule can test. ``names`` label words."""
    lines = []
    words = sentence or range(len(graph))
    stack = [(word, "  ", "") for word in reversed(words) if graph.head[word] == ROOT]
    while stack:
        word, indent, branch = stack.pop()
        tree = f"{indent}{branch}{graph.deprel[word]}: {graph.form[word]}"
        tags = f"lemma={graph.lemma[word]} upos={graph.upos[word]} xpos={graph.xpos[word]}"
        feats = graph.feats[word].strip("_").replace("|", " ")
        label = f"  <- {names[word]}" if word in names else ""
        lines.append(f"{tree + label:36} {tags} {feats}".rstrip())
        indent += {"": "", "├─ ": "│  ", "└─ ": "   "}[branch]
        for at, child in enumerate(reversed(graph.children[word])):
            stack.append((child, indent, "├─ " if at else "└─ "))
    return "\n".join(lines)
