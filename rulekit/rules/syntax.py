"""Parsing a rule's ``match``, and checking its names against Universal Dependencies."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from itertools import count
from typing import Any

import regex
from lark import Lark, ParseTree, Token, Tree, UnexpectedInput, UnexpectedToken

from rulekit.errors import unknown
from rulekit.graph.tags import FEATURES, OLD_NAMES, RELATIONS, UPOS
from rulekit.lexicon.names import current_name
from rulekit.rules.patterns import (
    JUMPS,
    Clause,
    Edge,
    Jump,
    Node,
    Path,
    Pattern,
    Place,
    Route,
    RuleError,
    Step,
    SubPattern,
    Test,
    reverse,
)

Locate = Callable[[int, int], Place]
"""Maps a line and column of a pattern's text to a place in its file."""

FIELDS = ("form", "lemma", "upos", "xpos", "deprel")
LONGEST_PATTERN = 4000
_DEEPEST = 20
_MOST_CLAUSES = 500
_CLOSERS = {"[": "]", "{": "}", "(": ")"}
_BRACKETS = regex.compile(r'#[^\n]*|"[^"\n]*"|(?<==\s*)/(?:\\.|[^/\\\n])+/|[][{}()"\n]')

_EXPECTED = {
    "_NL": "the end of the line",
    "$END": "the end of the pattern",
    "NAME": "a name such as A",
    "KEY": "a test such as upos=NOUN",
    "VALUE": "a value",
    "LEXICON": "a lexicon such as @opinions",
    "RELATION": "a relation such as nsubj",
    "NUMBER": "a number",
    "IN": "'in'",
}


@cache
def _parser() -> Lark:
    grammar = files("rulekit.rules").joinpath("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr")


@lru_cache(maxsize=256)
def _tree(text: str) -> ParseTree:
    """A model's own patterns are mostly those of the bundled packs, and are parsed once."""
    return _parser().parse(text)


def parse_pattern(
    text: str, locate: Locate | None = None, shared: Mapping[str, SubPattern] | None = None
) -> Pattern:
    """Parse a pattern, which may call the ``shared`` ones."""
    locate = locate or (lambda line, column: Place("pattern", line, column))
    pattern = parse_clauses(text, locate, shared or {})
    if not any(clause.kind == "match" for clause in pattern):
        raise RuleError(locate(1, 1), "a pattern needs a clause outside 'without' and 'optional'")
    return pattern


def parse_clauses(text: str, locate: Locate, shared: Mapping[str, SubPattern]) -> Pattern:
    """As ``parse_pattern``, for clauses that need not stand alone."""
    if len(text) > LONGEST_PATTERN:
        raise RuleError(locate(1, 1), f"a pattern has at most {LONGEST_PATTERN} characters")
    try:
        tree = _tree(text)
        if _depth(text) > _DEEPEST:
            raise RuleError(locate(1, 1), f"brackets nest at most {_DEEPEST} deep")
        pattern: Pattern = _Builder(text, locate, shared).build(tree)
    except UnexpectedInput as error:
        place, reason = locate(max(error.line, 1), max(error.column, 1)), _surprise(error, text)
        if (at := _left_open(text)) is not None:
            place = locate(text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at))
            reason = f"this {text[at]} is never closed: add {_CLOSERS.get(text[at], text[at])}"
        raise RuleError(place, reason) from None
    return pattern


def _left_open(text: str) -> int | None:
    """Where a quote or bracket is opened and not closed. Only a brace may span lines."""
    opened: list[int] = []
    for found in _BRACKETS.finditer(text):
        mark, inner = found[0], text[opened[-1]] if opened else ""
        if mark == '"':
            return found.start()
        if mark == _CLOSERS.get(inner):
            opened.pop()
        elif inner in ("[", "(") and mark in ("\n", "{", "}", "]"):
            break
        elif mark in _CLOSERS:
            opened.append(found.start())
    return opened[-1] if opened else None


def _depth(text: str) -> int:
    depth = deepest = 0
    for bracket in re.findall("[(){}]", text):
        depth += 1 if bracket in "({" else -1
        deepest = max(deepest, depth)
    return deepest


def _surprise(error: UnexpectedInput, text: str) -> str:
    if isinstance(error, UnexpectedToken):
        names = error.accepts or error.expected
        found = _EXPECTED[error.token.type] if error.token.type in ("_NL", "$END") else ""
    else:
        names, found = getattr(error, "allowed", set()), ""
    found = found or f"'{text[error.pos_in_stream :].split()[0]}'"
    literals = {
        t.name: f"'{t.pattern.value}'" for t in _parser().terminals if t.pattern.type == "str"
    }
    expected = sorted({words for name in names if (words := (literals | _EXPECTED).get(name))})
    return f"expected {' or '.join(expected)}, but found {found}"


def _outermost(item: Any, side: int) -> Any:
    """The first token of a tree for side 0, and the last for -1."""
    while isinstance(item, Tree):
        item = item.children[side] or item.children[1]  # None stands for a missing "not"
    return item


class _Builder:
    """Has a method for each rule of the grammar, which takes its tree and its built children.

    Lark's ``Transformer`` and ``propagate_positions`` would double the time to read the rules.
    """

    def __init__(self, text: str, locate: Locate, shared: Mapping[str, SubPattern]) -> None:
        self._text, self._locate, self._shared = text, locate, shared
        self._called = 0
        self._unnamed: Iterator[int] = count(1)

    def build(self, tree: ParseTree) -> Any:
        items = [self.build(item) if isinstance(item, Tree) else item for item in tree.children]
        return getattr(self, tree.data)(tree, items)

    def _place(self, item: Token | ParseTree) -> Place:
        first = _outermost(item, 0)
        return self._locate(first.line, first.column)

    def _source(self, tree: ParseTree) -> str:
        return self._text[_outermost(tree, 0).start_pos : _outermost(tree, -1).end_pos]

    def _check(self, kind: str, token: Token, name: str, known: Collection[str]) -> None:
        if name in known:
            return
        if name in OLD_NAMES and OLD_NAMES[name].partition(":")[0] in known:
            raise RuleError(self._place(token), f"unknown {kind} '{name}': use '{OLD_NAMES[name]}'")
        raise RuleError(self._place(token), unknown(kind, name, known))

    def _field(self, key: Token) -> str:
        self._check("field or feature", key, key.partition("[")[0], {*FIELDS, *FEATURES})
        return str(key)

    def _test(
        self, tree: ParseTree, kind: Any, subject: str, values: list[str], negated: bool
    ) -> Test:
        place, text = self._place(tree), self._source(tree)
        return Test(kind, str(subject), tuple(map(str, values)), negated, place, text)

    def start(self, _: ParseTree, clauses: list[Clause | Pattern]) -> Pattern:
        return tuple(c for item in clauses for c in (item if isinstance(item, tuple) else [item]))

    def group(self, tree: ParseTree, items: list[Any]) -> Clause:
        clauses = self.start(tree, items[1:-1])
        return Clause(items[0].value, self._source(tree), self._place(tree), clauses=clauses)

    def call(self, tree: ParseTree, items: list[Token]) -> Pattern:
        """The sub-pattern's clauses with the caller's names. Its other words become unnamed."""
        name, given = items[0][:-1], list(map(str, items[1:-1]))
        if name not in self._shared:
            advice = ". Define it under 'patterns:' in this file, before any pattern that calls it"
            raise RuleError(self._place(tree), unknown("pattern", name, self._shared) + advice)
        parameters, pattern = self._shared[name]
        if len(given) != len(parameters):
            wanted = f"{len(parameters)} name(s), as in {name}({', '.join(parameters)})"
            raise RuleError(self._place(tree), f"'{name}' takes {wanted}")
        names = dict(zip(parameters, given, strict=True))

        def local(old: str) -> str:
            return names.setdefault(old, f"_{next(self._unnamed)}")

        source, place = self._source(tree), self._place(tree)

        def renamed(clause: Clause) -> Clause:
            self._called += 1
            if self._called > _MOST_CLAUSES:
                reason = f"the calls of a pattern add at most {_MOST_CLAUSES} clauses"
                raise RuleError(place, reason)
            return Clause(
                clause.kind,
                f"{source}: {clause.text}",
                place,
                tuple(replace(node, name=local(node.name)) for node in clause.nodes),
                tuple(
                    replace(e, source=local(e.source), target=local(e.target)) for e in clause.edges
                ),
                tuple(map(renamed, clause.clauses)),
            )

        return tuple(map(renamed, pattern))

    def chain(self, tree: ParseTree, items: list[Any]) -> Clause:
        nodes = tuple(items[::2])
        edges = tuple(
            Edge(source.name, target.name, *tie)
            for source, tie, target in zip(nodes, items[1::2], nodes[1:], strict=False)
        )
        return Clause("match", self._source(tree), self._place(tree), nodes, edges)

    def same(self, tree: ParseTree, items: list[Any]) -> Clause:
        (source, first), (target, second) = items[0].split("."), items[2].split(".")
        self._check("field or feature", items[0], first, {*FIELDS, *FEATURES})
        self._check("field or feature", items[2], second, {*FIELDS, *FEATURES})
        nodes = (Node(source, ()), Node(target, ()))
        edge = Edge(source, target, items[1].value, fields=(first, second))
        return Clause("match", self._source(tree), self._place(tree), nodes, (edge,))

    def node(self, _: ParseTree, items: list[Any]) -> Node:
        if not isinstance(items[0], Token):
            return Node(f"_{next(self._unnamed)}", items[0])
        return Node(str(items[0]), items[1] if len(items) > 1 else ())

    def tests(self, _: ParseTree, items: list[Any]) -> tuple[Test, ...]:
        return tuple(items[1:-1])

    def equals(self, tree: ParseTree, items: list[Token]) -> Test:
        field = self._field(items[0])
        values = [token.strip('"') for token in items[2:]]
        for token, value in zip(items[2:], values, strict=True):
            if field == "upos":
                self._check("tag", token, value, UPOS)
            elif field == "deprel":
                self._check("relation", token, value.partition(":")[0], RELATIONS)
        return self._test(tree, "equals", field, values, items[1] == "!=")

    def regex(self, tree: ParseTree, items: list[Token]) -> Test:
        body, _, flags = items[2][1:].rpartition("/")
        try:
            regex.compile(expression := f"(?i){body}" if flags else body)
        except regex.error as error:
            raise RuleError(self._place(items[2]), f"bad regular expression: {error}") from None
        return self._test(tree, "regex", self._field(items[0]), [expression], items[1] == "!=")

    def lexicon(self, tree: ParseTree, items: list[Token]) -> Test:
        self._check("field for a lexicon", items[0], items[0], ("lemma", "form"))
        name, _, listed = items[3][1:].partition(".")
        names = [current_name(name.casefold())]
        return self._test(tree, listed or "lexicon", items[0], names, bool(items[1]))

    def within(self, tree: ParseTree, items: list[Token]) -> Test:
        name = current_name(items[2][1:].partition(".")[0].casefold())
        return self._test(tree, "phrase", "lemma", [name], bool(items[0]))

    def has(self, tree: ParseTree, items: list[Token]) -> Test:
        self._check("feature", items[1], items[1].partition("[")[0], FEATURES)
        return self._test(tree, "equals", items[1], [""], not items[0])

    def score(self, tree: ParseTree, items: list[Token]) -> Test:
        return self._test(tree, "score", items[0], list(items[1:]), False)

    def span(self, tree: ParseTree, items: list[Token]) -> Test:
        return self._test(tree, "span", items[2], [], bool(items[0]))

    def predicate(self, tree: ParseTree, items: list[Token]) -> Test:
        return self._test(tree, "predicate", items[1], [], bool(items[0]))

    def down(self, _: ParseTree, items: list[Route]) -> tuple[str, Route]:
        return "path", items[0] if items else Step(frozenset(), False)

    def up(self, _: ParseTree, items: list[Route]) -> tuple[str, Route]:
        return "path", reverse(items[0])

    def order(self, _: ParseTree, items: list[Token]) -> tuple[str]:
        return (str(items[0]),)

    def row(self, _: ParseTree, parts: list[Route]) -> Route:
        return Path("row", tuple(parts))

    def repeat(self, _: ParseTree, items: list[Any]) -> Route:
        return Path(items[1].value, (items[0],))

    def choice(self, _: ParseTree, parts: list[Route]) -> Route:
        steps = [p for p in parts if isinstance(p, Step) and p.relations and not p.excluded]
        if len(steps) == len(parts) and len({step.up for step in steps}) == 1:
            return Step(frozenset().union(*(step.relations for step in steps)), steps[0].up)
        return Path("choice", tuple(parts))

    def step(self, _: ParseTree, items: list[Token]) -> Step | Jump:
        up, relation = items
        if relation in JUMPS:
            return Jump(str(relation), bool(up))
        if relation == "any":
            return Step(frozenset(), bool(up))
        names = [name.strip() for name in relation.removeprefix("^").split("|")]
        for name in names:
            known = RELATIONS if relation[0] == "^" else {*RELATIONS, *JUMPS}
            self._check("relation", relation, name.partition(":")[0], known)
        return Step(frozenset(names), bool(up), relation[0] == "^")
