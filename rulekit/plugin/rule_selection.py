"""Choosing the rules of a run, and checking them against each other and the run."""

from collections.abc import Collection, Iterable, Sequence

from rulekit.errors import RulekitError, unknown
from rulekit.lexicon.names import SCOPE_CUES, STANDARD
from rulekit.messages import say, warn
from rulekit.plugin.parts import Context
from rulekit.rules.doubts import doubts
from rulekit.rules.files import read_rules
from rulekit.rules.patterns import Clause, RuleError
from rulekit.rules.rule import Rule


def select_rules(context: Context) -> list[Rule]:
    """Read and check the rules that the settings name."""
    paths = dict.fromkeys((*context.settings.only_rules, *context.settings.rules))
    own = [rule for path in paths for rule in read_rules(path)]
    bundled = read_bundled(context)
    rules = merge_rules(bundled, own, context)
    for rule in own:
        for doubt in doubts(rule.pattern, context.settings.lang):
            warn(f"{doubt}.")
    for line in replacements(bundled, own):
        say(f"{line}.")
    return rules


def replacements(bundled: Sequence[Rule], own: Sequence[Rule]) -> list[str]:
    """A line for each file with rules that take the place of bundled ones."""
    taken = {name for rule in bundled for name in (rule.id, rule.family)}
    files: dict[str, list[str]] = {}
    for rule in not_installed(bundled, own):
        if rule.id in taken:
            files.setdefault(rule.place.file, []).append(f"'{rule.id}'")
    return [f"{file} replaces the bundled rule(s) {', '.join(ids)}" for file, ids in files.items()]


def not_installed(bundled: Iterable[Rule], own: Iterable[Rule]) -> list[Rule]:
    """The user's rules, but for the files of an installed pack.

    A file is known by its text, since a pack's author tests it in one place and installs a copy.
    """
    installed = {rule.source for rule in bundled}
    return [rule for rule in own if rule.source not in installed]


def read_packs(context: Context) -> list[Rule]:
    """The rules of the plugins' packs."""
    packs = context.plugins.gather("rule_packs", lang=context.settings.lang)
    return [rule for pack in packs for rule in read_rules(pack, own=False)]


def read_bundled(context: Context) -> list[Rule]:
    """The packs' rules. ``only_rules`` leaves just the scope rules, which find nothing."""
    return [rule for rule in read_packs(context) if rule.mark or not context.settings.only_rules]


def joined(bundled: Iterable[Rule], own: Iterable[Rule]) -> list[Rule]:
    """The user's rules beside the bundled ones, or in the place of those that their ids name."""
    mine = _by_id(own)
    kept = {name: rule for name, rule in _by_id(bundled).items() if rule.family not in mine}
    return list((kept | mine).values())


def merge_rules(bundled: Iterable[Rule], own: Iterable[Rule], context: Context) -> list[Rule]:
    """The joined rules, checked, and without those that the settings disable."""
    rules, disabled = joined(bundled, own), context.settings.disable_rule
    for name in disabled:
        named(rules, name, "--disable-rule: ")
    check_rules(rules, context)
    return [rule for rule in rules if not rule.is_named(disabled)]


def named(rules: Collection[Rule], name: str, option: str = "") -> list[Rule]:
    """The rule with this id, or the rules of this family."""
    if found := [rule for rule in rules if rule.is_named([name])]:
        return found
    known = {name for rule in rules for name in (rule.id, rule.family)}
    raise RulekitError(option + unknown("rule", name, known))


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
        for test in rule.tests() if rule.mark else ():
            if test.kind == "span" and test.subject.startswith(("scope.", "rules.")):
                reason = f"scope rules run first and all at once, so none can test {test.subject}"
                raise RuleError(test.place, reason)


def check_clause(clause: Clause, context: Context, growing: Collection[str] = ()) -> None:
    """Check one clause, given the lexicons that rules add to."""
    lexicons = context.lexicons.names() | {*STANDARD, *SCOPE_CUES, *growing}
    for test in clause.tests():
        if test.kind == "predicate":
            if test.subject not in (predicates := context.predicates):
                raise RuleError(test.place, unknown("predicate", test.subject, predicates))
        elif test.kind in ("lexicon", "listed", "phrase"):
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
