"""The sentences of a SemEval XML file."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, iterparse

from rulekit.disk.text import open_xml
from rulekit.errors import RulekitError


def sentences(file: Path) -> Iterator[Element]:
    """Yield each ``<sentence>``. It is emptied when the next one is asked for."""
    try:
        with open_xml(file) as stream:
            for _, element in iterparse(stream):
                if element.tag == "sentence":
                    yield element
                    element.clear()
    except ParseError as error:
        raise RulekitError(f"{file} is not valid XML: {error}") from error
