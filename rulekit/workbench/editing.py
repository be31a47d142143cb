"""Changes to a rule file's text. They only insert lines, so comments and layout stay."""

from collections.abc import Collection, Mapping, Sequence
from itertools import count
from math import inf
from typing import Any, Literal

import yaml

from rulekit.errors import RulekitError
from rulekit.graph import Graph
from rulekit.rules.files import parse_rules

Pick = tuple[int, Literal["aspect", "opinion", "condition"]]
"""A word with its role. A condition must be there, and is no part of the finding."""


def draft_pattern(graph: Graph, picks: Sequence[Pick]) -> tuple[list[str], dict[str, str]]:
    """Clauses that tie the picked words along the tree, and the roles to emit.

    The aspect and the words on the way are matched by their tag, and the others by their lemma.
    """
    roles = dict(picks)
    if not all(0 <= word < len(graph) for word in roles) or set(roles.values()) <= {"condition"}:
        raise RulekitError("Click the aspect or the opinion word in the sentence.")
    if len({graph.sentence_of[word] for word in roles}) > 1:
        raise RulekitError("A draft ties the words of one sentence. Click words of one.")
    chains = {word: graph.ancestors(word, len(graph)) for word in roles}
    aspects, opinions = (
        sorted((word for word in roles if roles[word] == role), key=lambda w: (len(chains[w]), w))
        for role in ("aspect", "opinion")
    )
    if len(aspects) > 1:
        raise RulekitError("Pick one aspect word, its head. The phrase is grown around it.")
    shared = set.intersection(*map(set, chains.values()))
    if not shared:
        raise RulekitError("The tree does not tie these words.")
    top = next(word for word in next(iter(chains.values())) if word in shared)
    used = sorted({w for chain in chains.values() for w in chain[: chain.index(top) + 1]})
    names = dict.fromkeys(aspects, "A") | {w: f"O{n or ''}" for n, w in enumerate(opinions)}
    names |= {w: f"H{n}" for n, w in enumerate((w for w in used if w not in names), 1)}
    described: set[int] = set()

    def node(word: int) -> str:
        if word in described:
            return names[word]
        described.add(word)
        lemma = graph.term[word]
        if word not in roles or (word in aspects and len(roles) > 1) or '"' in lemma:
            return f"{names[word]} [upos={graph.upos[word]}]"
        quote = "" if lemma.isalnum() else '"'
        return f"{names[word]} [lemma={quote}{lemma}{quote}]"

    clauses = [f"{node(graph.head[w])} -[{graph.deprel[w]}]-> {node(w)}" for w in used if w != top]
    opinion = ", ".join(names[word] for word in opinions)
    emit = {"aspect": "A" * len(aspects), "opinion": f"[{opinion}]" if opinions[1:] else opinion}
    return clauses or [node(top)], {role: name for role, name in emit.items() if name}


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


def add_test(source: str, rule_id: str, test: Mapping[str, Any]) -> str:
    """Append a test with these keys to a rule."""
    lines = []
    for key, value in test.items():
        if key == "conllu":
            lines += ["conllu: |", *(f"  {line}" for line in value.splitlines())]
        else:
            lines.append(f"{key}: {_flow(value)}")
    rules = _value(_root(source), "rules")
    for rule in rules.value if rules else ():
        if (name := _value(rule, "id")) and name.value == rule_id:
            return _append(source, rule, "tests", lines)
    raise RulekitError("Put the cursor in the rule that the test is for.")


def _flow(value: object) -> str:
    """A value as YAML on one line, with quotes only where they are needed."""
    written = yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, width=inf, sort_keys=False
    )
    return written.strip()[1:-1]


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
