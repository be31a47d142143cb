"""``rulekit rules`` and ``rulekit workbench``."""

from itertools import groupby
from pathlib import Path
from textwrap import shorten
from typing import Any

import click

from rulekit.cli.options import FINDING, PARSING, PATH, READING, RULES, inputs_argument, shared
from rulekit.messages import printable, say

_paths = click.argument("paths", nargs=-1, required=True, type=PATH, metavar="PATH...")


def _show(thing: object) -> None:
    """Print what holds users' text, with no control character left to act on the terminal."""
    click.echo(printable(thing))


@click.group()
def rules() -> None:
    """Check, test and study rules."""


@rules.command()
@_paths
@shared(*PARSING, "preset", "lexicon")
def check(paths: tuple[Path, ...], **options: Any) -> None:
    """Check the rules in files and folders, without running them.

    \b
    rulekit rules check my-rules.yaml
    """
    from rulekit.tools.testing import check

    _show(check(paths, **options))


@rules.command("list")
@shared(*PARSING, "preset", *RULES)
def list_(**options: Any) -> None:
    """List the bundled rules and yours, and which of them are replaced or disabled.

    \b
    rulekit rules list --rules my-rules.yaml
    """
    from rulekit.tools.testing import list_rules

    rows = list_rules(**options)
    width = max((len(rule.id) for rule, _ in rows), default=0)
    for file, group in groupby(rows, lambda row: row[0].place.file):
        _show(file)
        for rule, state in group:
            doc = shorten(rule.doc, 100, placeholder="...")
            _show(f"  {rule.id:{width}}  {state:9}  {doc}".rstrip())


@rules.command()
@_paths
@click.option("--with-bundled", is_flag=True, help="Run the bundled rules beside them.")
@shared(*PARSING, "preset", "lexicon")
def test(paths: tuple[Path, ...], **options: Any) -> None:
    """Run the tests in rule files, with the rules of those files alone.

    \b
    rulekit rules test my-rules.yaml
    """
    from rulekit.tools.testing import run_tests

    outcomes = list(run_tests(paths, **options))
    failed = [outcome for outcome in outcomes if not outcome.passed]
    for outcome in failed:
        _show(f"FAILED {outcome}\n")
    disagreements = list(filter(None, (outcome.disagreement for outcome in outcomes)))
    for disagreement in disagreements:
        _show(f"PASSED, but the default run disagrees: {disagreement}\n")
    apart = f"; the default run disagrees with {len(disagreements)}" * bool(disagreements)
    click.echo(f"{len(outcomes) - len(failed)} passed, {len(failed)} failed{apart}")
    if failed:
        raise SystemExit(1)


@rules.command()
@click.argument("text")
@click.option("--rule", multiple=True, metavar="ID", help="A rule to account for, hit or miss.")
@shared(*FINDING)
def explain(**options: Any) -> None:
    """Show a text's tree, what rules bind in it, and why others miss.

    \b
    rulekit rules explain "The strap held up well." --rule R11
    """
    from rulekit.tools.explain import explain

    _show(explain(**options))


@rules.command()
@click.argument("pattern")
@inputs_argument
@click.option("--count", multiple=True, metavar="NAME", help="Count the lemmas bound to a name.")
@click.option("--limit", default=50, type=click.IntRange(0), metavar="N", help="Lines to show.")
@shared(*READING, *PARSING, "preset", *RULES, "workers")
def search(**options: Any) -> None:
    """Show where a pattern, or the rule with this id, matches in reviews.

    \b
    rulekit rules search "O [lemma=flimsy] -[nsubj]-> A" reviews.csv --count A
    """
    from rulekit.tools.search import search

    found = search(**options)
    for lemmas, count in found.counts.most_common(options["limit"]):
        _show(f"{count:7,}  {'  '.join(lemmas)}")
    for hit in () if options["count"] else found.hits:
        _show(f"{hit.id}: {hit.marked()}")
    say(f"{found.matches:,} match(es) in {found.sentences:,} sentence(s).")


@rules.command()
@inputs_argument
@click.option("--before", multiple=True, type=PATH, help="The old rules. [default: none]")
@click.option("--after", multiple=True, type=PATH, help="The new rules.")
@click.option("--alone", is_flag=True, help="Leave the bundled rules out of both sets.")
@shared(*READING, *PARSING, "preset", "lexicon", "workers")
def diff(**options: Any) -> None:
    """List the findings that are gained (+) and lost (-) from one rule set to another.

    \b
    rulekit rules diff reviews.csv --after my-rules.yaml
    """
    from rulekit.tools.comparing import diff

    counts = [0, 0]
    for change in diff(**options):
        counts[change.gained] += 1
        _show(change)
    say(f"{counts[1]:,} gained, {counts[0]:,} lost.")


@rules.command()
@click.argument("gold", nargs=-1, required=True, type=PATH)
@shared(*PARSING, "preset", *RULES, "workers")
def score(**options: Any) -> None:
    """Give each rule's precision, recall and unique recall on labelled reviews.

    \b
    rulekit rules score corrected.csv --rules my-rules.yaml
    """
    from rulekit.tools.comparing import score

    rows = score(**options)
    width = max((len(row.rule) for row in rows), default=4)
    click.echo(f"{'rule':{width}}  found  right  precision  recall  unique recall")
    for row in rows:
        precision = f"{row.precision:.1%}" if row.found else "-"
        shares = f"{precision:>11}{row.recall:8.1%}{row.unique_recall:15.1%}"
        _show(f"{row.rule:{width}}{row.found:7}{row.right:7}{shares}")


@rules.command()
@click.argument("labels", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", required=True, type=PATH, help="A new or empty folder.")
@click.option(
    "--min-support",
    default=3,
    show_default=True,
    type=click.IntRange(1),
    metavar="N",
    help="The reviews that must bear a proposal out.",
)
@click.option(
    "--min-precision",
    default=0.6,
    show_default=True,
    type=click.FloatRange(0, 1),
    metavar="SHARE",
    help="The share of its matches that must be right.",
)
@shared(*PARSING, "preset", *RULES, "workers")
def mine(**options: Any) -> None:
    """Write rules and lexicon entries for the labels that the rules in force miss.

    \b
    rulekit rules mine corrected.csv -o mined
    """
    from rulekit.mining.mine import mine

    _show(mine(**options))


@rules.command()
def schema() -> None:
    """Print the JSON Schema of rule files, for an editor.

    \b
    rulekit rules schema > rules.schema.json
    """
    import json

    from rulekit.rules.schema import rule_schema

    click.echo(json.dumps(rule_schema(), indent=1))


@rules.command()
@click.option("--clear", is_flag=True, help="Delete it.")
def cache(clear: bool) -> None:
    """Show or clear the cache of parses that these tools and the workbench keep.

    \b
    rulekit rules cache --clear
    """
    from rulekit.parses.cache import cache_folder, clear_cache, open_cache

    if clear:
        click.echo(f"Cleared {clear_cache() / 2**20:,.1f} MB.")
        return
    with open_cache() as store:
        size = f"{store.volume() / 2**20:,.1f} MB of at most {store.size_limit // 2**20:,}"
        click.echo(f"{cache_folder()}: {len(store):,} entries, {size}.")


@click.command()
@click.argument("inputs", nargs=-1, type=PATH, metavar="[INPUT]...")
@click.option("--port", default=0, type=click.IntRange(0, 65535), help="[default: any free one]")
@click.option("--browser/--no-browser", default=True, help="Open the page in a browser.")
@shared(*READING, *PARSING, "preset", *RULES, "workers")
def workbench(**options: Any) -> None:
    """Write rules in a browser, against a sentence and the reviews in INPUT.

    It edits the files given with --rules and --lexicon, or else a new my-rules.yaml.

    \b
    rulekit workbench reviews.csv --rules my-rules.yaml
    """
    from rulekit.workbench.server import serve

    serve(**options)
