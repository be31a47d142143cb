"""Choosing the rules of a run, and checking them against each other and the run."""

from collections.abc import Collection, Iterable, Sequence

from rulekit.errors import RulekitError, unknown
from rulekit.lexicon.names import SCOPE_CUES, STANDARD
from rulekit.pipeline.parts import Context
from rulekit.rules.files import read_rules
from rulekit.rules.patterns import Clause, RuleError
from rulekit.rules.rule import Rule


def select_rules(context: Context) -> list[Rule]:
    """Read and check the rules that the settings name."""
    paths = dict.fromkeys((*context.settings.only_rules, *context.settings.rules))
    own = [rule for path in paths for rule in read_rules(path)]
    return merge_rules(read_bundled(context), own, context)


def read_bundled(context: Context) -> list[Rule]:
    """The rules of the plugins' packs, unless the settings leave them out."""
    settings = context.settings
    packs = [] if settings.only_rules else context.plugins.gather("rule_packs", lang=settings.lang)
    return [rule for pack in packs for rule in read_rules(pack, own=False)]


def merge_rules(bundled: Iterable[Rule], own: Iterable[Rule], context: Context) -> list[Rule]:
    """The user's rules beside the bundled ones, or in their place where ids are the same."""
    settings = context.settings
    rules = _by_id(bundled) | _by_id(own)
    for name in settings.disable_rule:
        if name not in rules:
            raise RulekitError(f"--disable-rule: {unknown('rule', name, rules)}")
    check_rules(list(rules.values()), context)
    return [rule for name, rule in rules.items() if name not in settings.disable_rule]


def _by_id(rules: Iterable[Rule]) -> dict[str, Rule]:
    by_id: dict[str, Rule] = {}
    for rule in rules:
        if by_id.setdefault(rule.id, rule).place != rule.place:
            raise RuleError(rule.place, f"the id '{rule.id}' is taken at {by_id[rule.id].place}")
    return by_id


def check_rules(rules: Sequence[Rule], context: Context) -> None:
    """Fail on an unknown lexicon or predicate, and on whatever could keep propagation going."""
    growing = {lexicon for rule in rules for lexicon, _ in rule.learn}
    for rule in rules:
        for clause in rule.pattern:
            check_clause(clause, context, growing)


def check_clause(clause: Clause, context: Context, growing: Collection[str] = ()) -> None:
    """Check one clause, given the lexicons that rules add to."""
    lexicons = context.lexicons.names() | {*STANDARD, *SCOPE_CUES, *growing}
    for test in clause.tests():
        if test.kind == "predicate":
            if test.subject not in (predicates := context.plugins.named("predicates")):
                raise RuleError(test.place, unknown("predicate", test.subject, predicates))
        elif test.kind in ("lexicon", "listed"):
            name = test.values[0]
            if name not in lexicons:
                advice = f", or add a file {name}.tsv with --lexicon"
                raise RuleError(test.place, unknown("lexicon", name, lexicons) + advice)
            inverted = test.negated or clause.kind != "match"
            if test.kind == "lexicon" and name in growing and inverted:
                raise RuleError(
                    test.place,
                    f"@{name} grows as rules learn, so it cannot stand under 'not', 'without' or "
                    f"'optional'. Use @{name}.listed, which holds only the terms in its files",
                )
