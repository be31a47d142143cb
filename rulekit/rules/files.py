"""Rule files. They are read as YAML's bare nodes, so every value is text and has a position."""

import re
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import yaml

from rulekit.disk.paths import files_in
from rulekit.disk.text import read_text
from rulekit.errors import RulekitError, unknown
from rulekit.graph import (
    COMPARISON_TYPES,
    DIRECTIONS,
    KINDS,
    MARKS,
    POLARITIES,
    ROLES,
    Description,
    Field,
    Kind,
    MarkName,
    Polarity,
)
from rulekit.lexicon.names import current_name
from rulekit.rules.patterns import Place, RuleError, SubPattern
from rulekit.rules.rule import Action, Compare, Example, Expected, Marking, Rule
from rulekit.rules.syntax import Locate, parse_clauses, parse_pattern

FORMAT = 1
SUFFIXES = (".yaml", ".yml")
ACTIONS = ("emit", "veto", "set")
RULE_KEYS = ("id", "doc", "match", *ACTIONS, "mark", "compare", "learn", "tests")
WORD = "comparing_word"
COMPARISON_KEYS = (WORD, *ROLES, "type", "direction")
DESCRIBING_KEYS = ("kind", "topic", "other", "fields")
_SIGNATURE = re.compile(r"([^\W\d_][\w-]*)\((\s*[^\W\d_]\w*(?:\s*,\s*[^\W\d_]\w*)*\s*)\)")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read_rules(path: Path, own: bool = True) -> list[Rule]:
    """Read a rule file, or every one in a folder."""
    files = files_in(path, SUFFIXES, "rule")
    return [rule for file in files for rule in _parsed(read_text(file), str(file), own)]


@lru_cache(maxsize=32)
def _parsed(source: str, name: str, own: bool) -> tuple[Rule, ...]:
    """The workbench asks for the bundled packs at every edit."""
    return tuple(parse_rules(source, name, own))


def parse_rules(source: str, name: str, own: bool = True) -> list[Rule]:
    """Read the text of a rule file."""
    try:
        root = yaml.compose(source, _LOADER)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        if (opened := error.context_mark) and re.search(
            "quoted|flow (map|seq)", error.context or ""
        ):
            place = Place(name, opened.line + 1, opened.column + 1)
            reason = f"the quote or bracket that opens here is not closed: {error.problem}"
            raise RuleError(place, f"not valid YAML: {reason}") from None
        place = Place(name, mark.line + 1, mark.column + 1) if mark else Place(name, 1, 1)
        tab = "\t" in "".join(source.split("\n")[place.line - 1 : place.line])
        advice = "Indent with spaces, not tabs." if tab else "Check the indents and quotes."
        raise RuleError(place, f"not valid YAML: {error.problem}. {advice}") from None
    except yaml.YAMLError as error:
        raise RuleError(Place(name, 1, 1), f"not valid YAML: {error}") from None
    if root is None:
        raise RuleError(Place(name, 1, 1), "the file is empty; a rule file starts with 'rules:'")
    return _File(name, source, own).rules(root)


class _File:
    def __init__(self, name: str, source: str, own: bool) -> None:
        self._name, self._source, self._own = name, source, own
        self._lines = source.split("\n")
        self._shared: dict[str, SubPattern] = {}

    def rules(self, root: yaml.Node) -> list[Rule]:
        top = self._mapping(root, ("rules", "patterns", "format"), ("rules",))
        if "format" in top and self._text(top["format"]) != str(FORMAT):
            raise self._error(
                top["format"],
                f"the file has rule format {top['format'].value}, and this rulekit reads format "
                f"{FORMAT}. Upgrade rulekit.",
            )
        for signature, node in (
            self._mapping(top["patterns"], None) if "patterns" in top else {}
        ).items():
            self._define(signature, node)
        return [self._rule(node) for node in self._list(top["rules"])]

    def _define(self, signature: str, node: yaml.Node) -> None:
        if not (parts := _SIGNATURE.fullmatch(signature)):
            raise self._error(
                node, f"name a pattern with its words, as subject(V, A), not '{signature}'"
            )
        name, parameters = parts[1], tuple(part.strip() for part in parts[2].split(","))
        if name in self._shared:
            raise self._error(node, f"the pattern '{name}' is defined twice")
        pattern = parse_clauses(*self._located(node), self._shared)
        used = {word.name for top in pattern for clause in top.walk() for word in clause.nodes}
        for parameter in parameters:
            if parameter not in used or parameters.count(parameter) > 1:
                raise self._error(node, f"'{name}' must take {parameter} once, and use it")
        self._shared[name] = SubPattern(parameters, pattern)

    def _rule(self, node: yaml.Node) -> Rule:
        keys = self._mapping(node, RULE_KEYS, ("id", "match"))
        pattern = parse_pattern(*self._located(keys["match"]), self._shared)
        names = [name for clause in pattern for name in clause.names() if name[0] != "_"]
        not_comparing = None
        if "veto" in keys and WORD in self._mapping(keys["veto"], ("aspect", "opinion", WORD)):
            vetoed = self._mapping(keys.pop("veto"), (WORD,))[WORD]
            not_comparing = self._choice(vetoed, "name", names)
        actions = tuple(self._action(kind, keys[kind], names) for kind in ACTIONS if kind in keys)
        compare = self._compare(keys["compare"], names) if "compare" in keys else None
        learn = self._mapping(keys["learn"], None) if "learn" in keys else {}
        mark = self._mark(keys["mark"], names) if "mark" in keys else None
        acts = actions or learn or compare or not_comparing
        if not (acts or mark):
            wanted = "'emit', 'veto', 'set', 'mark', 'compare' or 'learn'"
            raise self._error(node, f"a rule needs {wanted}")
        if acts and mark:
            advice = f"write a second rule, which can test [in scope.{mark.name}]"
            raise self._error(keys["mark"], f"a rule with 'mark' does nothing else; {advice}")
        return Rule(
            self._text(keys["id"]),
            self._text(keys["doc"]).strip() if "doc" in keys else "",
            pattern,
            actions,
            tuple((current_name(key), self._choice(v, "name", names)) for key, v in learn.items()),
            tuple(map(self._example, self._list(keys["tests"]) if "tests" in keys else ())),
            self._place(node),
            self._own,
            compare,
            not_comparing,
            mark,
            self._source,
        )

    def _mark(self, node: yaml.Node, names: list[str]) -> Marking:
        keys = self._mapping(node, ("opinion", "clause", "aspect", "cue", "as"), ("as",))
        name = cast("MarkName", self._choice(keys.pop("as"), "mark", MARKS))
        given = {role: self._choice(value, "name", names) for role, value in keys.items()}
        if ("opinion" in given) == ("clause" in given):
            raise self._error(node, "'mark' needs either an opinion or a clause")
        word = given.get("opinion") or given["clause"]
        return Marking(name, word, "clause" in given, given.get("aspect"), given.get("cue"))

    def _compare(self, node: yaml.Node, names: list[str]) -> Compare:
        given = self._comparison(node, names, (WORD,))
        kind = given.get(
            "type", "equative" if given.get("direction") == "equal" else "non-equative"
        )
        return Compare(given[WORD], tuple(map(given.get, ROLES)), kind, given.get("direction"))

    def _comparison(
        self, node: yaml.Node, names: list[str] | None, required: Collection[str] = ()
    ) -> dict[str, Any]:
        """A comparison's fields. Its words are among ``names``, or else written out."""
        choices = {"type": COMPARISON_TYPES, "direction": DIRECTIONS}
        given: dict[str, Any] = {}
        for key, value in self._mapping(node, COMPARISON_KEYS, required).items():
            if key in choices:
                given[key] = self._choice(value, key, choices[key])
            else:
                given[key] = self._choice(value, "name", names) if names else self._words(value)
        return given

    def _words(self, node: yaml.Node) -> str | None:
        return None if self._text(node) in ("null", "~", "") else str(node.value)

    def _located(self, node: yaml.Node) -> tuple[str, Locate]:
        text, start = self._text(node), self._place(node)
        style = getattr(node, "style", "")
        if style != "|" and node.end_mark.line > node.start_mark.line:
            raise self._error(node, "start a pattern of several lines with 'match: |'")
        rows = text.split("\n")

        def locate(line: int, column: int) -> Place:
            if style != "|":
                return start._replace(column=start.column + column - 1 + bool(style))
            line = min(line, len(rows))
            written = self._lines[min(start.line + line, len(self._lines)) - 1]
            return Place(self._name, start.line + line, written.find(rows[line - 1]) + column)

        return text, locate

    def _action(self, kind: Any, node: yaml.Node, names: list[str]) -> Action:
        stated = () if kind == "veto" else ("polarity", *DESCRIBING_KEYS)
        keys = self._mapping(node, ("aspect", "opinion", *stated))
        aspects = self._alternatives(keys["aspect"], names) if "aspect" in keys else []
        words = [keys["opinion"]] if "opinion" in keys else []
        if kind == "emit" and words and isinstance(words[0], yaml.SequenceNode):
            words = self._list(words[0])
        opinion = [self._choice(word, "name", names) for word in words]
        if not aspects and not opinion:
            raise self._error(node, f"'{kind}' needs an aspect or an opinion")
        if kind == "set" and keys.keys().isdisjoint(stated):
            raise self._error(node, f"'set' needs something to set: {', '.join(stated)}")
        polarity = "polarity" in keys and self._choice(keys["polarity"], "polarity", POLARITIES)
        return Action(
            kind,
            next(iter(aspects), None),
            next(iter(opinion), None),
            cast("Polarity", polarity) or None,
            self._description(keys),
            tuple(aspects[1:]),
            tuple(opinion[1:]),
        )

    def _alternatives(self, node: yaml.Node, names: list[str]) -> list[str]:
        given = [name.strip() for name in self._text(node).split("|")]
        for name in given:
            if name not in names:
                raise self._error(node, unknown("name", name, names))
        return given

    def _description(self, keys: dict[str, yaml.Node]) -> Description:
        fields = self._mapping(keys["fields"], None) if "fields" in keys else {}
        for name, value in fields.items():
            try:
                Field(name)
            except RulekitError as error:
                raise self._error(value, str(error)) from None
        return Description(
            cast("Kind", self._choice(keys["kind"], "kind", KINDS)) if "kind" in keys else None,
            self._words(keys["topic"]) if "topic" in keys else None,
            self._flag(keys.get("other")),
            tuple((name, self._text(value)) for name, value in fields.items()),
        )

    def _example(self, node: yaml.Node) -> Example:
        keys = self._mapping(node, ("text", "conllu", "expect", "compares", "with_bundled"))
        if ("expect" in keys) == ("compares" in keys):
            raise self._error(node, "a test needs either 'expect' or 'compares'")
        if "text" not in keys and "conllu" not in keys:
            raise self._error(node, "a test needs 'text' or 'conllu'")
        expect = []
        for finding in self._list(keys["expect"]) if "expect" in keys else ():
            cells = list(finding.value) if isinstance(finding, yaml.SequenceNode) else []
            said = cells.pop() if cells and isinstance(cells[-1], yaml.MappingNode) else None
            if len(cells) not in (2, 3):
                raise self._error(finding, "write each finding as [aspect, opinion, polarity]")
            words = list(map(self._words, cells[:2]))
            polarity = self._choice(cells[2], "polarity", POLARITIES) if cells[2:] else None
            says = self._description(self._mapping(said, DESCRIBING_KEYS) if said else {})
            expect.append(Expected(words[0], words[1], polarity, says))
        text = self._text(keys["text"]) if "text" in keys else ""
        conllu = self._text(keys["conllu"]) if "conllu" in keys else None
        compares = None
        if "compares" in keys:
            compares = tuple(self._comparison(item, None) for item in self._list(keys["compares"]))
        with_bundled = bool(self._flag(keys.get("with_bundled")))
        return Example(text, conllu, tuple(expect), self._place(node), compares, with_bundled)

    def _flag(self, node: yaml.Node | None) -> bool | None:
        return None if node is None else self._choice(node, "value", ("true", "false")) == "true"

    def _mapping(
        self, node: yaml.Node, allowed: Collection[str] | None, required: Collection[str] = ()
    ) -> dict[str, yaml.Node]:
        if not isinstance(node, yaml.MappingNode):
            example = next(iter(allowed or ["aspects"]))
            raise self._error(node, f"expected keys with values here, such as '{example}: ...'")
        keys = {}
        for key, value in node.value:
            name = self._text(key) if allowed is None else self._choice(key, "key", allowed)
            if name in keys:
                raise self._error(key, f"the key '{name}' stands twice")
            keys[name] = value
        for name in required:
            if name not in keys:
                raise self._error(node, f"the key '{name}' is missing")
        return keys

    def _list(self, node: yaml.Node) -> list[yaml.Node]:
        if not isinstance(node, yaml.SequenceNode):
            raise self._error(node, "expected a list here: items that start with '- ', or []")
        return list(node.value)

    def _text(self, node: yaml.Node) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise self._error(node, "expected text here; put it in quotes if it starts with [ or {")
        return str(node.value)

    def _choice(self, node: yaml.Node, kind: str, known: Collection[str]) -> str:
        if self._text(node) not in known:
            raise self._error(node, unknown(kind, node.value, known))
        return str(node.value)

    def _place(self, node: yaml.Node) -> Place:
        return Place(self._name, node.start_mark.line + 1, node.start_mark.column + 1)

    def _error(self, node: yaml.Node, reason: str) -> RuleError:
        return RuleError(self._place(node), reason)
