"""Setting up a run in a language for which a model needs no parse."""

from rulekit.plugin.options import path_settings
from rulekit.plugin.parts import Context


def with_bundled_splitter(context: Context) -> Context:
    """The run with the parser that its bundled model names, unless the user wants a parse.

    Rules say so, as do a model that reads one and a folder for a parser's downloads.
    """
    folders = (
        context.options[plugin][key]
        for plugin, key, setting in path_settings(context.plugins).values()
        if setting.downloads
    )
    splitters = [model.splitter for model in context.models]
    if context.parser_name or context.wants_rules or not (splitters and all(splitters)):
        return context
    return context if any(folders) else context.changed(parser=splitters[0])


def in_language(context: Context, lang: str) -> Context | None:
    """What reads the rows of one language under ``--lang auto``, if any model does.

    The user's parser, rules and lexicons are for English.
    """
    for_english = dict.fromkeys(("rules", "only_rules", "disable_rule", "lexicon"), ())
    other = context.changed(lang=lang, parser=None, **for_english)
    return with_bundled_splitter(other) if other.models else None
