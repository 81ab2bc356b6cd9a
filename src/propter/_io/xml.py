"""XML files, whose entities are never expanded."""

from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from propter._support.errors import InputError


def parse_xml(content: bytes, path: Path) -> Element:
    def refuse_entity(name: str, *_: object) -> None:
        raise InputError(f"{path}: declares the XML entity {name!r}. Write its text out instead.")

    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(content.lstrip(b" \t\r\n"), True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"{path}: not valid XML ({error}). Check that it is whole.") from None
    return builder.close()
