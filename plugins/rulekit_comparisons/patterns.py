"""A model's own copy of the comparison rules, so that a user's rule never shifts its input."""

from dataclasses import dataclass, field
from pathlib import Path

import yaml

from rulekit import Context
from rulekit.api.files import read_text
from rulekit.api.lexicons import BUNDLED, Lexicons, read_lexicons, write_lexicon
from rulekit.api.rules import Engine, View, read_rules, relations_of, vetoed_words
from rulekit.graph import Graph, Relation
from rulekit_comparisons.phrases import whole_relations

FOLDER = "features"
_PHRASE_LEXICONS = ("comparing_degree_words", "negators", "pronouns")


@dataclass(frozen=True)
class Matched:
    """What the patterns find in one sentence. ``vetoed`` gives a word's vetoing rule."""

    relations: list[Relation] = field(default_factory=list)
    vetoed: dict[int, str] = field(default_factory=dict)


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def freeze_patterns(context: Context, model_folder: Path) -> None:
    """Copy the run's comparison rules, with the lexicons that they name."""
    rules = [r for r in context.rules if (r.compare or r.not_comparing) and not r.layers()]
    if context.splitter or not rules:
        return
    folder = model_folder / FOLDER
    folder.mkdir()
    # One file for each source, since named patterns belong to their file.
    for number, file in enumerate(dict.fromkeys(rule.place.file for rule in rules), 1):
        wanted = {rule.id for rule in rules if rule.place.file == file}
        source = yaml.load(read_text(Path(file)), yaml.BaseLoader)
        written = {"patterns": source["patterns"]} if "patterns" in source else {}
        written["rules"] = [
            {key: item[key] for key in ("id", "match", "compare", "veto") if key in item}
            for item in source["rules"]
            if item["id"] in wanted
        ]
        text = yaml.dump(written, Dumper=_Dumper, allow_unicode=True, width=10_000, sort_keys=False)
        (folder / f"patterns-{number:02}.yaml").write_text(text, "utf-8")
    named = {name for rule in rules for name in rule.lexicons()}
    for name in {*named, *_PHRASE_LEXICONS}:
        write_lexicon(folder / f"{name}.tsv", context.lexicons.get(name))


class Patterns:
    def __init__(self, context: Context, model_folder: Path) -> None:
        folder = model_folder / FOLDER
        self._lexicons = Lexicons(read_lexicons(folder, BUNDLED) if folder.exists() else ())
        rules = read_rules(folder, own=False) if folder.exists() else []
        self._engine = Engine(rules, context.predicates)

    def match(self, graph: Graph) -> dict[range, Matched]:
        """The findings of each sentence."""
        found = {sentence: Matched() for sentence in graph.sentences}
        view = View(graph, self._lexicons)
        matches = self._engine.matches(view)
        for span in vetoed_words(view, matches, own=False):
            vetoed = dict.fromkeys(range(span.start, span.stop), span.evidence[0].name)
            found[graph.sentence_of[span.head]].vetoed.update(vetoed)
        for relation in whole_relations(view, relations_of(matches)):
            matched = found[graph.sentence_of[relation.word.head]]
            if relation.word.head not in matched.vetoed:
                matched.relations.append(relation)
        return found
