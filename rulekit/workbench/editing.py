"""Changes to a rule file's text. They only insert lines, so comments and layout stay."""

import json
from collections.abc import Collection, Sequence
from itertools import count

import yaml

from rulekit.errors import RulekitError
from rulekit.graph import Graph
from rulekit.rules.files import parse_rules


def draft_pattern(graph: Graph, words: Sequence[int]) -> tuple[list[str], dict[str, str]]:
    """Clauses that tie the words along the tree, and their roles: aspect first, then opinion."""
    if not words or not all(0 <= word < len(graph) for word in words):
        raise RulekitError("Click the aspect in the sentence, then the opinion word.")
    if len({graph.sentence_of[word] for word in words}) > 1:
        raise RulekitError("A rule matches within one sentence. Click words of one.")
    chains = [graph.ancestors(word, len(graph)) for word in words]
    top = next(word for word in chains[0] if all(word in chain for chain in chains))
    used = dict.fromkeys([*words, *(w for chain in chains for w in chain[: chain.index(top) + 1])])
    names = {w: "AO"[at] if at < min(2, len(words)) else f"H{at - 1}" for at, w in enumerate(used)}
    described: set[int] = set()

    def node(word: int) -> str:
        if word in described:
            return names[word]
        described.add(word)
        lemma = graph.term[word] if graph.term[word].isalnum() else f'"{graph.term[word]}"'
        by_lemma = word in words[1:] or len(words) == 1
        return (
            f"{names[word]} [lemma={lemma}]"
            if by_lemma
            else f"{names[word]} [upos={graph.upos[word]}]"
        )

    clauses = [f"{node(graph.head[w])} -[{graph.deprel[w]}]-> {node(w)}" for w in used if w != top]
    return clauses or [node(top)], dict(
        zip(("aspect", "opinion"), "AO"[: len(words)], strict=False)
    )


def add_rule(
    source: str, clauses: list[str], roles: dict[str, str], taken: Collection[str]
) -> tuple[str, str]:
    """Append a rule. Return the new text and the rule's id."""
    name = next(name for number in count(1) if (name := f"my-rule-{number}") not in taken)
    emit = ", ".join(f"{role}: {word}" for role, word in roles.items())
    lines = [f"id: {name}", "match: |", *(f"  {clause}" for clause in clauses), f"emit: {{{emit}}}"]
    if not source.strip():
        source = "rules: []\n"
    return _append(source, _root(source), "rules", lines), name


def add_test(source: str, rule_id: str, text: str, expect: Sequence[Sequence[str | None]]) -> str:
    """Append a test to a rule."""
    rules = _value(_root(source), "rules")
    for rule in rules.value if rules else ():
        if (name := _value(rule, "id")) and name.value == rule_id:
            test = {"text": " ".join(text.split()), "expect": expect}
            lines = [
                f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in test.items()
            ]
            return _append(source, rule, "tests", lines)
    raise RulekitError("Put the cursor in the rule that the test is for.")


def _root(source: str) -> yaml.Node:
    parse_rules(source, "the file")  # what follows relies on its shape
    root = yaml.compose(source.removesuffix("\n") + "\n", yaml.BaseLoader)
    assert root is not None
    return root


def _value(mapping: yaml.Node, key: str) -> yaml.Node | None:
    return next((value for name, value in mapping.value if name.value == key), None)


def _last_line(node: yaml.Node) -> int:
    """The index of the last line that holds part of a node, without the comments after it."""
    if isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        return _last_line(last[1] if isinstance(last, tuple) else last)
    return int(node.end_mark.line) - (
        node.end_mark.column == 0 or getattr(node, "style", "") in ("|", ">")
    )


def _append(source: str, mapping: yaml.Node, key: str, item: list[str]) -> str:
    """Add an item to the list under a key, making the list if there is none."""
    lines = (source if source.endswith("\n") else source + "\n").split("\n")
    items = _value(mapping, key)
    column = mapping.start_mark.column
    if getattr(mapping, "flow_style", False) or (
        items and items.value and getattr(items, "flow_style", False)
    ):
        raise RulekitError(f"Write '{key}' as a list of '- ' items, so that one can be added.")
    heading = [] if items else [" " * column + f"{key}:"]
    indent = items.start_mark.column if items and items.value else column + 2
    at = _last_line(items or mapping)
    if items and not items.value:
        lines[at] = (
            lines[at][: items.start_mark.column].rstrip() + lines[at][items.end_mark.column :]
        )
    added = [" " * indent + ("  " if number else "- ") + line for number, line in enumerate(item)]
    return "\n".join([*lines[: at + 1], *heading, *added, *lines[at + 1 :]])
