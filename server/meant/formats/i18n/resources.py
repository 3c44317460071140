"""The string resources of Android and .NET."""

import html
import re
from collections.abc import Sequence

from meant.formats.escaping import make_escape
from meant.formats.i18n.message import add_escaped, add_message, begin_message
from meant.formats.prose import Prose, ProseBuilder
from meant.formats.sgml import xml
from meant.formats.sgml.tags import Token
from meant_langmodel import OPAQUE

_SPECIAL = re.compile(rf"{xml.CDATA}|<!--.*?(?:-->|\Z)|(?P<entity>&#?[\w.-]{{1,32}};)", re.DOTALL)
_REFERENCE = re.compile(r"\s*+[@?][\w:]++/")
_ANDROID_PATHS = (["string"], ["string-array", "item"], ["array", "item"], ["plurals", "item"])
_ESCAPES = {
    # Keyed by the platform, and by whether the value has a CDATA section, in which entities are not decoded.
    ("android", False): make_escape({"&": "&amp;"}, literal="*+/=", backslash="\"'\\"),
    ("android", True): make_escape(literal="*+/=", backslash="\"'\\"),
    ("resx", False): make_escape({"&": "&amp;"}, literal='"*+/=\\'),
    ("resx", True): make_escape(literal='"*+/=\\'),
}


def _is_android_message(text: str, tags: Sequence[Token]) -> bool:
    path = [tag.name for tag in tags[1:4]]
    return (
        (path in _ANDROID_PATHS or (path == ["item"] and tags[1].get_attribute(text, "type") == "string"))
        and tags[1].get_attribute(text, "translatable") != "false"
        and not _REFERENCE.match(text, tags[-1].end)
    )


def _is_resx_message(text: str, tags: Sequence[Token]) -> bool:
    if len(tags) != 3 or (tags[1].name, tags[2].name) != ("data", "value"):
        return False
    name = tags[1].get_attribute(text, "name")
    # The form designer keeps its own notes under names that begin with `>>`.
    return not ({"type", "mimetype"} & tags[1].attributes.keys() or name.startswith(("&gt;", ">")))


def _add_value(message: ProseBuilder, start: int, end: int, *, backslashes: bool) -> None:
    add = add_escaped if backslashes else ProseBuilder.add_source
    for match in _SPECIAL.finditer(message.source, start, end):
        add(message, start, match.start())
        if match["entity"]:
            decoded = html.unescape(match[0])
            message.add_decoded(OPAQUE if decoded.endswith(";") else decoded, *match.span())
        elif match["data"]:
            add(message, *match.span("data"))
        start = match.end()
    add(message, start, end)


def parse(platform: str, text: str) -> Prose:
    """`platform` is `android` or `resx`."""
    builder, is_android = ProseBuilder(text), platform == "android"
    is_message = _is_android_message if is_android else _is_resx_message
    for token, tags in xml.walk_elements(xml.mask_source(text)):
        if token.kind == "comment":
            builder.add_comment(token.start, token.end)
        elif token.kind == "start" and not tags:
            builder.document_language = token.get_attribute(text, "tools:locale")
        elif token.kind == "end" and is_message(text, tags):
            has_cdata = text.find("<![CDATA[", tags[-1].end, token.start) >= 0
            message = begin_message(text, _ESCAPES[platform, has_cdata])
            _add_value(message, tags[-1].end, token.start, backslashes=is_android)
            add_message(builder, message)
    return builder.build()
