"""Translation files in JSON, as i18next, FormatJS, Vue I18n, browser extensions and Flutter write them."""

from meant.formats.i18n.message import add_escaped, add_message, begin_message
from meant.formats.json_strings import iter_string_values
from meant.formats.prose import Prose, ProseBuilder

_MESSAGE_KEYS = ("message", "defaultMessage")
_ANNOTATION_KEYS = ("description", "placeholders", "comment", "id")
"""Siblings of a message key that are not shown to users."""
_METADATA_PREFIXES = ("@", "$", "_comment", "//")


def parse(text: str) -> Prose:
    """Values are checked, and keys are not."""
    builder = ProseBuilder(text)
    values = list(iter_string_values(text))
    annotated_keys = {path[0] for path, _ in values if len(path) == 2 and path[1] in _MESSAGE_KEYS}
    for path, (start, end) in values:
        if path == ("@@locale",):
            builder.document_language = text[start:end].replace("_", "-")
        elif any(str(key).startswith(_METADATA_PREFIXES) for key in path):
            builder.add_comment(start, end)  # JSON has no comments, so such a value may hold a directive.
        elif not (len(path) > 1 and path[0] in annotated_keys and path[1] in _ANNOTATION_KEYS):
            message = begin_message(text)
            add_escaped(message, start, end)
            add_message(builder, message)
    return builder.build()
