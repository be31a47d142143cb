"""HTML tags and entities, as review exports hold them."""

import html
import re
from collections.abc import Sequence
from typing import NamedTuple

_BLOCKS = "br|p|div|li|ul|ol|tr|td|th|table|h[1-6]|hr|blockquote|script|style"
_INLINE = "a|b|i|u|s|em|strong|span|font|img|sub|sup|small|big|code|pre|mark|input|video"
_ATTRIBUTES = r"(?:\s[^<>=]{0,40}=[^<>]{0,1000}|\s*/?)"
_MARKUP = re.compile(
    rf"(?:<|&lt;)/?(?:(?P<block>{_BLOCKS})|{_INLINE}){_ATTRIBUTES}(?:>|&gt;)"
    r"|(?P<entity>&(?:amp;)*(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,8});)",
    re.IGNORECASE,
)


class Plain(NamedTuple):
    """Text without markup. Its character ``i`` begins at ``offsets[i]`` in the original."""

    text: str
    offsets: Sequence[int]


def strip_markup(text: str) -> Plain:
    """Decode entities, and turn a block tag into a paragraph break and any other into a space."""
    if "<" not in text and "&" not in text:
        return Plain(text, range(len(text) + 1))
    parts: list[str] = []
    offsets: list[int] = []
    done = 0
    for match in _MARKUP.finditer(text):
        if match["entity"]:
            # Exports often escape twice: &amp;#39; is an apostrophe.
            plain = html.unescape(re.sub(r"^&(?:amp;)+(?=.)", "&", match[0]))
            if len(plain) != 1:
                continue
        else:
            plain = "\u2029" if match["block"] else " "
        parts += [text[done : match.start()], plain]
        offsets += range(done, match.start() + 1)
        done = match.end()
    offsets += range(done, len(text) + 1)
    return Plain("".join(parts) + text[done:], offsets)
