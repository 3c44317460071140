"""Text, its lines, and positions in it as editors count them."""

from meant.text.difference import find_changed_span
from meant.text.document import LINE_END, Document, Encoding, normalize_lone_cr
from meant.text.plural import format_count
from meant.text.spans import SpanSet
from meant.text.width import get_display_width

__all__ = [
    "LINE_END",
    "Document",
    "Encoding",
    "SpanSet",
    "find_changed_span",
    "format_count",
    "get_display_width",
    "normalize_lone_cr",
]
