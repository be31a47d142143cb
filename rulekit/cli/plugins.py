"""``rulekit plugins`` and ``rulekit schema``: for those who build on rulekit."""

from typing import Any

import click

from rulekit.cli.options import FINDING, PARSING, shared
from rulekit.messages import printable, say


@click.group()
def plugins() -> None:
    """List plugins, or start a new one."""


@plugins.command("list")
@shared(*PARSING, "preset")
def list_(**options: Any) -> None:
    """Show each plugin's version and parts, and the order of a run's stages.

    \b
    rulekit plugins list --preset rules
    """
    from rulekit.tools.inventory import inventory

    found = inventory(**options)
    click.echo(printable(found))
    if found.problems:
        raise click.ClickException(printable("\n".join(found.problems)))


@plugins.command()
@click.argument("name")
def new(name: str) -> None:
    """Write the package rulekit-NAME, with a stage, a rule pack, a lexicon and tests.

    \b
    rulekit plugins new slang
    """
    from rulekit.tools.scaffold import new_plugin

    folder = new_plugin(name)
    say(f'Wrote {folder}. Next:\n  cd {folder}\n  pip install -e ".[test]"\n  pytest')


@click.command()
@shared(*FINDING)
def schema(**options: Any) -> None:
    """Print the JSON Schema of the records that extract writes with these options.

    It includes the fields that plugins and rules add.

    \b
    rulekit schema > record.schema.json
    """
    import json

    from rulekit.pipeline.schema import schema

    click.echo(json.dumps(schema(**options), indent=2))
