"""Setting up a run in a language for which a model needs no parse."""

from rulekit.plugin.options import path_settings
from rulekit.plugin.parts import Context


def splitter_of(context: Context) -> str | None:
    """The parser that the run's models name, if none of them reads a parse."""
    splitters = [model.splitter for model in context.models]
    return splitters[0] if splitters and all(splitters) else None


def with_bundled_splitter(context: Context) -> Context:
    """The run with the parser that its bundled model names, unless the user wants a parse.

    Rules say so, as does a folder for a parser's downloads. So does a lexicon, since its entries
    outrank the model and only a parse shows what negates them.
    """
    folders = (
        context.options[plugin][key]
        for plugin, key, setting in path_settings(context.plugins).values()
        if setting.downloads
    )
    if context.parser_name or context.wants_rules or context.settings.lexicon or any(folders):
        return context
    return context.changed(parser=splitter) if (splitter := splitter_of(context)) else context


def in_language(context: Context, lang: str) -> Context | None:
    """What reads the rows of one language under ``--lang auto``, if any model does.

    The user's parser, rules and lexicons are for English.
    """
    for_english = dict.fromkeys(("rules", "only_rules", "disable_rule", "lexicon"), ())
    other = context.changed(lang=lang, parser=None, **for_english)
    return with_bundled_splitter(other) if other.models else None
